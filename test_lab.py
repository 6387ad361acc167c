"""The lab's 28 tests, in the order of the work. Run them with `python3 -m pytest -q`.

`lab.inertia(...)` calls your function, and `.expect(...)` gives the right answer.
`mistakes` pairs a misconception with the wrong answer that it leads to.
The environment variable LAB_MODULE picks the module to test; the default is `lab`.
"""

import _thread
import copy
import functools
import importlib
import io
import itertools
import math
import numbers
import os
import random
import re
import signal
import sys
import threading
import time
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from pathlib import Path

import pytest

if sys.version_info < (3, 10):  # noqa: UP036
    pytest.exit(f"this is Python {sys.version.split()[0]}: upgrade to 3.10 or later", 4)

# Each step, with the earlier ones that it builds on.
STEPS = {
    "kmeans_pp_init": [],
    "assign_clusters": [],
    "update_centroids": [],
    "inertia": [],
    "kmeans": ["kmeans_pp_init", "assign_clusters", "update_centroids", "inertia"],
    "silhouette_score": [],
    "center_data": [],
    "covariance_matrix": [],
    "power_iteration": [],
    "deflate": [],
    "fit_pca": ["center_data", "covariance_matrix", "power_iteration", "deflate"],
    "project": [],
    "reconstruct": [],
    "reconstruction_error": ["project", "reconstruct"],
}
TINY, HUGE = 1e-20, 1e20
UNITS = "the same case in other units"


