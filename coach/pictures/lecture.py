"""Four ways in which right code gives a poor answer. Only the reference draws these."""

import numpy as np

from coach.pictures.calls import Lab
from coach.pictures.canvas import BLUE, Frames, blobs, circle, disc, frame
from coach.pictures.drawing import clusters
from coach.pictures.kmeans import clustering
from coach.pictures.pca import AXES


def bad_start(lab: Lab) -> Frames:
    points = blobs([[0, 3], [9, 0], [9, 6]], 25, 0.8)
    starts = {"a bad start": points[[0, 1, 30]], "k-means++": None}
    for headline, rounds in [("Two starts", 0), ("Both have converged, and one is stuck", 300)]:
        figure, panels = frame(headline, widths=(1, 1))
        for panel, (title, init) in zip(panels, starts.items()):
            run = lab.call("kmeans", points, 3, init=init, max_iter=rounds).value
            panel.plane((-2.5, -2), (11.5, 9.5), f"{title}: inertia {run.inertia:,.0f}")
            clustering(panel, points, np.array(run.labels), run.centroids)
        yield figure


def two_rings(lab: Lab) -> Frames:
    ring = np.repeat([0, 1], 72)
    points = blobs(np.vstack([radius * circle(range(0, 360, 5)) for radius in (1.2, 3)]), 1, 0.13)
    run = lab.call("kmeans", points, 2).value
    cases = {"what we see": ring, "what k-means finds": np.array(run.labels)}
    for count, headline in [(1, "What will k = 2 find?"), (2, "k-means can only cut straight")]:
        figure, panels = frame(headline, widths=(1, 1))
        panels[1].set_visible(count == 2)
        for panel, (title, labels) in zip(panels, cases.items()):
            means = lab.call("update_centroids", points, labels, 2).numbers(2, 2)
            inertia = lab.call("inertia", points, labels, means).value
            panel.plane((-3.4, -3.4), (3.4, 4.2), f"{title}: inertia {inertia:.0f}")
            clustering(panel, points, labels, means)
        yield figure


def units(lab: Lab) -> Frames:
    plants = blobs([[0.5, 60], [1.5, 60]], 40, [0.12, 9])  # metres and days
    for unit, factor, split in [("metres", 1, "age"), ("centimetres", 100, "height")]:
        points = plants * [factor, 1]
        labels = lab.call("kmeans", points, 2).value.labels
        figure, (seen, to_scale) = frame(f"In {unit}, the plants split by {split}", widths=(1, 1))
        clusters(seen, points, labels, size=8)
        seen.chart(title="what we see", xlabel=f"height in {unit}", ylabel="age in days")
        clusters(to_scale, points, labels)
        to_scale.plane(points.min(axis=0) - 3, points.max(axis=0) + 8, "what k-means sees")
        yield figure


def uncentred(lab: Lab) -> Frames:
    points = np.array([6, 5]) + disc(40) * [0.5, 1.8] @ AXES
    figure, (left, right) = frame("Without centring, PCA points at the cloud", widths=(1, 1))
    cases = [(left, "centred", (6, 5), 4.5), (right, "not centred", (0, 0), 7.5)]
    for panel, title, origin, length in cases:
        matrix = lab.call("covariance_matrix", points - origin).value
        _, component = lab.call("power_iteration", matrix).value
        panel.plane((-1, -1), (11, 10), title)
        panel.cross_hairs()
        panel.dots(points)
        panel.vector(origin, origin + length * np.array(component), BLUE)
    yield figure
