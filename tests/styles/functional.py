"""Comprehensions, recursion and tuples everywhere, with named tuples for results."""

import random
from bisect import bisect
from collections import namedtuple
from functools import reduce
from itertools import accumulate
from math import dist, fsum
from statistics import fmean

from solution import ConvergenceError, dot, fix_sign, next_component, normalize, start_vector

KMeansResult = namedtuple("KMeansResult", "centroids labels inertia_history converged")
PCAResult = namedtuple("PCAResult", "mean components explained_variance total_variance")


def gap(point, others):
    return min(dist(point, other) for other in others)


def minus(a, b):
    return tuple(x - y for x, y in zip(a, b))


def middle(points):
    return tuple(map(fmean, zip(*points)))


def kmeans_pp_init(points, k, rng):
    if k == 1:
        return (tuple(points[int(rng.random() * len(points))]),)
    earlier = kmeans_pp_init(points, k - 1, rng)
    edges = tuple(accumulate(gap(p, earlier) ** 2 for p in points))
    return tuple(sorted((*earlier, tuple(points[bisect(edges, rng.random() * edges[-1])]))))


def assign_clusters(points, centroids):
    return tuple(min((dist(p, c), j) for j, c in enumerate(centroids))[1] for p in points)


def update_centroids(points, labels, k):
    def repair(placed, j):
        return {j: tuple(max(reversed(points), key=lambda p: gap(p, placed.values())))} | placed

    means = {j: middle(p for p, own in zip(points, labels) if own == j) for j in set(labels)}
    return tuple(c for _, c in sorted(reduce(repair, range(k), means).items()))


def inertia(points, labels, centroids):
    return fsum(x**2 for p, j in zip(points, labels) for x in minus(p, centroids[j]))


def kmeans(points, k, *, seed=0, init=None, max_iter=300):
    def play(centroids, previous, history):
        labels = assign_clusters(points, centroids)
        history = (*history, inertia(points, labels, centroids))
        if centroids == previous or len(history) > max_iter:
            return KMeansResult(centroids, labels, history, centroids == previous)
        return play(update_centroids(points, labels, k), centroids, history)

    return play(tuple(map(tuple, init or kmeans_pp_init(points, k, random.Random(seed)))), (), ())


def silhouette_score(points, labels):
    groups = {name: {i for i, own in enumerate(labels) if own == name} for name in labels}

    def score(i, own):
        to = {n: [dist(points[i], points[j]) for j in g - {i}] for n, g in groups.items()}
        if not to[own]:
            return 0
        a, b = fmean(to[own]), min(fmean(d) for name, d in to.items() if name != own)
        return 1 - a / b if a < b else b / a - 1 if a > b else 0

    return fmean(score(i, own) for i, own in enumerate(labels))


def center_data(points):
    return tuple(minus(p, middle(points)) for p in points), middle(points)


def covariance_matrix(centered):
    columns = tuple(zip(*centered))
    return tuple(tuple(dot(a, b) / (len(a) - 1) for b in columns) for a in columns)


def power_iteration(matrix, *, seed=0, tol=1e-12, max_iter=10_000):
    v = fix_sign(start_vector(matrix, seed))
    for _ in range(max_iter):
        w = tuple(dot(row, v) for row in matrix)
        if not any(w) or dist(v, following := fix_sign(normalize(w))) <= tol:
            return dot(v, w), tuple(v)
        v = following
    raise ConvergenceError(max_iter)


def deflate(matrix, eigenvalue, eigenvector):
    outer = (tuple(x * y * eigenvalue for y in eigenvector) for x in eigenvector)
    return tuple(map(minus, matrix, outer))


def fit_pca(points, n_components):
    centered, mean = center_data(points)
    total = fsum(x**2 for row in centered for x in row) / (len(points) - 1)

    def peel(matrix, pairs):
        if len(pairs) == n_components:
            return pairs
        pair = next_component(matrix, [v for _, v in pairs], total)
        return peel(deflate(matrix, *pair), (*pairs, pair))

    variances, components = zip(*peel(covariance_matrix(centered), ()))
    return PCAResult(mean, components, variances, total)


def project(points, pca):
    return tuple(tuple(dot(p, c) - dot(pca.mean, c) for c in pca.components) for p in points)


def reconstruct(scores, pca):
    return tuple(tuple(dot((1, *s), x) for x in zip(pca.mean, *pca.components)) for s in scores)


def reconstruction_error(points, pca):
    # Pythagoras: what is lost is the squared length less the squared scores.
    lengths = fsum(dist(p, pca.mean) ** 2 for p in points)
    return (lengths - fsum(dot(s, s) for s in project(points, pca))) / (len(points) - 1)