class TestKMeans:
    """k-means"""

    def test_kmeans_pp_init_picks_k_different_data_points(self):
        points = [[0, 0, 0], [0, 0, 0], [0, 0, 1], [-4, 2, 0.5], [0, 0, 1], [3, -1, 7]]
        for seed, k in enumerate([1, 2, 3, 4] * 10):
            call = lab.kmeans_pp_init(points, k, Rng(seed))
            picks = call.value(k, 3)
            call.check(all(pick in points for pick in picks), "only points from the data")
            call.check(len(set(map(tuple, picks))) == k, f"{k} different points")

    def test_kmeans_pp_init_takes_all_chance_from_rng(self):
        points = blobs([[0, 0]], [30])
        for seed in range(5):
            picks = lab.kmeans_pp_init(points, 4, Rng(seed)).value(4, 2)
            again = lab.kmeans_pp_init(points, 4, Rng(seed))
            again.expect(picks, "the same picks as last time, from the same rng")

    def test_kmeans_pp_init_spreads_over_far_groups(self):
        for xs in ([0, 1, 2, 1e7, 1e7 + 1], [0, 1, 2, 1e7, 1e7 + 1, -1e7, 3e7, 3e7 + 1]):
            groups = {round(x / 1e7) for x in xs}
            for seed, unit in enumerate([1, TINY, HUGE] * 10):
                call = lab.kmeans_pp_init(line(xs, unit), len(groups), Rng(seed))
                reached = {round(x / unit / 1e7) for [x] in call.value(len(groups), 1)}
                call.check(reached == groups, "one pick from each far-apart group")

    def test_kmeans_pp_init_draws_by_squared_distance(self):
        lab.expect_odds([[3], [3], [0], [1]], 1, [0.5, 0.25, 0.25], mistakes={
            "The first pick is always row 0, but it should be drawn too.": [[1, 0, 0]],
        })
        points = [[0, 0, 0]] * 2 + [[0, 0, 4]] * 3 + [[6, 6, -3]]
        lab.expect_odds(points, 2, [0.4893, 0.7393, 0.7714], mistakes={
            "These odds come from plain distances. The weight is D squared.": [[0.6, 0.8, 0.6]],
            "The farthest point always wins. It should only be the likeliest.": [[0.33, 0.67, 1]],
            "These odds come from a uniform draw. Far points should be likelier.":
                [[0.73, 0.85, 0.42], [0.6, 0.8, 0.33], [0.56, 0.75, 0.31]],
        })
        odds = [0.4112, 0.3473, 0.3347, 0.9208, 0.9859]
        lab.expect_odds(line([1, 2, 3, 8, 16]), 3, odds, mistakes={
            "These odds come from the latest pick alone. D is to the nearest of all picks.":
                [[0.556, 0.496, 0.455, 0.544, 0.948], [0.495, 0.442, 0.403, 0.389, 0.919]],
        })
        lab.expect_odds(line([0, 0, 1, -1]), 2, [2 / 3, 2 / 3, 2 / 3], mistakes={})

    def test_assign_clusters_finds_the_nearest_centroid(self):
        points = [[-6, -1, 0], [-2, -3, 4], [-1, -4, -3], [1, -3, 2], [-1, -5, 4], [-6, -6, 2]]
        centroids, labels = [[1, 3, 0], [-2, 4, 3], [5, 0, 5]], [1, 1, 0, 2, 2, 1]
        call = lab.assign_clusters(points, centroids)
        call.expect(labels, mistakes={
            "Those are nearest by Manhattan distance, not in a straight line.": [0, 1, 0, 0, 1, 1],
            "Those are nearest in the first two coordinates. Use them all.": [1, 0, 2, 2, 2, 1],
            "Those are the farthest centroids.": [2, 0, 2, 1, 0, 2],
        })
        call.check(all(isinstance(j, int) for j in call.value(6)), "ints, to use as indices")
        for unit in (TINY, HUGE, 1e100):
            call = lab.assign_clusters(scaled(points, unit), scaled(centroids, unit))
            call.expect(labels, UNITS, mistakes={
                "No centroid ever won. Does the best distance so far start at a finite number?":
                    lambda got, unit=unit: unit > 1 and len(set(got)) == 1,
            })
        lab.assign_clusters(shifted(points, 1e10), shifted(centroids, 1e10)).expect(labels)
        lab.assign_clusters([[4], [-4]], [[9]]).expect([0, 0])
        lab.assign_clusters([[0] * 11 + [5]], [[0] * 11 + [x] for x in range(12)]).expect([5])

    def test_assign_clusters_gives_a_tie_to_the_lowest_index(self):
        lab.assign_clusters(line([2, 6, 1, 7, 4]), line([8, 0, 4])).expect(
            [1, 0, 1, 0, 2],
            "2 and 6 each lie midway between two centroids",
            mistakes={"Ties went to the last centroid, not the lowest index.": [2, 2, 1, 0, 2]},
        )
        lab.assign_clusters([[0, 0], [0, 0]], [[9, 9], [3, 4], [0, -5], [5, 0]]).expect([1, 1])
        lab.assign_clusters([[1, 1], [7, 7]], [[1, 1], [1, 1], [7, 7], [7, 7]]).expect([0, 2])

    def test_update_centroids_takes_each_mean(self):
        points = [[1, 0, -2], [8, 9, 5], [1, 0, -2], [-3, 4, 0], [0, 2, 9], [5, 2, 4]]
        labels = [2, 0, 2, 1, 2, 0]
        means = [[6.5, 5.5, 4.5], [-3, 4, 0], [2 / 3, 2 / 3, 5 / 3]]
        lab.update_centroids(points, labels, 3).expect(means, mistakes={
            "Each centroid comes from the sum of all points. Do the clusters share one list?":
                lambda got: [close([12 * x / c[0] for x in c], [12, 17, 14]) for c in got]
                == [True] * 3,
            "The fractions are gone, as in integer division.": [[6, 5, 4], [-3, 4, 0], [0, 0, 1]],
            "The means are rounded. Keep every digit.":
                lambda got: any(got == [[round(x, n) for x in m] for m in means] for n in range(9)),
            "Those are sums, not means.": [[13, 11, 9], [-3, 4, 0], [2, 2, 5]],
            "The means are in order of first appearance. Entry j belongs to label j.":
                [means[2], means[0], means[1]],
        })
        for unit in (TINY, HUGE):
            lab.update_centroids(scaled(points, unit), labels, 3).expect(scaled(means, unit), UNITS)
        lab.update_centroids(((1,), (2,), (6,)), (0, 0, 0), 1).expect([[3]], within=1e-13)
        lab.update_centroids([[-1], [1], [9]], [0, 0, 1], 2).expect([[0], [9]])
        lab.update_centroids(line(range(260)), list(range(260)), 260).expect(line(range(260)))

    def test_update_centroids_repairs_empty_clusters(self):
        lab.update_centroids(line([1, 9, 2]), [0, 0, 0], 2).expect([[4], [9]], mistakes={
            "The empty cluster was dropped. There are always k centroids.": [[4]],
            "The empty cluster went to the origin, not onto a data point.": [[4], [0]],
            "An empty cluster has no mean, so it needs its own rule.":
                (ZeroDivisionError, IndexError),
            "The empty cluster has no centroid. Move it onto a data point.": [[4], []],
        })
        for unit in (1, TINY, HUGE):
            lab.update_centroids(line([0, 1, 2, 16, 17, 6], unit), [0] * 6, 3).expect(
                line([7, 17, 0], unit),
                "each goes to the point farthest from all those placed so far",
                mistakes={
                    "Both empty clusters are on one spot. A moved centroid counts as placed.":
                        line([7, 17, 17], unit),
                },
            )
        points = [[-6, -6, 6], [-3, 4, -4], [6, 3, 6], [-4, -5, 6], [-1, -4, -1], [0, 6, -3]]
        lab.update_centroids([*points, [2, -6, 2]], [3, 1, 3, 1, 1, 3, 1], 5).expect(
            [[-3, 4, -4], [-1.5, -2.75, 0.75], [-6, -6, 6], [0, 1, 3], [6, 3, 6]],
            "place means 1 and 3, then fill 0, 2 and 4, each farthest from its nearest placed",
        )
        lab.update_centroids(line([0, 1, 5, 40]), [0, 0, 0, 2], 3).expect([[2], [5], [40]])
        lab.update_centroids(line([0, 4, 5, 3]), [1, 0, 1, 0], 3).expect([[3.5], [2.5], [0]])
        lab.update_centroids(line([0, 20, 10]), [0, 1, 1], 3).value(3, 1)  # 10 and 20 tie

    def test_inertia_sums_squared_distances(self):
        points = [[3, 4, 0], [9, 9, 9], [-1, 2, -2], [9, 7, 9], [3, 4, 0]]
        labels, centroids = [2, 0, 2, 0, 2], [[9, 9, 9], [50, 50, 50], [0, 0, 0]]
        lab.inertia(points, labels, centroids).expect(63, mistakes={
            "That is the sum of the plain distances. Square each one.": 15,
            "That is the mean. Inertia is a sum.": 63 / 5,
            "That averages over clusters, or within them. Inertia is a plain sum.":
                lambda got: close(got, 63 / 3) or close(got, 59 / 3 + 4 / 2),
            "That is the square root of the inertia.": 63**0.5,
            "That is the square of the sum, not the sum of the squares.": 225,
        })
        for unit in (TINY, HUGE):
            call = lab.inertia(scaled(points, unit), labels, scaled(centroids, unit))
            call.expect(63 * unit**2, UNITS)
        lab.inertia([[0], [10]], [1, 0], [[1], [7.5]]).expect(137.25, mistakes={
            "That measures to the nearest centroids, not to those that the labels name.": 7.25,
        })
        lab.inertia(shifted(points, 1e10), labels, shifted(centroids, 1e10)).expect(63)
        lab.inertia([[2, 5]], [0], [[2, 5]]).expect(0)

    def test_kmeans_plays_rounds_until_nothing_moves(self):
        xs, history = [0, 1, 2, 7, 16, 19], [586, 158, 67, 33.5, 33.5]
        call = lab.kmeans(line(xs), 2, init=[[1], [0]])
        call.field("inertia_history").expect(history, mistakes={
            "The run ended after one round, with the centroids still moving.": history[:2],
            "The rounds went on after the centroids had stopped moving.":
                lambda got: len(got) > 5 and close(got[:5], history),
            "The last round is missing: the one that moves nothing is recorded too.": history[:4],
            "The inertia at the start, before any round, is missing.": history[1:],
            "The inertia was recorded before the points were assigned afresh.":
                [586, 266, 80, 33.5, 33.5],
        })
        call.expect_fields(centroids=[[17.5], [2.5]], labels=[1, 1, 1, 1, 0, 0], converged=True)

        for unit in (TINY, HUGE):
            call = lab.kmeans(line(xs, unit), 2, init=line([1, 0], unit))
            call.field("inertia_history").expect([x * unit**2 for x in history], UNITS, mistakes={
                "Tiny data stops at once, as with a fixed tolerance. Stop only when nothing moves.":
                    lambda got: len(got) == 2 and close(got[0], 586 * TINY**2),
            })

        any_move = "any move, however small, means another round"
        for init in ([[0, 0], [9, 9]], [[9, 9], [0, 2]], [[1e-3, 1], [9, 9]]):
            expect_rounds(lab.kmeans([[0, 0], [0, 2], [9, 9]], 2, init=init), 2, any_move)
        points = [[0, 0, x, -x] for x in xs]
        expect_rounds(lab.kmeans(points, 2, init=points[:2]), 4, any_move)
        expect_rounds(lab.kmeans([[1], [9]], 2, init=[[1 + 1e-12], [9]]), 2, any_move)
        expect_rounds(lab.kmeans(line([*xs, 99e6, 101e6]), 3, init=line([1, 0, 1e8])), 4, any_move)

        # A tuple never equals a list, and we forgive the one spare round that this can cost.
        centroids = lab.update_centroids([[0], [2]], [0, 0], 1)
        if repr(centroids.got) == "[[1.0]]":
            call = lab.kmeans([[0], [2]], 1, init=[[1]])
            call.field("inertia_history").expect([2, 2], mistakes={
                "Round 1 left the start where it was, so it is the last round.": [2, 2, 2],
            })

    def test_kmeans_stops_at_max_iter(self):
        call = lab.kmeans(line([0, 2, 3, 10]), 2, init=[[0], [2]], max_iter=1)
        expect_rounds(call, 1, "max_iter is 1", mistakes={
            "The rounds went on past max_iter.":
                lambda got: len(got) > 2 and close(got[:2], [65, 33]),
        })
        call.field("labels").expect([0, 0, 1, 1], "nearest to the centroids 0 and 5", mistakes={
            "Those labels are older than the centroids. Assign after each update.": [0, 1, 1, 1],
        })
        call.expect_fields(centroids=[[0], [5]], inertia_history=[65, 33], converged=False)

        for max_iter, converged in [(2, False), (3, False), (4, True), (5, True)]:
            call = lab.kmeans(line([0, 1, 2, 7, 16, 19]), 2, init=[[1], [0]], max_iter=max_iter)
            call.field("converged").expect(converged, "round 4 is the first that moves nothing")
            expect_rounds(call, min(max_iter, 4), "until max_iter, or until nothing moves")

        call = lab.kmeans(line([0, 2, 3, 10]), 2, init=[[0], [2]], max_iter=0)
        if not call.error:  # refusing max_iter=0 is fine too
            expect_rounds(call, 0, "max_iter is 0")

        slope = line([i / math.sqrt(149.4**2 - i**2) for i in range(-149, 150)])  # a slow descent
        expect_rounds(lab.kmeans(slope, 2, init=slope[:2]), 104, "max_iter is 300 by default")

    def test_kmeans_starts_from_init_or_the_seed(self):
        points, seeds = blobs([[0, 0, 0]], [24]), [1, 2, 3, 0]
        calls = [lab.kmeans(points, 5, seed=seed, max_iter=1) for seed in seeds]
        runs = [call.field("centroids").value(5, 3) for call in calls]
        again = lab.kmeans(points, 5, seed=1, max_iter=1)
        for seed, call, run in zip(seeds, calls, runs):
            start = lab.kmeans_pp_init(points, 5, Rng(seed)).value(5, 3)
            from_start = lab.kmeans(points, 5, seed=9, init=start, max_iter=1)
            call.field("centroids").expect(
                from_start.field("centroids").value(5, 3),
                f"as with init=kmeans_pp_init(points, 5, Random({seed}))",
                mistakes={
                    "Every seed gives the same run: the seed is ignored.": runs == [run] * 4,
                    "The same seed gives different runs: the seed is ignored.":
                        seed == 1 and again.field("centroids").value(5, 3) != run,
                    "Other seeds work, but 0 is lost. Python counts 0 as false.": seed == 0,
                },
            )
        lab.kmeans(points, 5, max_iter=1).field("centroids").expect(runs[-1], "as with seed=0")

        call = lab.kmeans(line([0, 1, 10]), 2, init=[[0], [100]])  # cluster 1 starts empty
        call.expect_fields(centroids=[[0.5], [10]], labels=[0, 0, 1], converged=True)
        lab.kmeans(line([0, 1, 2]), 2, init=[[2], [0]]).expect_fields(labels=[1, 0, 0])  # a tie

    def test_kmeans_separates_blobs_with_full_purity(self):
        for centers, sizes in [([[0, 0], [9e4, 9e4]], [20, 20]), (FAR_CENTERS, [3, 12, 6, 1])]:
            points, k = tuple(map(tuple, blobs(centers, sizes))), len(sizes)
            truth = [j for j, size in enumerate(sizes) for _ in range(size)]
            call = lab.kmeans(points, k, seed=1)
            labels = call.field("labels").value(len(points))
            pure = len(set(zip(labels, truth))) == len(set(labels)) == k
            call.field("labels").check(pure, "one label for each blob")
            history = call.field("inertia_history").value(None)
            rounds = itertools.pairwise(history)
            falling = all(new <= old * (1 + 1e-9) + 1e-9 for old, new in rounds)
            settled = len(history) > 1 and close(history[-1], history[-2])
            call.field("inertia_history").check(falling and settled, "a fall, then a repeat")

    def test_silhouette_score_follows_the_formula(self):
        points = [[-5, -1, -1], [2, -3, 1], [3, 4, -5], [-1, 3, 0], [2, -3, 3], [4, -5, -2]]
        points, labels, score = [*points, [4, -2, -5]], [2, 0, 1, 2, 0, 2, 1], 0.1870502471
        call = lab.silhouette_score(line([0, 2, 6, 8, 13]), [0, 0, 1, 1, 1])
        call.expect(0.5184126984, mistakes={
            "Each point was counted in its own a, which is over the other members.": 0.6958730,
            "That comes from squared distances. The silhouette uses plain ones.": 0.6643972,
            "That takes b to the nearest single point, not a whole cluster.": 0.3853535,
            "That averages cluster by cluster. Every point counts the same.": 0.5563492,
        })
        lab.silhouette_score(points, labels).expect(score, mistakes={
            "That pools all other clusters for b. Take the smallest of their means.": 0.23967095,
            "That takes b from the farthest cluster, not the nearest.": 0.29095813,
        })
        for unit in (TINY, HUGE):
            lab.silhouette_score(scaled(points, unit), labels).expect(score, UNITS)
        lab.silhouette_score(shifted(points, 1e10), labels).expect(score)
        for names in ([-1, 70, 0], ["oak", "elm", ""], [1, "1", None], [(0, 1), (0, 2), 0.5]):
            call = lab.silhouette_score(points, [names[j] for j in labels])
            call.expect(score, "labels are names, not indices")
        lab.silhouette_score(points, [f"no. {j}" for j in labels]).expect(score, "equal names")

    def test_silhouette_score_handles_singletons_and_duplicates(self):
        lab.silhouette_score(line([0, 2, 10]), [0, 0, 1]).expect(1.55 / 3, mistakes={
            "The lone point scored 1. A point alone in its cluster scores 0.": 2.55 / 3,
            "The lone point was left out of the mean. It counts, as a 0.": 1.55 / 2,
        })
        lab.silhouette_score([(10,), (3,)] + [(0,)] * 2, [1, 0, 0, 0]).expect(159 / 280, mistakes={
            "A duplicate was skipped as if it were the point itself. It is another member.":
                69 / 140,
        })
        lab.silhouette_score(line([3, 3, 3, 3]), [0, 0, 1, 1]).expect(0, mistakes={
            "Here a = b = 0, and such a point scores 0.": ZeroDivisionError,
        })
        lab.silhouette_score(line([3, 3, 8, 8]), [0, 0, 1, 1]).expect(1)
        lab.silhouette_score(line([3, 3, 3, 3, 8, 8]), [0, 0, 1, 1, 2, 2]).expect(1 / 3)
        lab.silhouette_score(line([0, 4, 2, 2]), [0, 0, 1, 2]).expect(-0.25)
        lab.silhouette_score(line([2, 1, 3, 2]), [0, 0, 0, 1]).expect(-5 / 12)
        lab.silhouette_score(line([0, 2, 3, 10, 12]), [0, 0, 1, 2, 2]).expect(167 / 630)
        lab.silhouette_score(line([0, 1, 5, 5, 11]), [0, 0, 1, 1, 1]).expect(39 / 70)
        lab.silhouette_score(line([0, 4, 9]), [0, 1, 2]).expect(0)
        many = [0] * 129 + [5] * 129 + [99]
        lab.silhouette_score(line(many), many).expect(258 / 259)

    def test_silhouette_score_prefers_clean_to_scrambled_labels(self):
        points = blobs([[0, 0], [8, 8]], [60, 60])
        clean = lab.silhouette_score(points, [0] * 60 + [1] * 60)
        clean.check(clean.value() > 0.7, "more than 0.7 for two clean blobs")
        scrambled = lab.silhouette_score(points, [0, 1] * 60)
        scrambled.check(abs(scrambled.value()) < 0.1, "about 0 for scrambled labels")


