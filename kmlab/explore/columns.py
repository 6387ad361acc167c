"""Decides what each column is: a feature, the label, or neither."""

import re
from itertools import pairwise
from statistics import median

from kmlab.explore.numbers import Values, is_missing
from kmlab.explore.table import Table

FEW, MOST_CLASSES = 10, 50  # how many different values a code and a label can have
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|idx|uuid)|id[\W_].*|index|key|row.?(no|num|number|id|names?)?|n[or]\.?|#"
    r"|unnamed: \d+|zip|(zip|post).?code|phone)|.*[a-z](Id|ID)"
)
SERIAL_NAME = re.compile(r"(?i:.*[^aciou]id|.*[\W_](number|no|nr|key|code)\.?)|.*[a-z](Number|No)")
DATE_NAME = re.compile(r"(?i)(model.?)?year|yr|month|day")
LABEL_NAME = re.compile(
    r"(?i)(.*[\W_])?(label|class|target|species|cultivar|variety|digit|category|group|cluster"
    r"|segment|diagnosis|outcome|type)"
)
RESULTS = re.compile(r"(\0cluster( \(\d+\))?(\0pc[12]( \(\d+\))?)+)+$")


def reasons_to_leave_out(table: Table, columns: dict[str, Values]) -> dict[str, str]:
    """Return why, for each column that is not a feature."""
    reasons = {}
    if added := RESULTS.search("\0".join(table.columns)):
        reasons = dict.fromkeys(added[0].split("\0")[1:], "added by --out")
    numeric = {}
    for name in (name for name in columns if name not in reasons):
        present = [value for value in columns[name] if value is not None]
        if reason := plain_reason(name, table.columns[name], present):
            reasons[name] = reason
        else:
            numeric[name] = present

    whole = [name for name, values in numeric.items() if all(map(float.is_integer, values))]
    guesses = {name: reason for name in whole if (reason := id_or_date(name, numeric))}
    counts = {name: len(set(values)) for name, values in numeric.items() if name not in guesses}
    if not counts:  # there is no measurement for them to stand beside
        return reasons
    few = min(FEW, max(counts.values()) / 3)
    codes = [name for name in whole if name in counts and counts[name] <= few]
    if len(codes) <= 0.75 * len(counts):  # or else it is a table of answers or traits
        guesses |= dict.fromkeys(codes, "codes")
    return reasons | guesses


def plain_reason(name: str, cells: tuple[str, ...], present: list[float]) -> str | None:
    """Return a reason that a column shows on its own."""
    gaps = sum(map(is_missing, cells)) if len(present) < len(cells) else 0
    words = len(cells) - len(present) - gaps
    if words > min(len(present), max(2, len(present) / 5)):
        return "partly text" if present else "text"
    if 2 * len(present) < len(cells):
        return "mostly empty"
    distinct = set(present)
    if len(distinct) == 1 and len(present) > 2 and not words:
        return "constant"
    if all(map(float.is_integer, distinct)):
        is_serial = SERIAL_NAME.fullmatch(name) and len(distinct) >= 0.9 * len(present)
        if is_serial or ID_NAME.fullmatch(name):
            return "ids"
        if LABEL_NAME.fullmatch(name) and len(distinct) <= MOST_CLASSES:
            return "codes"
    return None


def id_or_date(name: str, numeric: dict[str, list[float]]) -> str | None:
    values = numeric[name]
    if DATE_NAME.fullmatch(name) or all(1900 <= value < 2100 for value in values):
        return "dates"
    if len(set(values)) < FEW:
        return None
    for order in (values, sorted(values)):
        if sum(b == a + 1 for a, b in pairwise(order)) > 0.8 * len(values):
            return "ids"
    if name == "column 1" and len(set(values)) >= 0.9 * len(values):
        others = (median(map(abs, numeric[other])) for other in numeric if other != name)
        return "ids" if median(values) > 100 * max(others, default=0) else None
    return None


def guess_label(table: Table, left_out: dict[str, str]) -> str | None:
    """Of text and codes: the one named like a label, else the last column, else the simplest."""
    *_, last = (name for name in table.columns if left_out.get(name) != "added by --out")
    ranked = []
    for name, reason in left_out.items():
        count = sum(not is_missing(cell) for cell in set(table.columns[name]))
        if reason in ("text", "partly text", "codes") and 2 <= count <= min(
            MOST_CLASSES, len(table.lines) / 2
        ):
            ranked.append((not LABEL_NAME.fullmatch(name), name != last, count, name))
    return min(ranked)[-1] if ranked else None


def is_copy(values: Values, label: tuple[str, ...]) -> bool:
    """Say whether a column has one value for each class of the label, and so gives it away."""
    classes, pairs = len(set(label)), set(zip(values, label))
    return len(pairs) == classes and len(set(values)) == classes and classes <= len(label) / 2
