"""Tests for large data."""

import math
from unittest.mock import patch

from test_lab import TINY, Examiner, Rng, blobs, line, plain, scaled

STEPS = {
    "nearest_two": [],
    "elkan_kmeans": ["nearest_two"],
    "minibatch_step": [],
    "minibatch_kmeans": ["minibatch_step"],
    "sampled_silhouette": [],
}
lab = Examiner(__name__)
CLOUD = blobs([[0, 0, 0], [3, 0, 0], [0, 3, 3]], [30, 20, 10])


class TestLargeData:
    """large data"""

    def test_nearest_two_gives_the_label_and_both_distances(self):
        call = lab.nearest_two([[0, 0], [6, 8]], [[6, 8], [3, 4], [0, 2]])
        call.expect([[2, 2, 5], [0, 0, 5]], mistakes={
            "Those are squared distances, which the triangle inequality does not hold for.":
                [[2, 4, 25], [0, 0, 25]],
        })
        lab.nearest_two([[5]], [[0], [7], [3]]).expect([[1, 2, 2]], "a tie")
        call = lab.nearest_two([[5]], [[1]])
        call.check(plain(call.got) == [[0, 4, math.inf]], "[[0, 4, inf]]")

    def test_elkan_kmeans_matches_kmeans(self):
        for points, k, options in [
            (line([0, 1, 2, 7, 16, 19]), 2, {"init": [[1], [0]]}),
            (line([0, 2, 3, 10]), 2, {"init": [[0], [2]], "max_iter": 1}),
            (line([0, 1, 10]), 2, {"init": [[0], [100]]}),  # an empty cluster
            (line([0, 2, 6]), 2, {"init": [[0], [3]]}),  # a tie after one round
            (line([0, 3, 3, 4, 2]), 2, {"init": [[6], [1]]}),  # a point right on its bound
            (line([0, 2, 6]), 1, {}),
            (scaled(CLOUD, TINY), 5, {}),
            *((CLOUD, 6, {"seed": seed}) for seed in range(4)),
        ]:
            want = lab.given("kmeans")(points, k, **options)
            lab.elkan_kmeans(points, k, **options).expect_fields(**plain_fields(want))

    def test_elkan_kmeans_skips_most_points(self):
        points = line([i**1.5 for i in range(200)])
        with spying_on("nearest_two") as spy:
            call = lab.elkan_kmeans(points, 3, init=points[:3])
        rounds = len(call.field("inertia_history").value(None))
        share = sum(map(len, first_arguments(spy))) / (len(points) * rounds)
        rule = f"found by sending under half of the points to nearest_two, not {share:.0%}"
        call.field("labels").check(0 < share < 0.5, rule)

    def test_minibatch_step_keeps_running_means(self):
        batch, centroids = [[4, 0], [90, 5], [6, 8]], [[50, 50], [0, 0], [99, 9]]
        call = lab.minibatch_step(batch, centroids, [7, 2, 0])
        call.part(0, "centroids").expect([[50, 50], [2.5, 2], [90, 5]], mistakes={
            "That is the mean of this batch alone. Earlier points still count.":
                [[50, 50], [5, 4], [90, 5]],
        })
        call.part(1, "counts").expect([7, 4, 1])
        call = lab.minibatch_step([[4], [6]], [[0], [10]], [0, 0])
        call.part(0, "centroids").expect([[4], [6]], "assign the whole batch first")

    def test_minibatch_kmeans_learns_from_batches(self):
        with spying_on("minibatch_step") as spy:
            call = lab.minibatch_kmeans(CLOUD, 3, batch_size=7, n_batches=4)
        call.field("labels").value(len(CLOUD))
        batches = [repr(plain(batch)) for batch in first_arguments(spy) if len(batch) == 7]
        call.check(len(set(batches)) == 4, "four calls of minibatch_step, each on 7 fresh points")
        for seed in (0, 1):
            with spying_on("minibatch_step") as spy:
                call = lab.minibatch_kmeans(CLOUD, 3, batch_size=7, n_batches=3, seed=seed)
            call.field("labels").value(len(CLOUD))
            init, counts = lab.given("kmeans_pp_init")(CLOUD, 3, Rng(seed)), [0] * 3
            for batch in first_arguments(spy):
                init, counts = lab.given("minibatch_step")(batch, init, counts)
            call.expect_fields(**plain_fields(lab.given("kmeans")(CLOUD, 3, init=init, max_iter=1)))

    def test_sampled_silhouette_scores_a_sample(self):
        score, labels = lab.given("silhouette_score"), ["a"] * 30 + ["b"] * 20 + ["c"] * 10
        lab.sampled_silhouette(CLOUD, labels).expect(score(CLOUD, labels), "n is below size")
        for seed in (0, 1):
            rows = Rng(seed).sample(range(60), 30)
            want = score([CLOUD[i] for i in rows], [labels[i] for i in rows])
            lab.sampled_silhouette(CLOUD, labels, size=30, seed=seed).expect(want, mistakes={
                "That is the silhouette of all the points, not of a sample.": score(CLOUD, labels),
            })
        call = lab.sampled_silhouette([[9]] + [[0]] * 999, [1] + [0] * 999, size=3)
        call.expect(0.75, "three points that score 1, and the missed cluster's one point")


def spying_on(name):
    """Record the calls that the module makes to one of its own functions."""
    function = lab.find(name)
    return patch.object(lab.loaded[0], name, wraps=function)


def first_arguments(spy):
    return [(*call.args, *call.kwargs.values())[0] for call in spy.call_args_list]


def plain_fields(result):
    names = ("inertia_history", "labels", "centroids", "converged")
    return {name: plain(getattr(result, name)) for name in names}