class TestPCA:
    """PCA"""

    def test_center_data_subtracts_each_mean(self):
        points, mean = [[1, 20, -5], [2, 60, -5], [1, 20, -5], [7, -9, -5]], [2.75, 22.75, -5]
        centered = [[-1.75, -2.75, 0], [-0.75, 37.25, 0], [-1.75, -2.75, 0], [4.25, -31.75, 0]]
        lab.center_data(points).expect([centered, mean], mistakes={
            "The pair is the wrong way round: the centred points come first.": [mean, centered],
            "That is the mean less each point, not each point less the mean.":
                [scaled(centered, -1), mean],
        })
        for unit in (TINY, HUGE):
            call = lab.center_data(scaled(points, unit))
            call.expect([scaled(centered, unit), [x * unit for x in mean]], UNITS)
        lab.center_data(line([1e9 + 1, 1e9 + 2, 1e9 + 6])).expect(
            [[[-2], [-1], [3]], [1e9 + 3]], within=1e-5
        )
        lab.center_data(((4, -2),)).expect([[[0, 0]], [4, -2]])

    def test_covariance_matrix_is_the_sample_covariance(self):
        centered, sums = [[2, -1], [-2, 1], [1, 1], [-1, -1]], [[10, -2], [-2, 4]]
        lab.covariance_matrix(centered).expect(scaled(sums, 1 / 3), mistakes={
            "Every entry is 3/4 of what it should be. With 4 points, what does a *sample* "
            "covariance divide by?": scaled(sums, 1 / 4),
            "That divides by n and then subtracts 1. Mind the brackets.": [[1.5, -1.5], [-1.5, 0]],
            "Every row is the same: they are one list, repeated, or the row index is not used.":
                lambda got: len(got) == 2 and got[0] == got[1] and len(set(got[0])) == 2,
            "That has a row for each point. A covariance has one for each feature.":
                lambda got: len(got) == len(got[0]) == 4,
        })
        centered = [[1, 2, 0, -3], [1, 2, 0, -3], [-2, -4, 0, 6]]
        covariance = [[3, 6, 0, -9], [6, 12, 0, -18], [0, 0, 0, 0], [-9, -18, 0, 27]]
        for unit in (1, TINY, HUGE):
            lab.covariance_matrix(scaled(centered, unit)).expect(scaled(covariance, unit**2))
        lab.covariance_matrix([[1, 3], [-1, -3]]).expect([[2, 6], [6, 18]])
        lab.covariance_matrix([[-1], [0], [1]]).expect([[1]])

    def test_power_iteration_finds_a_known_eigenpair_and_its_sign(self):
        matrix, v = [[7, -6, 4], [-6, 12, -6], [4, -6, 7]], [x / 17**0.5 for x in (-2, 3, -2)]
        for seed in range(12):
            lab.power_iteration(matrix, seed=seed).expect([20, v], mistakes={
                "Right line, wrong way: the entry of largest magnitude must be positive.":
                    [20, [-x for x in v]],
                "That is Av. The eigenvector has length 1.": [20, [20 * x for x in v]],
                "The pair is the wrong way round: the eigenvalue comes first.": [v, 20],
                "That is near the eigenvector but not there yet: the loop stopped too soon.":
                    lambda got: 1e-9 < math.dist(got[1], v) < 1e-3 and close(norm(got[1]), 1),
            })
        for unit in (TINY, HUGE):
            lab.power_iteration(scaled(matrix, unit)).expect([20 * unit, v], UNITS)
        lab.power_iteration([[3, 2], [2, 6]]).expect([7, [1 / 5**0.5, 2 / 5**0.5]])
        lab.power_iteration([[1, 0, 0], [0, 5, 0], [0, 0, 2]]).expect([5, [0, 1, 0]])
        lab.power_iteration([[3, -1], [-1, 3]]).part(0, "eigenvalue").expect(4, mistakes={
            "2 is the eigenvalue along (1, 1). A start along one eigenvector never leaves it.": 2,
        })

    def test_power_iteration_copes_with_negative_and_zero_eigenvalues(self):
        lab.power_iteration([[2, 0], [0, 5]]).part(0, "eigenvalue").expect(5)
        for seed in range(4):
            call = lab.power_iteration([[2, 0], [0, -5]], seed=seed)
            call.part(0, "eigenvalue").expect(-5, mistakes={
                "The eigenvalue lost its sign. A length is never negative, but it can be.": 5,
                "It works for 5 but not -5, where v flips at every step. Do the eigenvalue "
                "and the stopping rule both allow for that?": RuntimeError,
            })
            call.part(1, "eigenvector").expect([0, 1])
        lab.power_iteration([[-3]]).expect([-3, [1]])

        call = lab.power_iteration([[0, 0], [0, 0]])
        call.part(0, "eigenvalue").expect(0, mistakes={
            "Av is the zero vector here, which has no direction. The stopping test must come "
            "before any division by its length, and must accept 0 <= 0.":
                (ZeroDivisionError, ValueError),
        })
        v = call.part(1, "eigenvector")
        v.check(close(norm(v.value(2)), 1), "any vector of length 1")

    def test_power_iteration_honours_tol_max_iter_and_seed(self):
        slow = [[100, 0], [0, 99]]
        lab.power_iteration(slow).expect([100, [1, 0]], "after thousands of steps", mistakes={
            "The answer lies between the two eigenvalues: the loop stopped too soon.":
                lambda got: 99 <= got[0] <= 100 and 1e-8 < abs(got[1][1]) < 1,
        })
        lab.power_iteration([[5, 0], [0, -5]]).expect_error(
            "ConvergenceError",
            "5 and -5 tie in magnitude, so v never settles",
            mistakes={
                "It gave up in silence, and returned a pair that is not an eigenpair.":
                    lambda got: abs(got[1][0] * got[1][1]) > 1e-6,
            },
        )
        lab.power_iteration(slow, max_iter=20).expect_error("ConvergenceError", "too few steps")

        call = lab.power_iteration([[10, 0], [0, 9]], tol=1e-3, max_iter=170)
        call.part(0, "eigenvalue").expect(10, "a loose tol needs fewer steps", within=1.01)
        x, y = call.part(1, "eigenvector").value(2)
        call.check(abs(x * y) < 0.02, "an eigenvector to within tol")

        identity = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]  # any start is already an eigenvector
        call = lab.power_iteration(identity, seed=0)
        first = call.part(1, "eigenvector").value(3)
        lab.power_iteration(identity, seed=0).expect([1, first], "the same as last time")
        lab.power_iteration(identity).expect([1, first], "as with seed=0")
        others = [lab.power_iteration(identity, seed=s).part(1, "eigenvector") for s in range(1, 9)]
        differ = any(not close(other.value(3), first) for other in others)
        others[0].check(differ, "another vector than with seed=0: the start depends on the seed")

    def test_deflate_removes_one_eigenpair(self):
        matrix, v = [[7, -6, 4], [-6, 12, -6], [4, -6, 7]], [x / 17**0.5 for x in (-2, 3, -2)]
        lab.deflate([[34, 12], [12, 41]], 50, [0.6, 0.8]).expect([[16, -12], [-12, 9]], mistakes={
            "The eigenvalue was left out.": [[33.64, 11.52], [11.52, 40.36]],
            "That multiplies v by itself entry by entry. The outer product pairs every v[i] "
            "with every v[j].":
                lambda got: any(close(got, wrong) for wrong in (
                    [[16, -20], [-6, 9]], [[16, -6], [-20, 9]], [[16, 12], [12, 9]]
                )),
            "That uses v dot v, which is one number. The outer product is a matrix.":
                [[-16, -38], [-38, -9]],
            "The eigenpair was added, not taken out.": [[52, 36], [36, 73]],
        })
        rest = scaled([[39, 18, -12], [18, 24, 18], [-12, 18, 39]], 1 / 17)
        for unit in (1, -1, TINY, HUGE):
            lab.deflate(scaled(matrix, unit), 20 * unit, v).expect(scaled(rest, unit))
        lab.deflate([[3, 0], [0, 1]], 1, [0, -1]).expect([[3, 0], [0, 0]], "any pair may go")
        lab.deflate([[3, 0], [0, 0]], 0, [0, 1]).expect([[3, 0], [0, 0]])

    def test_fit_pca_finds_the_directions_of_greatest_variance(self):
        call = lab.fit_pca([[11, 1], [12, 2], [16, 6]], 1)  # along y = x, but off the origin
        call.field("explained_variance").expect([14], mistakes={
            "That is the spread around the origin. Centre the points first.": [277.2123],
        })
        call.field("components").expect([[0.5**0.5, 0.5**0.5]], mistakes={
            "The component is a column. Each one should be a row.": [[0.5**0.5], [0.5**0.5]],
        })
        call.expect_fields(mean=[13, 3])

        call = lab.fit_pca(CROSS, 2)
        call.field("explained_variance").expect([176.4, 78.4], "in descending order", mistakes={
            "The first is right but not the second. Was the first deflated out of the matrix?":
                lambda got: len(got) == 2 and close(got[0], 176.4) and 0 <= got[1] < 177,
        })
        call.field("total_variance").expect(274.4, mistakes={
            "That is the variance kept. The total includes what was left out.": 254.8,
        })
        call.expect_fields(components=AXES[:2], mean=CROSS_MEAN)
        for unit in (1, 1e-9, 1e9):
            lab.fit_pca(scaled(CROSS, unit), 3).expect_fields(
                explained_variance=[x * unit**2 for x in (176.4, 78.4, 19.6)],
                components=AXES,
                total_variance=274.4 * unit**2,
            )
        lab.fit_pca(shifted(CROSS, 1e9), 1).field("explained_variance").expect([176.4], within=1e-4)
        call = lab.fit_pca([[0, 4e4], [0, -4e4], [1, 0], [-1, 0]], 2)
        call.field("explained_variance").expect([32e8 / 3, 2 / 3], within=1e-2)
        call = lab.fit_pca(cross([3, 15, 6, 12, 9]), 4)
        call.expect_fields(explained_variance=[50, 32, 18, 8], total_variance=110)
        lab.fit_pca(line([1, 2, 6]), 1).expect_fields(components=[[1]], total_variance=7)

    def test_fit_pca_stays_orthonormal_on_equal_or_zero_variances(self):
        for points, variances in [
            ([[0, 0], [3, -4], [6, -8]], [25, 0]),
            ([[1, 2, 3, 4], [2, 0, 5, 4]], [4.5, 0, 0, 0]),
            ([[5, 7], [5, 7], [5, 7]], [0, 0]),
            (cross([2, 3, 3]), [3.6, 3.6, 1.6]),
            (cross([2, 1, 1]), [1.6, 0.4, 0.4]),
            (cross([2, 2, 1]), [1.6, 1.6]),
        ]:
            call, count = lab.fit_pca(points, len(variances)), len(variances)
            call.field("explained_variance").expect(variances)
            rows = call.field("components").value(count, len(points[0]))
            unit = all(close(norm(v), 1) for v in rows)
            square = all(close(math.dist(*two), 2**0.5) for two in itertools.combinations(rows, 2))
            call.field("components").check(unit and square, "perpendicular, of length 1", {
                "With no variance left, plain power iteration can point anywhere. "
                "next_component guards against that, if it is told the components so far.":
                    unit and variances[-1] == 0,
            })
            signed = all(max(v) >= -min(v) - 1e-6 for v in rows)
            call.field("components").check(signed, "the entry of largest magnitude positive")
        call.field("components").check(close([v[2] for v in rows], [0, 0]), "the x-y plane")

    def test_project_scores_points_along_each_component(self):
        points = [[12, -2, 7], [13, -11, 3], [2, 4, -9], [12, -2, 7]]
        scores = [[7, 0], [0, -7], [-7, 14], [7, 0]]
        lab.project(points, fitted(2)).expect(scores, mistakes={
            "The points were not centred. Subtract the fitted mean first.":
                [[x + 11 / 7, y - 62 / 7] for x, y in scores],
            "The points were centred on their own mean, not on the fitted one.":
                [[x - 1.75, y - 1.75] for x, y in scores],
            "That has a row for each component. Give one for each point.":
                [[7, 0, -7, 7], [0, -7, 14, 0]],
        })
        lab.project(((13, -11, 3),), fitted(1)).expect([[0]])
        lab.project([[3, 5]], lab.given("PCAResult")(**FLAT_FIT)).expect([[3, 5]])
        lab.project([[16, -3, -2], CROSS_MEAN], fitted(3)).expect([[0, 0, 7], [0, 0, 0]])
        for unit in (TINY, HUGE):
            lab.project(scaled(points, unit), fitted(2, unit)).expect(scaled(scores, unit), UNITS)

    def test_reconstruct_maps_scores_back_to_points(self):
        scores, points = [[7, 0], [0, -7], [-3.5, 14]], [[12, -2, 7], [13, -11, 3], [3, 5.5, -6]]
        lab.reconstruct(scores, fitted(2)).expect(points, mistakes={
            "The mean was not added back.": [[2, 3, 6], [3, -6, 2], [-7, 10.5, -7]],
            "The mean was added once for each component.":
                [[22, -7, 8], [23, -16, 4], [13, 0.5, -5]],
        })
        lab.reconstruct([[-14], [0]], fitted(1)).expect([[6, -11, -11], CROSS_MEAN])
        lab.reconstruct([[7, 7, 7]], fitted(3)).expect([[15, 6, 2]])
        for unit in (TINY, HUGE):
            call = lab.reconstruct(scaled(scores, unit), fitted(2, unit))
            call.expect(scaled(points, unit), UNITS)

    def test_reconstruction_error_measures_what_is_lost(self):
        points = [[16, -3, -2], [12, -2, 7], [-2, -9, 7], [16, -3, -2], [19, -9, 0]]
        lab.reconstruction_error(points, fitted(2)).expect(343 / 4, mistakes={
            "That divides by n. Like the covariance, the error divides by n - 1.": 343 / 5,
            "That divides by the cells as well as the points. Sum over each point's features.":
                lambda got: close(got, 343 / 15) or close(got, 343 / 14) or close(got, 343 / 12),
            "That is the sum, not yet divided.": 343,
            "That is the variance that the fit discarded, but these are other points.": 19.6,
        })
        for unit in (TINY, HUGE):
            call = lab.reconstruction_error(scaled(points, unit), fitted(2, unit))
            call.expect(343 / 4 * unit**2, UNITS)
        lab.reconstruction_error(points[:2], fitted(1)).expect(49)

    def test_reconstruction_error_equals_the_variance_discarded(self):
        for count, discarded in [(1, 78.4 + 19.6), (2, 19.6), (3, 0)]:
            call = lab.reconstruction_error(CROSS, fitted(count))
            call.expect(discarded, "the variance along the components left out")


