"""One more check per function, on inputs that are not in `test_lab.py`."""

import random
from dataclasses import asdict
from types import ModuleType
from typing import Any


def check(step: str, lab: Any, reference: ModuleType, seed: int) -> None:
    """Fail, as a test would, unless the step agrees with the reference on fresh inputs."""
    rng = random.Random(f"{seed} {step}")
    if step == "kmeans_pp_init":
        check_seeding(lab, rng)
        return
    args, options = arguments(step, reference, rng)
    want = getattr(reference, step)(*args, **options)
    call = getattr(lab, step)(*args, **options)
    if step in ("kmeans", "fit_pca"):
        call.expect_fields(**asdict(want))
    else:
        call.expect(list(want) if isinstance(want, tuple) else want, "on an input new to you")


def arguments(step: str, ref: ModuleType, rng: random.Random) -> tuple[Any, dict[str, Any]]:
    n, d, k = rng.randint(40, 60), rng.randint(5, 7), rng.randint(4, 6)
    points, others = (well_conditioned(ref, n, d, rng) for _ in range(2))
    centroids = rng.sample(others, k)
    labels = rng.sample([i % k for i in range(n)], n)
    centered, _ = ref.center_data(points)
    covariance = ref.covariance_matrix(centered)
    pca = ref.fit_pca(points, 3)
    args = {
        "assign_clusters": (points, centroids),
        "update_centroids": (points, [label + 1 for label in labels], k + 2),
        "inertia": (points, labels, centroids),
        "kmeans": (points, k),
        "silhouette_score": (points, labels),
        "center_data": (points,),
        "covariance_matrix": (centered,),
        "power_iteration": (covariance,),
        "deflate": (covariance, pca.explained_variance[0], pca.components[0]),
        "fit_pca": (points, 3),
        "project": (others, pca),
        "reconstruct": (ref.project(others, pca), pca),
        "reconstruction_error": (others, pca),
    }[step]
    return args, {"init": rng.sample(points, k)} if step == "kmeans" else {}


def well_conditioned(ref: ModuleType, n: int, d: int, rng: random.Random) -> list[list[float]]:
    """Return points with no ties, whose variances along turned axes are far apart."""
    axes: list[list[float]] = []
    for _ in range(d):
        axes.append(ref.orthonormalize([rng.gauss(0, 1) for _ in range(d)], axes))
    upright = [[rng.gauss(1, 20 / 2.5**j) for j in range(d)] for _ in range(n)]
    return [ref.mat_vec(axes, point) for point in upright]


def check_seeding(lab: Any, rng: random.Random) -> None:
    """The picks are random, so check their properties."""
    k = rng.randint(4, 6)
    points = [[rng.random(), rng.random(), 1e7 * (i % k), rng.random()] for i in range(40)]
    for _ in range(5):
        call = lab.kmeans_pp_init(points, k, rng)
        picks = call.value(k, 4)
        call.check(all(pick in points for pick in picks), "only points from the data")
        call.check(len({pick[2] for pick in picks}) == k, "one pick from each far-apart group")
    start, unit = rng.uniform(-9, 9), rng.uniform(1, 9)
    lab.expect_odds([[start + unit * x] for x in (0, 1, 3)], 2, [0.6308, 0.4692, 0.9], {})
