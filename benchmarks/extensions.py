"""The extensions against their rivals."""

import random
from collections.abc import Iterator
from functools import partial

import networkx as nx
from patentml import feature_engineering, scalable_kmeans, svd_reducer
from pyclustering.cluster import agglomerative
from pyclustering.cluster import kmedoids as pyclustering_kmedoids

import solution
from benchmarks import plain
from benchmarks.timing import Race, overlapping_blobs
from extensions.block_power.solution import block_power_iteration, pagerank, randomized_pca
from extensions.choosing_k.solution import elbow_curve
from extensions.explained_variance.solution import fit_pca_to
from extensions.hierarchical.solution import linkage
from extensions.kmedoids.solution import kmedoids
from extensions.large_data.solution import elkan_kmeans, minibatch_kmeans
from extensions.scaling.solution import fit_scaler, scale

Rows = list[list[float]]


def elbow(points: Rows) -> Race:
    def patent() -> list[float]:
        model = partial(scalable_kmeans.ScalableKMeans, tol=1e-300)
        return [min(model(k).fit(points).inertia(points) for _ in range(10)) for k in range(1, 11)]

    return Race(f"elbow_curve, n={len(points)}", lambda: elbow_curve(points), {"patentml": patent})


def medoids(points: Rows, k: int) -> Race:
    start = random.Random(0).sample(range(len(points)), k)
    return Race(
        f"kmedoids, n={len(points)}",
        lambda: kmedoids(points, k),
        {
            "pyclustering": lambda: pyclustering_kmedoids.kmedoids(
                points, start[:], ccore=False
            ).process()
        },
    )


def tree(points: Rows, method: str) -> Race:
    link = agglomerative.type_link[f"{method.upper()}_LINK"]
    return Race(
        f"{method} linkage, n={len(points)}",
        lambda: linkage(points, method),
        {
            "pyclustering": lambda: agglomerative.agglomerative(
                points, 1, link, ccore=False
            ).process()
        },
    )


def elkan(points: Rows, k: int) -> Race:
    init = solution.kmeans_pp_init(points, k, random.Random(0))
    return Race(
        f"elkan_kmeans, n={len(points)}, d={len(points[0])}, k={k}",
        lambda: elkan_kmeans(points, k, init=init),
        {
            "plain loop": lambda: plain.lloyd(points, init, 300),
            "the lab": lambda: solution.kmeans(points, k, init=init),
        },
    )


def random_links(n: int) -> dict[int, list[int]]:
    rng = random.Random(0)
    return {page: rng.sample(range(n), rng.randrange(12)) for page in range(n)}


def races() -> Iterator[Race]:
    small, tall, wide = (
        overlapping_blobs(*size) for size in [(200, 4, 4), (20_000, 8, 10), (1000, 384, 5)]
    )
    links, scaler = random_links(10_000), feature_engineering.StandardScaler()
    python_pagerank = nx.algorithms.link_analysis.pagerank_alg._pagerank_python
    graph = nx.DiGraph(links)
    covariance = solution.covariance_matrix(solution.center_data([row[:64] for row in wide])[0])
    yield elbow(small)
    yield medoids(small, 4)
    yield tree(small, "single")
    yield tree(small, "complete")
    yield Race(
        "fit_pca_to 95%, n=20000",
        lambda: fit_pca_to(tall),
        {"patentml": lambda: feature_engineering.PCA(8).fit(tall)},
    )
    yield Race("block_power_iteration, 3 of 64", lambda: block_power_iteration(covariance, 3), {})
    for count in (2, 10):
        yield Race(
            f"randomized_pca to {count}, wide",
            partial(randomized_pca, wide, count),
            {
                "patentml, randomised": partial(svd_reducer.pca, wide, count),
                "the lab": partial(solution.fit_pca, wide, count),
            },
        )
    yield Race(
        "pagerank, 10000 pages",
        lambda: pagerank(links),
        {"NetworkX": lambda: python_pagerank(graph, tol=1e-10 / len(links))},
    )
    yield Race(
        "scaling, n=20000",
        lambda: scale(tall, fit_scaler(tall)),
        {"patentml": lambda: scaler.fit_transform(tall)},
    )
    yield elkan(tall, 10)
    yield elkan(overlapping_blobs(5000, 2, 4), 4)
    yield elkan(wide, 5)
    yield Race(
        "minibatch_kmeans, n=20000",
        lambda: minibatch_kmeans(tall, 10),
        {"patentml": lambda: scalable_kmeans.ScalableKMeans(10, batch_size=256).fit(tall)},
    )
