"""How time and memory grow at ten times the size."""

from collections.abc import Callable, Iterator
from functools import partial

import solution
from benchmarks.timing import Job, overlapping_blobs
from extensions.block_power.solution import randomized_pca
from extensions.hierarchical.solution import linkage
from extensions.kmedoids.solution import kmedoids
from extensions.large_data.solution import elkan_kmeans, minibatch_kmeans, sampled_silhouette

Rows = list[list[float]]


def alternating(points: Rows) -> list[int]:
    return [i % 5 for i in range(len(points))]


JOBS: dict[str, tuple[int, Callable[[Rows], object]]] = {
    "kmeans, 10 rounds": (5000, lambda points: solution.kmeans(points, 8, max_iter=10)),
    "elkan_kmeans, 10 rounds": (5000, lambda points: elkan_kmeans(points, 8, max_iter=10)),
    "minibatch_kmeans": (5000, lambda points: minibatch_kmeans(points, 8)),
    "fit_pca": (5000, lambda points: solution.fit_pca(points, 2)),
    "randomized_pca": (5000, lambda points: randomized_pca(points, 2)),
    "sampled_silhouette": (5000, lambda points: sampled_silhouette(points, alternating(points))),
    "silhouette_score": (
        200,
        lambda points: solution.silhouette_score(points, alternating(points)),
    ),
    "kmedoids": (200, lambda points: kmedoids(points, 5)),
    "single linkage": (200, lambda points: linkage(points, "single")),
    "complete linkage": (200, lambda points: linkage(points, "complete")),
}


def pairs() -> Iterator[tuple[str, list[Job]]]:
    """Yield each job at its usual size and at ten times that, with 8 features."""
    for name, (n, job) in JOBS.items():
        sizes = [overlapping_blobs(count, 8, 8) for count in (n, 10 * n)]
        yield f"{name}, n={n}", [partial(job, points) for points in sizes]
