"""The report: one HTML file with no scripts, and nothing to fetch."""

import base64
import io
import warnings
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from kmlab import course
from kmlab.explore.analysis import Findings
from kmlab.explore.figures import all_figures
from kmlab.explore.summary import summarise
from kmlab.io.terminal import printable

STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a column's name is a dollar sign
    "text.usetex": False,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "kmlab",  # the same data gives the same page
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def render(found: Findings) -> str:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figures = [(title, note, as_url(figure)) for title, note, figure in all_figures(found)]
    template = jinja2.Environment(autoescape=True).from_string(
        course.template("explore", "report.html")
    )
    return template.render(
        name=printable(found.data.name),
        summary=[(topic, printable(text)) for topic, text in summarise(found)],
        figures=figures,
    )


def as_url(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