# ---- The data -----------------------------------------------------------------------

FAR_CENTERS = [[0, 0, 0], [0, 0, 9e5], [-9e5, 0, 0], [0, 9e5, 9e5]]

# A cross of six points in 3-D, whose arms of length 21, 14 and 7 lie along AXES.
CROSS = [[16, 4, 19], [4, -14, -17], [4, 7, -3], [16, -17, 5], [16, -3, -2], [4, -7, 4]]
CROSS_MEAN = [10, -5, 1]
AXES = [[2 / 7, 3 / 7, 6 / 7], [-3 / 7, 6 / 7, -2 / 7], [6 / 7, 2 / 7, -3 / 7]]
FLAT_FIT = {
    "mean": [0, 0], "components": [[1, 0], [0, 1]],
    "explained_variance": [4, 0], "total_variance": 4,
}


def fitted(count, unit=1):
    """Return the right fit of CROSS, so that later steps do not depend on fit_pca."""
    variances = [x * unit**2 for x in (176.4, 78.4, 19.6)]
    return lab.given("PCAResult")(
        mean=[x * unit for x in CROSS_MEAN],
        components=AXES[:count],
        explained_variance=variances[:count],
        total_variance=sum(variances),
    )


def expect_rounds(call, rounds, rule, mistakes=None):
    history = call.field("inertia_history")
    right_length = len(history.value(None)) == rounds + 1
    history.check(right_length, f"with {rounds + 1} entries  ({rule})", mistakes)


