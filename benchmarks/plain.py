"""The baseline: each job as a plain loop on `math.dist`, with no input checks."""

import math
import random

from solution import Point, Points


def lloyd(points: Points, centroids: Points, max_iter: int) -> list[int]:
    indices = range(len(centroids))

    def nearest(point: Point) -> int:
        return min(indices, key=lambda j: math.dist(point, centroids[j]))

    labels = [nearest(point) for point in points]
    for _ in range(max_iter):
        clusters: list[list[Point]] = [[] for _ in indices]
        for point, label in zip(points, labels):
            clusters[label].append(point)
        centroids = [
            [sum(feature) / len(cluster) for feature in zip(*cluster)] or centroid
            for cluster, centroid in zip(clusters, centroids)
        ]
        previous, labels = labels, [nearest(point) for point in points]
        if labels == previous:
            break
    return labels


def seeding(points: Points, k: int, rng: random.Random) -> Points:
    centroids = [rng.choice(points)]
    weights = [math.inf] * len(points)
    while len(centroids) < k:
        weights = [min(w, math.dist(p, centroids[-1]) ** 2) for w, p in zip(weights, points)]
        centroids += rng.choices(points, weights)
    return centroids


def silhouette(points: Points, labels: list[int]) -> float:
    sizes = {label: labels.count(label) for label in set(labels)}
    total = 0.0
    for point, own in zip(points, labels):
        sums = dict.fromkeys(sizes, 0.0)
        for other, label in zip(points, labels):
            sums[label] += math.dist(point, other)
        if sizes[own] > 1:
            a = sums.pop(own) / (sizes[own] - 1)
            b = min(sums[label] / sizes[label] for label in sums)
            total += (b - a) / max(a, b)
    return total / len(points)
