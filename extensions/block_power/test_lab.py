"""Tests for block power iteration. The lab's own test_lab.py says how to read them."""

import math

from test_lab import (
    AXES,
    CROSS,
    CROSS_MEAN,
    TWINS,
    UNITS,
    Examiner,
    climb,
    close,
    cross,
    finished,
    scaled,
    show,
)

STEPS = {
    "gram_schmidt": [],
    "block_power_iteration": ["gram_schmidt"],
    "randomized_pca": [],
    "pagerank": [],
}
lab = Examiner(__name__)
SMALL = [[3, 2], [2, 6]]
LARGE = [[108, -6, 114], [-6, 229, 108], [114, 108, 349]]  # 441, 196 and 49, along AXES


class TestBlockPower:
    """block power"""

    def test_gram_schmidt_makes_vectors_perpendicular(self):
        two, by_hand = [[0.6, 0.8], [0.8, -0.6]], "[5, 0] - 3 * [0.6, 0.8] is 4 * [0.8, -0.6]"
        climb(lambda *vectors: lab.gram_schmidt(list(vectors)), [
            ("", [[3, 4]], [[0.6, 0.8]], "[3, 4] has length 5", {
                "That is the vector as it was given, not at length 1.": [[3, 4]],
            }),
            ("a second vector", [[3, 4], [5, 0]], two, by_hand, {
                "The vectors have length 1 but are not yet perpendicular.": [[0.6, 0.8], [1, 0]],
            }),
            ("a third vector, which must be perpendicular to both earlier ones",
                [(2, 0, 0), (5, 3, 0), (4, 7, -6)], [[1, 0, 0], [0, 1, 0], [0, 0, -1]],
                "what is left of them is [2, 0, 0], [0, 3, 0] and [0, 0, -6]"),
            ("three slanting vectors", [[2, 3, 6], [-1, 9, 4], [5, 11, 1]], AXES,
                "what is left of them is [2, 3, 6], [-3, 6, -2] and [6, 2, -3]"),
            *((UNITS[u], scaled([[3, 4], [5, 0]], u), two, by_hand) for u in UNITS),
        ])
        for rung, second in [("a vector with no perpendicular part", [-6, -8]), (TWINS, [3, 4])]:
            expect_perpendicular(lab.gram_schmidt([[3, 4], second]).adds(rung))

    def test_block_power_iteration_finds_the_leading_eigenpairs(self):
        for rung, matrix, eigenvalues, directions in [
            ("", SMALL, [7], [[1, 2]]),
            ("a second eigenpair", SMALL, [7, 2], [[1, 2], [2, -1]]),
            ("a third row", LARGE, [441, 196], [[2, 3, 6], [-3, 6, -2]]),
            ("a third eigenpair", LARGE, [441, 196, 49], [[2, 3, 6], [-3, 6, -2], [6, 2, -3]]),
            ("a vector that settles long after the first", [[90, 0, 0], [0, 3, 0], [0, 0, 2]],
                [90, 3], [[1, 0, 0], [0, 1, 0]]),
            ("a negative eigenvalue", [[2, 0], [0, -5]], [-5, 2], [[0, 1], [1, 0]]),
            ("an eigenvalue of 0", [[1, 2], [2, 4]], [5, 0], [[1, 2], [2, -1]]),
            *((UNITS[u], scaled(SMALL, u), [7 * u], [[1, 2]]) for u in UNITS),
        ]:
            vectors = [[x / math.hypot(*v) for x in v] for v in directions]
            by_hand = f"A times {directions[-1]} is {show(scaled(directions, eigenvalues[-1])[-1])}"
            for seed in range(3):
                call = lab.block_power_iteration(matrix, len(vectors), seed=seed).adds(rung)
                call.part(0, "eigenvalues").expect(eigenvalues, by_hand, {
                    "Every vector found the first eigenvalue. Keep them perpendicular.": [7, 7],
                    "An eigenvalue lost its sign. Unlike a length, it can be negative.": [5, 2],
                })
                call.part(1, "eigenvectors").expect(vectors, by_hand, {
                    "Right lines, wrong way: the entry of largest magnitude must be positive.":
                        lambda got, want=vectors: close([facing_up(v) for v in got], want),
                    "That is near the eigenvectors but not there yet: the loop stopped too soon.":
                        lambda got, want=vectors: close(got, want, within=1e-3),
                })
        for rung, x in [("equal eigenvalues", 4), ("the zero matrix", 0)]:
            call = lab.block_power_iteration([[x, 0], [0, x]], 2).adds(rung)
            call.part(0, "eigenvalues").expect([x, x], f"A times any v is {x} times v")
            expect_perpendicular(call.part(1, "eigenvectors"))

    def test_block_power_iteration_honours_seed_tol_and_max_iter(self):
        calls = [lab.block_power_iteration([[1, 0], [0, 1]], 1, seed=seed) for seed in (0, 1)]
        first, second = (call.part(1, "eigenvectors").value(1, 2) for call in calls)
        calls[1].check(not close(first, second), "another vector than with seed=0", {
            "The seed is ignored.": True,
        }, "for this matrix, any start is an eigenvector already")
        call = lab.block_power_iteration(SMALL, 1, max_iter=3).adds("steps that run out")
        call.expect_error("ConvergenceError", "three steps shrink the error only 43 times")
        call = lab.block_power_iteration(LARGE, 2, tol=1e-2, max_iter=18).adds("a loose tol")
        call.part(0, "eigenvalues").expect([441, 196], "18 steps reach 1e-2, not 1e-10", within=5)

    def test_randomized_pca_matches_the_exact_fit(self):
        points = [[1, 2], [4, 6], [7, 10]]
        by_hand = "the points lie -5, 0 and 5 from [4, 6] along [0.6, 0.8], and 50 / 2 = 25"
        for seed in range(6):
            call = lab.randomized_pca(points, 1, seed=seed)
            call.field("explained_variance").expect([25], by_hand)
            call.field("components").expect([[0.6, 0.8]], by_hand, {
                "Right line, wrong way: the entry of largest magnitude must be positive.":
                    [[-0.6, -0.8]],
            })
        call.field("mean").expect([4, 6], by_hand, {
            "That is the mean after centring. Keep that of the original points.": [0, 0],
        })
        call.field("total_variance").expect(25, by_hand, {
            "That divides by n. A variance here divides by n - 1.": 50 / 3,
            "That is the spread around the origin, not around the mean.": 103,
        })
        by_hand = "the features do not vary together, and their variances are 0, 4 and 3"
        points = [[5, 2, 1], [5, -2, 1], [5, 0, -2]]
        call = lab.randomized_pca(points, 2).adds("a second component")
        call.expect_fields(by_hand, explained_variance=[4, 3], components=[[0, 1, 0], [0, 0, 1]])
        lab.randomized_pca(points, 1).field("total_variance").expect(7, by_hand, {
            "That is the variance kept. The total includes what was left out.": 4,
        })
        call = lab.randomized_pca([[1], [1], [4]], 1).adds(TWINS)
        call.expect_fields("(1 + 1 + 4) / 2", explained_variance=[3], total_variance=3)
        call = lab.randomized_pca(CROSS, 2).adds("slanting components")
        call.expect_fields(mean=CROSS_MEAN, explained_variance=[176.4, 78.4], components=AXES[:2])

    def test_randomized_pca_closes_in_on_wide_data(self):
        call = lab.randomized_pca(cross([5, 4, 3]), 1, n_iter=0).adds("an n_iter of 0")
        call.expect_fields("1 + 2 vectors span all 3 features, so 50 / 5", explained_variance=[10])
        points = cross([5, 4, 3, 2])
        rough = [lab.randomized_pca(points, 1, n_iter=0, seed=seed) for seed in (0, 1)]
        rough = [call.adds("more features than the basis has vectors") for call in rough]
        (first,), (second,) = (call.field("explained_variance").value(1) for call in rough)
        rough[0].field("total_variance").expect(108 / 7, "2 * (25 + 16 + 9 + 4) / 7", {
            "That is too little. Is it only the variance within the small basis?":
                lambda got: 58 / 7 < got < 100 / 7 and not close(got, 108 / 8),
        })
        variance = rough[1].field("explained_variance")
        variance.check(not close(first, second), "other than with seed=0", {
            "The seed makes no difference. Is it ignored, or is the basis too large?": True,
        }, "with n_iter=0 the basis is 1 + 2 random vectors, which cannot span 4 features")
        for rung, lengths, n_iter in [
            ("a block that must be multiplied once", [900, 1, 2, 1, 2, 1, 2, 1], 1),
            ("blocks that must each come from the one before", [60, *range(1, 16)], 3),
        ]:
            d, axis = len(lengths), [1] + [0] * (len(lengths) - 1)
            if finished(call := lab.randomized_pca(mirrored(cross(lengths)), 1, n_iter=n_iter)):
                call = call.adds(rung)
                call.expect_fields(explained_variance=[2 * lengths[0] ** 2 / (2 * d - 1)])
                call.field("components").expect(mirrored([axis]), within=1e-4)

    def test_pagerank_follows_the_surfer(self):
        swap = {"a": ["b"], "b": ["a"], "c": ["a"]}
        climb(lambda links: lab.pagerank(links, damping=0.5), [
            ("", [swap], {"a": 8 / 18, "b": 7 / 18, "c": 3 / 18},
                "in 18ths, each gets 3 by jumps; a also gets (7 + 3) / 2, and b gets 8 / 2", {
                "The ranks do not add up to 1, so some is made or lost on the way.":
                    lambda got: isinstance(got, dict) and not close(sum(got.values()), 1),
            }),
            ("a page with two links", [{"a": ["b", "c"], "b": ["a"], "c": ["a"]}],
                {"a": 8 / 18, "b": 5 / 18, "c": 5 / 18}, "in 18ths, b and c each get 3 + 8 / 4"),
            ("a page with no links", [{"a": ["b"], "b": []}], {"a": 0.4, "b": 0.6},
                "half of a's 0.4 goes to b, and the other 0.8 is shared equally", {
                "Rank leaks away at a page with no links. From there the surfer jumps anywhere.":
                    {"a": 0.25, "b": 0.375},
            }),
            ("a page that is linked to but is not a key", [{1: [0]}], {1: 0.4, 0: 0.6}),
            ("a page that links to itself", [{"a": ["a", "b"], "b": ["a"]}], {"a": 0.6, "b": 0.4},
                "each gets 0.25 by jumps and 0.6 / 4 from a, and a also gets 0.4 / 2"),
            ("a repeated link, which counts once", [{"a": ["b", "b", "c"]}],
                {"a": 4 / 14, "b": 5 / 14, "c": 5 / 14}, "b and c get the same"),
        ])
        call = lab.pagerank({"a": ["b"], "b": ["b"]}).adds("a damping other than 0.5")
        call.expect({"a": 0.075, "b": 0.925}, "a is reached only by jumps: (1 - 0.85) / 2")
        if finished(call := lab.pagerank(swap, damping=0.99).adds("thousands of steps")):
            call.expect({"a": 298 / 597, "b": 29701 / 59700, "c": 1 / 300})
        if finished(call := lab.pagerank(swap, damping=0.998).adds("steps that run out")):
            call.expect_error("ConvergenceError", "a and b swap ranks for over 11,000 steps")


def expect_perpendicular(call):
    u, v = call.value(2, 2)
    sides = [math.hypot(*u), math.hypot(*v), math.dist(u, v)]
    call.check(close(sides, [1, 1, 2**0.5]), "perpendicular, of length 1")


def facing_up(v):
    return v if max(v) > -min(v) else [-x for x in v]


def mirrored(points):
    """Reflect the points in a slanting plane, so that no component lies along an axis."""
    return [[x - 2 * sum(point) / len(point) for x in point] for point in points]