def line(xs, unit=1):
    return [[x * unit] for x in xs]


def scaled(rows, factor):
    return [[x * factor for x in row] for row in rows]


def shifted(rows, offset):
    return [[x + offset for x in row] for row in rows]


def cross(lengths):
    """Return two points on each axis, at plus and minus its length."""
    arms = [[x * (i == j) for j in range(len(lengths))] for i, x in enumerate(lengths)]
    return arms + scaled(arms, -1)


def blobs(centers, sizes):
    rng = random.Random(1)
    around = [center for center, size in zip(centers, sizes) for _ in range(size)]
    return [[round(x + rng.uniform(-2, 2), 3) for x in center] for center in around]


def norm(v):
    return math.hypot(*v)


class Rng(random.Random):
    """A generator that shows its seed in a report."""

    def __init__(self, seed):
        super().__init__(seed)
        self.first_seed = seed

    def __repr__(self):
        return f"Random({self.first_seed})"

    def __deepcopy__(self, _memo):
        return Rng(self.first_seed)


# ---- The examiner. You do not need to read on. --------------------------------------

TIME_LIMIT = 3.0  # seconds of processor time for one call, on inputs that take milliseconds
WAIT_LIMIT = 60.0  # seconds on the clock, for a loop that sleeps


class Examiner:
    """Calls the module under test: `lab.inertia(...)` returns a `Call`."""

    def __init__(self, tests, default="lab"):
        self.tests = sys.modules[tests]
        self.steps = self.tests.STEPS
        name = os.environ.get("LAB_MODULE", "").strip().removesuffix(".py") or default
        self.name = f"{self.tests.__package__ or ''}.{name}".lstrip(".")
        self.time_limit = TIME_LIMIT
        self.troubles = {}  # each failing step's first Failure
        self.tried = set()

    def __getattr__(self, step):
        if step not in self.steps:
            raise AttributeError(step)
        return lambda *args, **options: self.call(step, self.find(step), args, options)

    @functools.cached_property
    def loaded(self):
        module, error = attempt(lambda: importlib.import_module(self.name), 2 * TIME_LIMIT)
        if isinstance(error, ModuleNotFoundError) and f"{self.name}.".startswith(f"{error.name}."):
            pytest.exit(f"there is no module {self.name!r}: set LAB_MODULE to lab or solution", 4)
        return module, error

    def use(self, module):
        """Start afresh, on a module that is already loaded."""
        self.loaded, self.troubles, self.tried = (module, None), {}, set()

    def step_of(self, test_name):
        return max((s for s in self.steps if test_name.startswith(f"test_{s}_")), key=len)

    def tests_of(self, step):
        groups = [group for name, group in vars(self.tests).items() if name.startswith("Test")]
        tests = [getattr(g(), name) for g in groups for name in vars(g) if name.startswith("test_")]
        return [test for test in tests if self.step_of(test.__name__) == step]

    def failures(self, step):
        """Run a step's tests without pytest, and yield a `Failure` for each that fails."""
        self.tried.add(step)
        for test in self.tests_of(step):
            try:
                with redirect_stdout(io.StringIO()):
                    test()
            except Failure as failure:
                yield failure

    def waits_on(self, step):
        """Return the failing steps that this one builds on, testing any that -k left out."""
        for need in self.steps[step]:
            if need not in self.tried:
                next(self.failures(need), None)
        return [need for need in self.steps[step] if need in self.troubles]

    def find(self, name):
        module, error = self.loaded
        if error:
            Failure(f"{self.name} could not be loaded", error=error).throw()
        if not callable(getattr(module, name, None)):
            failure = Failure(f"{self.name} has no {name}. Was it deleted, renamed or indented?")
            self.troubles.setdefault(name, failure)
            failure.throw()
        return getattr(module, name)

    def given(self, name):
        """Return something that a test builds on, under the same time limit as a step."""
        function = self.find(name)

        def guarded(*args, **options):
            result, error = attempt(lambda: function(*args, **options), self.time_limit)
            if error:
                Failure(f"This test builds on {name}, which fails", error=error).throw()
            return result

        return guarded

    def call(self, step, function, args, options):
        self.tried.add(step)
        call = Call(self, step, args, options)
        own_args, own_options = copy.deepcopy((args, options))
        earlier = [self.troubles[s].error for s in [step, *self.steps[step]] if s in self.troubles]
        has_looped = any(isinstance(error, Stuck) for error in earlier)
        seconds = self.time_limit / 6 if has_looped else self.time_limit
        state = random.getstate()
        call.got, call.error = attempt(lambda: function(*own_args, **own_options), seconds)
        self.check_side_effects(call, state, [*own_args, *own_options.values()])
        return call

    def check_side_effects(self, call, state, arguments):
        if random.getstate() != state:
            random.setstate(state)
            call.reject("the global random generator left alone", why=(
                "It drew from, or reseeded, the `random` module's own generator, "
                "which the whole program shares."
            ))
        if snapshot(arguments) != snapshot([*call.args, *call.options.values()]):
            call.got, call.error, call.title = arguments, None, "arguments"
            call.reject("unchanged", why="It changed the caller's data. Build new lists instead.")

    def expect_odds(self, points, k, odds, mistakes, by_hand="", draws=2000):
        """Check how often each distinct point is among the picks."""
        call = self.kmeans_pp_init(points, k, Rng(0))
        call.value(k, len(points[0]))
        function, rng, picks = self.find("kmeans_pp_init"), Rng(0), []
        while len(picks) < draws:  # a few at a time, each under a time limit of their own
            call.got, call.error = attempt(
                lambda: [plain(function(points, k, rng)) for _ in range(10)], self.time_limit
            )
            picks += call.value(10, k, len(points[0]))
        distinct = [p for i, p in enumerate(points) if p not in points[:i]]
        call.got = [sum(point in pick for pick in picks) / draws for point in distinct]
        call.title = "shares"

        def fits(odds):
            # By Bernstein's inequality, a right share strays this far once in 20 million runs.
            slack = [math.sqrt(35 * p * (1 - p) / draws) + 12 / draws for p in odds]
            return all(abs(share - p) <= s for share, p, s in zip(call.got, odds, slack))

        expected = f"about {show(odds)}  (how often each distinct point is picked in {draws} calls)"
        found = {why: any(map(fits, wrongs)) for why, wrongs in mistakes.items()}
        call.check(fits(odds), expected, found, by_hand)


