"""Turns a table into points: its features, and the rows that can be used."""

import csv
from dataclasses import dataclass
from pathlib import Path

from kmlab import ROOT, UserError
from kmlab.explore.columns import guess_label, is_copy, reasons_to_leave_out
from kmlab.explore.numbers import Values, decimal_evidence, is_missing, parse_all
from kmlab.explore.table import Table, read_table

CREDITS = {
    "iris": "R. A. Fisher, 1936",
    "wine": "M. Forina and others",
    "digits": "E. Alpaydin and C. Kaynak, 1998",
}
ONE_UNIT = ("iris", "digits")
FAR = 3  # an outlier is this many times the width of a column's middle 95% outside it


@dataclass(frozen=True)
class Dataset:
    name: str
    table: Table
    features: dict[str, Values]  # every row of each, with None where it is missing
    left_out: dict[str, str]  # why, for each column that is neither a feature nor the label
    label: str | None
    standardise: bool
    outliers: dict[int, str]  # for each such row, the feature in which it is far out
    used: list[int]  # the other rows that have every feature
    points: list[tuple[float, ...]]


def locate(data: str) -> Path:
    path = ROOT / "data" / f"{data}.csv" if data in CREDITS else Path(data)
    if not path.exists():
        raise UserError(f"there is no file {data}: give a CSV file, or iris, wine or digits")
    return path


def load(
    data: str,
    columns: str | None = None,
    label: str | None = None,
    scale: bool | None = None,
    keep_outliers: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    table = read_table(locate(data), header)
    chosen = [find_column(table, word) for word in next(csv.reader([columns]))] if columns else []
    label = find_column(table, label) if label else None
    if label in chosen:
        raise UserError(f"{label!r} cannot be both the label and a feature")

    marks = decimal_marks(table, decimal)
    values = {name: parse_all(table.columns[name], marks[name] or ".") for name in table.columns}
    left_out = reasons_to_leave_out(table, values)
    if data in CREDITS:  # these need no guesswork
        left_out = {list(values)[-1]: "text"}
    if chosen:
        left_out = {name: left_out.get(name, "not chosen") for name in values if name not in chosen}
    label = label or guess_label(table, left_out)
    if label and not chosen:
        copies = (name for name in values if is_copy(values[name], table.columns[label]))
        left_out |= dict.fromkeys(copies, "copies of the label")
    features = {name: values[name] for name in values if name not in left_out and name != label}
    if not features:
        reasons = ", ".join(f"{name} ({why})" for name, why in left_out.items())
        raise UserError(f"no column can be a feature: {reasons:.300}; choose with --columns")
    left_out = {name: left_out[name] for name in values if name not in features and name != label}
    for name in features:
        check_values(table, name, features[name], marks[name])

    standardise = data not in ONE_UNIT if scale is None else scale
    outliers = {} if keep_outliers or data in CREDITS else far_rows(features, standardise)
    rows = enumerate(zip(*features.values()))
    used = {i: row for i, row in rows if None not in row and i not in outliers}
    if len(used) < 3:
        raise UserError(f"clustering needs 3 complete rows or more, and there are {len(used)}")
    name = f"{data} ({CREDITS[data]})" if data in CREDITS else Path(data).name
    points = list(used.values())
    return Dataset(name, table, features, left_out, label, standardise, outliers, [*used], points)


def find_column(table: Table, word: str) -> str:
    by_name = {name.casefold(): name for name in table.columns}
    by_position = {str(i): name for i, name in enumerate(table.columns, start=1)}
    if name := (by_position | by_name).get(word.strip().casefold()):
        return name
    raise UserError(f"there is no column {word!r}: the columns are {', '.join(table.columns):.300}")


def decimal_marks(table: Table, given: str | None) -> dict[str, str | None]:
    """Return each column's decimal mark, or None where nothing in the file settles it."""
    if given:
        return dict.fromkeys(table.columns, given)
    evidence = {name: decimal_evidence(cells) for name, cells in table.columns.items()}
    seen = {mark for mark, _ in evidence.values() if mark}

    def settle(name: str, mark: str | None, ambiguous: str | None) -> str | None:
        if mark or not ambiguous:
            return mark or "."
        if seen:
            return min(seen) if len(seen) == 1 else None
        is_fixed_point = "." in ambiguous and not any(map(str.isdecimal, table.columns[name]))
        is_english = table.delimiter == "," or (is_fixed_point and table.delimiter != ";")
        return "." if is_english else None

    return {name: settle(name, *evidence[name]) for name in table.columns}


def check_values(table: Table, name: str, values: Values, decimal: str | None) -> None:
    cells = table.columns[name]
    ambiguous = None if decimal else decimal_evidence(cells)[1]
    for line, cell, value in zip(table.lines, cells, values):
        if cell == ambiguous:
            problem = "has either a decimal mark or a thousands mark: say which with --decimal"
        elif value is None and not is_missing(cell):
            problem = "is not a number like the rest: fix it, empty it, or use --columns"
        elif value and abs(value) > 1e100:
            problem = "is too large: the limit is 1e100"
        else:
            continue
        raise UserError(f"line {line}, column {name!r}: {cell!r:.40} {problem}")


def far_rows(features: dict[str, Values], standardise: bool) -> dict[int, str]:
    middles = {}
    for name, column in features.items():
        values = sorted(value for value in column if value is not None)
        if len(values) >= 10:
            tail = max(len(values) // 40, min(3, len(values) // 10))
            middles[name] = values[tail], values[-1 - tail]
    widest = max((high - low for low, high in middles.values()), default=0)
    outliers = {}
    for name, (low, high) in middles.items():
        if reach := FAR * (high - low if standardise else widest):
            for i, value in enumerate(features[name]):
                if value is not None and not low - reach <= value <= high + reach:
                    outliers[i] = name
    return dict(sorted(outliers.items()))
