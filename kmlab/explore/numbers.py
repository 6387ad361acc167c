"""Reads numbers as people type them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

MISSING = {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "nan", "null", "none", "nil"}
MISSING |= {"missing", "<na>", "\\n", "#n/a", "#div/0!", "#value!", "#num!", "#null!", "#ref!"}
CURRENCY = re.compile(r"\b(US|[RAC])\$|[$€£¥₹]|\b(USD|EUR|GBP|CHF|kr|zł)\b")
GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
WITH_POINT = re.compile(
    r"[+-]?(([1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d+)?"
)
FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~"))}
SWAP_MARKS = str.maketrans(".,", ",.")

Values = list[float | None]


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def parse(cell: str, decimal: str) -> float | None:
    """Return the number in a cell, given the decimal mark, or None if it holds none."""
    text = cell.translate(FULL_WIDTH)
    text = GROUPING.sub("", CURRENCY.sub("", text)).replace("−", "-").strip().removeprefix("'")
    if text == "-" and CURRENCY.search(cell):  # an accountant's zero
        return 0.0
    if accounting := re.fullmatch(r"\((.+)\)|(.+)-", text):
        text = "-" + (accounting[1] or accounting[2]).strip()
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()
    if decimal == ",":
        text = text.translate(SWAP_MARKS)
    return float(text.replace(",", "")) / divisor if WITH_POINT.fullmatch(text) else None


def is_number(cell: str) -> bool:
    return parse(cell, ".") is not None or parse(cell, ",") is not None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def parse_all(cells: Sequence[str], decimal: str) -> Values:
    text = "".join(cells)
    if "_" not in text and not (decimal == "," and "." in text):
        with suppress(ValueError):  # the usual column, ten times as fast
            values = [float(cell.replace(decimal, ".")) for cell in cells]
            if math.isfinite(sum(values)):
                return list(values)
    known = {cell: parse(cell, decimal) for cell in set(cells)}
    return [known[cell] for cell in cells]


def decimal_evidence(cells: Sequence[str]) -> tuple[str | None, str | None]:
    """Return the decimal mark that the cells show, and a cell that reads both ways."""
    votes, ambiguous = [], None
    for cell in (cell for cell in cells if "." in cell or "," in cell):
        point, comma = parse(cell, "."), parse(cell, ",")
        if point is not None and comma is not None:
            ambiguous = ambiguous or cell
        elif point is not None or comma is not None:
            votes.append("." if comma is None else ",")
            if len(votes) == 25:
                break
    return max(".,", key=votes.count) if votes else None, ambiguous
