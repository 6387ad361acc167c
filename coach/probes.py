"""Asks more questions about a wrong result, and says only what the answers show."""

import inspect
import math
from fractions import Fraction
from typing import Any

from coach.replay import replay
from test_lab import Call, close, depth, flat, has_shape, plain, show


def observe(call: Call) -> str:
    got = plain(call.got)
    if got is None:
        return "The result is None. Is a `return`, or a `raise`, missing?"
    if isinstance(got, Exception):
        return "The error is returned, but it must be raised."
    if any(hasattr(x, "__next__") for x in flat(got)):
        return "The result is, or holds, a lazy iterator. list(...) turns it into a list."
    if depth(got) > 1 and len(got) > 1 and all(row is call.got[0] for row in call.got):
        return "Every row is the very same list, as `[row] * n` makes, so they change together."
    if any(isinstance(x, float) and math.isnan(x) for x in flat(got)):
        return "The result holds NaN, which comes of arithmetic on infinity."
    if math.inf in flat(got) and (call.shape is not None or call.want is not ...):
        return "The result holds infinity. Is a starting value never replaced?"
    if call.want is not ...:
        rows = len(call.args[0]) if call.args else 0
        return compare(got, call.want, rows) or each_row_alone(call) or unused(call)
    return miscount(got, call.shape) if call.shape else ""


def miscount(got: Any, shape: tuple[int | None, ...]) -> str:
    """Say how a result differs from lists of the given lengths."""
    if depth(got) != len(shape) and got != [] and has_shape(flat(got), (None,)):
        kinds = ["one number", "a flat list of numbers", "a list of rows", "rows of lists"]
        return f"That is {kinds[min(depth(got), 3)]}, where {kinds[len(shape)]} is due."
    part = got
    for length, whole in zip(shape, ["The list", "Its first row"]):
        if not isinstance(part, list):
            break
        if length is not None and len(part) != length:
            gap = f"{abs(len(part) - length)} too {'many' if len(part) > length else 'few'}"
            return f"{whole} has length {len(part)}, not {length}: {gap}."
        part = part[0] if part else None
    return ""


def each_row_alone(call: Call) -> str:
    """Try the rows one at a time, where the result has an entry or a term for each."""
    rows = call.args[0] if call.args else None
    if call.title or not isinstance(rows, list) or len(rows) < 2 or depth(rows) != 2:
        return ""

    def alone(i: int) -> Any:
        others = [x[i : i + 1] if has_shape(x, (len(rows),)) else x for x in call.args[1:]]
        return plain(replay(call, [rows[i : i + 1], *others]).got)

    answers, got = [alone(i) for i in range(len(rows))], plain(call.got)
    if isinstance(call.want, list):
        is_right_alone = close(answers, [[entry] for entry in call.want])
    else:
        is_right_alone = has_shape(answers, (len(rows),)) and close(sum(answers), call.want)
    if not is_right_alone:
        return ""
    for answer, which in [(answers[0], "first"), (answers[-1], "last")]:
        if close(got, answer) and not close(answers[0], answers[-1]):
            return f"Each row is right on its own, but together only the {which} one counts."
    if isinstance(got, list) and len(got) == len(rows) and close(got[0], call.want[0]):
        return "Each row is right on its own, so something carries over from one to the next."
    return "Each row is right on its own, so the fault is in how they are put together."


def compare(got: Any, want: Any, rows: int) -> str:
    """Say how a result is related to the right one."""
    if not has_shape(flat(got), (None,)) or not has_shape(flat(want), (None,)):
        return ""
    if is_pair(want):
        if not isinstance(got, list) or len(got) != 2 or not is_pair(got):
            return "That is not a pair of the two things that the docstring names."
        if close(got[::-1], want):
            return "The pair is the wrong way round."
        for got_half, want_half, which in zip(got, want, ["first", "second"]):
            if not close(got_half, want_half) and (words := compare(got_half, want_half, rows)):
                return f"Look at the pair's {which} half. {words}"
        return ""
    if isinstance(got, list) and isinstance(want, list) and (words := rearranged(got, want)):
        return words
    shape = shape_of(want)
    if not has_shape(got, shape):
        return miscount(got, shape)
    return by_a_constant(flat(got), flat(want), rows)


