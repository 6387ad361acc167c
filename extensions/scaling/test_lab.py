"""Tests for scaling."""

from test_lab import HUGE, TINY, Examiner, line, scaled

STEPS = {"fit_scaler": [], "scale": [], "cluster_radii": [], "predict": ["scale"]}
lab = Examiner(__name__)


class TestScaling:
    """scaling"""

    def test_fit_scaler_learns_means_and_spreads(self):
        points = [[1, -30], [7, -10], [1, -10], [7, -30]]
        lab.fit_scaler(points).field("spread").expect([3, 10], mistakes={
            "That divides by n - 1. A scaler divides by n.": [12**0.5, (400 / 3) ** 0.5],
            "Those are variances. The spread is the square root.": [9, 100],
        })
        for unit in (1, TINY, HUGE):
            call = lab.fit_scaler(scaled(points, unit))
            call.expect_fields(mean=[4 * unit, -20 * unit], spread=[3 * unit, 10 * unit])
        lab.fit_scaler(line([1e9, 1e9, 1e9 + 3])).field("spread").expect([2**0.5], within=1e-5)

    def test_fit_scaler_is_safe_on_a_constant_feature(self):
        lab.fit_scaler([[-5, 0, 0], [-5, 0, 4]]).field("spread").expect([1, 1, 2], mistakes={
            "A spread of 0 would be divided by. A constant feature gets 1.": [0, 0, 2],
        })
        call = lab.fit_scaler(line([0.3, 0.1 + 0.2]))
        call.field("spread").expect([1], "0.3 and 0.1 + 0.2 differ only by rounding")

    def test_scale_uses_only_what_was_learnt(self):
        scaler = lab.given("Scaler")([4, -20, 5], [3, 10, 1])
        call = lab.scale([[10, -25, 5], [16, -5, 8]], scaler)
        call.expect([[2, -0.5, 0], [4, 1.5, 3]], mistakes={
            "The points were scaled by their own mean and spread, which leaks.":
                [[-1, -1, -1], [1, 1, 1]],
        })

    def test_cluster_radii_reach_the_farthest_member(self):
        points, centroids = [[3, 4], [50, 9], [0, 1], [50, 2]], [[50, 0], [9, 9], [0, 0]]
        lab.cluster_radii(points, [2, 0, 2, 0], centroids).expect([9, 0, 5], mistakes={
            "Those are squared distances.": [81, 0, 25],
        })

    def test_predict_flags_points_that_fit_no_cluster(self):
        scaler = lab.given("Scaler")([100], [10])
        points, centroids, radii = line([110, 125, 140, 190, 170, 0]), [[0], [10]], [2, 1]
        lab.predict(points, scaler, centroids, radii).expect([0, 0, None, 1, None, None], mistakes={
            "The points were compared with the centroids before being scaled.":
                [None] * 5 + [0],
        })
        call = lab.predict(points, scaler, centroids, radii, slack=2)
        call.expect([0, 0, 0, 1, None, None], "a point right on the limit still fits")
