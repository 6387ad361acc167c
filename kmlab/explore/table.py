"""Finds the table among a file's rows: its header, its data, and the lines around them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mode

from kmlab import UserError
from kmlab.explore.numbers import is_missing, is_number, is_word
from kmlab.explore.rows import Row, read_rows
from kmlab.explore.totals import without_totals
from kmlab.io.names import unused

UNIT = re.compile(
    r"[(\[{].*|.*[°%/].*|[kcmµn]?([smgl]|[VAWNJ]|Pa|Hz|mol)|K|h|min|sec|bar|years|EUR|USD|[-$€£]"
)


@dataclass(frozen=True)
class Table:
    columns: dict[str, tuple[str, ...]]
    lines: list[int]
    skipped: list[int]  # the lines of titles, notes and totals
    delimiter: str
    has_header: bool


class Shape:
    """What a usual row of data is like: its width, and the positions that hold numbers."""

    def __init__(self, rows: list[Row]) -> None:
        sample = [r.cells for r in rows[:: len(rows) // 100 + 1] if any(map(is_number, r.cells))]
        hits = Counter(j for cells in sample for j, cell in enumerate(cells) if is_number(cell))
        self.numeric = [j for j, count in hits.items() if count > len(sample) / 2]
        self.width = mode(map(len, sample or [[]]))

    def is_data(self, row: Row) -> bool:
        filled = sum(not is_word(cell) for j, cell in enumerate(row.cells) if j in self.numeric)
        return 2 * filled > len(self.numeric) and not self.is_note(row)

    def is_heading(self, row: Row) -> bool:
        words = {cell for j, cell in enumerate(row.cells) if j in self.numeric and is_word(cell)}
        is_full = sum(map(bool, row.cells)) >= max(self.width - 1, min(self.width, 2))
        return is_full and 2 * len(words) >= len(self.numeric)

    def is_note(self, row: Row) -> bool:
        """Say whether a row is a comment or a footnote, rather than data with gaps."""
        if row.cells[0].startswith("#"):
            return row.cells[0].startswith("# ") or not any(map(is_number, row.cells))
        stands_alone = len(row.cells) == 1 and self.width > 1 and is_word(row.cells[0])
        return stands_alone and (row.slots == 1 or 0 in self.numeric)


def read_table(path: Path, header: bool | None = None) -> Table:
    rows, delimiter = read_rows(path)
    shape = Shape(rows)
    heading, start = find_header(rows, shape, header)
    repeated = heading.cells if heading else None
    body = without_totals([r for r in rows[start:] if r.cells != repeated and not shape.is_note(r)])
    if not body:
        raise UserError(f"{path.name} has no rows of numbers")
    if not heading and start and (delimiter, shape.width) == (",", 2) and is_all_whole(body):
        raise UserError(f"line {body[0].line} could be one number or two: use points for decimals")

    names = column_names(heading, body, shape.width)
    columns = dict(zip(names, zip(*(fitted(row, len(names), delimiter) for row in body))))
    lines = [row.line for row in body]
    skipped = sorted({row.line for row in rows if row is not heading} - set(lines))
    return Table(columns, lines, skipped, delimiter, heading is not None)


def find_header(rows: list[Row], shape: Shape, wanted: bool | None) -> tuple[Row | None, int]:
    """Return the header, if there is one, and the index of the row where the data starts."""
    data = [i for i, row in enumerate(rows[:200]) if shape.is_data(row)]
    if wanted is False or not data:
        return None, data[0] if data else len(rows)
    # A few lines above the header, such as "Range,0,100", can look like data.
    reach = data[3] if len(data) > 10 else data[0]
    above = [i for i in range(reach) if shape.is_heading(rows[i])]
    if not above:
        first, *later = (rows[i] for i in data[:20])
        return (first, data[0] + 1) if wanted or is_numbered(first, later) else (None, data[0])
    wordy = [i for i in above if not any(map(is_number, rows[i].cells))]
    named = [i for i in wordy if not is_units(rows[i])] or above[:1]
    best = next(i for i in named if rows[i].cells == rows[named[-1]].cells)
    start = best + 1
    while is_units(rows[start]) and not any(map(is_number, rows[start].cells)):
        start += 1
    return rows[best], start


def is_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    return set(cells) != {"-"} and 2 * len(list(filter(UNIT.fullmatch, cells))) > len(cells)


def is_numbered(row: Row, later: list[Row]) -> bool:
    """Say whether a row of numbers names the columns: years, or a count such as 0, 1, 2."""

    def kind(row: Row) -> str | None:
        numbers = list(filter(is_number, row.cells))
        if len(numbers) < 2 or not all(map(str.isdecimal, numbers)):
            return None
        steps = {int(b) - int(a) for a, b in pairwise(numbers)}
        if all(1900 <= int(number) < 2100 for number in numbers) and 0 not in steps:
            return "years"
        is_long = len(numbers) > 3 or (numbers[0] == "0" and (len(numbers) > 2 or has_fractions))
        return "count" if len(steps) == 1 and min(steps) > 0 and is_long else None

    has_fractions = not is_all_whole(later)
    return kind(row) is not None and [*map(kind, later)].count(kind(row)) < len(later) / 5


def is_all_whole(rows: list[Row]) -> bool:
    return all(c.lstrip("-").isdecimal() for row in rows for c in row.cells if is_number(c))


def column_names(heading: Row | None, body: list[Row], width: int) -> list[str]:
    names = list(heading.cells) if heading else [""] * width
    if names[0] == "#" and len(names) > width:  # NumPy writes its header as a comment
        del names[0]
    elif heading and heading.slots == width - 1 and has_row_names(body):
        names.insert(0, "")  # R gives its row names no heading
    elif heading and len(names) < width <= heading.slots:
        names += [""] * (width - len(names))
    if heading and not names[0]:
        names[0] = "row name"
    taken: set[str] = set()
    return [unused(n.removeprefix("# ") or f"column {i}", taken) for i, n in enumerate(names, 1)]


def has_row_names(body: list[Row]) -> bool:
    firsts = [row.cells[0] for row in body]
    if all(map(str.isdecimal, firsts)):
        return all(int(a) < int(b) for a, b in pairwise(firsts))
    return len(set(firsts)) == len(firsts) and not any(map(is_missing, firsts))


def fitted(row: Row, width: int, delimiter: str) -> list[str]:
    cells = row.cells
    if len(cells) > width and delimiter == "\t":  # tabs doubled to line the columns up
        cells = [cell for cell in cells if cell] if len(cells) - cells.count("") == width else cells
    if len(cells) > width:
        cause = f"is a {delimiter!r} unquoted?"
        raise UserError(f"line {row.line} has {len(cells)} cells, not {width}: {cause}")
    return cells + [""] * (width - len(cells))
