"""NumPy inside, and NumPy's arrays and scalars for results."""

import random

import numpy as np

from solution import ConvergenceError, KMeansResult, PCAResult


def squared(points, others):
    points, others = np.asarray(points, float), np.asarray(others, float)
    return ((points[:, None] - others[None]) ** 2).sum(axis=2)


def signed(v):
    return v * np.sign(v[np.abs(v).argmax()])


def kmeans_pp_init(points, k, rng):
    points, generator = np.array(points, float), np.random.default_rng(rng.getrandbits(64))
    rows = [generator.integers(len(points))]
    for _ in range(k - 1):
        weights = squared(points, points[rows]).min(axis=1)
        rows.append(generator.choice(len(points), p=weights / weights.sum()))
    return points[rows]


def assign_clusters(points, centroids):
    return squared(points, centroids).argmin(axis=1)


def update_centroids(points, labels, k):
    points, labels = np.array(points, float), np.array(labels)
    centroids, placed = np.zeros((k, points.shape[1])), np.bincount(labels, minlength=k) > 0
    for j in np.flatnonzero(placed):
        centroids[j] = points[labels == j].mean(axis=0)
    for j in np.flatnonzero(~placed):
        centroids[j] = points[squared(points, centroids[placed]).min(axis=1).argmax()]
        placed[j] = True
    return centroids


def inertia(points, labels, centroids):
    return squared(points, centroids)[np.arange(len(points)), labels].sum()


def kmeans(points, k, *, seed=0, init=None, max_iter=300):
    centroids = kmeans_pp_init(points, k, random.Random(seed)) if init is None else np.array(init)
    history, previous = [], np.nan
    for _ in range(max_iter + 1):
        labels = assign_clusters(points, centroids)
        history.append(inertia(points, labels, centroids))
        result = KMeansResult(centroids, labels, np.array(history), np.all(centroids == previous))
        if result.converged:
            break
        previous, centroids = centroids, update_centroids(points, labels, k)
    return result


def silhouette_score(points, labels):
    member = np.array([[label == name for name in set(labels)] for label in labels])
    sums, sizes = np.sqrt(squared(points, points)) @ member, member.sum(axis=0)
    with np.errstate(invalid="ignore"):
        a = sums[member] / (member @ sizes - 1)
        b = np.where(member, np.inf, sums / sizes).min(axis=1)
        return np.nan_to_num((b - a) / np.maximum(a, b)).mean()


def center_data(points):
    return np.array(points) - np.mean(points, axis=0), np.mean(points, axis=0)


def covariance_matrix(centered):
    return np.atleast_2d(np.cov(centered, rowvar=False))


def power_iteration(matrix, *, seed=0, tol=1e-12, max_iter=10_000):
    w = np.random.default_rng(seed).normal(size=len(matrix))
    for _ in range(max_iter):
        v = w / np.linalg.norm(w)
        w = np.array(matrix) @ v
        if np.linalg.norm(w - (v @ w) * v) <= tol * np.linalg.norm(w):
            return v @ w, signed(v)
    raise ConvergenceError


def deflate(matrix, eigenvalue, eigenvector):
    return np.array(matrix) - eigenvalue * np.outer(eigenvector, eigenvector)


def fit_pca(points, n_components):
    centered, mean = center_data(points)
    values, vectors = np.linalg.eigh(covariance_matrix(centered))
    components = np.array([signed(v) for v in vectors.T[::-1][:n_components]])
    return PCAResult(mean, components, values[::-1][:n_components], values.sum())


def project(points, pca):
    return (np.array(points) - pca.mean) @ np.transpose(pca.components)


def reconstruct(scores, pca):
    return np.array(scores) @ pca.components + pca.mean


def reconstruction_error(points, pca):
    return np.square(points - reconstruct(project(points, pca), pca)).sum() / (len(points) - 1)
