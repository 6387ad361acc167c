"""Large data: skip the distances that cannot matter, or work on samples."""

import math
import random
from collections.abc import Hashable, Sequence
from itertools import repeat

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.large_data.solution")

from solution import (
    CheckedPoints,
    KMeansResult,
    Point,
    Points,
    assign_clusters,
    check_centroids,
    check_count,
    check_k,
    check_kmeans,
    check_silhouette,
    dot,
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
    points, centroids = check_centroids(points, centroids)
    to_each_centroid = [map(math.dist, points, repeat(c)) for c in centroids]
    answers = []
    for distances in zip(*to_each_centroid, repeat(math.inf)):
        ranked = sorted(distances)
        answers.append((distances.index(ranked[0]), ranked[0], ranked[1]))
    return answers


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
    points, init = check_kmeans(points, k, init, max_iter)
    centroids = init or kmeans_pp_init(points, k, random.Random(seed))
    labels, distances, bounds = map(list, zip(*nearest_two(points, centroids)))
    history = [dot(distances, distances)]
    drift = 0.0  # all the longest moves so far: adding it to a new bound saves lowering the rest
    for _ in range(max_iter):
        previous, centroids = centroids, update_centroids(points, labels, k)
        drift += max(map(math.dist, centroids, previous))
        own = list(map(tuple, centroids))
        distances = list(map(math.dist, points, [own[label] for label in labels]))
        lowered = drift * (1 + 1e-9)
        doubtful = [i for i, d in enumerate(distances) if d + lowered >= bounds[i]]
        subset = CheckedPoints(points[i] for i in doubtful)  # so that they are not checked again
        answers = nearest_two(subset, centroids) if subset else []
        for i, (label, distance, runner_up) in zip(doubtful, answers):
            labels[i], distances[i], bounds[i] = label, distance, runner_up + drift
        history.append(dot(distances, distances))
        if centroids == previous:
            return KMeansResult(centroids, labels, history, converged=True)
    return KMeansResult(centroids, labels, history, converged=False)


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
    batch, centroids = check_counts(batch, centroids, counts)
    won: list[list[Point]] = [[] for _ in centroids]
    for point, label in zip(batch, assign_clusters(batch, centroids)):
        won[label].append(point)
    moved = [
        [(x * count + sum(new)) / (count + len(new)) for x, new in zip(centroid, zip(*cluster))]
        or list(map(float, centroid))
        for centroid, count, cluster in zip(centroids, counts, won)
    ]
    return moved, [count + len(cluster) for count, cluster in zip(counts, won)]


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
    points = check_batches(points, k, batch_size, n_batches)
    rng = random.Random(seed)
    centroids, counts = kmeans_pp_init(points, k, rng), [0] * k
    for _ in range(n_batches):
        centroids, counts = minibatch_step(rng.choices(points, k=batch_size), centroids, counts)
    return kmeans(points, k, init=centroids, max_iter=1)


def sampled_silhouette(
    points: Points, labels: Sequence[Hashable], *, size: int = 1000, seed: int = 0
) -> float:
    """Estimate the silhouette from `size` points, at a cost of size² rather than n².

    Draw the rows with `random.Random(seed).sample(range(n), size)`, or take them all if
    n is no more than `size`. If that misses a cluster, add its first point.

    >>> round(sampled_silhouette([[0], [1]] * 5000, [0, 1] * 5000, size=50), 6)
    1.0
    """
    points, labels = check_sample_size(points, labels, size)
    rows = random.Random(seed).sample(range(len(points)), min(size, len(points)))
    missed = set(labels) - {labels[i] for i in rows}
    rows += sorted(map(labels.index, missed))
    return silhouette_score([points[i] for i in rows], [labels[i] for i in rows])


# ---- Given: the input checks --------------------------------------------------------


def check_counts(batch: Points, centroids: Points, counts: Sequence[int]) -> tuple[Points, Points]:
    if len(counts) != len(centroids):
        raise ValueError(f"there are {len(centroids)} centroids but {len(counts)} counts")
    return check_centroids(batch, centroids)


def check_batches(points: Points, k: int, batch_size: int, n_batches: int) -> Points:
    check_count(batch_size, "batch_size")
    check_count(n_batches, "n_batches")
    return check_k(points, k)


def check_sample_size(
    points: Points, labels: Sequence[Hashable], size: int
) -> tuple[Points, list[Hashable]]:
    check_count(size, "size", least=2)
    return check_silhouette(points, labels)


# ---- The demo -----------------------------------------------------------------------


def demo() -> None:
    import time
    from collections.abc import Callable
    from unittest.mock import patch

    from solution import make_blobs

    def report(name: str, job: Callable[[], float]) -> None:
        start = time.perf_counter()
        value = job()
        seconds = time.perf_counter() - start
        count, dist = 0, math.dist

        def counting(a: Point, b: Point) -> float:
            nonlocal count
            count += 1
            return dist(a, b)

        with patch("math.dist", counting):  # a second run, so that counting is not timed
            job()
        print(f"   {name:19}{count:11,}{seconds:9.2f}{value:12.6g}")

    points = make_blobs(make_blobs([[0] * 4], size=12, spread=2), size=1000, spread=1, seed=1)
    print(f"1. k-means on {len(points):,} points, with k=12")
    print("                        distances  seconds     inertia")
    report("kmeans", lambda: kmeans(points, 12).inertia)
    report("elkan_kmeans", lambda: elkan_kmeans(points, 12).inertia)
    report("minibatch_kmeans", lambda: minibatch_kmeans(points, 12).inertia)

    some = points[::6]
    labels = kmeans(some, 12).labels
    print(f"2. The silhouette of {len(some):,} of them")
    print("                        distances  seconds  silhouette")
    report("silhouette_score", lambda: silhouette_score(some, labels))
    report("a sample of 500", lambda: sampled_silhouette(some, labels, size=500))


if __name__ == "__main__":
    demo()
