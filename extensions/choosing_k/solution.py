"""Choosing k: restarts, the elbow, and whether a clustering can be repeated."""

import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.choosing_k.solution")

from solution import (
    KMeansResult,
    Points,
    assign_clusters,
    average,
    check_count,
    check_k,
    check_labels,
    check_list,
    check_number,
    check_points,
    kmeans,
)


def best_of(points: Points, k: int, *, n_init: int = 10, seed: int = 0) -> KMeansResult:
    """Run `kmeans` `n_init` times and return the run with the lowest inertia.

    One run can end in a poor local optimum. Use the seeds `seed`, `seed + 1`, and so on.

    >>> best_of([[0], [2], [8], [10]], 2).inertia
    4.0
    """
    points = check_k(points, k)
    check_count(n_init, "n_init")

    runs = (kmeans(points, k, seed=seed + i) for i in range(n_init))
    return min(runs, key=lambda run: run.inertia)


def elbow_curve(points: Points, ks: Iterable[int] = range(1, 11)) -> dict[int, float]:
    """Return `{k: inertia}` for each k in `ks`, from `best_of` with its defaults.

    >>> elbow_curve([[0], [2], [8], [10]], [1, 2, 4])
    {1: 68.0, 2: 4.0, 4: 0.0}
    """
    points = check_points(points)

    return {k: best_of(points, k).inertia for k in ks}


def find_knee(curve: Mapping[int, float]) -> int | None:
    """Return the k at which a falling curve bends most, or None if it has no bend.

    Draw a straight line from the point of smallest k to the point of largest k.
    The knee is the point farthest below that line. The ks may be unevenly spaced,
    and in any order. There is no bend if the curve does not end lower than it
    starts, or if no point is below the line by more than 5% of that whole drop.

    >>> find_knee({1: 100, 2: 20, 3: 15, 4: 10}), find_knee({1: 30, 2: 20, 3: 10})
    (2, None)
    """
    curve = check_curve(curve)

    first, last = min(curve), max(curve)
    drop = curve[first] - curve[last]
    if drop <= 0:
        return None

    def depth(k: int) -> float:
        line = curve[first] - drop * (k - first) / (last - first)
        return line - curve[k]

    knee = max(sorted(curve), key=depth)
    return knee if depth(knee) > 0.05 * drop else None


def adjusted_rand_index(a: Sequence[Hashable], b: Sequence[Hashable]) -> float:
    """Return how well two labellings agree: 1 for the same groups, about 0 by chance.

    Count the pairs of points that share a label in `a` (A), in `b` (B) and in both
    (T), out of all N pairs. Chance alone would give T = AB/N, so the index is
    (T - AB/N) / ((A + B)/2 - AB/N). Where that is 0/0, or there are no pairs, the
    groups are the same: return 1. Labels are names: any hashable values.

    >>> adjusted_rand_index([0, 0, 1, 1], ["y", "y", "x", "x"])
    1.0
    """
    a, b = check_labellings(a, b)

    def pairs(labels: Iterable[Hashable]) -> int:
        return sum(math.comb(size, 2) for size in Counter(labels).values())

    in_a, in_b, in_both = pairs(a), pairs(b), pairs(zip(a, b))
    if in_a == in_b == in_both:
        return 1.0
    chance = in_a * in_b / math.comb(len(a), 2)
    return (in_both - chance) / ((in_a + in_b) / 2 - chance)


def stability(points: Points, k: int, *, n_trials: int = 10, seed: int = 0) -> float:
    """Return how well a clustering survives other seeds and samples: 1 is perfectly.

    Cluster all the points with `best_of`. Then, in each trial, draw as many points
    again with replacement, cluster those with `best_of` and a new seed, and assign
    all the points to those centroids. Return the mean adjusted Rand index between
    the first labels and each trial's. Take all chance from `random.Random(seed)`.

    If a draw holds fewer than k distinct points, use that many clusters for it.

    >>> stability([[0], [1], [100], [101]] * 10, 2)
    1.0
    """
    points = check_k(points, k)
    check_count(n_trials, "n_trials")

    rng = random.Random(seed)
    labels = best_of(points, k, seed=rng.getrandbits(32)).labels
    agreements = []
    for _ in range(n_trials):
        draw = rng.choices(points, k=len(points))
        distinct = len({tuple(point) for point in draw})
        run = best_of(draw, min(k, distinct), n_init=5, seed=rng.getrandbits(32))
        agreements.append(adjusted_rand_index(labels, assign_clusters(points, run.centroids)))
    return average(agreements)


# ---- The input checks ---------------------------------------------------------------


def check_curve(curve: Mapping[int, float]) -> dict[int, float]:
    if not isinstance(curve, Mapping) or not curve:
        raise ValueError(f"the curve must be a dict from k to inertia, not {curve!r:.60}")
    for k in curve:
        check_number(k, "the curve's keys")
    return {k: check_number(y, f"the curve at {k}") for k, y in curve.items()}


def check_labellings(
    a: Sequence[Hashable], b: Sequence[Hashable]
) -> tuple[list[Hashable], list[Hashable]]:
    a, b = (check_list(list(x) if isinstance(x, str) else x, "labels") for x in (a, b))
    if len(a) != len(b):
        raise ValueError(f"the labellings must have one length, not {len(a)} and {len(b)}")
    return check_labels(a, len(a)), check_labels(b, len(b))


# ---- The demo -----------------------------------------------------------------------


def demo() -> None:
    from solution import bar, make_blobs, silhouette_score

    rng = random.Random(0)
    blobs = make_blobs([[0, 0], [9, 0], [4, 8]], size=40, spread=1)
    noise = [[rng.random(), rng.random(), rng.random()] for _ in blobs]

    curve = elbow_curve(blobs, range(1, 9))
    print("1. Three blobs. Inertia always prefers more clusters, so look for the bend:")
    for k, value in curve.items():
        mark = " <- the knee" if k == find_knee(curve) else ""
        print(f"   k={k} {value:7.1f} {bar(value / curve[1], 50)}{mark}")

    one, other = (kmeans(blobs, 3, seed=seed).labels for seed in (0, 1))
    print("\n2. Label numbers mean nothing. Two runs, on every 20th point:")
    print(f"   {one[::20]} and {other[::20]}")
    print(f"   Adjusted Rand index: {adjusted_rand_index(one, other):.2f}")

    print("\n3. k-means splits uniform noise just as willingly, but no k stands out:")
    print("         three blobs              uniform noise")
    print("         silhouette  stability    silhouette  stability")
    for k in range(2, 7):
        scores = [
            f"{silhouette_score(data, best_of(data, k).labels):10.2f} {stability(data, k):10.2f}"
            for data in (blobs, noise)
        ]
        print(f"   k={k}   " + "    ".join(scores))


if __name__ == "__main__":
    demo()
