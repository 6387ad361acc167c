"""Tests for scaling. The lab's own test_lab.py says how to read them."""

from test_lab import COPIES, EQUAL, FAR, TINY, TWINS, UNITS, Examiner, Int, climb, line

STEPS = {"fit_scaler": [], "scale": [], "cluster_radii": [], "predict": ["scale"]}
lab = Examiner(__name__)


class TestScaling:
    """scaling"""

    def test_fit_scaler_learns_means_and_spreads(self):
        xs, by_hand = [1, 7, 9, 15], "the mean is 32 / 4, and (49 + 1 + 1 + 49) / 4 = 5^2"
        call = lab.fit_scaler(line(xs))
        call.field("spread").expect([5], by_hand, {
            "That divides by n - 1. A scaler divides by n.": [(100 / 3) ** 0.5],
            "That is the variance. The spread is its square root.": [25],
            "That is the mean, where the spread should be.": [8],
        })
        call.expect_fields(by_hand, mean=[8])
        for rung, points, mean, spread, working in [
            ("a second feature", [[1, -30], [7, -10]], [4, -20], [3, 10],
                "(9 + 9) / 2 = 3^2, and (100 + 100) / 2 = 10^2"),
            (TWINS, [[0], [0], [1]], [1 / 3], [2**0.5 / 3], "(1/9 + 1/9 + 4/9) / 3 = 0.4714^2"),
            (EQUAL, ((1, 1, -2), (5, 7, 2)), [3, 4, 0], [2, 3, 2], "each is half of its gap"),
            *((UNITS[u], line(xs, u), [8 * u], [5 * u], by_hand) for u in UNITS),
            (FAR, line([1e10 + 1, 1e10 + 7]), [1e10 + 4], [3], "(9 + 9) / 2 = 3^2"),
        ]:
            lab.fit_scaler(points).adds(rung).expect_fields(working, mean=mean, spread=spread)

    def test_fit_scaler_is_safe_on_a_constant_feature(self):
        climb(lambda *points: lab.fit_scaler(list(points)).field("spread"), [
            ("a constant feature", [[5], [5]], [1], "the deviation is 0", {
                "A spread of 0 would be divided by. A constant feature gets 1.": [0],
            }),
            ("a constant feature whose mean is negative", [[-5], [-5]], [1], "0 <= 1e-15 * 5"),
            ("a constant feature whose mean is 0", [[0], [0]], [1], "0 <= 1e-15 * 0"),
            ("constant features beside one that varies", [[5, 0, 3], [5, 4, 3]], [1, 2, 1]),
            ("a feature that varies only by rounding", [[0.3], [0.1 + 0.2]], [1],
                "these are 0.3 and 0.1 + 0.2, which differ by 6e-17"),
            ("a spread that is tiny beside its mean, but more than rounding",
                [[1e14 - 3], [1e14 + 3]], [3], "3 is more than 1e-15 * 1e14"),
        ])

    def test_scale_uses_only_what_was_learnt(self):
        def scale(points, mean, spread):
            return lab.scale(points, lab.given("Scaler")(mean, spread))

        climb(scale, [
            ("", ([[16], [1]], [6], [2]), [[5], [-2.5]], "(16 - 6) / 2 and (1 - 6) / 2", {
                "The points were scaled by their own mean and spread, which leaks.": [[1], [-1]],
                "Only the mean was divided by the spread. Mind the brackets.": [[13], [-2]],
                "That divides before it subtracts.": [[2], [-5.5]],
            }),
            ("a second feature", ([[5, -25]], [4, -20], [3, 10]), [[1 / 3, -0.5]],
                "(5 - 4) / 3 and (-25 + 20) / 10"),
            (EQUAL, (((7, 7, 7),), [1, 1, 4], [2, 3, 3]), [[3, 2, 1]], "6 / 2, 6 / 3 and 3 / 3"),
            (TWINS, ([[6], [6]], [4], [2]), [[1], [1]], "(6 - 4) / 2 each"),
            *((UNITS[u], ([[14 * u]], [4 * u], [2 * u]), [[5]], "(14 - 4) / 2") for u in UNITS),
        ])

    def test_cluster_radii_reach_the_farthest_member(self):
        climb(lab.cluster_radii, [
            ("", ([[5]], [0], [[2]]), [3], "5 is 3 from 2", {
                "That is the squared distance. A radius is a plain one.": [9],
            }),
            ("more members, of which only the farthest counts", (line([5, -5, 3]), [0] * 3, [[2]]),
                [7], "they are 3, 7 and 1 from 2"),
            ("a second cluster, which has a smaller radius", ([[21], [5]], [1, 0], [[2], [20]]),
                [3, 1], "5 is 3 from 2, and 21 is 1 from 20"),
            ("a second feature", ([[1, 1]], [0], [[4, 5]]), [5], "3^2 + 4^2 = 5^2"),
            ("a third feature", ([[1, 1, 7]], [0], [[0, 0, 0]]), [51**0.5], "1 + 1 + 49 = 7.141^2"),
            ("centroids with no members, first and last", ([[5]], [1], [[30], [2], [40]]),
                [0, 3, 0], "only centroid 1 has a member"),
            ("points whose own centroid is not their nearest", ([[0], [9]], [1, 0], [[1], [7]]),
                [8, 7], "9 is 8 from 1, and 0 is 7 from 7"),
            (TWINS, ([[4], [4]], [0, 1], [[5], [7]]), [1, 3], "4 is 1 from 5, and 3 from 7"),
            ("equal centroids", ([[0], [5]], [0, 1], [[1], [1]]), [1, 4], "0 and 5, each from 1"),
            *((UNITS[u], ([[5 * u]], [0], [[2 * u]]), [3 * u], "5 is 3 from 2") for u in UNITS),
            (COPIES, ([[5], [21]], [Int(0), Int(1)], [[2], [20]]), [3, 1]),
        ])

    def test_predict_flags_points_that_fit_no_cluster(self):
        def predict(points, centroids, radii, **options):
            d = len(points[0])
            scaler = lab.given("Scaler")([100] * d, [10] * d)
            return lab.predict(points, scaler, centroids, radii, **options)

        climb(predict, [
            ("", ([[0], [110]], [[0], [-9]], [2, 3]), [1, 0],
                "scaled, they are -10 and 1: each is 1 from a centroid, well within its radius", {
                "The points were compared with the centroids before being scaled.": [0, None],
                "Both were refused. Is it the scaled distance that must be within the limit?":
                    [None, None],
            }),
            ("a point that fits nowhere", ([[170]], [[0]], [2]), [None], "7 is over 1.5 * 2"),
            ("a point that needs the slack", ([[158]], [[0]], [4]), [0], "5.8 is under 1.5 * 4"),
            ("a point just past the limit", ([[38]], [[0]], [4]), [None], "6.2 is over 1.5 * 4"),
            ("a point right on the limit, which still fits", ([[130]], [[0]], [2]), [0],
                "3 is not over 1.5 * 2"),
            ("radii that differ", ([[130], [170]], [[0], [10]], [9, 1]), [0, None],
                "3 is under 1.5 * 9, but 7 is nearest to 10, and 3 is over 1.5 * 1"),
            ("a second feature", ([[130, 140], [100, 110]], [[0, 0]], [3]), [None, 0],
                "[3, 4] is 5 away, which is over 1.5 * 3, and [0, 1] is 1 away"),
            (TWINS, ([[110], [110]], [[0]], [2]), [0, 0], "1 is under 1.5 * 2"),
            (EQUAL, ([[290]], [[0], [20]], [4, 4]), [1], "19 is 1 from centroid 1"),
            ("a radius of 0", ([[100], [101]], [[0]], [0]), [0, None], "they are 0 and 0.1 away"),
            (UNITS[TINY], ([[100]], [[4 * TINY]], [2 * TINY]), [None], "4 is over 1.5 * 2"),
        ])
        call = predict([[170], [190]], [[0]], [2], slack=4).adds("a slack of 4")
        call.expect([0, None], "7 is under 4 * 2, and 9 is over")
