"""This is the file to edit: fill in TODO 1 to 5, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/choosing_k` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

import math
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.choosing_k.lab")

from lab import KMeansResult, Points, assign_clusters, average, kmeans


def best_of(points: Points, k: int, *, n_init: int = 10, seed: int = 0) -> KMeansResult:
    """Run `kmeans` `n_init` times and return the run with the lowest inertia.

    One run can end in a poor local optimum. Use the seeds `seed`, `seed + 1`, and so on.

    >>> best_of([[0], [2], [8], [10]], 2).inertia
    4.0
    """
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("best_of")


def elbow_curve(points: Points, ks: Iterable[int] = range(1, 11)) -> dict[int, float]:
    """Return `{k: inertia}` for each k in `ks`, from `best_of` with its defaults.

    >>> elbow_curve([[0], [2], [8], [10]], [1, 2, 4])
    {1: 68.0, 2: 4.0, 4: 0.0}
    """
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("elbow_curve")


def find_knee(curve: Mapping[int, float]) -> int | None:
    """Return the k at which a falling curve bends most, or None if it has no bend.

    Draw a straight line from the point of smallest k to the point of largest k.
    The knee is the point farthest below that line. The ks may be unevenly spaced,
    and in any order. There is no bend if the curve does not end lower than it
    starts, or if no point is below the line by more than 5% of that whole drop.

    >>> find_knee({1: 100, 2: 20, 3: 15, 4: 10}), find_knee({1: 30, 2: 20, 3: 10})
    (2, None)
    """
    # TODO 3: replace the next line with your code.
    raise NotImplementedError("find_knee")


def adjusted_rand_index(a: Sequence[Hashable], b: Sequence[Hashable]) -> float:
    """Return how well two labellings agree: 1 for the same groups, about 0 by chance.

    Count the pairs of points that share a label in `a` (A), in `b` (B) and in both
    (T), out of all N pairs. Chance alone would give T = AB/N, so the index is
    (T - AB/N) / ((A + B)/2 - AB/N). Where that is 0/0, or there are no pairs, the
    groups are the same: return 1. Labels are names: any hashable values.

    >>> adjusted_rand_index([0, 0, 1, 1], ["y", "y", "x", "x"])
    1.0
    """
    # TODO 4: replace the next line with your code.
    raise NotImplementedError("adjusted_rand_index")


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
    # TODO 5: replace the next line with your code.
    raise NotImplementedError("stability")
