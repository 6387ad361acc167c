"""Tests for explained variance."""

from test_lab import AXES, CROSS, CROSS_MEAN, Examiner, cross

STEPS = {"explained_variance_ratio": [], "fit_pca_to": ["explained_variance_ratio"]}
lab = Examiner(__name__)


class TestExplainedVariance:
    """explained variance"""

    def test_explained_variance_ratio_is_a_share_of_the_total(self):
        fit = lab.given("PCAResult")
        lab.explained_variance_ratio(fit(CROSS_MEAN, AXES[:2], [6, 3], 10)).expect(
            [0.6, 0.3],
            mistakes={
                "Those are shares of the variance kept, not of the total.": [2 / 3, 1 / 3],
                "Those are running totals. Give each component's own share.": [0.6, 0.9],
            },
        )
        lab.explained_variance_ratio(fit([0, 0], [[1, 0]], [1e-30], 4e-30)).expect([0.25])
        lab.explained_variance_ratio(fit([5], [[1]], [0], 0)).expect([0], mistakes={
            "Data with no variance needs its own rule.": ZeroDivisionError,
        })

    def test_fit_pca_to_keeps_the_fewest_components(self):
        # The shares of CROSS are 9/14, 4/14 and 1/14.
        for fraction, count in [(0.5, 1), (0.65, 2), (0.92, 2), (0.93, 3)]:
            lab.fit_pca_to(CROSS, fraction).expect_fields(
                explained_variance=[176.4, 78.4, 19.6][:count],
                components=AXES[:count],
                mean=CROSS_MEAN,
                total_variance=274.4,
            )
        lab.fit_pca_to(CROSS).expect_fields(components=AXES)
        lab.fit_pca_to(cross(range(1, 13)), 0.99).field("components").value(10, 12)

    def test_fit_pca_to_allows_for_rounding(self):
        lab.fit_pca_to(CROSS, 9 / 14 + 1e-13).field("explained_variance").expect([176.4], mistakes={
            "A share that falls short only by rounding counts as enough.": [176.4, 78.4],
        })
        lab.fit_pca_to([[0, 0], [3, 4], [6, 8]], 1).expect_fields(explained_variance=[25])
        lab.fit_pca_to([[7, 7], [7, 7]]).expect_fields(explained_variance=[0])
