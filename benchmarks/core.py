"""The lab's five heavy jobs against their rivals. Everyone starts from lists of floats."""

import random
from collections.abc import Iterator

import numpy as np
from patentml import feature_engineering, scalable_kmeans, svd_reducer
from sklearn import cluster, datasets, decomposition, metrics
from tensorlib.ml import cluster as tensorlib_cluster
from tensorlib.ml import dim_reduce
from tensorlib.tensor import Tensor

import solution
from benchmarks import plain
from benchmarks.timing import Race, overlapping_blobs
from extensions.block_power.solution import randomized_pca

Rows = list[list[float]]
SIZES = {"small": (150, 4, 3), "tall": (50_000, 8, 8), "wide": (1000, 384, 5)}
ROUNDS = 10


def lloyd(size: str, points: Rows, k: int) -> Race:
    # tensorlib takes no start, so the others are given the one that it draws.
    init = [points[i] for i in random.Random(0).sample(range(len(points)), k)]
    patent = scalable_kmeans.ScalableKMeans(k, max_iter=ROUNDS, tol=1e-300)
    patent._init_centroids = lambda _: init
    tensor = tensorlib_cluster.KMeans(k, max_iter=ROUNDS, tol=1e-300, random_state=0)
    scikit = cluster.KMeans(k, init=init, n_init=1, max_iter=ROUNDS, tol=0)
    return Race(
        f"Lloyd, {size}",
        lambda: solution.kmeans(points, k, init=init, max_iter=ROUNDS),
        {
            "patentml": lambda: patent.fit(points),
            "tensorlib": lambda: tensor.fit_predict(Tensor(points)),
            "plain loop": lambda: plain.lloyd(points, init, ROUNDS),
            "scikit-learn": lambda: scikit.fit(points),
        },
    )


def seeding(size: str, points: Rows, k: int) -> Race:
    rng = random.Random(0)
    return Race(
        f"seeding, {size}",
        lambda: solution.kmeans_pp_init(points, k, rng),
        {
            "patentml": lambda: scalable_kmeans.ScalableKMeans(k)._init_centroids(points),
            "plain loop": lambda: plain.seeding(points, k, rng),
            "scikit-learn": lambda: cluster.kmeans_plusplus(np.array(points), k, n_local_trials=1),
        },
    )


def silhouette(size: str, points: Rows, k: int) -> Race:
    points = points[:3000]  # the job is quadratic
    labels = solution.kmeans(points, k).labels
    return Race(
        f"silhouette, {size}",
        lambda: solution.silhouette_score(points, labels),
        {
            "plain loop": lambda: plain.silhouette(points, labels),
            "scikit-learn": lambda: metrics.silhouette_score(points, labels),
        },
    )


def covariance(size: str, points: Rows) -> Race:
    def patent() -> Rows:
        features = list(zip(*points))
        return [
            [feature_engineering.covariance(a, b) for b in features[: i + 1]]
            for i, a in enumerate(features)
        ]

    return Race(
        f"covariance, {size}",
        lambda: solution.covariance_matrix(solution.center_data(points)[0]),
        {"patentml": patent, "scikit-learn": lambda: np.cov(points, rowvar=False)},
    )


def pca(size: str, points: Rows, count: int) -> Race:
    return Race(
        f"PCA to {count}, {size}",
        lambda: solution.fit_pca(points, count),
        {
            "patentml": lambda: feature_engineering.PCA(count).fit(points),
            "tensorlib": lambda: dim_reduce.PCA(count).fit(Tensor(points)),
            "patentml, randomised": lambda: svd_reducer.pca(points, count),
            "scikit-learn": lambda: decomposition.PCA(count, svd_solver="full").fit(points),
        },
    )


def digits_errors() -> dict[str, float]:
    """Return each PCA's worst relative error among the first ten variances of digits."""
    points = datasets.load_digits().data.tolist()
    truth = decomposition.PCA(10, svd_solver="full").fit(points).explained_variance_
    scores = {
        "the lab": solution.project(points, solution.fit_pca(points, 10)),
        "randomized_pca": solution.project(points, randomized_pca(points, 10)),
        "patentml": feature_engineering.PCA(10).fit_transform(points),
        "tensorlib": dim_reduce.PCA(10).fit_transform(Tensor(points)).data,
        "patentml, randomised": svd_reducer.pca(points, 10)[0],
    }
    variances = {name: np.reshape(s, (-1, 10)).var(axis=0, ddof=1) for name, s in scores.items()}
    return {name: float(abs(found / truth - 1).max()) for name, found in variances.items()}


def races() -> Iterator[Race]:
    for size, (n, d, k) in SIZES.items():
        points = overlapping_blobs(n, d, k)
        yield lloyd(size, points, k)
        yield seeding(size, points, k)
        yield silhouette(size, points, k)
        yield covariance(size, points)
        yield pca(size, points, 2)
    yield pca("digits", datasets.load_digits().data.tolist(), 10)