@dataclass
class Call:
    """What one call returned or raised, with ways to say what it should have been."""

    examiner: Examiner
    step: str
    args: tuple
    options: dict
    got: object = None
    error: BaseException = None
    title: str = ""  # which part of the result `got` is
    pick: object = None  # a function that takes that part from a whole result
    want: object = ...  # the right value, where there is just one
    shape: tuple = None  # or else the right lengths, where they were wrong
    rung: str = ""

    def __str__(self):
        inputs = [show(x, 12) for x in self.args]
        inputs += [f"{name}={show(x, 12)}" for name, x in self.options.items()]
        return f"{self.step}({', '.join(inputs)})"

    def adds(self, rung):
        """Say what this case has that the earlier ones do not."""
        return replace(self, rung=rung)

    def field(self, name):
        if not self.error and not hasattr(self.got, name):
            replace(self, pick=attrgetter(name)).reject(f"a result with the field {name}")
        return self.narrowed(name, attrgetter(name))

    def part(self, index, name):
        if not self.error and not (isinstance(self.got, tuple | list) and len(self.got) == 2):
            self.reject("a pair")
        return self.narrowed(name, itemgetter(index))

    def narrowed(self, title, pick):
        got, error = (None, self.error) if self.error else attempt(lambda: pick(self.got))
        return replace(self, title=title, pick=pick, got=got, error=error)

    def value(self, *shape):
        """Return the result, if it is finite numbers in lists of these lengths."""
        if self.error or not has_shape(plain(self.got), shape):
            replace(self, shape=shape).reject(shape_in_words(shape))
        return plain(self.got)

    def check(self, holds, expected, mistakes=None, by_hand="", digits=4):
        if self.error or not holds:
            answer = self.error or plain(self.got)
            found = (why for why, wrong in (mistakes or {}).items() if reveals(answer, wrong))
            self.reject(expected, next(found, ""), by_hand, digits)

    def expect(self, want, by_hand="", *, rule="", mistakes=None, within=None):
        if self.error or not close(plain(self.got), want, within):
            digits = 12 if close(plain(self.got), want, digits=3) else 4  # enough to tell apart
            expected = f"{show(want, digits)}  ({rule})" if rule else show(want, digits)
            replace(self, want=want).check(False, expected, mistakes, by_hand, digits)

    def expect_fields(self, **fields):
        for name, want in fields.items():
            self.field(name).expect(want)

    def expect_error(self, name, rule, mistakes=None):
        if name not in [kind.__name__ for kind in type(self.error).__mro__]:
            self.check(False, f"it to raise {name}  ({rule})", mistakes)

    def reject(self, expected, why="", by_hand="", digits=4):
        if isinstance(self.error, NotImplementedError):
            failure = Failure(f"{self.step} runs into a TODO", self, self.error)
        else:
            expected = f"{self.title} {expected}".strip()
            got = "" if self.error else f"{self.title} {show(self.got, digits)}".strip()
            failure = Failure(str(self), self, self.error, expected, got, by_hand, why)
            if waiting := self.examiner.waits_on(self.step):
                failure.why = ""
                failure.notes.append(f"This builds on {', '.join(waiting)}: fix that first.")
        self.examiner.troubles.setdefault(self.step, failure)
        failure.throw()


