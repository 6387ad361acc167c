"""This is the file to edit: fill in TODO 1 to 5, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/large_data` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

import math
import random
from collections.abc import Hashable, Sequence

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.large_data.lab")

from lab import (
    KMeansResult,
    Point,
    Points,
    assign_clusters,
    kmeans,
    kmeans_pp_init,
    silhouette_score,
    update_centroids,
)


def nearest_two(points: Points, centroids: Points) -> list[tuple[int, float, float]]:
    """Return each point's label, its distance to that centroid, and to the runner-up.

    Labels are as in `assign_clusters`. With one centroid, the runner-up is at `math.inf`.

    >>> nearest_two([[1], [8]], [[0], [10], [5]])
    [(0, 1.0, 4.0), (1, 2.0, 3.0)]
    """
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("nearest_two")


def elkan_kmeans(
    points: Points, k: int, *, seed: int = 0, init: Points | None = None, max_iter: int = 300
) -> KMeansResult:
    """Return exactly what `kmeans` does, but skip most of the distances.

    Keep one bound per point (Hamerly's form of Elkan's idea): no centroid but its own
    is nearer than that. At first it is the distance to the runner-up. When centroids
    move, the triangle inequality lowers it by the longest move at most.

    Each round, measure each point to its own centroid, which the inertia needs anyway.
    If that is below its bound, its label stands. Pass only the other points to
    `nearest_two`, for a new label and bound. Count each move as 1 + 1e-9 times as long,
    so that rounding never hides a tie.

    >>> elkan_kmeans([[0], [2], [8], [10]], 2, init=[[0], [10]]).inertia_history
    [8.0, 4.0, 4.0]
    """
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("elkan_kmeans")


def minibatch_step(
    batch: Points, centroids: Points, counts: Sequence[int]
) -> tuple[list[list[float]], list[int]]:
    """Return new `(centroids, counts)` after learning from one batch of points.

    Centroid j is the mean of the `counts[j]` points that it has won so far. Assign the
    whole batch first. Then make each centroid the mean of its old points and its new
    ones together. One that wins nothing stays where it is.

    >>> minibatch_step([[4], [6]], [[0], [50]], [2, 7])
    ([[2.5], [50.0]], [4, 7])
    """
    # TODO 3: replace the next line with your code.
    raise NotImplementedError("minibatch_step")


def minibatch_kmeans(
    points: Points, k: int, *, batch_size: int = 256, seed: int = 0, n_batches: int = 100
) -> KMeansResult:
    """Cluster the points nearly as well as `kmeans`, from small random batches.

    With `rng = random.Random(seed)`, start from `kmeans_pp_init` and counts of 0. Call
    `minibatch_step` `n_batches` times, each on `batch_size` points drawn by `rng` with
    replacement. Finish with one round on all the points: return what `kmeans` gives
    from those centroids with `max_iter=1`.

    >>> sorted(minibatch_kmeans([[0], [2], [80], [100]], 2).centroids)
    [[1.0], [90.0]]
    """
    # TODO 4: replace the next line with your code.
    raise NotImplementedError("minibatch_kmeans")


def sampled_silhouette(
    points: Points, labels: Sequence[Hashable], *, size: int = 1000, seed: int = 0
) -> float:
    """Estimate the silhouette from `size` points, at a cost of size² rather than n².

    Draw the rows with `random.Random(seed).sample(range(n), size)`, or take them all if
    n is no more than `size`. If that misses a cluster, add its first point.

    >>> round(sampled_silhouette([[0], [1]] * 5000, [0, 1] * 5000, size=50), 6)
    1.0
    """
    # TODO 5: replace the next line with your code.
    raise NotImplementedError("sampled_silhouette")
