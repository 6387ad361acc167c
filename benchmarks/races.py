"""Each job, as the lab does it and as its rivals do. Everyone starts from lists of floats."""

import random
from collections.abc import Callable

from patentml import feature_engineering, scalable_kmeans, svd_reducer
from pyclustering.cluster.kmedoids import kmedoids as pyclustering_kmedoids
from tensorlib.ml import cluster, dim_reduce
from tensorlib.tensor import Tensor

import solution
from benchmarks import plain
from benchmarks.timing import Job
from extensions.block_power.solution import randomized_pca
from extensions.kmedoids.solution import kmedoids
from extensions.large_data.solution import elkan_kmeans
from extensions.scaling.solution import fit_scaler, scale

Rows = list[list[float]]
Race = dict[str, Job]

OURS, PLAIN = "ours", "plain loop"  # any other runner is a package
ROUNDS = 10


def lloyd(points: Rows, k: int) -> Race:
    # tensorlib takes no start, so the others are given the one that it draws.
    init = [points[i] for i in random.Random(0).sample(range(len(points)), k)]
    patent = scalable_kmeans.ScalableKMeans(k, max_iter=ROUNDS, tol=1e-300)
    patent._init_centroids = lambda _: init
    tensor = cluster.KMeans(k, max_iter=ROUNDS, tol=1e-300, random_state=0)
    return {
        OURS: lambda: solution.kmeans(points, k, init=init, max_iter=ROUNDS),
        PLAIN: lambda: plain.lloyd(points, init, ROUNDS),
        "patentml": lambda: patent.fit(points),
        "tensorlib": lambda: tensor.fit_predict(Tensor(points)),
    }


def seeding(points: Rows, k: int) -> Race:
    rng = random.Random(0)
    return {
        OURS: lambda: solution.kmeans_pp_init(points, k, rng),
        PLAIN: lambda: plain.seeding(points, k, rng),
        "patentml": lambda: scalable_kmeans.ScalableKMeans(k)._init_centroids(points),
    }


def silhouette(points: Rows, k: int) -> Race:
    labels = solution.kmeans(points, k).labels
    return {
        OURS: lambda: solution.silhouette_score(points, labels),
        PLAIN: lambda: plain.silhouette(points, labels),
    }


def covariance(points: Rows, _: int) -> Race:
    def patent() -> Rows:
        features = list(zip(*points))
        return [
            [feature_engineering.covariance(a, b) for b in features[: i + 1]]
            for i, a in enumerate(features)
        ]

    return {
        OURS: lambda: solution.covariance_matrix(solution.center_data(points)[0]),
        "patentml": patent,
    }


def pca(points: Rows, k: int) -> Race:
    return {
        OURS: lambda: solution.fit_pca(points, k),
        "patentml": lambda: feature_engineering.PCA(k).fit(points),
        "tensorlib": lambda: dim_reduce.PCA(k).fit(Tensor(points)),
    }


def randomized(points: Rows, k: int) -> Race:
    return {
        OURS: lambda: randomized_pca(points, k),
        "patentml": lambda: svd_reducer.pca(points, k),
    }


def scaling(points: Rows, _: int) -> Race:
    return {
        OURS: lambda: scale(points, fit_scaler(points)),
        "patentml": lambda: feature_engineering.StandardScaler().fit_transform(points),
    }


def elkan(points: Rows, k: int) -> Race:
    init = solution.kmeans_pp_init(points, k, random.Random(0))
    return {
        OURS: lambda: elkan_kmeans(points, k, init=init, max_iter=3 * ROUNDS),
        PLAIN: lambda: plain.lloyd(points, init, 3 * ROUNDS),
    }


def medoids(points: Rows, k: int) -> Race:
    start = random.Random(0).sample(range(len(points)), k)
    return {
        OURS: lambda: kmedoids(points, k),
        "pyclustering": lambda: pyclustering_kmedoids(points, start[:], ccore=False).process(),
    }


# The job, its race, and the numbers of points, of features, and of clusters or components.
RACES: list[tuple[str, Callable[[Rows, int], Race], int, int, int]] = [
    ("`kmeans`, k=3", lloyd, 150, 4, 3),
    ("`kmeans`, k=8", lloyd, 10_000, 8, 8),
    ("`kmeans_pp_init`, k=5", seeding, 1000, 384, 5),
    ("`silhouette_score`", silhouette, 500, 8, 8),
    ("`center_data` and `covariance_matrix`", covariance, 150, 4, 3),
    ("`center_data` and `covariance_matrix`", covariance, 10_000, 8, 8),
    ("`fit_pca` to 2", pca, 10_000, 8, 2),
    ("`fit_pca` to 10", pca, 2000, 64, 10),
    ("`randomized_pca` to 2", randomized, 1000, 384, 2),
    ("`fit_scaler` and `scale`", scaling, 10_000, 8, 8),
    ("`elkan_kmeans`, k=8", elkan, 10_000, 8, 8),
    ("`kmedoids`, k=4", medoids, 200, 4, 4),
]
