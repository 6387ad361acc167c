"""What each half of the lab can do with real data."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import imread

from coach.pictures.calls import Array, Lab
from coach.pictures.canvas import Frames, frame
from coach.pictures.drawing import INK, tiles

SPACING = 199  # between the pixels that k-means sees


def photo(lab: Lab) -> Frames:
    image = imread(Path(__file__).with_name("photo.jpg"))
    pixels = image.reshape(-1, 3).astype(int)
    sample = pixels[::SPACING].astype(float)
    # Near-equal colours are labelled once, which spares plain Python most of the work.
    shades = pixels // 8 @ [32 * 32, 32, 1]
    _, examples, shade_of = np.unique(shades, return_index=True, return_inverse=True)
    lab.call("kmeans", sample[:8], 2)
    lab.turn_to_real_data()

    def picture(headline: str, shown: Array, palette: Array) -> Figure:
        figure, (left, right) = frame(headline, widths=(3, 2))
        left.imshow(shown, interpolation="none")
        left.set_axis_off()
        right.spots(sample, 4, shown.reshape(-1, 3)[::SPACING] / 255, lw=0)
        right.spots(palette, 18, palette / 255, edgecolors=INK, lw=2)
        right.chart(xlabel="red", ylabel="green", aspect="equal", facecolor="#dde6ee")
        return figure

    yield picture("Each pixel is a point: its red, green and blue", image, np.empty((0, 3)))
    for k in (2, 4, 8):
        centres = lab.call("kmeans", sample, k, max_iter=20).field("centroids").numbers(k, 3)
        labels = lab.call("assign_clusters", pixels[examples], centres).labels(len(examples), k)
        palette = centres.clip(0, 255).astype(np.uint8)
        reduced = palette[labels[shade_of]].reshape(image.shape)
        yield picture(f"The photo in only {k} colours", reduced, palette)


def digits(lab: Lab) -> Frames:
    images = np.loadtxt(Path(__file__).with_name("digits.csv"), delimiter=",")
    lab.call("fit_pca", images[:8, 2:5], 2)
    lab.turn_to_real_data()
    result = lab.call("fit_pca", images, 24)
    mean, components = result.field("mean").numbers(64), result.field("components").numbers(24, 64)
    variances = result.field("explained_variance").numbers(24)
    rows = {"components": components[:10], "originals": images[:10]}
    for count in (1, 3, 8, 24):
        fit = mean, components[:count], variances
        scores = lab.call("project", images[:10], lab.fit(*fit)).numbers(10, count)
        rows[f"from {count}"] = lab.call("reconstruct", scores, lab.fit(*fit)).numbers(10, 64)
        kept = variances[:count].sum() / images.var(axis=0, ddof=1).sum()
        figure, (panel,) = frame(f"{count} of 64 components: {kept:.0%} of the variance")
        tiles(panel, rows)
        panel.set_ylim(5.5, -0.5)  # room for the rows to come
        yield figure
