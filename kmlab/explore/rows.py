"""Splits a text file into rows of cells."""

import csv
import io
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kmlab import UserError
from kmlab.explore.numbers import is_number
from kmlab.io.text import decode

MOST_BYTES, MOST_LINES, MOST_CELLS, MOST_COLUMNS = 100 * 2**20, 500_000, 5_000_000, 2000
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin


class Row(NamedTuple):
    line: int
    cells: list[str]  # less stray spaces and trailing empty cells
    slots: int  # how many cells there were, empty ones included


def too_large(what: str) -> UserError:
    return UserError(f"{what}, which is past this pure-Python lab's limit: use scikit-learn")


def read_rows(path: Path) -> tuple[list[Row], str]:
    """Return the rows that are not blank, and the delimiter."""
    if path.stat().st_size > MOST_BYTES:
        raise too_large(f"{path.name} is over {MOST_BYTES // 2**20} MB")
    content = path.read_bytes()
    if content.startswith(WORKBOOKS):
        raise UserError(f"{path.name} is a workbook or an archive: save the table as CSV")
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES + 100:  # room for titles
        raise too_large(f"{path.name} has over {MOST_LINES:,} rows")
    text = decode(content, path.name)
    delimiter = find_delimiter(text)
    if text.count(delimiter) > MOST_CELLS and delimiter != " ":
        raise too_large(f"{path.name} has over {MOST_CELLS:,} cells")
    return split(text, delimiter), delimiter


def split(text: str, delimiter: str, most: int | None = None) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line, count = [], 1, 0
    try:
        for raw in islice(reader, most):
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num > line and swallows_rows(raw, delimiter):
                raise csv.Error("a quote that is never closed")
            count += len(cells)
            if most is None and (len(cells) > MOST_COLUMNS or count > MOST_CELLS):
                raise too_large(f"that is over {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells")
            if cells:
                rows.append(Row(line, cells, len(raw)))
            line = reader.line_num + 1
    except csv.Error as error:
        if most is None:
            raise UserError(f"line {line} cannot be read: {error}") from None
    return rows


def swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Say whether a cell that spans lines holds what looks like another row of the table."""
    later_lines = (line.split(delimiter) for cell in cells for line in cell.splitlines()[1:])
    return any(len(parts) >= len(cells) and any(map(is_number, parts)) for parts in later_lines)


def find_delimiter(text: str) -> str:
    """Return the delimiter that sets the most numbers apart."""

    def numbers_found(delimiter: str) -> int:
        rows = [row.cells for row in split(text[:200_000], delimiter, most=100) if row.slots > 1]
        return sum(is_number(cell) for cells in rows for cell in cells[:50])

    counts = {delimiter: numbers_found(delimiter) for delimiter in "\t;|,"}
    best = max(counts, key=counts.__getitem__)
    if numbers_found(" ") > 10 * counts[best]:  # spaces are in ordinary text too
        return " "
    return best if counts[best] else ","