@dataclass(eq=False, repr=False)
class Failure(pytest.fail.Exception):
    """Why a test is red, as data. The coach adds to `why`, `notes` and `variables`."""

    headline: str
    call: Call = None
    error: BaseException = None
    expected: str = ""
    got: str = ""
    by_hand: str = ""
    why: str = ""
    notes: list = field(default_factory=list)
    variables: list = field(default_factory=list)
    pytrace = False

    def throw(self):
        """Fail the test, such that `--pdb` opens where the student's error arose."""
        __tracebackhide__ = True
        raise self.with_traceback(self.error and self.error.__traceback__) from None

    @property
    def raised(self):
        text = self.error.msg if isinstance(self.error, SyntaxError) else self.error
        return f"{type(self.error).__name__}: {text!s:.300}" if self.error else ""

    @functools.cached_property
    def frames(self):
        """The student's lines that led to the error, each once."""
        error = self.error
        if isinstance(error, SyntaxError) and error.filename:
            return [traceback.FrameSummary(error.filename, error.lineno, "", line=error.text or "")]
        own = [f for f in traceback.walk_tb(error and error.__traceback__) if is_students(f[0])]
        frames = traceback.StackSummary.extract(reversed(own))
        return list({(f.filename, f.lineno): f for f in frames}.values())[::-1]

    @property
    def places(self):
        inside = [f" in {frame.name}" if frame.name else "" for frame in self.frames]
        return [f"{where(f.filename, f.lineno)}{i}:  {f.line}" for f, i in zip(self.frames, inside)]

    @property
    def msg(self):
        rows = [("expected", self.expected), ("got", self.got), ("raised", self.raised)]
        rows += [("at", place) for place in self.places]
        rows += [("by hand", self.by_hand), ("why", self.why)]
        rows += [("note", note) for note in self.notes]
        lines = [self.headline, *(f"  {label:10}{text}" for label, text in rows if text)]
        text = "\n".join(lines + self.variables)
        return text.encode("ascii", "backslashreplace").decode()  # for any console


