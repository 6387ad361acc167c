"""Adds to a failure what a tutor would say about it."""

import math
import re

from test_lab import Failure, flat, plain


def explain(failure: Failure, *, search: bool = True) -> None:
    if failure.call and not failure.why:
        failure.why = plain_words(failure.error or plain(failure.call.got))


def plain_words(answer: object) -> str:
    if answer is None:
        return "The result is None. Is a `return`, or a `raise`, missing?"
    if re.match("'(tuple|CheckedPoints)' object (does(n't| not) support|has no)", str(answer)):
        return "That is a tuple, which cannot be changed. list(...) makes a copy that can."
    if any(isinstance(x, float) and not math.isfinite(x) for x in flat(answer)):
        return "The result holds NaN or infinity."
    if hasattr(answer, "__next__"):
        return "The result is a lazy iterator. list(...) turns it into a list."
    return ""
