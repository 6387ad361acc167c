"""Index loops, as a second-year student writes them. The mutation tester works on this file."""

import math
import random

from solution import (
    ConvergenceError,
    KMeansResult,
    PCAResult,
    dot,
    fix_sign,
    mat_vec,
    next_component,
    norm,
    normalize,
    squared_distance,
    start_vector,
    trace,
)


def kmeans_pp_init(points, k, rng):
    centroids = [list(rng.choice(points))]
    while len(centroids) < k:
        weights = []
        for point in points:
            weights.append(min(squared_distance(point, c) for c in centroids))
        centroids.append(list(rng.choices(points, weights)[0]))
    return centroids


def assign_clusters(points, centroids):
    labels = []
    for point in points:
        best = 0
        for j in range(len(centroids)):
            if squared_distance(point, centroids[j]) < squared_distance(point, centroids[best]):
                best = j
        labels.append(best)
    return labels


def mean_of(points):
    mean = []
    for j in range(len(points[0])):
        total = 0
        for point in points:
            total += point[j]
        mean.append(total / len(points))
    return mean


def update_centroids(points, labels, k):
    centroids = [None] * k
    for j in range(k):
        members = [points[i] for i in range(len(points)) if labels[i] == j]
        if members:
            centroids[j] = mean_of(members)
    for j in range(k):
        if centroids[j] is None:
            gaps = []
            for point in points:
                gaps.append(min(squared_distance(point, c) for c in centroids if c is not None))
            centroids[j] = list(points[gaps.index(max(gaps))])
    return centroids


def inertia(points, labels, centroids):
    total = 0
    for i in range(len(points)):
        total += squared_distance(points[i], centroids[labels[i]])
    return total


def kmeans(points, k, *, seed=0, init=None, max_iter=300):
    if init is None:
        init = kmeans_pp_init(points, k, random.Random(seed))
    centroids = [list(c) for c in init]
    labels = assign_clusters(points, centroids)
    history = [inertia(points, labels, centroids)]
    converged = False
    for _ in range(max_iter):
        old = centroids
        centroids = update_centroids(points, labels, k)
        labels = assign_clusters(points, centroids)
        history.append(inertia(points, labels, centroids))
        if centroids == old:
            converged = True
            break
    return KMeansResult(centroids, labels, history, converged)


def silhouette_score(points, labels):
    total = 0
    for i in range(len(points)):
        distances = {}
        for j in range(len(points)):
            if j != i:
                distances.setdefault(labels[j], []).append(math.dist(points[i], points[j]))
        if labels[i] not in distances:
            continue
        own = distances.pop(labels[i])
        a = sum(own) / len(own)
        b = min(sum(other) / len(other) for other in distances.values())
        if max(a, b) > 0:
            total += (b - a) / max(a, b)
    return total / len(points)


def center_data(points):
    mean = mean_of(points)
    centered = []
    for point in points:
        centered.append([point[j] - mean[j] for j in range(len(mean))])
    return centered, mean


def covariance_matrix(centered):
    d = len(centered[0])
    matrix = [[0] * d for _ in range(d)]
    for i in range(d):
        for j in range(d):
            for row in centered:
                matrix[i][j] += row[i] * row[j] / (len(centered) - 1)
    return matrix


def power_iteration(matrix, *, seed=0, tol=1e-12, max_iter=10_000):
    v = start_vector(matrix, seed)
    for _ in range(max_iter):
        w = mat_vec(matrix, v)
        eigenvalue = dot(v, w)
        residual = [w[i] - eigenvalue * v[i] for i in range(len(v))]
        if norm(residual) <= tol * norm(w):
            return eigenvalue, fix_sign(v)
        v = normalize(w)
    raise ConvergenceError


def deflate(matrix, eigenvalue, eigenvector):
    result = [row[:] for row in matrix]
    for i in range(len(matrix)):
        for j in range(len(matrix)):
            result[i][j] -= eigenvalue * eigenvector[i] * eigenvector[j]
    return result


def fit_pca(points, n_components):
    centered, mean = center_data(points)
    matrix = covariance_matrix(centered)
    total = trace(matrix)
    components = []
    variances = []
    for _ in range(n_components):
        variance, component = next_component(matrix, components, total)
        components.append(component)
        variances.append(variance)
        matrix = deflate(matrix, variance, component)
    return PCAResult(mean, components, variances, total)


def project(points, pca):
    scores = []
    for point in points:
        centered = [point[j] - pca.mean[j] for j in range(len(point))]
        scores.append([dot(centered, component) for component in pca.components])
    return scores


def reconstruct(scores, pca):
    points = []
    for row in scores:
        point = list(pca.mean)
        for i in range(len(row)):
            for j in range(len(point)):
                point[j] += row[i] * pca.components[i][j]
        points.append(point)
    return points


def reconstruction_error(points, pca):
    restored = reconstruct(project(points, pca), pca)
    total = 0
    for i in range(len(points)):
        total += squared_distance(points[i], restored[i])
    return total / (len(points) - 1)
