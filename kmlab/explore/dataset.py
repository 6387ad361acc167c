"""Decides which columns of a table are features, and which rows can be used."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from kmlab import ROOT, UserError
from kmlab.explore import numbers
from kmlab.explore.table import Table, read_table

CREDITS = {
    "iris": "R. A. Fisher, 1936",
    "wine": "M. Forina and others",
    "digits": "E. Alpaydin and C. Kaynak, 1998",
}
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|idx|uuid)|id[\W_].*|index|key|row|row[\W_]?(no|num|number|id)|no\.?|nr\.?|#"
    r"|unnamed: \d+|zip|zip[\W_]?code|post[\W_]?code|phone)|.*[a-z](Id|ID)"
)
SERIAL_NAME = re.compile(r"(?i:.*[^aciou]id|(.*[\W_])?(number|no|nr)\.?)|.*[a-z](Number|No)")
LABEL_NAME = re.compile(
    r"(?i)(.*[\W_])?(label|class|target|species|cultivar|variety|digit|category|group|cluster"
    r"|segment|diagnosis|outcome)"
)
MOST_CLASSES = 50

Values = list[float | None]


@dataclass(frozen=True)
class Dataset:
    name: str
    credit: str
    table: Table
    features: dict[str, Values]  # every row of each, with None where it is missing
    left_out: dict[str, str]  # why, for each of the other columns
    label: str | None
    used: list[int]  # the rows that have every feature
    points: list[tuple[float, ...]]

    @property
    def classes(self) -> list[str]:
        """The label of each row that is used, however it was typed."""
        column = self.table.column(self.label or "")
        return [unicodedata.normalize("NFKC", column[i]).casefold().rstrip(".") for i in self.used]


def shipped(name: str) -> Path:
    return ROOT / "data" / f"{name}.csv"


def locate(data: str) -> Path:
    path = shipped(data) if data in CREDITS else Path(data)
    if not path.exists():
        raise UserError(f"there is no file {data}: give a CSV file, or iris, wine or digits")
    return path


def load(
    path: Path,
    *,
    columns: str | None = None,
    label: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    table = read_table(path, header)
    chosen = [find_column(table, word) for word in next(csv.reader([columns]))] if columns else []
    label = find_column(table, label) if label else None
    if label in chosen:
        raise UserError(f"{label!r} cannot be both the label and a feature")

    marks = decimal_marks(table, decimal)
    features, left_out = {}, {}
    for name in table.names:
        if name == label or (chosen and name not in chosen):
            left_out[name] = "not chosen"
            continue
        values = numbers.parse_all(table.column(name), marks[name] or ".")
        if reason := None if chosen else reason_to_leave_out(table, name, values):
            left_out[name] = reason
        else:
            check_values(table, name, values, marks[name])
            features[name] = values
    label = label or guess_label({name: table.column(name) for name in left_out})
    left_out.pop(label or "", None)
    if not features:
        reasons = ", ".join(f"{name} ({why})" for name, why in list(left_out.items())[:5])
        raise UserError(f"no column can be a feature: {reasons}; choose with --columns")

    rows = {i: row for i, row in enumerate(zip(*features.values())) if None not in row}
    if len(rows) < 3:
        raise UserError(f"clustering needs 3 complete rows or more, and there are {len(rows)}")
    credit = CREDITS[path.stem] if path == shipped(path.stem) else ""
    name = path.stem if credit else path.name
    return Dataset(name, credit, table, features, left_out, label, [*rows], [*rows.values()])


def find_column(table: Table, word: str) -> str:
    by_name = {name.casefold(): name for name in table.names}
    by_position = {str(i): name for i, name in enumerate(table.names, start=1)}
    if name := (by_position | by_name).get(word.strip().casefold()):
        return name
    raise UserError(f"there is no column {word!r}: the columns are {', '.join(table.names):.300}")


def decimal_marks(table: Table, given: str | None) -> dict[str, str | None]:
    """Return each column's decimal mark, or None where nothing in the file settles it."""
    if given:
        return dict.fromkeys(table.names, given)
    evidence = dict(zip(table.names, map(numbers.decimal_evidence, table.columns)))
    seen = {mark for mark, _ in evidence.values() if mark}
    marks: dict[str, str | None] = {}
    for name, (mark, ambiguous) in evidence.items():
        if mark or not ambiguous:
            marks[name] = mark or "."
        elif len(seen) == 1:
            marks[name] = next(iter(seen))
        else:
            marks[name] = "." if not seen and is_usual(table, name, ambiguous) else None
    return marks


def is_usual(table: Table, name: str, ambiguous: str) -> bool:
    """Say whether 1.234 or 1,234 is safely read the English way, with no other evidence."""
    beside_whole_numbers = any(map(str.isdecimal, table.column(name)))
    is_fixed_point = table.delimiter != ";" and "." in ambiguous and not beside_whole_numbers
    return table.delimiter == "," or is_fixed_point


def reason_to_leave_out(table: Table, name: str, values: Values) -> str | None:
    cells = table.column(name)
    present = [value for value in values if value is not None]
    words = sum(v is None and not numbers.is_missing(cell) for cell, v in zip(cells, values))
    if not present:
        return "text" if words else "empty"
    if words > max(2, len(present) / 5) or words > len(present):
        return f"text in {words:,} of {len(cells):,} cells"
    if 2 * len(present) < len(cells):
        return "mostly empty"
    distinct = set(present)
    if all(map(float.is_integer, distinct)):
        counts_up = len(distinct) == max(distinct) - min(distinct) + 1 > 4
        is_index = table.has_header and name == "column 1"  # as pandas and R write one
        is_serial = counts_up or is_index or SERIAL_NAME.fullmatch(name)
        if ID_NAME.fullmatch(name) or (is_serial and len(distinct) == len(present)):
            return "row ids"
        if LABEL_NAME.fullmatch(name) and max(map(abs, distinct)) <= MOST_CLASSES:
            return "labels"
    return None


def check_values(table: Table, name: str, values: Values, decimal: str | None) -> None:
    cells = table.column(name)
    ambiguous = None if decimal else numbers.decimal_evidence(cells)[1]
    for line, cell, value in zip(table.lines, cells, values):
        if cell == ambiguous:
            problem = "has either a decimal mark or a thousands mark: say which with --decimal"
        elif value is None and not numbers.is_missing(cell):
            problem = "is not a number like the rest: fix it, empty it, or use --columns"
        elif value and abs(value) > 1e100:
            problem = "is too large: the limit is 1e100"
        else:
            continue
        raise UserError(f"line {line}, column {name!r}: {cell!r:.40} {problem}")


def guess_label(columns: dict[str, tuple[str, ...]]) -> str | None:
    """Return the column that is named like a label, or else the text one with the fewest values."""
    few = [
        name
        for name, cells in columns.items()
        if 2 <= len(set(cells) - {""}) <= min(MOST_CLASSES, len(cells) / 2)
    ]
    named = [name for name in few if LABEL_NAME.fullmatch(name)]
    worded = [name for name in few if not any(map(numbers.is_number, set(columns[name])))]
    return min(named or worded, key=lambda name: (len(set(columns[name])), name), default=None)