class Stuck(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


# A signal that nobody else sends. Windows has few, but it never delivers a real SIGTERM.
TICK = getattr(signal, "SIGVTALRM", signal.SIGTERM)


def attempt(action, seconds=TIME_LIMIT):
    """Return `(result, None)` or `(None, error)`. An endless loop becomes an error."""
    start, start_on_clock = time.thread_time(), time.monotonic()
    stuck = Stuck(f"still running after {seconds:g} s. Is this an endless loop?")
    running, tracer = True, sys.gettrace()

    def on_tick(_, frame):
        nonlocal start, start_on_clock
        stack = [f for f, _ in traceback.walk_stack(frame)]
        stack = list(itertools.takewhile(lambda f: f.f_code is not attempt.__code__, stack))
        if any(re.search("^[bp]db$|pydevd", f.f_globals.get("__name__", "")) for f in stack):
            start, start_on_clock = time.thread_time(), time.monotonic()  # paused in a debugger
        is_over = time.thread_time() > start + seconds
        if running and (is_over or time.monotonic() > start_on_clock + WAIT_LIMIT):
            if stuck.__traceback__:  # a bare `except:` caught it, so raise from in there too
                sys.settrace(raise_again)
                for caller in stack:
                    caller.f_trace = raise_again
            raise stuck

    def raise_again(_, event, __):
        if event == "line" and running:
            raise stuck

    start_ticking(os.getpid())
    outer = signal.signal(TICK, on_tick)
    try:
        return action(), None
    except (Exception, SystemExit, Stuck) as error:
        running = False
        return None, error
    finally:
        running = False
        signal.signal(TICK, outer)
        if stuck.__traceback__:
            sys.settrace(tracer)


@functools.cache
def start_ticking(_process_id):
    """Have the main thread run the handler of TICK twenty times a second, while there is one."""
    def idle(*_):
        pass

    def tick():
        while True:
            time.sleep(0.05)
            if signal.getsignal(TICK) is not idle:
                _thread.interrupt_main(TICK)

    signal.signal(TICK, idle)
    threading.Thread(target=tick, daemon=True).start()


def is_students(frame):
    """Say whether a frame is from the student's code, rather than ours or a library's."""
    name = frame.f_globals.get("__name__", "")
    is_library = name.partition(".")[0] in {*sys.stdlib_module_names, "coach", "kmlab"}
    is_installed = re.search("(site|dist)-packages", frame.f_code.co_filename)
    return not (is_library or is_installed or name.rpartition(".")[2].startswith("test_"))


def where(filename, line_number):
    if not Path(filename).is_file():  # a notebook's cell
        return f"line {line_number}"
    return f"{filename.removeprefix(f'{Path.cwd()}{os.sep}')}:{line_number}"


def plain(value):
    """Return tuples and arrays as lists, since any of them is a fine answer."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return [plain(x) for x in value] if isinstance(value, list | tuple) else value


def snapshot(arguments):
    """Return text that changes if the data in any argument does."""
    data = [getattr(x, "__dict__", x) for x in arguments if not isinstance(x, random.Random)]
    return re.sub(r" at 0x\w+", "", repr(data))


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


def depth(value):
    return 1 + depth(value[0]) if isinstance(value, list) and value else 0


def has_shape(value, shape):
    if not shape:
        return isinstance(value, numbers.Real) and abs(value) <= sys.float_info.max
    fits = isinstance(value, list) and shape[0] in (None, len(value))
    return fits and all(has_shape(item, shape[1:]) for item in value)


def shape_in_words(shape):
    nouns = ["row"] * (len(shape) - 1) + ["number"]
    counts = [f"1 {noun}" if n == 1 else f"{n or 'some'} {noun}s" for n, noun in zip(shape, nouns)]
    return f"a list of {', each of '.join(counts)}" if shape else "a number"


def close(got, want, within=None, digits=8):
    """Say whether two results agree, each half of a pair judged on its own scale."""
    if want is None:
        return got is None
    if isinstance(want, dict):
        fits = isinstance(got, dict) and got.keys() == want.keys()
        return fits and close([got[key] for key in want], list(want.values()), within, digits)
    if isinstance(want, list) and len(want) == 2 and depth(want[0]) != depth(want[1]):
        fits = isinstance(got, list) and len(got) == 2
        return fits and all(close(g, w, within, digits) for g, w in zip(got, want))
    within = within or 10**-digits * (max((abs(x or 0) for x in flat(want)), default=0) or 1)
    if not isinstance(want, list):
        return has_shape(got, ()) and abs(got - want) <= within
    fits = isinstance(got, list) and len(got) == len(want)
    return fits and all(close(g, w, within) for g, w in zip(got, want))


def reveals(answer, wrong):
    """Match an answer against a wrong value, a kind of error, a condition or a test."""
    if isinstance(wrong, type | tuple):
        return isinstance(answer, wrong)
    if isinstance(answer, BaseException):
        return False
    if isinstance(wrong, bool):
        return wrong
    try:
        return wrong(answer) if callable(wrong) else close(answer, wrong, digits=6)
    except (TypeError, ValueError, LookupError, ArithmeticError):  # not the shape that it looks at
        return False


def show(value, digits=4):
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        if len(value) > 12:
            return f"[{', '.join(show(x, digits) for x in value[:4])}, ... {len(value)} in all]"
        return f"[{', '.join(show(x, digits) for x in value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {show(x, digits)}" for key, x in value.items()) + "}"
    if isinstance(value, float):
        whole_digits = len(f"{abs(value):.0f}") if abs(value) < 1e15 else 0
        return repr(float(f"{value:.{max(digits, whole_digits + 1)}g}"))
    if hasattr(value, "__dataclass_fields__") and not isinstance(value, type):
        fields = [f"{name}={show(x, 4)}" for name, x in vars(value).items()]
        return f"{type(value).__name__}({', '.join(fields)})"
    return getattr(value, "__name__", f"{value!r:.200}")


lab = Examiner(__name__)
