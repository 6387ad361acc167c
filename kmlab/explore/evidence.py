"""Asks whether clusters are real. k-means returns k of them from any data at all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import solution
from kmlab.explore.columns import FEW
from kmlab.explore.engine import extension
from solution import KMeansResult, Points, silhouette_score

Array = NDArray[np.float64]


class Evidence(NamedTuple):
    chance: float  # the silhouette that data without clusters reaches
    has_gap: bool
    lead: float  # over chance, with credit for a gap
    doubt: str | None  # "weak", "coded" or "skewed"
    columns: list[int]  # those that cause the doubt


def weigh(points: Points, run: KMeansResult, silhouette: float) -> Evidence:
    x, shares = np.array(points), shares_of_split(run)
    counts = np.array([len(set(feature)) for feature in x.T])
    centred = (x - x.mean(axis=0)) / (np.ptp(x, axis=0) + 1e-300)
    skewed = (counts > 2) & (abs((centred**3).mean(axis=0)) > centred.std(axis=0) ** 3)
    coded = counts <= min(FEW, len(x) / 3)
    is_coded, is_skewed = (bool(shares[columns].sum() > 1 / 3) for columns in (coded, skewed))

    halfway, beyond = crowding(x, run)
    has_dip = all(beyond - halfway > 2 * np.sqrt(beyond + halfway))  # by two standard errors
    # Codes have gaps of their own, and so has any small table with many columns.
    has_gap = all(beyond > 10 * halfway + 8) and not is_coded and len(x) >= 10 * x.shape[1]
    chance = chance_silhouette(x, len(run.centroids), shuffle=is_coded)
    lead = silhouette - chance + (0.1 if has_gap else 0)
    doubt = "skewed" if is_skewed and not has_dip else None
    if lead < (0.08 if is_coded or silhouette < 0.25 else 0.04):
        doubt = "coded" if is_coded else "weak"
    columns = np.flatnonzero(coded if doubt == "coded" else skewed)
    return Evidence(chance, has_gap, lead, doubt, columns.tolist())


def chance_silhouette(x: Array, k: int, shuffle: bool) -> float:
    """Return the best silhouette of some Gaussian and uniform clouds with the data's variances."""
    rng = np.random.RandomState(0)  # its draws are the same in every version of NumPy
    spreads = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)
    size, clouds = (len(x), len(spreads)), []
    for _ in range(min(6, max(1, 1000 // len(x)))):  # small clouds vary more
        clouds += [spreads * rng.normal(size=size), spreads * rng.uniform(size=size)]
        if shuffle:  # this keeps each column's steps, and breaks up any real groups
            clouds.append(np.apply_along_axis(rng.permutation, 0, x))

    best_of = extension("choosing_k", solution).best_of

    def score(cloud: Points) -> float:
        return silhouette_score(cloud, best_of(cloud, min(k, len(set(cloud))), n_init=3).labels)

    return max(score(list(map(tuple, cloud.tolist()))) for cloud in clouds)


def shares_of_split(run: KMeansResult) -> Array:
    """Return each feature's share of the variance between the clusters."""
    between: Array = np.array(run.centroids)[list(run.labels)].var(axis=0)
    return between / (between.sum() or 1)


def crowding(x: Array, run: KMeansResult) -> Array:
    """From the largest cluster to each other one, count the points halfway and at the far end."""
    labels, centroids = np.array(run.labels), np.array(run.centroids)
    largest, counts = np.bincount(labels).argmax(), []
    for other in set(labels) - {largest}:
        way = centroids[other] - centroids[largest]
        along = (x[np.isin(labels, [largest, other])] - centroids[largest]) @ way / (way @ way)
        counts.append([np.sum(abs(along - spot) < 0.15) for spot in (0.5, 1)])
    return np.transpose(counts)
