"""Finds the table in a text file: its delimiter, its header and its rows."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from charset_normalizer import from_bytes

from kmlab import UserError
from kmlab.explore.numbers import is_missing, is_number
from kmlab.names import unused

MOST_BYTES, MOST_LINES, MOST_CELLS, MOST_COLUMNS = 100 * 2**20, 500_000, 5_000_000, 2000
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|avg)\W*", re.IGNORECASE)

Row = tuple[int, list[str]]  # a line number and its cells


@dataclass(frozen=True)
class Table:
    names: list[str]
    lines: list[int]
    columns: list[tuple[str, ...]]
    delimiter: str
    skipped: list[int]  # the lines of titles, notes and totals
    has_header: bool


def too_large(what: str) -> UserError:
    return UserError(f"{what}, which is past this pure-Python lab's limit: use scikit-learn")


def read_table(path: Path, header: bool | None = None) -> Table:
    text = read_text(path)
    delimiter = find_delimiter(text)
    rows = split(text, delimiter)
    start = find_first_data_row(rows)
    heading, start = find_header(rows, start, header)
    names, body = heading[1] if heading else [], rows[start:]
    skipped = [line for line, _ in rows[:start] if not heading or line != heading[0]]

    usual = Counter(len(cells) for _, cells in body).most_common(1)[0][0] if body else 0
    notes = {line for line, cells in body if cells == names or is_note(cells, usual)}
    body = [row for row in body if row[0] not in notes]
    while body and is_total(body[-1][1], body[:-1]):
        notes.add(body.pop()[0])
    if not body:
        raise UserError(f"{path.name} has no rows of numbers")
    if (
        names
        and len(names) == usual - 1
        and not is_number(names[0])
        and not is_number(body[0][1][0])
    ):
        names = ["", *names]  # R leaves out the heading of its row names
    if not heading and delimiter == "," and usual == 2 and start and looks_split(body):
        raise UserError(f"line {body[0][0]} could be one number or two: use points for decimals")

    width = len(names) or usual
    for line, cells in body:
        if len(cells) > width:
            raise UserError(
                f"line {line} has {len(cells)} cells, not {width}: is a {delimiter!r} unquoted?"
            )
        cells += [""] * (width - len(cells))
    taken: set[str] = set()
    names = [
        unused(name or f"column {i + 1}", taken) for i, name in enumerate(names or [""] * width)
    ]
    lines, cell_rows = zip(*body)
    columns = list(zip(*cell_rows))
    return Table(names, list(lines), columns, delimiter, sorted([*skipped, *notes]), bool(heading))


def read_text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise too_large(f"{path.name} is over {MOST_BYTES // 2**20} MB")
    content = path.read_bytes()
    if content.count(b"\n") > MOST_LINES + 100:  # with room for a title and a header
        raise too_large(f"{path.name} has over {MOST_LINES:,} rows")
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise UserError(f"{path.name} is not a text file that can be read: save it as CSV UTF-8")
    return str(match).lstrip("\ufeff").rstrip("\x1a")


def split(text: str, delimiter: str, most: int | None = None) -> list[Row]:
    """Return the rows that are not blank, less stray spaces and trailing empty cells."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line, count = [], 1, 0
    try:
        for raw in islice(reader, most):
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num - line > 20 or (
                reader.line_num > line and swallows_rows(raw, delimiter)
            ):
                raise csv.Error("a quote that is never closed")
            count += len(cells)
            if len(cells) > MOST_COLUMNS or count > MOST_CELLS:
                raise too_large(f"that is over {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells")
            if cells:
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if most is None:
            raise UserError(f"line {line} cannot be read: {error}") from None
    return rows


def swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Say whether a cell that spans lines holds what looks like another row of the table."""
    later_lines = (line for cell in cells for line in cell.splitlines()[1:])
    return any(sum(map(is_number, line.split(delimiter))) > 1 for line in later_lines)


def find_delimiter(text: str) -> str:
    """Return the delimiter that sets the most numbers apart."""

    def numbers_found(delimiter: str) -> int:
        rows = [cells for _, cells in split(text[:200_000], delimiter, most=60) if len(cells) > 1]
        return sum(is_number(cell) for cells in rows for cell in cells[:50])

    counts = {delimiter: numbers_found(delimiter) for delimiter in "\t;|,"}
    best = max(counts, key=counts.__getitem__)
    if counts[best] > 2 or numbers_found(" ") <= 2:
        return best if counts[best] else ","
    return " "


def find_first_data_row(rows: list[Row]) -> int:
    """Return the index of the first row that has numbers where the later rows have them."""
    sample = [cells for _, cells in rows[:: len(rows) // 100 + 1] if any(map(is_number, cells))]
    hits = Counter(j for cells in sample for j, cell in enumerate(cells) if is_number(cell))
    numeric = [j for j, count in hits.items() if count > len(sample) / 2]

    def is_data(cells: list[str]) -> bool:
        there = [cells[j] for j in numeric if j < len(cells) and not is_missing(cells[j])]
        return 2 * len(there) >= len(numeric) > 0 and all(map(is_number, there))

    return next((i for i, (_, cells) in enumerate(rows) if is_data(cells)), len(rows))


def find_header(rows: list[Row], start: int, wanted: bool | None) -> tuple[Row | None, int]:
    """Return the header, if there is one, and the index of the first row after it."""
    if start == len(rows) or wanted is False:
        return None, start
    width = max(sum(map(bool, cells)) for _, cells in rows[start : start + 20])

    def names_in(i: int) -> int:
        return len({cell for cell in rows[i][1] if not is_missing(cell) and not is_number(cell)})

    full = [i for i in range(start) if sum(map(bool, rows[i][1])) >= max(width - 1, min(width, 2))]
    if full and (best := max(reversed(full), key=names_in)) is not None and names_in(best):
        # Rows between the header and the first clean row are data too, unless they are units.
        first = next(i for i in range(best + 1, start + 1) if not is_note(rows[i][1], width))
        return rows[best], first
    if wanted or is_numbered_header(rows[start][1], [cells for _, cells in rows[start + 1 :][:20]]):
        return rows[start], start + 1
    return None, start


def is_numbered_header(cells: list[str], later: list[list[str]]) -> bool:
    """Say whether a row is 0, 1, 2, ... or a run of years, above values of another kind."""
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) < 2 or not all(map(str.isdecimal, numbers)):
        return False
    values = [cell for row in later for cell in row if is_number(cell)]
    steps = {int(b) - int(a) for a, b in pairwise(numbers)}
    if all(map(is_year, numbers)):
        return len(steps) == 1 and 2 * sum(map(is_year, values)) < len(values)
    fractions = sum(not value.lstrip("-").isdecimal() for value in values)
    return steps == {1} and numbers[0] == "0" and 4 * fractions > len(values)


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def is_note(cells: list[str], width: int) -> bool:
    """Say whether a row is a comment, a footnote or units, rather than data with gaps."""
    if cells[0].startswith("#") and len(cells) < width:
        return True
    return width > 1 and not any(is_number(cell) or (cell and is_missing(cell)) for cell in cells)


def is_total(cells: list[str], above: list[Row]) -> bool:
    marks = [cell for cell in cells if TOTAL.fullmatch(cell)]
    return bool(marks) and not any(marks[0] in row for _, row in above)


def looks_split(body: list[Row]) -> bool:
    """Say whether two columns might be one, of numbers with decimal commas."""
    return all(cell.lstrip("-").isdecimal() for _, cells in body for cell in cells)