def shape_of(value: Any) -> tuple[int, ...]:
    return (len(value), *shape_of(value[0])) if isinstance(value, list) and value else ()


def is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and depth(value[0]) != depth(value[1])


def rearranged(got: list[Any], want: list[Any]) -> str:
    if depth(want) == 2 and close(got, [list(column) for column in zip(*want)]):
        return "That is the right result transposed: its rows should be its columns."
    if 0 < len(got) < len(want) and close(got, want[: len(got)]):
        return f"It is right as far as it goes, but stops after {len(got)} of {len(want)} entries."
    if 0 < len(got) < len(want) and close(got, want[-len(got) :]):
        return f"It holds only the last {len(got)} of the {len(want)} entries."
    if depth(got) == depth(want) and len(want) > 1 and close(got[::-1], want):
        return "Those are the right entries, in reverse order."
    return ""


def by_a_constant(got: list[float], want: list[float], rows: int) -> str:
    if close(got, [abs(x) for x in want]):
        return "That is right but for its minus signs, which are gone."
    if len(got) > 1 and close([x - 1 for x in got], want):
        return "Every number is 1 too large."
    largest = max(range(len(want)), key=lambda i: abs(want[i]), default=0)
    if not want or want[largest] == 0 or not 1e-3 < abs(got[largest] / want[largest]) < 1e3:
        return ""
    ratio = Fraction(got[largest] / want[largest]).limit_denominator(1000)
    if ratio == 1 or not close(got, [float(ratio) * x for x in want]):
        return ""
    if rows > 2 and rows in (ratio, 1 / ratio):
        return f"The result is {ratio} times what it should be, and there are {rows} rows."
    is_telling = ratio == -1 or len(set(want) - {0}) > 1  # one number is a multiple of any other
    return f"The result is {ratio} times what it should be." if is_telling else ""


def unused(call: Call) -> str:
    """Look for a row or a column of the data that makes no difference to the result."""
    rows = plain(call.args[0]) if call.args else []
    if depth(rows) != 2 or call.title:
        return ""
    n, d = len(rows), len(rows[0])

    def result(cells: list[tuple[int, int]], change: int) -> str:
        changed = plain(rows)
        for i, j in cells:
            changed[i][j] += change * (i + 1) * (max(map(abs, flat(rows))) or 1)
        return str(show(replay(call, [changed, *call.args[1:]]).got, 12))

    parts = {}
    for which, index in [("last", -1), ("first", 0)]:
        if d > 1:
            parts[f"the {which} number of each row"] = [(i, index) for i in range(n)]
        if n > 1:
            parts[f"the {which} row"] = [(index % n, j) for j in range(d)]
    original = result([], 0)
    idle = [w for w, cells in parts.items() if result(cells, 99) == original == result(cells, -99)]
    name = next(iter(inspect.signature(call.examiner.find(call.step)).parameters))
    if not idle:
        return ""
    if idle == list(parts):
        return f"The result stays the same when the numbers in `{name}` are changed."
    return f"In `{name}`, changing {idle[0]} makes no difference to the result."


def first_difference(got: Any, want: Any, path: str = "") -> str:
    """Point at the first wrong entry, where the two have the same shape."""
    if has_shape(got, ()) and has_shape(want, ()):
        if math.isclose(got, want, rel_tol=1e-8, abs_tol=1e-9 if want == 0 else 0):
            return ""
        digits = 12 if math.isclose(got, want, rel_tol=1e-3) else 4
        return f"The first wrong entry is {path}: {show(got, digits)}, not {show(want, digits)}."
    if isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        found = (first_difference(g, w, f"{path}[{i}]") for i, (g, w) in enumerate(zip(got, want)))
        return next(filter(None, found), "")
    return ""
