"""Tests for choosing k."""

import math

from test_lab import TINY, Examiner, blobs, close, line

STEPS = {
    "best_of": [],
    "elbow_curve": ["best_of"],
    "find_knee": [],
    "adjusted_rand_index": [],
    "stability": ["best_of", "adjusted_rand_index"],
}
lab = Examiner(__name__)
CLOUD = blobs([[0, 0, 0]], [30])  # no real clusters, so there are many local optima


class TestChoosingK:
    """choosing k"""

    def test_best_of_keeps_the_lowest_inertia(self):
        runs = [lab.given("kmeans")(CLOUD, 6, seed=seed).inertia for seed in range(16)]
        for seed in range(6):
            for n_init in (1, 3):
                tried = runs[seed : seed + n_init]
                call = lab.best_of(CLOUD, 6, n_init=n_init, seed=seed).field("inertia")
                call.expect(min(tried), f"the lowest from seed {seed} onwards", mistakes={
                    "That is the highest inertia of the runs. Lower is better.":
                        max(tried) > tried[0] and close(call.got, max(tried)),
                })
        lab.best_of(CLOUD, 6).field("inertia").expect(min(runs[:10]), "the best of seeds 0 to 9")

    def test_elbow_curve_gives_the_best_inertia_for_each_k(self):
        lab.elbow_curve(line([0, 2, 8, 10]), [4, 1, 2]).expect({4: 0, 1: 68, 2: 4}, mistakes={
            "That is a list. Return a dict, so that each inertia keeps its k.": [0, 68, 4],
        })
        best = {k: lab.best_of(CLOUD, k).field("inertia").value() for k in range(1, 11)}
        lab.elbow_curve(CLOUD).expect(best, "from best_of, for k from 1 to 10")

    def test_find_knee_finds_the_deepest_bend(self):
        lab.find_knee({1: 100, 2: 40, 4: 10, 8: 8, 16: 7, 32: 6}).expect(4)
        lab.find_knee({1: 100, 2: 70, 3: 45, 4: 22, 5: 20, 6: 19}).expect(4, mistakes={
            "That is where the curve drops most, not where it levels off.": 2,
        })
        lab.find_knee({1: 100, 2: 50, 3: 30, 4: 20, 40: 0}).expect(4, "the ks are unevenly spaced")
        lab.find_knee({7: 9, 5: 10, 3: 90, 4: 50, 6: 9.5}).expect(5, "the ks are out of order")
        lab.find_knee({1: 9 * TINY, 2: 2 * TINY, 3: TINY}).expect(2)
        lab.find_knee({1: 1100, 2: 1044, 3: 1000}).expect(2, "6% of the drop below the line")

    def test_find_knee_gives_none_without_a_bend(self):
        for ys in ([40, 30, 20, 10], [100, 45, 0], [90, 85, 10], [5, 5, 5], [5, 1, 9], [9, 1], [9]):
            lab.find_knee(dict(enumerate(ys, 1))).expect(None)

    def test_adjusted_rand_index_counts_pairs(self):
        lab.adjusted_rand_index([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]).expect(8 / 33, mistakes={
            "That is the plain Rand index, not yet adjusted for chance.": 10 / 15,
        })
        lab.adjusted_rand_index([2, 2, 0, 0, 1], ["x", "x", None, None, 2]).expect(1)
        lab.adjusted_rand_index([0, 0, 1, 1], [0, 1, 0, 1]).expect(-0.5)
        lab.adjusted_rand_index([0, 0, 0], [0, 1, 2]).expect(0)
        for a, b in [([0, 0, 0], [1, 1, 1]), ([0, 1, 2], [2, 0, 1]), ([0], [1])]:
            lab.adjusted_rand_index(a, b).expect(1, mistakes={
                "The formula is 0/0 here, where the groups are the same.": ZeroDivisionError,
            })

    def test_stability_tells_clusters_from_slices(self):
        lab.stability(blobs([[0, 0], [900, 0], [0, 900]], [20, 15, 25]), 3).expect(1)
        ring = [[math.cos(i * math.tau / 30), math.sin(i * math.tau / 30)] for i in range(30)]
        call = lab.stability(ring, 3)
        call.check(0.3 < call.value() < 0.9, "0.3 to 0.9: a ring can be cut anywhere")
        call = lab.stability(line([0, 1] * 10 + [900]), 2, n_trials=40)
        call.check(0.2 < call.value() < 0.99, "about 0.6: a third of the draws miss the outlier", {
            "Every trial agreed. Does each one cluster a fresh draw of the points?": 1,
        })
        lab.stability(line([0, 5, 9]), 3).value()  # most draws hold fewer than 3 distinct points

    def test_stability_honours_its_seed_and_trials(self):
        score = lab.stability(CLOUD, 4, n_trials=2, seed=1).value()
        lab.stability(CLOUD, 4, n_trials=2, seed=1).expect(score, "the same as last time")
        for options in ({"n_trials": 2, "seed": 2}, {"n_trials": 5, "seed": 1}):
            call = lab.stability(CLOUD, 4, **options)
            call.check(call.value() != score, "another score than with n_trials=2, seed=1")
