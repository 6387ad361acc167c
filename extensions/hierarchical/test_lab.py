"""Tests for hierarchical clustering. The lab's own test_lab.py says how to read them."""

import math

from test_lab import TWINS, UNITS, Examiner, climb, close, line, show

STEPS = {
    "single_joins": [],
    "complete_joins": [],
    "linkage": ["single_joins", "complete_joins"],
    "cut": [],
}
lab = Examiner(__name__)
SEVEN = line([20, 0, 11, 1, 27, 4, 9])
SINGLE = [[1, 3, 1, 2], [2, 6, 2, 2], [5, 7, 3, 3], [8, 9, 5, 5], [0, 4, 7, 2], [10, 11, 9, 7]]
COMPLETE = [[1, 3, 1, 2], [2, 6, 2, 2], [5, 7, 4, 3], [0, 4, 7, 2], [8, 9, 11, 5], [10, 11, 27, 7]]


class TestHierarchical:
    """hierarchical"""

    def test_single_joins_span_the_points(self):
        for rung, points, *answer in [
            ("", [[2], [5]], [3], "2 is 3 from 5", {
                "That is the squared distance. A join holds the plain one.": [9],
            }),
            ("a third point, which is nearest to the newest one", line([0, 9, 2]), [2, 7],
                "2 joins 0, and then 9 joins 2"),
            ("a point that is nearest to an older point of the tree", line([0, 2, -5]), [2, 5],
                "2 joins 0, and then -5 joins 0"),
            ("a second feature", [[0, 0], [3, 4], [3, 5]], [1, 5], "3^2 + 4^2 = 5^2, and then 1"),
            ("a third feature", [[0, 0, 0], [2, 3, -6]], [7], "4 + 9 + 36 = 7^2"),
            ("equal distances, which a lookup by value cannot tell apart", line([0, 3, 6, -3]),
                [3, 3, 3], "each is 3 from its neighbour"),
            (TWINS, line([4, 9, 4, 9]), [0, 0, 5], "each joins its twin, and a 4 joins a 9"),
            *((UNITS[u], line([0, 9, 2], u), [2 * u, 7 * u], "2 - 0 and 9 - 2") for u in UNITS),
            ("more points", SEVEN, [1, 2, 3, 5, 7, 9], "the gaps in 0, 1, 4, 9, 11, 20, 27"),
        ]:
            call = lab.single_joins(points).adds(rung)
            for i, j, distance, _ in expect_joins(call, *answer):
                length = math.dist(points[i], points[j])
                call.check(close(distance, length), "each edge with its own length", {
                    "The distances are right, but not the rows that they are between.": True,
                }, f"rows {i} and {j} are {show(length)} apart, not {show(distance)}")
        lab.single_joins([[5]]).adds("a single point").expect([], "there is nothing to join")

    def test_complete_joins_measure_between_farthest_points(self):
        for rung, points, *answer in [
            ("", [[2], [5]], [3], "2 is 3 from 5"),
            *((rung, line(xs), [2, 9], "0 joins 2, and then the farther of them from 9 is 0", {
                "The last join is at 7, between the closest points, as in single linkage.": [2, 7],
            }) for rung, xs in [
                ("a third point, and so a cluster to measure to", [0, 2, 9]),
                ("a pair whose farther point comes second", [2, 0, 9]),
                ("a chain that goes on past its first two points", [9, 2, 0]),
            ]),
            ("two clusters of two", line([0, 10, 1, 13]), [1, 3, 13], "0-1, 10-13, and 13 - 0"),
            ("a chain that is left with two points after a join", line([0, 9, 15, 19, 20]),
                [1, 5, 9, 20], "19-20, 15-20, 0-9, and 20 - 0"),
            ("more features", [[0, 0, 0], [2, 3, 5], [2, 3, 6]], [1, 7], "4 + 9 + 36 = 7^2"),
            (TWINS, line([4, 9, 4, 4]), [0, 0, 5], "the 4s join at 0, and then the 9"),
            ("a tie", [[1, 0, 0], [0, 1, 0], [0, 0, 1]], [2**0.5] * 2, "all are 1.414 apart"),
            *((UNITS[u], line([0, 9, 2], u), [2 * u, 9 * u], "2 - 0 and 9 - 0") for u in UNITS),
            ("more points", SEVEN, [1, 2, 4, 7, 11, 27], "0-1, 9-11, 0-4, 20-27, 0-11 and 0-27"),
        ]:
            call = lab.complete_joins(points).adds(rung)
            for i, j, distance, (left, right) in expect_joins(call, *answer):
                span = max(math.dist(points[a], points[b]) for a in left for b in right)
                call.check(close(distance, span), "each join after those that built its clusters", {
                    "The distances are right, but not their order or their rows.": True,
                }, f"when {i} joins {j}, rows {left} and {right} are {show(span)} apart")
        lab.complete_joins([[5]]).adds("a single point").expect([], "there is nothing to join")

    def test_linkage_gives_scipys_rows(self):
        three = [[0, 1, 5, 2], [2, 3, 7, 3]]
        climb(lambda xs, *method: lab.linkage(line(xs), *method), [
            ("", ([0, 5, 12],), three, "0 and 1 make cluster 3, which point 2 then joins", {
                "The sizes are off. A size is the number of points in the new cluster.":
                    lambda got: close([row[:3] for row in got], [row[:3] for row in three]),
                "The clusters are right, but the lower number comes first in a row.":
                    lambda got: close([[*sorted(row[:2]), *row[2:]] for row in got], three),
            }),
            ("complete linkage", ([0, 5, 12], "complete"), [[0, 1, 5, 2], [2, 3, 12, 3]],
                "point 2 is 12 from the farther point of cluster 3", {
                "That is single linkage: the method is ignored.": three,
            }),
            ("joins that are not found lowest first", ([0, 7, 12], "single"),
                [[1, 2, 5, 2], [0, 3, 7, 3]], "1 and 2 make cluster 3, which point 0 then joins"),
            ("two clusters of two", ([0, 10, 1, 13], "single"),
                [[0, 2, 1, 2], [1, 3, 3, 2], [4, 5, 9, 4]], "0, 2 make 4, and 1, 3 make 5"),
            ("a cluster that grows at one end and then at the other", ([0, 1, 3, -4], "single"),
                [[0, 1, 1, 2], [2, 4, 2, 3], [3, 5, 4, 4]], "0, 1 make 4, and then 2, 4 make 5"),
            ("more points", ([x for [x] in SEVEN], "single"), SINGLE),
            ("more points", ([x for [x] in SEVEN], "complete"), COMPLETE),
        ])
        for method in ("single", "complete"):
            call = lab.linkage(line([3] * 4), method).adds(TWINS)
            merged = sorted(x for row in call.value(3, 4) for x in row[:2])
            call.check(merged == list(range(6)), "each of clusters 0 to 5 merged once")
        points = line([0, 20, 21, 10, 11])
        i, j, _ = min(lab.single_joins(points).value(4, 3), key=lambda join: join[2])
        call = lab.linkage(points, "single").adds("tied joins, which keep their order")
        call.value(4, 4)
        by_hand = f"of the two joins at distance 1, single_joins gives that of {i} and {j} first"
        call.narrowed("first row", lambda rows: rows[0]).expect([*sorted([i, j]), 1, 2], by_hand)

    def test_cut_stops_at_k_clusters(self):
        three = [[0, 2, 1.5, 2], [1, 3, 5.5, 3]]
        climb(lab.cut, [
            ("", (three, 2), [0, 1, 0], "one merge, of 0 and 2, leaves 2 clusters of 3 points", {
                "The groups are right. Number them from 0, in order of first appearance.":
                    lambda got: len(got) == 3 and got[0] == got[2] and got[0] != got[1],
            }),
            ("a k that needs no merge", (three, 3), [0, 1, 2], "each point stays alone"),
            ("a merge of a cluster that was itself merged", (three, 1), [0, 0, 0]),
            ("a distance and a size that equal a point's number",
                ([[0, 1, 2, 2], [2, 3, 7, 3]], 2), [0, 0, 1], "only 0 and 1 merge", {
                "Point 2 was merged too. Only a row's first two entries name clusters.": [0, 0, 0],
            }),
            ("merges at equal distances", ([[1, 2, 4, 2], [0, 3, 4, 3]], 2), [0, 1, 1],
                "only the first is made, of 1 and 2"),
            ("a single point", ([], 1), [0]),
            ("clusters that are made in another order than their first points",
                ([[1, 2, 1, 2], [0, 3, 2, 2], [4, 5, 9, 4]], 2), [0, 1, 1, 0], "1-2 and 0-3 merge"),
            ("more points", (SINGLE, 3), [0, 1, 1, 1, 2, 1, 1], "7 - 3 merges are made"),
            ("more points", (COMPLETE, 3), [0, 1, 2, 1, 0, 1, 2], "7 - 3 merges are made"),
        ])


def expect_joins(call, distances, by_hand, mistakes=None):
    """Check the distances, and return each join with the two clusters that it is between."""
    joins = call.value(len(distances), 3)
    lowest_first = call.narrowed("the distances", lambda got: sorted(join[2] for join in got))
    lowest_first.expect(distances, by_hand, mistakes)
    cluster_of, checked = {i: [i] for i in range(len(joins) + 1)}, []
    for i, j, distance in joins:
        call.check(i in cluster_of and j in cluster_of, f"joins between rows 0 to {len(joins)}")
        left, right = cluster_of[i], cluster_of[j]
        call.check(left != right, "joins between different clusters", {
            f"When {i} joins {j}, they are in one cluster already.": True,
        })
        cluster_of |= dict.fromkeys(left + right, sorted(left + right))
        checked.append((int(i), int(j), distance, (left, right)))
    return checked
