"""A picture for each step of k-means."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from coach.pictures.calls import Array, Lab
from coach.pictures.canvas import DASHED, ORANGE, SKY, Frames, Panel, blobs, circle, disc, frame
from coach.pictures.drawing import INK, PALETTE, centroids, clusters

DRAWS = 800  # for each pick's odds
MOST_ROUNDS = 7  # a right kmeans needs 5


class Fork(random.Random):
    """Gives the same first `shared` numbers every time, and then those of its own branch."""

    def __init__(self, *, shared: int, branch: int) -> None:  # 3.10 allows only keywords
        super().__init__(2)
        self.shared, self.branch = shared, branch

    def getrandbits(self, k: int) -> int:
        if self.shared == 0:
            self.seed(self.branch)
        self.shared -= 1
        return super().getrandbits(k)

    def random(self) -> float:
        return self.getrandbits(53) / 2**53


def kmeans_pp_init(lab: Lab) -> Frames:
    group = np.vstack([[0, 0], circle(range(20, 380, 72))])
    points = np.vstack([group + centre for centre in [[0, 1], [4, 3.2], [7.3, 0.6], [11.5, 2.8]]])
    earlier: Counter[tuple[float, ...]] = Counter()

    def pick(k: int, shared: int, branch: int) -> Counter[tuple[float, ...]]:
        rng = Fork(shared=shared, branch=branch)
        return Counter(map(tuple, lab.call("kmeans_pp_init", points, k, rng).numbers(k, 2)))

    for k in range(1, 5):
        # The odds of one pick are counted over runs that agree on the earlier picks. So they
        # share as few random numbers as it takes to repeat those, however they are drawn.
        enough = (n for n in range(200) if all(pick(k, n, b) >= earlier for b in range(20)))
        shared = next(enough, 0)
        runs = [pick(k, shared, branch) for branch in range(DRAWS)]
        counts = Counter(point for run in runs if run >= earlier for point in run - earlier)
        gaps = [((points - point) ** 2).sum(axis=1) for point in earlier]
        odds = np.min(gaps, axis=0) if earlier else np.ones(len(points))

        rule = "the odds go by D², from the nearest star" if earlier else "all have the same odds"
        figure, (panel,) = frame(f"Pick {k}: {rule}")
        panel.plane((-1.6, -1), (13, 4.4))
        for point, count in counts.items():
            panel.dots(point, SKY, 110 * (count / counts.total()) ** 0.5)
        panel.spots(points, 110 * (odds / odds.sum()) ** 0.5, "none", edgecolors=INK, zorder=3)
        panel.dots(points, INK, 3)
        panel.dots(list(earlier), ORANGE, 30, marker="*", mec=INK, zorder=4)
        yield figure
        earlier = pick(k, shared=-1, branch=0)  # a run that never forks


def assign_clusters(lab: Lab) -> Frames:
    centres = np.array([[2, 2], [6, 5], [10, 1.5], [13, 5.5]])
    grid = np.dstack(np.meshgrid(np.arange(0.04, 16, 0.08), np.arange(0.04, 7, 0.08)))
    labels = np.array([lab.call("assign_clusters", r, centres).labels(len(r), 4) for r in grid])
    figure, (panel,) = frame("Every point goes to its nearest centroid")
    tints = to_rgba_array(PALETTE, alpha=0.3)
    panel.imshow(tints[labels], extent=(0, 16, 0, 7), origin="lower", interpolation="none")
    panel.plane((0, 0), (16, 7))
    clusters(panel, grid[4::8, 4::8].reshape(-1, 2), labels[4::8, 4::8].ravel(), size=5)
    low, high = [5.947, 0.904], [9.519, 4.986]  # where three of the right regions meet
    panel.spokes(low, [[1.375, 7], [5.891, 0], high], **DASHED)
    panel.spokes(high, [[9.375, 7], [16, 0.125]], **DASHED)
    centroids(panel, centres, size=22)
    yield figure


def update_centroids(lab: Lab) -> Frames:
    left = np.array([[0, 1], [0.5, 2.8], [1, 0], [1.8, 1.3], [2, 0.3], [2.5, 2], [-3, 5]])
    right = np.array([[8, 1], [8.5, 3], [9, 0], [9.2, 2], [10, 1], [13, 5], [13.5, 4]])
    points, labels = np.vstack([left, right]), np.repeat([0, 1], 7)
    before = np.array([[-2.5, 1.8], [13, 1], [4, 6], [6.5, 6]])
    belong = [left.mean(axis=0), right.mean(axis=0), left[6], right[5]]
    for k, headline in [
        (0, "Before: the triangle and the diamond have no points"),
        (2, "The other two move to their means"),  # alone, so that a first attempt is drawn too
        (4, "Each empty one jumps to the worst-served point"),
    ]:
        after = (
            lab.call("update_centroids", points, labels, k).numbers(None, 2) if k else before[:0]
        )
        figure, (panel,) = frame(headline)
        panel.plane((-4, -0.5), (14.5, 6.5))
        clusters(panel, points, labels, size=11)
        centroids(panel, [*after, *before[k:]], size=21)
        panel.rings(belong[:k], size=38)
        for start, end, color in zip(before, after, PALETTE):
            short_of_it = end + 0.55 * (start - end) / max(1, *abs(start - end))
            panel.vector(start, short_of_it, color, width=2.5)
        yield figure


def inertia(lab: Lab) -> Frames:
    points = np.array([[3, 2], [-2, 2], [-1, -2], [7, 1], [11, 3], [10, -1]])
    labels, centres = np.repeat([0, 1], 3), np.array([[0, 0], [10, 1]])
    areas = [lab.call("inertia", points[[i]], labels[[i]], centres).numbers() for i in range(6)]
    total = lab.call("inertia", points, labels, centres).numbers()
    figure, (panel,) = frame(f"The squares add up to {sum(areas):.4g}. The inertia is {total:.4g}")
    panel.plane((-4, -3), (14, 5))
    for point, j, area in zip(points, labels, areas):
        x, y = point - centres[j]
        right = np.array([[0, 0], [x, y], [x - y, y + x], [-y, x], [0, 0]])
        square = centres[j] + right * abs(area) ** 0.5 / np.hypot(x, y)
        panel.fill(*square.T, color=PALETTE[j], alpha=0.3, lw=0)
        panel.plot(*(centres[j] + right).T, **DASHED)
        panel.annotate(f"{area:.3g}", square[:4].mean(axis=0), ha="center", va="center", size=20)
        panel.spokes(centres[j], point, color=PALETTE[j], lw=5, zorder=4)
    clusters(panel, points, labels, size=15)
    centroids(panel, centres, size=21)
    yield figure


def clustering(panel: Panel, points: Array, labels: Array, centres: Array) -> None:
    for j, centre in enumerate(centres):
        panel.spokes(points[labels == j], centre, color=PALETTE[j], alpha=0.35)
    clusters(panel, points, labels)
    centroids(panel, centres)


def kmeans(lab: Lab) -> Frames:
    points = blobs([[1.5, 1.5], [3.5, 5.5], [8, 1.5], [10, 5.5]], 25, 0.8, seed=1)
    start = np.array([[0, 1], [4, 1.5], [0.5, 2.5], [5, 6.5]])
    labels = lab.call("assign_clusters", points, start).labels(len(points), 4)
    trail, curve = [start], [lab.call("inertia", points, labels, start).numbers()]

    def picture(headline: str) -> Figure:
        figure, (panel, falling) = frame(headline, widths=(5, 2))
        panel.plane((-0.5, -0.6), (12, 7.5))
        clustering(panel, points, labels, trail[-1])
        for old, new in pairwise(trail):
            panel.spokes(old, new, color=INK, lw=2, marker="o", ms=4, zorder=4)
        falling.plot(np.arange(len(curve)) / 2, curve, "o-", color=INK)
        falling.update_datalim([(0, 0), (5, 0)])
        falling.chart(title=f"inertia {curve[-1]:,.0f}", xlabel="round")
        return figure

    yield picture("The start: each point joins its nearest centroid")
    for number in range(1, MOST_ROUNDS + 1):
        result = lab.call("kmeans", points, 4, init=start, max_iter=number)
        converged = result.field("converged").value
        trail.append(result.field("centroids").numbers(4, 2))
        curve.append(lab.call("inertia", points, labels, trail[-1]).numbers())
        if not converged:
            yield picture(f"Round {number}, update: centroids move to their means")
        labels = result.field("labels").labels(len(points), 4)
        curve.append(result.field("inertia_history").numbers(None)[-1])
        if converged:
            moved = "nothing moves" if (trail[-1] == trail[-2]).all() else "centroids still move"
            yield picture(f"Round {number}: {moved}, and kmeans stops")
            return
        yield picture(f"Round {number}, assign: points join their nearest centroid")
    yield picture("Still moving: a right run stops after round 5")


def silhouette_score(lab: Lab) -> Frames:
    points = np.vstack([0.7 * disc(9) + centre for centre in [[0.0, 0], [5.5, 0.5], [3, 4.5]]])
    groups = np.repeat([0, 1, 2], 9)
    distances = np.linalg.norm(points - points[:, None], axis=2)
    for headline, labels in [
        ("Three points in the wrong cluster", np.roll(groups, 1)),
        ("Two groups merged", groups.clip(max=1)),
        ("One group split", np.where(points[:, 0] < 0, 3, groups)),
        ("Three groups, three clusters", groups),
    ]:
        score = float(lab.call("silhouette_score", points, labels).numbers())
        # The function gives only their mean, so the bars are ours, for these easy cases alone.
        own = labels[:, None] == np.unique(labels)
        means = distances @ own / (own.sum(axis=0) - own)
        a, b = means[own], np.where(own, np.inf, means).min(axis=1)
        bars = (b - a) / np.maximum(a, b)

        figure, (panel, beside) = frame(f"{headline}: the score is {score:.2f}", widths=(1, 1))
        panel.plane((-2, -2), (7.5, 6.3))
        clusters(panel, points, labels, size=12)
        rows = np.lexsort((bars, labels)).argsort() + labels  # by cluster, with a gap after each
        beside.barh(rows, bars, height=0.7, color=[PALETTE[j] for j in labels])
        clusters(beside, np.c_[bars, rows], labels, size=9)
        beside.axvline(score, color=PALETTE[5], lw=7, alpha=0.6)
        beside.axvline(bars.mean(), **DASHED)
        beside.update_datalim([(-1, 0), (1, 0)])
        beside.spines["left"].set_position("zero")
        beside.chart(title=f"mean of the bars: {bars.mean():.2f}", xlabel="silhouette", yticks=[])
        yield figure
