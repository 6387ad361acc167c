"""The plots of the page."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from extensions.explained_variance.solution import explained_variance_ratio
from kmlab.explore.analysis import Findings, leading
from kmlab.io.terminal import printable
from solution import Points

PALETTE = [*map(colormaps["tab20"], range(0, 20, 2)), *map(colormaps["tab20"], range(1, 20, 2))]
MOST_LOADINGS = 16


def all_figures(found: Findings) -> Iterator[tuple[str, str, Figure]]:
    """Yield each figure with its title and a sentence on how to read it."""
    for title, note, draw in [
        ("The clusters", "No two axes show more spread than the components do.", clusters),
        (
            "Lloyd's rounds",
            "Points join their nearest centroid, which moves to their mean.",
            rounds,
        ),
        ("Choosing k", "Inertia always falls: look for its bend, and a high silhouette.", choice),
        ("The components", "What each one keeps, and what the first two are made of.", components),
    ]:
        yield title, note, draw(found)
    if found.data.name == "digits" and len(found.pca.mean) == 64:
        yield "Digits", "The components as images, and digits rebuilt from scores.", digits(found)


def panels(rows: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.subplots(rows, columns)
    return figure, figure.axes


def short(name: str) -> str:
    return printable(name if len(name) <= 30 else name[:29] + "…")


def dots(axes: Axes, points: Points, labels: Sequence[int], size: float = 14) -> None:
    """Plot the first two coordinates. Points with only one lie along a line."""
    xs, ys = zip(*((*point, 0)[:2] for point in points))
    axes.scatter(xs, ys, size, [PALETTE[j % len(PALETTE)] for j in labels], alpha=0.8, linewidths=0)


def clusters(found: Findings) -> Figure:
    figure, (left, right) = panels(1, 2, height=4.2)
    labels = [found.result.labels[i] for i in found.sample]
    features = zip(found.data.features, zip(*found.data.points))
    varying = dict(islice(((name, xs) for name, xs in features if min(xs) < max(xs)), 2))
    names = [*map(short, varying), ""]
    dots(left, [[xs[i] for xs in varying.values()] for i in found.sample], labels)
    left.set(title="The first two features", xlabel=names[0], ylabel=names[1])
    ratios = explained_variance_ratio(found.pca)
    shares = [f"component {i} ({ratio:.0%})" for i, ratio in enumerate(ratios, start=1)]
    dots(right, [found.scores[i] for i in found.sample], labels)
    right.set(title="The first two components", xlabel=shares[0], ylabel=[*shares, ""][1])
    for j, colour in zip(range(found.k), PALETTE):
        right.scatter([], [], color=colour, label=str(j))
    figure.legend(
        title="cluster", loc="outside right upper", frameon=False, ncols=1 + found.k // 13
    )
    return figure


def rounds(found: Findings) -> Figure:
    figure, grid = panels(2, 3, height=5)
    sample, scores = ([rows[i] for i in found.sample] for rows in (found.points, found.scores))
    runs = [found.lab.kmeans(sample, found.k, seed=seed) for seed in range(10)]
    seed = min(range(10), key=lambda seed: runs[seed].inertia)  # the run that `best_of` kept
    history = runs[seed].inertia_history
    last = len(history) - 1
    shown = sorted({*range(min(4, last)), last})
    for axes, number in zip(grid, shown):
        centroids = found.lab.kmeans_pp_init(sample, found.k, random.Random(seed))
        if number:
            centroids = found.lab.kmeans(sample, found.k, init=centroids, max_iter=number).centroids
        dots(axes, scores, found.lab.assign_clusters(sample, centroids), size=7)
        xs, ys = zip(
            *((*row, 0)[:2] for row in found.lab.project(centroids, leading(found.pca, 2)))
        )
        axes.scatter(xs, ys, 70, "black", marker="X", edgecolors="white")
        axes.set(title=f"round {number}" if number else "the k-means++ start", xticks=[], yticks=[])
    grid[len(shown)].plot(history, marker=".")
    grid[len(shown)].set(title="inertia", xlabel="round")
    grid[len(shown)].locator_params(axis="x", integer=True)
    for axes in grid[len(shown) + 1 :]:
        axes.remove()
    return figure


def choice(found: Findings) -> Figure:
    figure, (elbow, silhouettes) = panels(1, 2, height=3.4)
    for axes, values, title in [
        (elbow, found.curve, "The elbow: inertia"),
        (silhouettes, found.silhouettes, "The silhouettes"),
    ]:
        axes.plot(list(values), list(values.values()), marker="o")
        axes.axvline(found.k, color=PALETTE[1], linestyle=":")
        axes.set(title=title, xlabel="k", xticks=list(values))
    if found.chance is not None:
        silhouettes.plot(found.k, found.chance, "x", color="grey", label="without clusters")
        silhouettes.legend(frameon=False)
    return figure


def components(found: Findings) -> Figure:
    figure, (scree, loadings) = panels(1, 2, height=4.2)
    shares = [100 * share for share in explained_variance_ratio(found.pca)]
    numbers = range(1, len(shares) + 1)
    scree.bar(numbers, shares)
    scree.plot(numbers, list(accumulate(shares)), marker="o", color=PALETTE[1], label="so far")
    scree.set(title="The scree plot", xlabel="component", ylabel="% of variance", xticks=numbers)
    scree.legend(frameon=False)

    first_two, names = found.pca.components[:2], list(found.data.features)
    heaviest = sorted(range(len(names)), key=lambda j: -sum(c[j] ** 2 for c in first_two))
    shown = sorted(heaviest[:MOST_LOADINGS])
    for i, component in enumerate(first_two):
        places = [row + 0.4 * i - 0.2 for row in range(len(shown))]
        loadings.barh(places, [component[j] for j in shown], 0.4, label=f"component {i + 1}")
    loadings.set_yticks(range(len(shown)), [short(names[j]) for j in shown])
    loadings.set_title("The loadings" if len(shown) == len(names) else "The largest loadings")
    loadings.invert_yaxis()
    loadings.legend(frameon=False)
    return figure


def digits(found: Findings) -> Figure:
    originals = found.points[:10]
    rows = {"components": found.pca.components, "originals": originals}
    for count in (2, 5, 10):
        fit = leading(found.pca, count)
        rows[f"from {count}"] = found.lab.reconstruct(found.lab.project(originals, fit), fit)
    figure, grid = panels(len(rows), 10, height=5.2)
    for i, (title, images) in enumerate(rows.items()):
        grid[10 * i].set_ylabel(title)
        for axes, image in zip(grid[10 * i :], images):
            pixels = [image[start : start + 8] for start in range(0, 64, 8)]
            limits = (min(originals[0]), max(originals[0])) if i else (-0.4, 0.4)
            axes.imshow(pixels, "gray_r" if i else "RdBu_r", clim=limits, interpolation="none")
            axes.set(xticks=[], yticks=[], frame_on=False)
    return figure
