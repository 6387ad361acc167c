"""The report: one HTML file with no scripts, and nothing to fetch."""

import warnings
from itertools import accumulate

import jinja2
import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coach.pictures import drawing
from extensions.explained_variance.solution import explained_variance_ratio
from kmlab import course
from kmlab.explore.analysis import Findings
from kmlab.explore.summary import MOST_SHOWN, profile, short, summarise
from kmlab.io.terminal import printable


def render(found: Findings) -> str:
    # A $ in a column's name is a dollar sign, and the browser draws the text, in any script.
    as_text = matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"})
    with drawing.styled(), as_text, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(10, 12), layout="constrained")
        grid = figure.add_gridspec(3)
        for row, draw in enumerate([clusters, choice, components]):
            draw(found, *figure.add_subfigure(grid[row]).subplots(1, 2))
        plots = drawing.data_url(drawing.svg(figure))
    summary = [(topic, printable(text)) for topic, text in summarise(found)]
    page = jinja2.Template(course.template("explore", "report.html"), autoescape=True)
    return str(page.render(summary=summary, profile=profile(found), plots=plots))


def clusters(found: Findings, left: Axes, right: Axes) -> None:
    two = found.telling_features()[:2]
    own_units = [[found.data.points[i][j] for j in two] for i in found.rows]
    features = [short(list(found.data.features)[j]) for j in two]
    ratios = explained_variance_ratio(found.pca)[:2]
    shares = [f"component {i} ({ratio:.0%})" for i, ratio in enumerate(ratios, start=1)]
    labels = [found.result.labels[i] for i in found.rows]
    for axes, points, names in (
        (left, own_units, features),
        (right, found.scores(found.sample), shares),
    ):
        drawing.clusters(axes, [[*point, 0][:2] for point in points], labels, size=4)
        axes.set(**dict(zip(["xlabel", "ylabel"], names)))
    left.set_title("The features that differ most between clusters")
    right.set_title("The first two components")
    right.legend(title="cluster", loc="upper left", bbox_to_anchor=(1, 1), ncols=1 + found.k // 13)


def choice(found: Findings, left: Axes, right: Axes) -> None:
    for axes, curve in (left, found.curve), (right, found.silhouettes):
        axes.plot(list(curve), list(curve.values()), marker="o")
        axes.axvline(found.k, color=drawing.GREY, linestyle=":")
        axes.set(xlabel="k", xticks=list(curve))
    left.set_title("Inertia always falls: look for a bend")
    right.set_title("Silhouette: look for a lead over the crosses")
    chances = [evidence.chance for evidence in found.evidence.values()]
    right.plot(list(found.evidence), chances, "X", label="without clusters")
    right.legend()


def components(found: Findings, scree: Axes, loadings: Axes) -> None:
    shares = [100 * share for share in explained_variance_ratio(found.pca)]
    numbers = range(1, len(shares) + 1)
    scree.bar(numbers, shares)
    scree.plot(numbers, list(accumulate(shares)), **drawing.look(1))
    scree.set(xlabel="component", title="% of the variance, and its running total", xticks=numbers)

    first_two, names = found.pca.components[:2], list(found.data.features)
    heaviest = sorted(range(len(names)), key=lambda j: -sum(c[j] ** 2 for c in first_two))
    shown = sorted(heaviest[:MOST_SHOWN], reverse=True)
    for i, component in enumerate(first_two):
        places = [row + 0.2 - 0.4 * i for row in range(len(shown))]
        loadings.barh(places, [component[j] for j in shown], 0.4, label=str(i + 1))
    loadings.set_yticks(range(len(shown)), [short(names[j]) for j in shown])
    loadings.set_title("The largest loadings")
    loadings.legend(title="component", loc="upper left", bbox_to_anchor=(1, 1))
