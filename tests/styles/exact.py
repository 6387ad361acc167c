"""Fractions wherever they will do, draws from whole numbers, and Jacobi rotations for PCA."""

import math
import random
from fractions import Fraction
from itertools import combinations

from solution import ConvergenceError, KMeansResult, PCAResult, fix_sign, start_vector


def exact(rows):
    return [[Fraction(x) for x in row] for row in rows]


def times(a, b):
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


def turned(rows):
    return [list(column) for column in zip(*rows)]


def nearness(point, others):
    return [math.dist(point, other) for other in others]


def kmeans_pp_init(points, k, rng):
    picks, weights = [], [1] * len(points)
    while len(picks) < k:
        i = rng.randrange(len(points))
        if rng.getrandbits(53) < weights[i] / max(weights) * 2**53:  # or else reject it
            picks.insert(0, points[i])
            weights = [min(nearness(point, picks)) ** 2 for point in points]
    return picks


def assign_clusters(points, centroids):
    centroids = [[float(x) for x in centroid] for centroid in centroids]
    return [(row := nearness(point, centroids)).index(min(row)) for point in points]


def update_centroids(points, labels, k):
    means = {}
    for j in set(labels):
        members = [point for point, label in zip(points, labels) if label == j]
        means[j] = [math.fsum(column) / len(members) for column in zip(*members)]
    for j in sorted(set(range(k)) - set(labels)):
        means[j] = max(points, key=lambda point: min(nearness(point, means.values())))
    return [list(means[j]) for j in range(k)]


def inertia(points, labels, centroids):
    return math.fsum(nearness(p, centroids)[j] ** 2 for p, j in zip(points, labels))


def kmeans(points, k, *, seed=0, init=None, max_iter=300):
    trail = [kmeans_pp_init(points, k, random.Random(seed)) if init is None else init]
    while not (rests := len(trail) > 1 and exact(trail[-1]) == exact(trail[-2])):
        if len(trail) > max_iter:
            break
        trail.append(update_centroids(points, assign_clusters(points, trail[-1]), k))
    history = [inertia(points, assign_clusters(points, c), c) for c in trail]
    return KMeansResult(trail[-1], assign_clusters(points, trail[-1]), history, rests)


def silhouette_score(points, labels):
    labels, total = list(labels), Fraction()
    for point, own in zip(points, labels):
        means = {}
        for name in set(labels):
            members = [p for p, label in zip(points, labels) if label == name]
            means[name] = Fraction(sum(nearness(point, members))) / (
                len(members) - (name == own) or 1
            )
        a, b = means.pop(own), min(means.values())
        total += (b - a) / max(a, b) if labels.count(own) > 1 and a + b else 0
    return total / len(points)


def center_data(points):
    (mean,) = times([[Fraction(1, len(points))] * len(points)], exact(points))
    return [[x - m for x, m in zip(point, mean)] for point in exact(points)], mean


def covariance_matrix(centered):
    products = times(turned(exact(centered)), exact(centered))
    return [[x / (len(centered) - 1) for x in row] for row in products]


def power_iteration(matrix, *, seed=0, tol=1e-12, max_iter=10_000):
    v = start_vector(matrix, seed)
    for _ in range(max_iter):
        (w,) = times([v], matrix)
        ((eigenvalue,),) = times([w], turned([v]))
        if max(abs(y - eigenvalue * x) for x, y in zip(v, w)) * len(v) <= tol * abs(eigenvalue):
            return eigenvalue, fix_sign(v)
        v = [y / math.hypot(*w) for y in w]
    raise ConvergenceError


def deflate(matrix, eigenvalue, eigenvector):
    outer = times(turned(exact([eigenvector])), exact([eigenvector]))
    return [[a - Fraction(eigenvalue) * b for a, b in zip(*rows)] for rows in zip(matrix, outer)]


def fit_pca(points, n_components):
    centered, mean = center_data(points)
    matrix, d = covariance_matrix(centered), len(mean)
    axes = identity = [[float(i == j) for j in range(d)] for i in range(d)]
    for i, j in list(combinations(range(d), 2)) * 8:
        angle = math.atan2(2 * matrix[i][j], matrix[i][i] - matrix[j][j]) / 2
        turn = [row[:] for row in identity]
        turn[i][i] = turn[j][j] = math.cos(angle)
        turn[i][j], turn[j][i] = math.sin(angle), -math.sin(angle)
        matrix, axes = times(times(turn, matrix), turned(turn)), times(turn, axes)
    order = sorted(range(d), key=lambda i: -matrix[i][i])[:n_components]
    total = sum(matrix[i][i] for i in range(d))
    return PCAResult(mean, [fix_sign(axes[i]) for i in order], [matrix[i][i] for i in order], total)


def project(points, pca):
    centered = [[x - Fraction(m) for x, m in zip(point, pca.mean)] for point in exact(points)]
    return times(centered, turned(exact(pca.components)))


def reconstruct(scores, pca):
    return times([[1, *row] for row in exact(scores)], exact([pca.mean, *pca.components]))


def reconstruction_error(points, pca):
    pairs = zip(exact(points), reconstruct(project(points, pca), pca))
    return sum((x - y) ** 2 for pair in pairs for x, y in zip(*pair)) / (len(points) - 1)
