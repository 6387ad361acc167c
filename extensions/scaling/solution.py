"""Scaling: give each feature an equal say, and place new points by what was learnt."""

import math
from dataclasses import dataclass

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.scaling.solution")

from solution import (
    Points,
    Vector,
    assign_clusters,
    average,
    check_labels,
    check_points,
    check_table,
    check_vector,
    transpose,
)


@dataclass(frozen=True)
class Scaler:
    """What `fit_scaler` learns from the training points."""

    mean: list[float]
    spread: list[float]  # what each feature is divided by


def fit_scaler(points: Points) -> Scaler:
    """Learn each feature's mean and standard deviation from the training points.

    Here the variance divides by n, as in scikit-learn's `StandardScaler`. A constant
    feature gets a spread of 1, so that nothing is divided by 0. So does one that
    varies only by rounding: its deviation is at most 1e-15 of its mean's magnitude.

    Return `Scaler(mean, spread)`, each a list with an entry for every feature.

    >>> fit_scaler([[1, 7], [5, 7], [1, 7], [5, 7]])
    Scaler(mean=[3.0, 7.0], spread=[2.0, 1.0])
    """
    points = check_table(points)

    means, spreads = [], []
    for feature in transpose(points):
        mean = average(feature)
        deviation = math.dist(feature, [mean] * len(feature)) / math.sqrt(len(feature))
        means.append(mean)
        spreads.append(deviation if deviation > 1e-15 * abs(mean) else 1.0)
    return Scaler(means, spreads)


def scale(points: Points, scaler: Scaler) -> list[list[float]]:
    """Return the points less the scaler's mean, over its spread.

    Learn nothing from these points: a test set that sets its own scale leaks.

    >>> scale([[7, 9]], Scaler(mean=[3, 7], spread=[2, 1]))
    [[2.0, 2.0]]
    """
    points = check_table(points, width=len(scaler.mean))

    mean, spread = scaler.mean, scaler.spread
    features = range(len(mean))
    return [[(point[j] - mean[j]) / spread[j] for j in features] for point in points]


def cluster_radii(points: Points, labels: list[int], centroids: Points) -> list[float]:
    """Return each centroid's distance to its farthest member, or 0 if it has none.

    >>> cluster_radii([[0], [5], [20]], [0, 0, 1], [[2], [20]])
    [3.0, 0.0]
    """
    points = check_points(points)
    centroids = check_points(centroids, "centroids", width=len(points[0]))
    labels = check_labels(labels, len(points), k=len(centroids))

    radii = [0.0] * len(centroids)
    for point, label in zip(points, labels):
        radii[label] = max(radii[label], math.dist(point, centroids[label]))
    return radii


def predict(
    points: Points, scaler: Scaler, centroids: Points, radii: Vector, *, slack: float = 1.5
) -> list[int | None]:
    """Return each new point's cluster, or None for a point that fits no cluster.

    The points come in their own units; the centroids and radii are in scaled ones.
    A point belongs to its nearest centroid, unless it is farther from it than
    `slack` times that cluster's radius.

    >>> predict([[10], [900]], Scaler([0], [10]), centroids=[[0], [9]], radii=[1, 1])
    [0, None]
    """
    centroids = check_points(centroids, "centroids", width=len(scaler.mean))
    check_radii(centroids, radii, slack)

    scaled = scale(points, scaler)
    answers = []
    for point, label in zip(scaled, assign_clusters(scaled, centroids)):
        fits = math.dist(point, centroids[label]) <= slack * radii[label]
        answers.append(label if fits else None)
    return answers


# ---- The input checks ---------------------------------------------------------------


def check_radii(centroids: Points, radii: Vector, slack: float) -> None:
    if len(radii) != len(centroids):
        raise ValueError(f"there are {len(centroids)} centroids but {len(radii)} radii")
    if min(check_vector([*radii, slack], "radii or slack", limit=math.inf)) < 0:
        raise ValueError("radii and slack cannot be negative")


# ---- The demo -----------------------------------------------------------------------


def demo() -> None:
    import csv
    from pathlib import Path

    from solution import fit_pca, kmeans, project, scatter, show

    query, rivals = [[0.0, 0.0]], [[2.0, 0.0], [0.0, 100.0]]
    print(f"1. Which of {show(rivals[0])} and {show(rivals[1])} is nearer to {show(query[0])}?")
    for divisor in (1, 100):
        units = Scaler([0, 0], [1, divisor])
        (nearest,) = assign_clusters(scale(query, units), scale(rivals, units))
        print(f"   With the second axis divided by {divisor:3}: {show(rivals[nearest])}")

    with (Path(__file__).parents[2] / "data" / "iris.csv").open() as file:
        _, *rows = csv.reader(file)
    iris = [[float(x) for x in row[:4]] for row in rows]
    scaler = fit_scaler(iris)
    scaled = scale(iris, scaler)
    print("\n2. Iris, standardised, on its first two components")
    print("   (s is setosa, e is versicolor, i is virginica):")
    marks = {"setosa": "s", "versicolor": "e", "virginica": "i"}
    print(scatter(project(scaled, fit_pca(scaled, 2)), [marks[row[4]] for row in rows], height=16))

    result = kmeans(scaled, 3)
    radii = cluster_radii(scaled, result.labels, result.centroids)
    new = [[5.0, 3.4, 1.5, 0.2], [6.6, 3.0, 5.4, 2.0], [50.0, 34.0, 15.0, 2.0]]
    print("\n3. Three new flowers, the last one measured in mm by mistake:")
    for flower, label in zip(new, predict(new, scaler, result.centroids, radii)):
        print(f"   {show(flower)} {'fits no cluster' if label is None else f'cluster {label}'}")


if __name__ == "__main__":
    demo()
