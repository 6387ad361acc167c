"""This is the file to edit: fill in TODO 1 to 4, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q extensions/scaling` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""

import math
from dataclasses import dataclass

if __name__ == "__main__" and not __package__:
    raise SystemExit("From the lab's folder, run: python3 -m extensions.scaling.lab")

from lab import Points, Vector, assign_clusters, average, transpose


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
    # TODO 1: replace the next line with your code.
    raise NotImplementedError("fit_scaler")


def scale(points: Points, scaler: Scaler) -> list[list[float]]:
    """Return the points less the scaler's mean, over its spread.

    Learn nothing from these points: a test set that sets its own scale leaks.

    >>> scale([[7, 9]], Scaler(mean=[3, 7], spread=[2, 1]))
    [[2.0, 2.0]]
    """
    # TODO 2: replace the next line with your code.
    raise NotImplementedError("scale")


def cluster_radii(points: Points, labels: list[int], centroids: Points) -> list[float]:
    """Return each centroid's distance to its farthest member, or 0 if it has none.

    >>> cluster_radii([[0], [5], [20]], [0, 0, 1], [[2], [20]])
    [3.0, 0.0]
    """
    # TODO 3: replace the next line with your code.
    raise NotImplementedError("cluster_radii")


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
    # TODO 4: replace the next line with your code.
    raise NotImplementedError("predict")
