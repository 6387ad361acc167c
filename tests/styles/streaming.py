"""Running means, draws by racing clocks, a stop on the inertia, and no given helpers at all."""

import math
import random
from collections import Counter, defaultdict
from types import SimpleNamespace

KMeansResult = PCAResult = SimpleNamespace


class ConvergenceError(RuntimeError):
    pass


def inner(a, b):
    return sum(x * y for x, y in zip(a, b))


def apart(a, b):
    return sum((x - y) ** 2 for x, y in zip(a, b))


def step(u, factor, v):
    return [x + factor * y for x, y in zip(u, v)]


def unit(v):
    length = math.copysign(math.sqrt(inner(v, v)), max(v, key=abs))
    return [x / length for x in v]


def running_mean(points):
    mean = [0] * len(points[0])
    for count, point in enumerate(points, 1):
        mean = step(mean, 1 / count, step(point, -1, mean))
    return mean


def kmeans_pp_init(points, k, rng):
    picks = rng.sample(list(points), 1)
    while len(picks) < k:
        rates = [(min(apart(p, pick) for pick in picks), p) for p in points]
        picks.append(min((rng.expovariate(rate), p) for rate, p in rates if rate)[1])
    return picks


def assign_clusters(points, centroids):
    return [sorted(range(len(centroids)), key=lambda j: apart(p, centroids[j]))[0] for p in points]


def update_centroids(points, labels, k):
    groups = defaultdict(list)
    for point, label in zip(points, labels):
        groups[label].append(point)
    centroids = [running_mean(groups[j]) if j in groups else [] for j in range(k)]
    while [] in centroids:
        ranked = sorted(points, key=lambda p: min(apart(p, c) for c in centroids if c))
        centroids[centroids.index([])] = ranked[-1]
    return centroids


def inertia(points, labels, centroids):
    return sum(sorted(apart(p, centroids[j]) for p, j in zip(points, labels)))


def kmeans(points, k, *, seed=0, init=None, max_iter=300):
    run = KMeansResult(inertia_history=[], converged=False)
    run.centroids = kmeans_pp_init(points, k, random.Random(seed)) if init is None else init
    while True:
        run.labels = assign_clusters(points, run.centroids)
        value = inertia(points, run.labels, run.centroids)
        run.converged = [value] == run.inertia_history[-1:]
        run.inertia_history.append(value)
        if run.converged or len(run.inertia_history) == max_iter + 1:
            return run
        run.centroids = update_centroids(points, run.labels, k)


def silhouette_score(points, labels):
    sizes, sums = Counter(labels), [Counter() for _ in points]
    for i in range(len(points)):
        for j in range(i):
            sums[i][labels[j]] += (distance := apart(points[i], points[j]) ** 0.5)
            sums[j][labels[i]] += distance
    score = 0
    for own, to in zip(labels, sums):
        try:
            a = to[own] / (sizes[own] - 1)
            b = min(to[name] / size for name, size in sizes.items() if name != own)
            score += (b - a) / max(a, b) / len(points)
        except ZeroDivisionError:
            pass
    return score


def center_data(points):
    mean = running_mean(points)
    return [[step(point, -1, mean) for point in points], mean]


def covariance_matrix(centered):
    matrix = [[0] * len(centered[0]) for _ in centered[0]]
    for point in centered:
        matrix = deflate(matrix, -1 / (len(centered) - 1), point)
    return matrix


def power_iteration(matrix, *, seed=0, tol=1e-12, max_iter=10_000):
    rng = random.Random(f"{seed}{matrix}")
    w = [rng.gauss(0, 1) for _ in matrix]
    while (max_iter := max_iter - 1) >= 0:
        v = unit(w)
        w = [inner(row, v) for row in matrix]
        residual = step(w, -inner(v, w), v)
        if inner(residual, residual) <= tol**2 * inner(w, w):
            return inner(v, w), v
    raise ConvergenceError("out of steps")


def deflate(matrix, eigenvalue, eigenvector):
    return [step(row, -eigenvalue * x, eigenvector) for row, x in zip(matrix, eigenvector)]


def fit_pca(points, n_components):
    centered, mean = center_data(points)
    matrix = covariance_matrix(centered)
    total = sum(row[i] for i, row in enumerate(matrix))
    pca = PCAResult(mean=mean, components=[], explained_variance=[], total_variance=total)
    rng = random.Random(0)
    while len(pca.components) < n_components:
        spent = total - sum(pca.explained_variance) <= 1e-11 * total
        variance, v = (0, [rng.random() for _ in mean]) if spent else power_iteration(matrix)
        for earlier in pca.components:
            v = step(v, -inner(v, earlier), earlier)
        pca.components.append(unit(v))
        pca.explained_variance.append(variance)
        matrix = deflate(matrix, variance, unit(v))
    return pca


def project(points, pca):
    return [[inner(step(p, -1, pca.mean), c) for c in pca.components] for p in points]


def reconstruct(scores, pca):
    points = [pca.mean] * len(scores)
    for j, component in enumerate(pca.components):
        points = [step(point, row[j], component) for point, row in zip(points, scores)]
    return points


def reconstruction_error(points, pca):
    share = 1 / (len(points) - 1)
    return sum(share * apart(p, reconstruct(project([p], pca), pca)[0]) for p in points)
