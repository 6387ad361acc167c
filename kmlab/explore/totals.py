"""Finds the rows that only sum up the others. Their numbers decide, never the name alone."""

import math
import re
from collections.abc import Callable
from statistics import fmean, median, stdev

from kmlab.explore.numbers import is_number, parse, parse_all
from kmlab.explore.rows import Row

Statistic = Callable[[list[float]], float]
STATISTICS: dict[str, Statistic] = {"mean": fmean, "average": fmean, "avg": fmean, "median": median}
STATISTICS |= {"sd": stdev, "std": stdev, "stdev": stdev, "min": min, "max": max, "count": len}
TOTAL = re.compile(r"total|summe|gesamt|\bsum\b")


def without_totals(rows: list[Row]) -> list[Row]:
    kept: list[Row] = []
    start = 0  # of the rows that a subtotal would add up
    for i, row in enumerate(rows):
        title = next(filter(None, row.cells)).casefold().rstrip(":.")
        above = kept if i >= len(rows) - 10 else []  # a summary of them all is at the foot
        if TOTAL.search(title):  # beside its sums, it may hold rates
            groups = [kept[start:], above] if i else [rows[1:]]
            is_summary = any(share_matching(row, math.fsum, group) >= 0.5 for group in groups)
            start = len(kept)
        elif title in STATISTICS:
            is_summary = share_matching(row, STATISTICS[title], above) == 1
        else:
            is_summary = row is rows[-1] and i > 4 and share_matching(row, math.fsum, kept) == 1
        if not is_summary:
            kept.append(row)
    return kept


def share_matching(row: Row, statistic: Statistic, group: list[Row]) -> float:
    """Return the share of a row's numbers that are that statistic of the group, as rounded."""

    def matches(j: int, decimal: str) -> bool:
        if (written := parse(row.cells[j], decimal)) is None:
            return False
        cells = [other.cells[j] for other in group if j < len(other.cells)]
        values = [value for value in parse_all(cells, decimal) if value is not None]
        if len(values) < 2 or not any(values):
            return False
        places = len(row.cells[j].partition(decimal)[2])
        return math.isclose(statistic(values), written, rel_tol=1e-4, abs_tol=0.51 * 0.1**places)

    filled = [j for j, cell in enumerate(row.cells) if is_number(cell)]
    return sum(matches(j, ".") or matches(j, ",") for j in filled) / max(1, len(filled))
