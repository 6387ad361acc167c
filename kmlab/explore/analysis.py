"""Runs the lab and its extensions on a data set."""

import random
from collections import Counter
from types import ModuleType

from extensions.choosing_k.solution import adjusted_rand_index, find_knee
from extensions.scaling.solution import fit_scaler, scale
from kmlab import UserError
from kmlab.explore.dataset import Dataset
from kmlab.explore.engine import extension, quickest_kmeans
from kmlab.explore.evidence import Evidence, shares_of_split, weigh
from kmlab.io.terminal import progress_bar
from solution import PCAResult, Points

LARGEST_K, COMPONENTS = 12, 10
SMALLEST_CLUSTER = 4
WIDE = 100  # above this many features, PCA is randomised
ROUGH_FIT = 500_000  # rows times rounds: all that doubtful clusters are worth


class Findings:
    """What k-means and PCA find. Everything about k is measured on a sample of the rows."""

    def __init__(self, data: Dataset, lab: ModuleType, k: int | None = None) -> None:
        if (count := len(set(data.points))) < max(2, k or 0):
            raise UserError(f"{k or 2} clusters need as many distinct rows, and there are {count}")
        self.data, self.lab, self.k_was_given = data, lab, k is not None
        scaled = list(map(tuple, scale(data.points, fit_scaler(data.points))))
        self.points: Points = scaled if data.standardise else data.points
        self.rows = draw_sample(self.points, max(k or 0, LARGEST_K))
        self.sample = [self.points[i] for i in self.rows]
        largest = min(LARGEST_K, len(set(self.sample)), max(2, len(self.rows) // SMALLEST_CLUSTER))
        ks = sorted({*range(1, largest + 1), k or 1})
        choosing_k, d = extension("choosing_k", lab), len(data.features)

        with progress_bar(len(ks) + 4) as advance:
            advance("Finding the components")
            fit_pca = extension("block_power", lab).randomized_pca if d > WIDE else lab.fit_pca
            self.pca: PCAResult = fit_pca(self.points, min(d, COMPONENTS))
            self.runs, self.silhouettes = {}, {}
            for tried in ks:
                advance(f"Trying k={tried}")
                run = self.runs[tried] = choosing_k.best_of(self.sample, tried)
                if tried > 1:
                    self.silhouettes[tried] = lab.silhouette_score(self.sample, run.labels)
            self.curve = {tried: run.inertia for tried, run in self.runs.items()}
            self.elbow = find_knee(self.curve)

            advance("Comparing with data that has no clusters")
            self.evidence: dict[int, Evidence] = {}
            for tried in self.candidates(k):
                self.evidence[tried] = weigh(self.sample, self.runs[tried], self.silhouettes[tried])
            self.k = k or self.choose()
            self.doubt = self.evidence[self.k].doubt if self.k > 1 else None
            self.result = self.runs[self.k]

            advance("Checking stability")
            is_real = self.k > 1 and not self.doubt
            self.stability = choosing_k.stability(self.sample, self.k) if is_real else None
            other = data.points if data.standardise else scaled
            rival = choosing_k.best_of([other[i] for i in self.rows], self.k)
            self.rescaled_agreement = adjusted_rand_index(self.result.labels, rival.labels)

            advance("Fitting all rows")
            if len(self.rows) < len(self.points):
                fit = quickest_kmeans(lab)
                rounds = min(300, ROUGH_FIT // len(self.points)) if self.doubt else 300
                self.result = fit(self.points, self.k, init=self.result.centroids, max_iter=rounds)

    def candidates(self, given: int | None) -> list[int]:
        """Of the ks that leave no tiny cluster: the least, the best silhouette and the elbow."""
        if given:
            return [given] if given > 1 else []
        sizes = {k: Counter(self.runs[k].labels).values() for k in self.silhouettes}
        allowed = [k for k in sizes if min(sizes[k]) >= SMALLEST_CLUSTER]
        best = max(allowed, key=lambda k: self.silhouettes[k], default=1)
        return [k for k in allowed if k in (allowed[0], best, self.elbow)]

    def choose(self) -> int:
        """Take the k that beats chance by most, or the elbow if that is one split further."""
        real = [k for k, evidence in self.evidence.items() if not evidence.doubt]
        if not real:
            return min(self.evidence, default=1)
        best = max(real, key=lambda k: self.evidence[k].lead)
        return best + 1 if best + 1 in real and self.elbow == best + 1 else best

    def telling_features(self) -> list[int]:
        """Return the features' positions, first those that differ most between clusters."""
        return list((-shares_of_split(self.result)).argsort(kind="stable"))

    def scores(self, points: Points) -> Points:
        """Return the points' coordinates along the first two components."""
        return [row[:2] for row in self.lab.project(points, self.pca)]


def draw_sample(points: Points, distinct: int) -> list[int]:
    """Return some row numbers, fewer for wide data, with that many distinct points if possible."""
    size = min(len(points), 1000, max(300, 32_000 // len(points[0])))
    rows = set(random.Random(0).sample(range(len(points)), size))
    if len({points[i] for i in rows}) < distinct:
        one_of_each = {point: i for i, point in enumerate(points)}
        rows.update(list(one_of_each.values())[:distinct])
    return sorted(rows)
