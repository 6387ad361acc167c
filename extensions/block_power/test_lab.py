"""Tests for block power iteration."""

import math

from test_lab import AXES, CROSS, CROSS_MEAN, HUGE, TINY, Examiner, close, cross, norm, scaled

STEPS = {
    "gram_schmidt": [],
    "block_power_iteration": ["gram_schmidt"],
    "randomized_pca": [],
    "pagerank": [],
}
lab = Examiner(__name__)
MATRIX = [[108, -6, 114], [-6, 229, 108], [114, 108, 349]]  # 441, 196 and 49, along AXES


class TestBlockPower:
    """block power"""

    def test_gram_schmidt_makes_vectors_perpendicular(self):
        vectors = [[2, 3, 6], [-1, 9, 4], [5, 11, 1]]
        for unit in (1, TINY, HUGE):
            lab.gram_schmidt(scaled(vectors, unit)).expect(AXES, mistakes={
                "The vectors have length 1 but are not yet perpendicular.":
                    [[x / norm(v) for x in v] for v in vectors],
            })
        call = lab.gram_schmidt([[3, 4, 0], [-6, -8, 0]])
        u, v = call.value(2, 3)
        call.check(close([norm(v), math.dist(u, v)], [1, 2**0.5]), "two perpendicular unit vectors")

    def test_block_power_iteration_finds_the_leading_eigenpairs(self):
        for seed, (count, unit) in enumerate([(2, 1), (3, 1), (1, 1), (2, -1), (2, TINY)]):
            call = lab.block_power_iteration(scaled(MATRIX, unit), count, seed=seed)
            eigenvalues = [x * unit for x in (441, 196, 49)]
            call.part(0, "eigenvalues").expect(eigenvalues[:count], mistakes={
                "Every vector found the first eigenvalue. Keep them perpendicular.": [441, 441],
            })
            call.part(1, "eigenvectors").expect(AXES[:count], "signed by fix_sign")
        lab.block_power_iteration([[1, 1], [1, 1]], 2).part(0, "eigenvalues").expect([2, 0])

    def test_block_power_iteration_honours_seed_tol_and_max_iter(self):
        calls = [lab.block_power_iteration([[1, 0], [0, 1]], 1, seed=seed) for seed in (0, 1)]
        first, second = (call.part(1, "eigenvectors").value(1, 2) for call in calls)
        calls[1].check(not close(first, second), "another vector than with seed=0: any start fits")
        call = lab.block_power_iteration(MATRIX, 2, max_iter=3)
        call.expect_error("ConvergenceError", "too few steps")
        call = lab.block_power_iteration(MATRIX, 2, tol=1e-2, max_iter=18)
        call.part(0, "eigenvalues").expect([441, 196], "a loose tol needs fewer steps", within=5)

    def test_randomized_pca_matches_the_exact_fit(self):
        lab.randomized_pca(CROSS, 2).expect_fields(
            mean=CROSS_MEAN, explained_variance=[176.4, 78.4], components=AXES[:2]
        )
        lab.randomized_pca(CROSS, 1).field("total_variance").expect(274.4)

    def test_randomized_pca_closes_in_on_wide_data(self):
        lengths = [9] + [1 + i / 40 for i in range(1, 40)]
        points, total = cross(lengths), 2 * norm(lengths) ** 2 / 79
        for seed in range(3):
            call = lab.randomized_pca(points, 1, seed=seed)
            call.field("explained_variance").expect([162 / 79], within=1e-4)
            call.field("components").expect([[1] + [0] * 39], within=1e-2)
            call.field("total_variance").expect(total, mistakes={
                "That is only the variance within the small basis.": lambda got: 2.2 < got < 4,
            })
        once = lab.randomized_pca(points, 1, n_iter=1).field("explained_variance")
        once.check(once.value(1)[0] > 1.2, "above 1.2 after one multiplication")
        rough = [lab.randomized_pca(points, 1, n_iter=0, seed=seed) for seed in (0, 1)]
        first, second = (call.field("explained_variance").value(1)[0] for call in rough)
        rough[1].check(first != second and second < 2, "a rough fit that depends on the seed")

    def test_pagerank_follows_the_surfer(self):
        links = {"a": ["b", "c"], "b": ["c"], "c": ["a"]}
        call = lab.pagerank(links, damping=0.5)
        call.expect({"a": 14 / 39, "b": 10 / 39, "c": 15 / 39}, mistakes={
            "That ranks pages by their links out. Rank flows to the pages linked to.":
                {"a": 15 / 39, "b": 10 / 39, "c": 14 / 39},
        })
        lab.pagerank({1: [2]}).expect({1: 20 / 57, 2: 37 / 57}, mistakes={
            "Rank leaks away at a page with no links. From there the surfer jumps anywhere.":
                {1: 0.075, 2: 0.13875},
        })
        lab.pagerank({"a": ["a", "b"], "b": ["a"]}, damping=1).expect({"a": 2 / 3, "b": 1 / 3})
        call = lab.pagerank({"a": ["b"], "b": ["a"], "c": ["a"]}, damping=1)
        call.expect_error("ConvergenceError", "with no jumps, the ranks swap for ever")
