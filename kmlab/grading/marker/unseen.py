"""Checks each function on ordinary inputs that are not in its tests.

Ordinary means that no edge rule comes into play: the data is random, so that nothing ties, and
small, so that slow code is quick. Only the heart of a result is compared, and loosely.
"""

import math
import random
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

from test_lab import close, plain

Question = Callable[[Any], Any]  # calls a function, and returns what is to be compared


class Unseen:
    def __init__(self, lab: Any, reference: Any, seed: int) -> None:
        self.lab, self.reference, self.seed = lab, reference, seed
        self.rounds = [questions(reference, random.Random(f"{seed} {i}")) for i in range(3)]

    def check(self, step: str) -> None:
        """Fail, as a test would, unless the step agrees with the reference."""
        for question in (each[step] for each in self.rounds):
            want = plain(question(getattr(self.reference, step)))
            call = self.ask(step, question)
            call.check(close(plain(call.got), want, digits=4), "the reference's result")
        if step == "kmeans_pp_init":
            question = partial(share_of_near_pairs, random.Random(self.seed))
            shares = [self.ask(step, question).value() for _ in range(30)]
            call.check(0.06 < sum(shares) / 30 < 0.14, "0.1, to within five deviations")

    def ask(self, step: str, question: Question) -> Any:
        function = self.lab.find(step)

        def answer() -> object:
            state = random.getstate()
            try:
                return question(function)
            finally:
                random.setstate(state)  # it is for the tests to object to that

        return self.lab.call(step, answer, (), {})


def share_of_near_pairs(rng: random.Random, kmeans_pp_init: Any) -> float:
    """Draw two of the points 0, 1 and 3 fifty times, and say how often 3 is left out."""
    draws = (kmeans_pp_init(rng.sample([[0.0], [1.0], [3.0]], 3), 2, rng) for _ in range(50))
    return sum([3] not in plain(picks) for picks in draws) / 50


def questions(ref: Any, rng: random.Random) -> dict[str, Question]:
    """Return a question for each step of the lab and of the extensions."""

    def scatter(count: int) -> list[list[float]]:
        return [[rng.gauss(1, 1) for _ in range(5)] for _ in range(count)]

    cloud, centroids, seed = scatter(24), scatter(3), rng.randrange(1, 1000)
    nearest = ref.assign_clusters(cloud, centroids)
    labels = [0, 1, 2, *rng.sample([0] * 5 + [1] * 7 + [2] * 9, 21)]
    blobs = [[x + 4 * j for x in point] for point, j in zip(cloud, labels)]
    islands = [[x + 1e7 * j for x in point] for point, j in zip(cloud, labels)]
    axes = ref.fit_pca(scatter(9), 5).components
    tilted = [ref.mat_vec(axes, [x * 3 ** (1 - j) for j, x in enumerate(p)]) for p in cloud]
    centered = ref.center_data(tilted)[0]
    matrix, pca = ref.covariance_matrix(centered), ref.fit_pca(tilted, 2)
    # A fifth of single runs split this box the wrong way.
    height = rng.uniform(1, 9)
    box = [[x * height, y * height] for x in (0, 1.2) for y in (0, 1)]
    ring = [[math.cos(i * math.tau / 23), math.sin(i * math.tau / 23)] for i in range(23)]
    links = {page: [(page + 1) % 7, (page + rng.randrange(2, 7)) % 7] for page in range(7)}
    table = [[math.dist(point, medoid) for point in cloud] for medoid in cloud[:4]]

    def call(*args: object, then: Question = lambda result: result, **options: object) -> Question:
        def question(function: Any) -> object:
            # Copies, since it is for the tests to object to a changed argument.
            own_args, own_options = deepcopy((args, options))
            return then(function(*own_args, **own_options))

        return question

    def is_at_rest(run: Any) -> list[bool]:
        means = ref.update_centroids(cloud, list(run.labels), 3)
        is_nearest = ref.assign_clusters(cloud, means) == plain(run.labels)
        return [is_nearest, close(plain(run.centroids), means, digits=4)]

    def reached(picks: Any) -> object:
        return sorted(labels[islands.index(pick)] for pick in plain(picks))

    def signed(vector: Any) -> Any:
        return ref.fix_sign(plain(vector))

    def fit(pca: Any) -> object:
        return [pca.mean, pca.explained_variance, *map(signed, pca.components)]

    def groups(labels: Any) -> object:
        return [labels.index(label) for label in labels]

    def lengths(joins: Any) -> object:
        return sorted(join[2] for join in joins)

    lloyd = call(cloud, 3, init=sorted(cloud)[:3], then=is_at_rest)
    return {
        "kmeans_pp_init":
            lambda f: [call(islands, 3, random.Random(i), then=reached)(f) for i in range(8)],
        "assign_clusters": call(cloud, centroids),
        "update_centroids": call(blobs, labels, 3),
        "inertia": call(cloud, nearest, centroids),
        "kmeans": lloyd,
        "silhouette_score": call(blobs, labels),
        "center_data": call(cloud),
        "covariance_matrix": call(centered),
        "power_iteration": call(matrix, then=lambda pair: [pair[0], *signed(pair[1])]),
        "deflate": call(matrix, pca.explained_variance[0], pca.components[0]),
        "fit_pca": call(tilted, 3, then=fit),
        "project": call(tilted, pca),
        "reconstruct": call(ref.project(tilted, pca), pca),
        "reconstruction_error": call(tilted, pca),

        "gram_schmidt": call(centroids),
        "block_power_iteration": call(matrix, 2, then=lambda two: [two[0], *map(signed, two[1])]),
        "randomized_pca": call(tilted, 3, then=fit),
        "pagerank": call(links),
        "best_of": call(box, 2, n_init=20, seed=seed, then=lambda run: run.inertia),
        "elbow_curve": call(box, [1, 2]),
        "find_knee": call({seed + k: height / k for k in range(1, 9)}, then=lambda k: k - seed),
        "adjusted_rand_index": call(labels, nearest),
        "stability": lambda f: [call(islands, 3, n_trials=2)(f), call(ring, 3)(f) < 0.99],
        "explained_variance_ratio": call(pca),
        "fit_pca_to": call(tilted, 0.98, then=fit),
        "single_joins": call(cloud, then=lengths),
        "complete_joins": call(cloud, then=lengths),
        "linkage": call(cloud, "complete"),
        "cut": lambda f: groups(f(ref.linkage(cloud, "complete"), 4)),
        "rank_medoids": call(table),
        "swap_changes": lambda f: call(ref.rank_medoids(table[:3]), table[3], 3)(f),
        "kmedoids": call(islands, 3, seed=seed, then=lambda run: sorted(run.medoids)),
        "nearest_two": call(cloud, centroids),
        "elkan_kmeans": lloyd,
        "minibatch_step": call(cloud, centroids, [3, 5, 2]),
        "minibatch_kmeans": call(islands, 3, n_batches=2, then=lambda run: run.inertia),
        "sampled_silhouette": call(blobs, labels, size=20, seed=seed),
        "fit_scaler": call(blobs, then=lambda scaler: [scaler.mean, scaler.spread]),
        "scale": lambda f: call(cloud, ref.fit_scaler(blobs))(f),
        "cluster_radii": call(blobs, labels, centroids),
        "predict": lambda f: call(blobs, ref.fit_scaler(blobs), centroids, [1.5, 1.7, 1.9])(f),
    }  # fmt: skip
