"""Tests for large data. The lab's own test_lab.py says how to read them."""

import copy
import inspect
import math
from contextlib import contextmanager

import pytest

from test_lab import (
    COPIES,
    EQUAL,
    TWINS,
    UNITS,
    Examiner,
    Int,
    Rng,
    blobs,
    climb,
    close,
    line,
    plain,
    show,
)

STEPS = {
    "nearest_two": [],
    "elkan_kmeans": ["nearest_two"],
    "minibatch_step": [],
    "minibatch_kmeans": ["minibatch_step"],
    "sampled_silhouette": [],
}
lab = Examiner(__name__)
FIELDS = ["inertia_history", "labels", "centroids", "converged"]
UNEVEN = line([0, 10.1, 21.3, 33.7, 46.2, 60.9, 75.4, 91.8])


class TestLargeData:
    """large data"""

    def test_nearest_two_gives_the_label_and_both_distances(self):
        climb(lab.nearest_two, [
            ("", ([[3]], [[0], [10]]), [[0, 3, 7]], "[3] is 3 and 7 from the centroids", {
                "Those are squared distances, which the triangle inequality does not hold for.":
                    [[0, 9, 49]],
            }),
            ("a nearest that comes later, so that the first becomes the runner-up",
                ([[7]], [[0], [10]]), [[1, 3, 7]], "[7] is 7 and 3 from the centroids"),
            ("more centroids", ([[0]], line([8, 6, -3, 9, 5, 7])), [[2, 3, 5]], "3, then 5"),
            ("a second point", ([[1], [6]], [[0], [10]]), [[0, 1, 9], [1, 4, 6]],
                "[6] is 6 and 4 from the centroids"),
            ("more features", ([[0, 0, 0]], [[2, 3, 6], [3, 4, 0]]), [[1, 5, 7]],
                "4 + 9 + 36 = 7^2, and 9 + 16 = 5^2"),
            ("a tie for nearest", ([[5]], [[0], [7], [3]]), [[1, 2, 2]],
                "centroids 1 and 2 are both 2 away, so 1 is the nearest and 2 the runner-up", {
                "The tie went to the last centroid, not the lowest index.": [[2, 2, 2]],
            }),
            ("equal centroids, at distance 0", ([[1]], [[1], [1], [7]]), [[0, 0, 0]]),
            (TWINS, ([[7], [7]], [[0], [10]]), [[1, 3, 7]] * 2),
        ])
        for unit, rung in UNITS.items():
            call = lab.nearest_two([[7 * unit]], line([0, 10], unit)).adds(rung)
            call.value(1, 3)
            call.narrowed("label", lambda got: got[0][0]).expect(1)
            call.narrowed("distances", lambda got: got[0][1:]).expect([3 * unit, 7 * unit])
        call = lab.nearest_two([[5]], [[1]]).adds("a single centroid, and so no runner-up")
        call.check(plain(call.got) == [[0, 4, math.inf]], "[[0, 4, inf]]")

    def test_elkan_kmeans_matches_kmeans(self):
        call = lab.elkan_kmeans(line([0, 4, 20, 26]), 2, init=[[0], [20]])
        by_hand = "0 + 16 + 0 + 36 from 0 and 20; then 4 + 4 + 9 + 9 from 2 and 23, twice"
        call.field("inertia_history").expect([52, 26, 26], by_hand, {
            "That sums plain distances. The inertia sums their squares.":
                lambda got: got in ([10, 10, 10], [52, 10, 10], [10, 26, 26]),
            "The last round, which moves nothing, was not played or not recorded.": [52, 26],
            "The inertia at the start, before any round, is missing.": [26, 26],
        })
        call.expect_fields(by_hand, centroids=[[2], [23]], labels=[0, 0, 1, 1], converged=True)
        call = lab.elkan_kmeans(line([0, 2, 10]), 2, init=[[0], [2]])
        call = call.adds("a point that changes cluster")
        by_hand = "the centroids go from 0 and 2 to 0 and 6, so [2] is then 2 from centroid 0"
        call.field("inertia_history").expect([64, 20, 2, 2], by_hand, {
            "The inertia still measures [2] to its old centroid.": [64, 32, 2, 2],
        })
        for rung, points, k, options in [
            ("a max_iter", line([0, 2, 10]), 2, {"init": [[0], [2]], "max_iter": 1}),
            ("centroids that move unequally far", line([3, 15, 16]), 2, {"init": [[4], [27]]}),
            ("a longest move that is the first centroid's", line([6, 12, 13]), 2,
                {"init": [[24], [1]]}),
            ("a bound that must keep falling, round after round", line([3, 11, 14, 15]), 2,
                {"init": [[22], [8]]}),
            ("a tie after one round", line([0, 2, 6]), 2, {"init": [[0], [3]]}),
            ("a point right on its bound", line([0, 3, 3, 4, 2]), 2, {"init": [[6], [1]]}),
            (TWINS, line([2, 0, 2, 14]), 2, {"init": [[0], [2]]}),
            ("an empty cluster", line([0, 1, 10]), 2, {"init": [[0], [100]]}),
            ("a single centroid", line([0, 2, 7]), 1, {"init": [[0]]}),
            *((UNITS[u], line([0, 2, 10], u), 2, {"init": line([0, 2], u)}) for u in UNITS),
            *(("a seed", UNEVEN, 3, {"seed": seed}) for seed in range(5)),
            *(("more features", blobs([[0, 0, 0]], [20]), 4, {"seed": seed}) for seed in range(4)),
        ]:
            want = lab.given("kmeans")(points, k, **options)
            call = lab.elkan_kmeans(points, k, **options).adds(rung)
            call.expect_fields("this is what your kmeans gives", **fields_of(want))

    def test_elkan_kmeans_skips_most_points(self):
        def run(points, init):
            """Return the call, and how many points it sent to nearest_two after the start."""
            with spying_on("nearest_two") as spied:
                labels = lab.elkan_kmeans(points, 2, init=init).field("labels")
            labels.value(len(points))
            return labels, sum(len(sent) for sent, centroids in spied if plain(centroids) != init)

        labels, sent = run(line([0, 4, 80, 86]), [[0], [80]])
        labels.check(sent == 0, "that all stand, with no help from nearest_two", {
            f"After the start, nearest_two was still given {sent} points.": True,
        }, "each bound starts at 76 or more and falls by 3, and no point is over 3 from its own")
        labels, sent = run(line([i**1.5 for i in range(60)]), [[0], [1]])
        labels = labels.adds("a long run, in which a point that is measured must get a new bound")
        labels.check(0 < sent <= 200, "found by giving nearest_two from 1 to 200 points", {
            f"After the start, nearest_two was given {sent} points.": True,
        }, "there are 60 points and 7 rounds, but most labels stand")

    def test_minibatch_step_keeps_running_means(self):
        climb(lab.minibatch_step, [
            ("", ([[14]], [[4]], [3]), [[[6.5]], [4]], "(3 * 4 + 14) / (3 + 1)", {
                "That is the mean of this batch alone. Earlier points still count.":
                    lambda got: close(got[0], [[14]]),
                "The old centroid counted as one point, but it stands for three.":
                    lambda got: close(got[0], [[9]]),
                "The centroid is right. The count is of all its points, old and new.":
                    lambda got: close(got[0], [[6.5]]) and len(got[1]) == 1,
            }),
            ("a second point", ([[14], [9]], [[4]], [3]), [[[7]], [5]], "(12 + 14 + 9) / 5"),
            ("a second centroid", ([[44], [9]], [[4], [50]], [4, 1]), [[[5], [47]], [5, 2]],
                "(4 * 4 + 9) / 5 and (50 + 44) / 2"),
            ("a second feature", ([[14, -6]], [[4, 2]], [3]), [[[6.5, 0]], [4]], "(3 * 2 - 6) / 4"),
            ("a count of 0", ([[14]], [[4]], [0]), [[[14]], [1]], "(0 * 4 + 14) / 1"),
            ("centroids that win nothing", ([[9]], [[-50], [4], [50]], [2, 4, 0]),
                [[[-50], [5], [50]], [2, 5, 0]], "only centroid 1 moves"),
            ("a point that would change sides if a centroid moved before the batch was assigned",
                ([[4], [6]], [[0], [10]], [0, 0]), [[[4], [6]], [1, 1]], "6 is nearer to 10"),
            (TWINS, ([[6], [6]], [[0]], [1]), [[[4]], [3]], "(0 + 6 + 6) / 3"),
            (EQUAL, ([(7, 7, 3)], [(1, 3, 3)], (1,)), [[[4, 5, 3]], [2]], "8 / 2, 10 / 2, 6 / 2"),
            ("equal centroids", ([[6]], [[0], [0]], [1, 1]), [[[3], [0]], [2, 1]], "0 wins a tie"),
            *((UNITS[u], ([[14 * u]], [[4 * u]], [3]), [[[6.5 * u]], [4]]) for u in UNITS),
        ])

    def test_minibatch_kmeans_learns_from_batches(self):
        draws = []
        for rung, options in [
            ("", {"batch_size": 6, "n_batches": 1}),
            ("more batches, each of which builds on the last", {"batch_size": 6, "n_batches": 3}),
            ("batches larger than the data, which takes drawing with replacement",
                {"batch_size": 11, "n_batches": 2}),
            *(("a seed", {"batch_size": 11, "n_batches": 2, "seed": seed}) for seed in (1, 2, 3)),
        ]:
            with spying_on("minibatch_step") as spied:
                call = lab.minibatch_kmeans(UNEVEN, 3, **options).adds(rung)
            labels = call.field("labels")
            labels.value(len(UNEVEN))
            batches = [plain(arguments[0]) for arguments in spied]
            sizes, due = list(map(len, batches)), [options["batch_size"]] * options["n_batches"]
            labels.check(sizes == due, f"learnt from batches of the sizes {due}", {
                f"minibatch_step got batches of the sizes {show(sizes)}.": True,
            })
            is_fresh = len(batches) == 1 or any(batch != batches[0] for batch in batches)
            labels.check(is_fresh and batches not in draws, "learnt from fresh draws", {
                "Every batch held the same points.": not is_fresh,
                "Another seed gave the same batches: the seed is ignored.": True,
            })
            draws.append(batches)

            state = [lab.given("kmeans_pp_init")(UNEVEN, 3, Rng(options.get("seed", 0))), [0] * 3]
            for number, (batch, *passed) in enumerate(spied, start=1):
                labels.check(close(plain(passed), plain(state)), "learnt step by step", {
                    f"Step {number} got the centroids and counts {show(passed)}.": True,
                }, f"step {number} starts from the centroids and counts {show(state)}")
                state = lab.given("minibatch_step")(batch, *state)
            want = lab.given("kmeans")(UNEVEN, 3, init=state[0], max_iter=1)
            by_hand = f"one round of kmeans from {show(state[0])}, where the steps end"
            call.field("inertia_history").expect(plain(want.inertia_history), by_hand, {
                "The last run went on for more than one round.": lambda got: len(got) > 2,
            })
            call.expect_fields(by_hand, **fields_of(want))

    def test_sampled_silhouette_scores_a_sample(self):
        call = lab.sampled_silhouette([[0], [2], [10]], [0, 0, 1])
        call.expect(1.55 / 3, "n is below size, so all the points count: 8/10, 6/8 and 0")
        xs, score = [0, 2, 7, 15, 26, 40], lab.given("silhouette_score")
        for rung, points, labels, size, seed, added in [
            ("a sample", line(xs[:5]), [0, 1, 1, 0, 1], 4, 0, []),
            ("a seed", line(xs[:5]), [0, 1, 1, 0, 1], 4, 1, []),
            ("a cluster that the sample misses", line(xs), [0, 0, 2, 1, 2, 1], 4, 0, [2]),
            ("two missed clusters", line(xs), [0, 1, 2, 0, 1, 0], 3, 0, [1, 2]),
            (TWINS, line([0, 7, 7, 0, 3, 9]), [0, 0, 2, 1, 2, 1], 4, 0, [2]),
            ("labels that are mere names", line(xs), ["", "", None, 70, None, 70], 4, 0, [2]),
            (COPIES, line(xs), list(map(Int, [0, 0, 2, 1, 2, 1])), 4, 0, [2]),
        ]:
            drawn = Rng(seed).sample(range(len(points)), size)
            rows = drawn + added
            by_hand = f"the seed draws rows {drawn}, so this is the silhouette of rows {rows}"
            want = score([points[i] for i in rows], [labels[i] for i in rows])
            call = lab.sampled_silhouette(points, labels, size=size, seed=seed).adds(rung)
            call.expect(want, by_hand, {
                "That is the silhouette of all the points, not of a sample.":
                    not added and close(call.got, score(points, labels)),
            })


@contextmanager
def spying_on(name):
    """List the arguments of each call that the module makes to one of its own functions."""
    function, calls = lab.find(name), []

    def spy(*args, **options):
        arguments = inspect.signature(function).bind(*args, **options).arguments
        calls.append(copy.deepcopy(list(arguments.values())))
        return function(*args, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lab.loaded[0], name, spy)
        yield calls


def fields_of(result):
    return {name: plain(getattr(result, name)) for name in FIELDS}
