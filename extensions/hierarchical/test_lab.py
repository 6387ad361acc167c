"""Tests for hierarchical clustering."""

from test_lab import HUGE, TINY, Examiner, close, line, scaled

STEPS = {
    "single_joins": [],
    "complete_joins": [],
    "linkage": ["single_joins", "complete_joins"],
    "cut": [],
}
lab = Examiner(__name__)
XS = [20, 0, 11, 1, 27, 4, 9]
SINGLE = [[1, 3, 1, 2], [2, 6, 2, 2], [5, 7, 3, 3], [8, 9, 5, 5], [0, 4, 7, 2], [10, 11, 9, 7]]
COMPLETE = [[1, 3, 1, 2], [2, 6, 2, 2], [5, 7, 4, 3], [0, 4, 7, 2], [8, 9, 11, 5], [10, 11, 27, 7]]


class TestHierarchical:
    """hierarchical"""

    def test_single_joins_span_the_points(self):
        call = lab.single_joins(line(XS))
        edges = sorted([distance, *sorted([i, j])] for i, j, distance in call.value(6, 3))
        want = [[1, 1, 3], [2, 2, 6], [3, 3, 5], [5, 5, 6], [7, 0, 4], [9, 0, 2]]
        call.check(close(edges, want), "the edges 1-3, 2-6, 3-5, 5-6, 0-4 and 0-2, with lengths")
        for unit in (1, TINY, HUGE):
            points = scaled([[0, 0, 0], [2, 3, 6], [0, 0, 0], [2, 3, 7]], unit)
            expect_distances(lab.single_joins(points), [0, unit, 7 * unit])
        lab.single_joins([[5]]).expect([])

    def test_complete_joins_measure_between_farthest_points(self):
        expect_distances(lab.complete_joins(line(XS)), [1, 2, 4, 7, 11, 27], {
            "Those are the distances between the closest points: single linkage.":
                lambda got: sorted(join[2] for join in got) == [1, 2, 3, 5, 7, 9],
        })
        expect_distances(lab.complete_joins([[0, 0, 0], [2, 3, 6], [0, 0, 0]]), [0, 7])
        expect_distances(lab.complete_joins(line([3] * 4)), [0, 0, 0])
        corners = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]  # all equally far apart
        expect_distances(lab.complete_joins(corners), [2**0.5] * 2)

    def test_linkage_gives_scipys_rows(self):
        lab.linkage(line(XS), "single").expect(SINGLE, mistakes={
            "The sizes are off. A size is the number of points in the new cluster.":
                lambda got: close([row[:3] for row in got], [row[:3] for row in SINGLE]),
        })
        lab.linkage(line(XS), "complete").expect(COMPLETE, mistakes={
            "That is single linkage: the method is ignored.": SINGLE,
        })
        for method in ("single", "complete"):
            call = lab.linkage(line([3] * 5), method)
            merged = sorted(x for row in call.value(4, 4) for x in row[:2])
            call.check(merged == list(range(8)), "each of clusters 0 to 7 merged once")

    def test_cut_stops_at_k_clusters(self):
        lab.cut(SINGLE, 3).expect([0, 1, 1, 1, 2, 1, 1], mistakes={
            "The groups are right. Number them from 0, in order of first appearance.":
                lambda got: len(set(zip(got, [0, 1, 1, 1, 2, 1, 1]))) == len(set(got)) == 3,
        })
        lab.cut(COMPLETE, 3).expect([0, 1, 2, 1, 0, 1, 2])
        lab.cut(COMPLETE, 1).expect([0] * 7)
        lab.cut(COMPLETE, 7).expect(list(range(7)))
        lab.cut([[0, 1, 1, 2], [2, 3, 1, 3]], 2).expect([0, 0, 1], "k clusters, even in a tie")


def expect_distances(call, distances, mistakes=None):
    got = sorted(join[2] for join in call.value(len(distances), 3))
    call.check(close(got, distances), f"joins at the distances {distances}", mistakes)
