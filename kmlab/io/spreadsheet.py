"""Writes CSV that a spreadsheet opens rightly, and in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"[+-][\d.,]+([eE][+-]?\d+)?")


def as_text(cell: object) -> object:
    if isinstance(cell, str) and FORMULA.match(cell) and not SIGNED_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(as_text, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs the byte-order mark to read anything but ASCII.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")
