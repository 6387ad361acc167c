"""Finds the table among a file's rows: its header, its data, and the lines around them."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from kmlab import UserError
from kmlab.explore.numbers import is_missing, is_number, is_word, parse, parse_all
from kmlab.explore.rows import Row, read_rows
from kmlab.io.names import unused

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|(zwischen)?summe|gesamt(summe|ergebnis)?)\W*")
SUMMARY = re.compile(
    r"(?i)((grand )?total|sum)( .*|\W*)|(mean|average|avg|median|sd|std\w*|stdev|min|max|count)\W*"
)
UNIT = re.compile(
    r"[(\[{].*|.*[°%/].*|[kcmµn]?([smgl]|[VAWNJ]|Pa|Hz|mol)|K|h|min|sec|bar|years|EUR|USD|[-$€£]"
)


@dataclass(frozen=True)
class Table:
    names: list[str]
    lines: list[int]
    columns: list[tuple[str, ...]]
    delimiter: str
    skipped: list[int]  # the lines of titles, notes and totals
    has_header: bool

    def column(self, name: str) -> tuple[str, ...]:
        return self.columns[self.names.index(name)]


@dataclass(frozen=True)
class Shape:
    """What a usual row of data is like."""

    width: int
    numeric: list[int]  # the positions that hold numbers

    @classmethod
    def of(cls, rows: list[Row]) -> "Shape":
        sample = [r.cells for r in rows[:: len(rows) // 100 + 1] if any(map(is_number, r.cells))]
        hits = Counter(j for cells in sample for j, cell in enumerate(cells) if is_number(cell))
        widths = Counter(map(len, sample)).most_common(1) or [(0, 0)]
        return cls(widths[0][0], [j for j, count in hits.items() if count > len(sample) / 2])

    def where_numbers_go(self, row: Row) -> list[str]:
        return [row.cells[j] for j in self.numeric if j < len(row.cells)]

    def is_data(self, row: Row) -> bool:
        filled = sum(not is_word(cell) for cell in self.where_numbers_go(row))
        return 2 * filled > len(self.numeric) and not self.is_note(row)

    def is_heading(self, row: Row) -> bool:
        words = set(filter(is_word, self.where_numbers_go(row)))
        is_full = sum(map(bool, row.cells)) >= max(self.width - 1, min(self.width, 2))
        return is_full and 2 * len(words) >= len(self.numeric) > 0

    def is_note(self, row: Row) -> bool:
        """Say whether a row is a comment or a footnote, rather than data with gaps."""
        if row.cells[0].startswith("#"):
            return row.cells[0].startswith("# ") or not any(map(is_number, row.cells))
        stands_alone = len(row.cells) == 1 < self.width and is_word(row.cells[0])
        return stands_alone and (row.slots == 1 or 0 in self.numeric)


def read_table(path: Path, header: bool | None = None) -> Table:
    rows, delimiter = read_rows(path)
    shape = Shape.of(rows)
    heading, start = find_header(rows, shape, header)
    repeated = heading.cells if heading else None
    body = without_totals(
        [row for row in rows[start:] if row.cells != repeated and not shape.is_note(row)], shape
    )
    if not body:
        raise UserError(f"{path.name} has no rows of numbers")
    if not heading and start and (delimiter, shape.width) == (",", 2) and is_all_whole(body):
        raise UserError(f"line {body[0].line} could be one number or two: use points for decimals")

    names = column_names(heading, body, shape)
    columns = list(zip(*(fitted(row, len(names), delimiter) for row in body)))
    lines = [row.line for row in body]
    skipped = sorted({row.line for row in rows if row is not heading} - set(lines))
    return Table(names, lines, columns, delimiter, skipped, heading is not None)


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
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells) != cells.count("-")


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
    return kind(row) is not None and 5 * [*map(kind, later)].count(kind(row)) < len(later)


def is_all_whole(rows: list[Row]) -> bool:
    return all(c.lstrip("-").isdecimal() for row in rows for c in row.cells if is_number(c))


def without_totals(body: list[Row], shape: Shape) -> list[Row]:
    def title(row: Row) -> str:
        return next(filter(None, row.cells))

    while body and SUMMARY.fullmatch(title(body[-1])):
        if sum(title(row) == title(body[-1]) for row in body) > len(body) / 5 + 1:
            break  # an ordinary value of that column
        body = body[:-1]
    body = [row for row in body if not TOTAL.fullmatch(title(row))] or body
    return body[:-1] if len(body) > 5 and ends_with_sums(body, shape) else body


def ends_with_sums(body: list[Row], shape: Shape) -> bool:
    """Say whether the last row holds the sums of the rest, with no word to say so."""

    def is_sum(j: int, decimal: str) -> bool:
        last = parse(body[-1].cells[j], decimal)
        values = parse_all([row.cells[j] for row in body[:-1] if j < len(row.cells)], decimal)
        others = list(filter(None, values))
        return len(others) > 4 and math.isclose(sum(others), last or math.inf, rel_tol=1e-3)

    filled = [j for j in shape.numeric if j < len(body[-1].cells) and body[-1].cells[j]]
    return bool(filled) and all(is_sum(j, ".") or is_sum(j, ",") for j in filled)


def column_names(heading: Row | None, body: list[Row], shape: Shape) -> list[str]:
    names = list(heading.cells) if heading else [""] * shape.width
    if names[0] == "#" and len(names) > shape.width:  # NumPy writes its header as a comment
        del names[0]
    elif heading and heading.slots == shape.width - 1 and has_row_names(body):
        names.insert(0, "")  # R gives its row names no heading
    elif heading and len(names) < shape.width <= heading.slots:
        names += [""] * (shape.width - len(names))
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
