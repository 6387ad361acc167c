"""Runs the lab and its extensions on a data set."""

import random
from dataclasses import dataclass
from types import ModuleType

import solution
from extensions.choosing_k.solution import best_of, find_knee
from extensions.large_data.solution import elkan_kmeans
from extensions.scaling.solution import Scaler, fit_scaler, scale
from kmlab import UserError
from kmlab.explore.dataset import Dataset
from kmlab.explore.engine import extension
from kmlab.io.terminal import progress_bar

LARGEST_K = 12
COMPONENTS = 10
SWAMPING = 10  # how many times wider than a third of the columns the widest may be
WIDE = 100  # above this many features, PCA is randomised
MARGIN = 0.03  # by how much a silhouette must beat that of data without clusters


@dataclass(frozen=True)
class Scaling:
    applied: bool
    forced: bool
    widest: str
    ratio: float


@dataclass(frozen=True)
class Findings:
    data: Dataset
    lab: ModuleType
    scaling: Scaling
    points: solution.Points
    sample: list[int]  # the rows on which k is chosen and scored
    curve: dict[int, float]
    silhouettes: dict[int, float]
    k_was_given: bool
    result: solution.KMeansResult
    stability: float | None
    chance: float | None  # the silhouette that data without clusters reaches
    pca: solution.PCAResult
    scores: solution.Points

    @property
    def k(self) -> int:
        return len(self.result.centroids)

    @property
    def has_clusters(self) -> bool:
        return self.chance is not None and self.silhouettes[self.k] > self.chance + MARGIN


def analyse(data: Dataset, k: int | None, rescale: bool | None, lab: ModuleType) -> Findings:
    if (count := len(set(data.points))) < max(2, k or 0):
        raise UserError(f"{k or 2} clusters need as many distinct rows, and there are {count}")
    scaler = fit_scaler(data.points)
    scaling = decide_scaling(data, scaler, rescale)
    points = list(map(tuple, scale(data.points, scaler))) if scaling.applied else data.points
    rows = draw_sample(points, k or 2)
    sample = [points[i] for i in rows]
    choosing_k = extension("choosing_k", lab)
    largest = min(LARGEST_K, len(set(sample)), max(2, len(sample) // 3))
    ks = sorted({*range(1, largest + 1), k or 1})

    with progress_bar(len(ks) + 4) as advance:
        runs, silhouettes = {}, {}
        for tried in ks:
            advance(f"Trying k={tried}")
            runs[tried] = choosing_k.best_of(sample, tried)
            if tried > 1:
                silhouettes[tried] = lab.silhouette_score(sample, runs[tried].labels)
        curve = {tried: run.inertia for tried, run in runs.items()}
        chosen = k or choose_k(curve, silhouettes)

        advance("Fitting all rows")
        result = runs[chosen]
        if len(sample) < len(points):
            fit = elkan_kmeans if lab is solution else lab.kmeans
            result = fit(points, chosen, init=result.centroids)
        advance("Finding the components")
        d = len(points[0])
        pca = (extension("block_power", lab).randomized_pca if d > WIDE else lab.fit_pca)(
            points, min(d, COMPONENTS)
        )
        scores = lab.project(points, leading(pca, 2))
        advance("Checking stability")
        steadiness = choosing_k.stability(sample, chosen) if chosen > 1 else None
        advance("Comparing with noise")
        chance = chance_silhouette(pca, len(sample), chosen) if chosen > 1 else None
    return Findings(
        data, lab, scaling, points, rows, curve, silhouettes, k is not None,
        result, steadiness, chance, pca, scores,
    )  # fmt: skip


def decide_scaling(data: Dataset, scaler: Scaler, wanted: bool | None) -> Scaling:
    features = zip(data.features, scaler.spread, zip(*data.points))
    spreads = sorted((spread, name) for name, spread, xs in features if min(xs) < max(xs))
    (narrow, _), (wide, widest) = spreads[(len(spreads) - 1) // 3], spreads[-1]
    applied = wide > SWAMPING * narrow if wanted is None else wanted
    return Scaling(applied, wanted is not None, widest, wide / narrow)


def draw_sample(points: solution.Points, k: int) -> list[int]:
    """Return some row numbers, fewer for wide data, that hold at least k distinct points."""
    size = min(len(points), 1000, max(300, 32_000 // len(points[0])))
    rows = set(random.Random(0).sample(range(len(points)), size))
    if len({points[i] for i in rows}) < max(k, LARGEST_K):
        one_of_each = {point: i for i, point in enumerate(points)}
        rows.update(list(one_of_each.values())[: max(k, LARGEST_K)])
    return sorted(rows)


def choose_k(curve: dict[int, float], silhouettes: dict[int, float]) -> int:
    """Take the best silhouette, or the elbow if that splits further and stays well separated."""
    best, knee = max(silhouettes, key=silhouettes.__getitem__), find_knee(curve)
    return knee if knee and knee > best and silhouettes[knee] >= 0.5 else best


def leading(pca: solution.PCAResult, count: int) -> solution.PCAResult:
    components, variances = pca.components[:count], pca.explained_variance[:count]
    return solution.PCAResult(pca.mean, components, variances, pca.total_variance)


def chance_silhouette(pca: solution.PCAResult, n: int, k: int) -> float:
    """Return the best silhouette among a few single clouds with the data's variances."""
    rest = len(pca.mean) - len(pca.components)
    discarded = max(0.0, pca.total_variance - sum(pca.explained_variance))
    variances = [*pca.explained_variance, *[discarded / max(1, rest)] * rest]
    spreads = [max(0.0, variance) ** 0.5 for variance in variances]
    rng = random.Random(0)

    def score(bell_shaped: bool) -> float:
        cloud = [
            [s * (rng.gauss(0, 1) if bell_shaped else rng.uniform(-1, 1) * 3**0.5) for s in spreads]
            for _ in range(n)
        ]
        return solution.silhouette_score(cloud, best_of(cloud, k, n_init=3).labels)

    return max(map(score, [True, False] * (2 if n > 200 else 6)))  # small clouds vary more
