"""Hierarchical clustering: merge the two closest clusters until one is left."""

import math
from array import array
from itertools import repeat

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.hierarchical.solution")

from solution import Matrix, Points, check_count, check_points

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
    points = check_points(points)

    gaps = dict.fromkeys(range(1, len(points)), math.inf)  # from each outside point to the tree
    anchors = {}  # the tree's point at the other end of that gap
    joins = []
    newest = 0
    while gaps:
        for j in gaps:
            distance = math.dist(points[newest], points[j])
            if distance < gaps[j]:
                gaps[j], anchors[j] = distance, newest
        newest = min(gaps, key=lambda j: gaps[j])
        joins.append((anchors[newest], newest, gaps.pop(newest)))
    return joins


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
    points = check_table_size(points)

    table = distance_table(points)
    clusters = set(range(len(points)))
    joins = []
    chain: list[int] = []
    while len(clusters) > 1:
        if not chain:
            chain.append(min(clusters))
        row = table[chain[-1]]
        distance = min(row)
        if len(chain) == 1 or distance < row[chain[-2]]:
            chain.append(row.index(distance))
        else:  # the last two are each other's nearest
            gone, kept = chain.pop(), chain.pop()
            joins.append((kept, gone, distance))
            clusters.remove(gone)
            for other in clusters:
                joined = max(table[kept][other], table[gone][other])
                table[kept][other] = table[other][kept] = joined
                table[other][gone] = math.inf
    return joins


def linkage(points: Points, method: str = "single") -> list[list[float]]:
    """Return the merges of "single" or "complete" linkage, lowest first, as SciPy does.

    The points are clusters 0 to n - 1, and row r makes cluster n + r. A row is
    `[a, b, distance, size]`: the two clusters that merge, with a < b, and the number
    of points in the new one. Sort the joins by distance alone, so that tied ones
    keep their order, and track which cluster holds each point.

    >>> linkage([[0], [5], [1]], "complete")
    [[0, 2, 1.0, 2], [1, 3, 5.0, 3]]
    """
    points = check_points(points)
    check_method(method)

    joins = single_joins(points) if method == "single" else complete_joins(points)
    n = len(points)
    cluster_of = list(range(n))
    members = {i: [i] for i in range(n)}
    merges: list[list[float]] = []
    for i, j, distance in sorted(joins, key=lambda join: join[2]):
        a, b = sorted([cluster_of[i], cluster_of[j]])
        new = n + len(merges)
        members[new] = members.pop(a) + members.pop(b)
        for point in members[new]:
            cluster_of[point] = new
        merges.append([a, b, distance, len(members[new])])
    return merges


def cut(merges: Matrix, k: int) -> list[int]:
    """Return each point's label when the merging stops at k clusters.

    `merges` is what `linkage` returns, with ints for the cluster numbers. Number the
    k clusters from 0, in the order in which their first points appear.

    >>> cut([[0, 2, 1.0, 2], [1, 3, 5.0, 3]], 2)
    [0, 1, 0]
    """
    merges = check_merges(merges, k)

    n = len(merges) + 1
    members: dict[float, list[int]] = {i: [i] for i in range(n)}
    for r in range(n - k):
        a, b, _, _ = merges[r]
        members[n + r] = members.pop(a) + members.pop(b)

    labels = [0] * n
    for label, cluster in enumerate(sorted(members.values(), key=min)):
        for point in cluster:
            labels[point] = label
    return labels


# ---- Given: a helper ----------------------------------------------------------------


def distance_table(points: Points) -> "list[array[float]]":
    """Return all the distances, with infinity on the diagonal. A row works like a list."""
    table = [array("d", list(map(math.dist, points, repeat(point)))) for point in points]
    for i, row in enumerate(table):
        row[i] = math.inf
    return table


# ---- The input checks ---------------------------------------------------------------


def check_table_size(points: Points) -> Points:
    points = check_points(points)
    if len(points) > 15_000:
        raise ValueError(f"complete linkage takes 15,000 points at most, not {len(points):,}")
    return points


def check_method(method: str) -> None:
    if method not in ("single", "complete"):
        raise ValueError(f'method must be "single" or "complete", not {method!r}')


def check_merges(merges: Matrix, k: int) -> Matrix:
    rows = check_points(merges, "merges", width=4) if len(merges) else []
    n = len(rows) + 1
    check_count(k, "k", most=n)
    unmerged = set(range(n))
    for r, (a, b, _, _) in enumerate(rows):
        if a == b or not {a, b} <= unmerged:
            raise ValueError(f"row {r} of merges must join two unmerged clusters, not {a} and {b}")
        unmerged -= {int(a), int(b)}
        unmerged.add(n + r)
    return rows


# ---- The demo -----------------------------------------------------------------------


def dendrogram(merges: Matrix, names: list[str], width: int = 50) -> str:
    """Return the tree on its side: the farther right a merge, the greater its distance."""

    def draw(cluster: int, reach: int) -> tuple[list[str], int]:
        """Return the cluster's lines, and which of them carries its stem out to `reach`."""
        if cluster < len(names):
            return [f"{names[cluster]:>6} " + "-" * reach], 0
        a, b, distance, _ = merges[cluster - len(names)]
        fork = min(reach, round(distance / merges[-1][2] * width))
        (upper, top), (lower, bottom) = draw(int(a), fork), draw(int(b), fork)
        lines, bottom = upper + lower, bottom + len(upper)
        for i in range(top, bottom + 1):
            stroke = "+" if i in (top, bottom) else "|"
            lines[i] = lines[i][: 7 + fork].ljust(7 + fork) + stroke
        lines[top] = lines[top].ljust(7 + reach, "-")
        return lines, top

    return "\n".join(draw(2 * len(merges), width)[0])


def demo() -> None:
    from solution import kmeans, make_blobs, scatter

    values = [1, 2, 4, 11, 13, 17, 30, 35]
    print("1. Complete linkage on eight numbers:")
    print(dendrogram(linkage([[x] for x in values], "complete"), [str(x) for x in values]))

    blobs = make_blobs([[0, 0], [7, 4]], size=40, spread=1.1)
    pairs = set(zip(cut(linkage(blobs, "complete"), 2), kmeans(blobs, 2).labels))
    verdict = "the same clusters" if len(pairs) == 2 else "different clusters"
    print(f"\n2. On two blobs, the cut at k=2 and k-means give {verdict}.")

    angles = [i * math.tau / 40 for i in range(40)]
    rings = [[r * math.cos(angle), r * math.sin(angle)] for r in (1, 3) for angle in angles]
    print("\n3. On two rings, k-means can only draw a straight border:")
    print(scatter(rings, ["ox"[j] for j in kmeans(rings, 2).labels], width=36))
    print("   Single linkage follows each ring round:")
    print(scatter(rings, ["ox"[j] for j in cut(linkage(rings, "single"), 2)], width=36))


if __name__ == "__main__":
    demo()
