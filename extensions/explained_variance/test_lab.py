"""Tests for explained variance. The lab's own test_lab.py says how to read them."""

from test_lab import EQUAL, TINY, UNITS, Examiner, climb, cross, finished, scaled, shifted

STEPS = {"explained_variance_ratio": [], "fit_pca_to": ["explained_variance_ratio"]}
lab = Examiner(__name__)
FLAT = shifted(cross([6, 3]), 1)
FLAT_SHARES = "the variances are 72 / 3 and 18 / 3, so the shares are 0.8 and 0.2"


class TestExplainedVariance:
    """explained variance"""

    def test_explained_variance_ratio_is_a_share_of_the_total(self):
        def ratio(variances, total):
            axes = cross([1, 1, 1])[: len(variances)]
            pca = lab.given("PCAResult")([0, 0, 0], axes, variances, total)
            return lab.explained_variance_ratio(pca)

        climb(ratio, [
            ("", ([12, 6], 20), [0.6, 0.3], "12 / 20 and 6 / 20", {
                "Those are shares of the variance kept, not of the total.": [2 / 3, 1 / 3],
                "Those are running totals. Give each component's own share.": [0.6, 0.9],
                "Those are percentages. A share is from 0 to 1.": [60, 30],
            }),
            ("a single component, whose share is no round number", ([2], 3), [2 / 3], "2 / 3"),
            (EQUAL, ([3, 3], 8), [3 / 8, 3 / 8], "3 / 8 each"),
            ("a component with no variance", ([5, 0], 5), [1, 0], "5 / 5 and 0 / 5"),
            (UNITS[TINY], ([2 * TINY], 5 * TINY), [0.4], "2 / 5"),
            ("data with no variance", ([0, 0], 0), [0, 0], "each component has a share of 0", {
                "Data with no variance needs its own rule.": ZeroDivisionError,
            }),
            ("a third component", ([5, 2, 1], 8), [5 / 8, 2 / 8, 1 / 8]),
        ])

    def test_fit_pca_to_keeps_the_fewest_components(self):
        call = lab.fit_pca_to(FLAT, 0.7)
        call.field("components").expect([[1, 0]], FLAT_SHARES, {
            "That is a component too many: the first share alone reaches 0.7.": [[1, 0], [0, 1]],
            "That is a component too few: the one that reaches the fraction is kept too.": [],
        })
        call.field("explained_variance").expect([24], FLAT_SHARES, {
            "The components were cut, but their variances were not.": [24, 6],
            "That is the component's share. The result holds its variance.": [0.8],
        })
        call.field("total_variance").expect(30, "24 + 6", {
            "That is the variance kept. The total includes what was left out.": 24,
        })
        call.expect_fields("each feature adds up to 4, over 4 points", mean=[1, 1])

        box = [[3, 2, 1], [3, -2, -1], [-3, 2, -1], [-3, -2, 1]]
        box_shares = "the shares are 9/14, 4/14 and 1/14, which add up to 0.643, 0.929 and 1"
        for rung, points, fraction, variances, by_hand in [
            ("a fraction that takes two components", FLAT, 0.9, [24, 6], FLAT_SHARES),
            (EQUAL, cross([3, 3]), 0.9, [6, 6], "each share is 0.5"),
            ("more features than points", [[1, 0, 5], [1, 4, 5]], 0.9, [8], "only one varies"),
            (UNITS[TINY], scaled(FLAT, 1e-9), 0.9, [24e-18, 6e-18], "the shares are 0.8 and 0.2"),
            ("two shares that are enough only together", box, 0.92, [12, 16 / 3], box_shares),
            ("a third component", box, 0.93, [12, 16 / 3, 4 / 3], box_shares),
        ]:
            call = lab.fit_pca_to(points, fraction).adds(rung)
            call.expect_fields(by_hand, explained_variance=variances)
            call.field("components").value(len(variances), len(points[0]))
        if finished(call := lab.fit_pca_to(cross([2**i for i in range(12)]), 0.9999995)):
            call.adds("a need for eleven components").field("components").value(11, 12)

    def test_fit_pca_to_allows_for_rounding(self):
        climb(lambda *args: lab.fit_pca_to(*args).field("explained_variance"), [
            ("a share that is short by only 1e-13", (FLAT, 0.8 + 1e-13), [24], FLAT_SHARES, {
                "A share that falls short only by rounding counts as enough.": [24, 6],
            }),
            ("a share that is short by 1e-10, which is more than rounding", (FLAT, 0.8 + 1e-10),
                [24, 6], FLAT_SHARES),
            ("a fraction of 1", ([[0, 0], [3, 4], [6, 8]], 1), [25], "the points lie on one line"),
            ("data with no variance, which gets one component", ([[7, 7], [7, 7]],), [0]),
        ])
