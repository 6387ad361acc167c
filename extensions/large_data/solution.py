"""Large data: skip the distances that cannot matter, or work on samples."""

import math
import random
from collections.abc import Hashable, Sequence

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.large_data.solution")

from solution import (
    KMeansResult,
    Point,
    Points,
    assign_clusters,
    check_count,
    check_k,
    check_labels,
    check_points,
    check_table,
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
    points = check_points(points)
    centroids = check_points(centroids, "centroids", width=len(points[0]))

    answers = []
    for point in points:
        distances = [math.dist(point, centroid) for centroid in centroids]
        nearest, runner_up = sorted([*distances, math.inf])[:2]
        answers.append((distances.index(nearest), nearest, runner_up))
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
    points = check_k(points, k)
    check_count(max_iter, "max_iter", least=0)

    if init is not None:
        init = check_table(init, "init", width=len(points[0]), count=k)
        centroids = [[float(x) for x in centroid] for centroid in init]
    else:
        centroids = kmeans_pp_init(points, k, random.Random(seed))
    answers = nearest_two(points, centroids)
    labels = [label for label, _, _ in answers]
    bounds = [runner_up for _, _, runner_up in answers]
    history = [sum(d * d for _, d, _ in answers)]

    for _ in range(max_iter):
        previous = centroids
        centroids = update_centroids(points, labels, k)
        longest_move = max(math.dist(old, new) for old, new in zip(previous, centroids))
        bounds = [bound - longest_move * (1 + 1e-9) for bound in bounds]

        distances = [math.dist(point, centroids[label]) for point, label in zip(points, labels)]
        doubtful = [i for i in range(len(points)) if distances[i] >= bounds[i]]
        if doubtful:
            answers = nearest_two([points[i] for i in doubtful], centroids)
            for i, answer in zip(doubtful, answers):
                labels[i], distances[i], bounds[i] = answer
        history.append(sum(d * d for d in distances))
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
    batch = check_points(batch)
    centroids = check_points(centroids, "centroids", width=len(batch[0]))
    check_counts(centroids, counts)

    won: list[list[Point]] = [[] for _ in centroids]
    for point, label in zip(batch, assign_clusters(batch, centroids)):
        won[label].append(point)

    new_centroids, new_counts = [], []
    for centroid, count, cluster in zip(centroids, counts, won):
        new_count = count + len(cluster)
        if cluster:
            totals = [x * count + sum(feature) for x, feature in zip(centroid, zip(*cluster))]
            new_centroids.append([total / new_count for total in totals])
        else:
            new_centroids.append([float(x) for x in centroid])
        new_counts.append(new_count)
    return new_centroids, new_counts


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
    points = check_k(points, k)
    check_count(batch_size, "batch_size")
    check_count(n_batches, "n_batches")

    rng = random.Random(seed)
    centroids = kmeans_pp_init(points, k, rng)
    counts = [0] * k
    for _ in range(n_batches):
        batch = rng.choices(points, k=batch_size)
        centroids, counts = minibatch_step(batch, centroids, counts)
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
    points = check_points(points)
    labels = check_labels(labels, len(points), silhouette=True)
    check_count(size, "size", least=2)

    rows = random.Random(seed).sample(range(len(points)), min(size, len(points)))
    missed = set(labels) - {labels[i] for i in rows}
    rows += sorted(labels.index(label) for label in missed)
    return silhouette_score([points[i] for i in rows], [labels[i] for i in rows])


# ---- The input checks ---------------------------------------------------------------


def check_counts(centroids: Points, counts: Sequence[int]) -> None:
    if len(counts) != len(centroids):
        raise ValueError(f"there are {len(centroids)} centroids but {len(counts)} counts")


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
