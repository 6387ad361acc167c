"""This is the file to edit: fill in TODO 1 to 4, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/hierarchical` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

import math
from array import array
from itertools import repeat

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.hierarchical.lab")

from lab import Matrix, Points

Join = tuple[int, int, float]  # a point of one cluster, a point of the other, and their distance


def single_joins(points: Points) -> list[Join]:
    """Return the n - 1 joins of single linkage, as `(i, j, distance)` in any order.

    Under single linkage two clusters are as far apart as their closest points, so
    the joins are the edges of a minimum spanning tree. Grow it from point 0 (Prim's
    algorithm): add the outside point that is closest to the tree. Keep each outside
    point's best edge so far, so that a step costs O(n) and the whole O(n²).

    >>> single_joins([[0], [5], [1]])
    [(0, 2, 1.0), (2, 1, 4.0)]
    """
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("single_joins")


def complete_joins(points: Points) -> list[Join]:
    """Return the n - 1 joins of complete linkage, each after those that built its clusters.

    Now two clusters are as far apart as their farthest points. Two clusters that
    are each other's nearest can be joined at once, which gives O(n²) in all. To find
    such a pair, keep a chain: add the nearest cluster to its last one, until that is
    the one before it (prefer that one in a tie, or the chain may circle for ever).

    Start from `distance_table(points)`, and let one point stand for each cluster.
    A joined cluster's distance to any other is the larger of its two parts'.

    >>> [distance for _, _, distance in complete_joins([[0], [5], [1]])]
    [1.0, 5.0]
    """
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("complete_joins")


def linkage(points: Points, method: str = "single") -> list[list[float]]:
    """Return the merges of "single" or "complete" linkage, lowest first, as SciPy does.

    The points are clusters 0 to n - 1, and row r makes cluster n + r. A row is
    `[a, b, distance, size]`: the two clusters that merge, with a < b, and the number
    of points in the new one. Sort the joins by distance alone, so that tied ones
    keep their order, and track which cluster holds each point.

    >>> linkage([[0], [5], [1]], "complete")
    [[0, 2, 1.0, 2], [1, 3, 5.0, 3]]
    """
    # TODO 3: replace the next line with your code.
    raise NotImplementedError("linkage")


def cut(merges: Matrix, k: int) -> list[int]:
    """Return each point's label when the merging stops at k clusters.

    `merges` is what `linkage` returns, with ints for the cluster numbers. Number the
    k clusters from 0, in the order in which their first points appear.

    >>> cut([[0, 2, 1.0, 2], [1, 3, 5.0, 3]], 2)
    [0, 1, 0]
    """
    # TODO 4: replace the next line with your code.
    raise NotImplementedError("cut")


# ---- Given: a helper ----------------------------------------------------------------


def distance_table(points: Points) -> "list[array[float]]":
    """Return all the distances, with infinity on the diagonal. A row works like a list."""
    table = [array("d", list(map(math.dist, points, repeat(point)))) for point in points]
    for i, row in enumerate(table):
        row[i] = math.inf
    return table
