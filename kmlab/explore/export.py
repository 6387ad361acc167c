"""The rows again, with what was found about each."""

from kmlab.explore.analysis import Findings
from kmlab.io.names import unused
from kmlab.io.spreadsheet import to_csv


def rows_with_results(found: Findings) -> bytes:
    """Return CSV. A row that was left out keeps its place, with no cluster or scores."""
    data, table = found.data, found.data.table
    scores, taken = found.scores(found.points), {name.casefold() for name in table.columns}
    added = [unused(name, taken) for name in ["cluster", "pc1", "pc2"][: 1 + len(scores[0])]]
    results = {i: [j, *row] for i, j, row in zip(data.used, found.result.labels, scores)}
    plain = {name: map(plain_number, values) for name, values in data.features.items()}
    cells = zip(*(table.columns | plain).values())
    rows = ([*row, *results.get(i, [""] * len(added))] for i, row in enumerate(cells))
    return to_csv([[*table.columns, *added], *rows])


def plain_number(value: float | None) -> str:
    return "" if value is None else repr(value).removesuffix(".0")
