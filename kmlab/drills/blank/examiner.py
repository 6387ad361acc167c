"""Calls an `answer.py` of any style, and allows for its luck."""

import ast
import inspect
import random
import re
import traceback
from functools import cache
from math import isnan
from statistics import StatisticsError, mode

from test_lab import Examiner, Failure, Stuck, flat, is_students, plain

try:
    import numpy
except ImportError:
    numpy = None

LUCK = 0.15  # the share of like cases that an answer may get wrong, since it may draw at random
CLASH = "broadcast|boolean index|inhomogeneous|not aligned|mismatch|out of bounds|must be square"


class BlankExaminer(Examiner):
    def __init__(self, tests):
        super().__init__(tests)
        self.name = "answer"
        self.rng = random.Random(0)

    def ask(self, step, X, k, wrap=lambda function: function):
        """Call the answer with the form of X that it seems to want, or else with the other."""
        self.troubles.clear()  # any so far were put down to luck
        function, seed, calls = wrap(self.find(step)), self.rng.getrandbits(32), []
        forms = [list, numpy.array] if numpy else [list]
        for form in reversed(forms) if uses_numpy(self.loaded[0]) else forms:
            random.seed(seed)  # so that the same code gets the same report
            if numpy:
                numpy.random.seed(seed)
            calls.append(self.call(step, function, (form(X), k), {}))
            if not isinstance(calls[-1].error, TypeError | ValueError | AttributeError):
                break
        return calls[0] if calls[-1].error else calls[-1]

    def check_side_effects(self, call, _state, arguments):
        """Any generator will do, but X is the caller's."""
        before, after = [getattr(X, "tolist", X.copy)() for X in (call.args[0], arguments[0])]
        if after != before and not call.error:
            call.got, call.title = after, "X"
            call.reject(
                "unchanged",
                "It changed the caller's data. A slice is a view of an array, "
                "a row is shared with its list, and -= works in place.",
            )


@cache
def uses_numpy(module):
    """Say whether a module uses a name that it imports from NumPy."""
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    imports = [n for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    names = {a.asname or a.name for n in imports if "numpy" in ast.unparse(n) for a in n.names}
    used = {node.id for node in nodes if isinstance(node, ast.Name)} | {"*"}
    return any(name.partition(".")[0] in used for name in names)


def usually(check, calls, trials):
    """Fail if more of the calls fail a check than luck can explain, for the commonest reason."""
    reasons = []
    for call in calls:
        try:
            check(call)
        except Failure as failure:
            reasons.append(failure.why)
            if len(reasons) > LUCK * trials and failure.why == mode(reasons):
                raise


def expect_no_error(call):
    """Fail if the call raised an error, and say what the answer's variables show of the cause."""
    if not call.error:
        return
    frames = [f for f, _ in traceback.walk_tb(call.error.__traceback__) if is_students(f)]
    variables = {name: x for frame in frames for name, x in frame.f_locals.items()}
    shapes = [f"{name} {x.shape}" for name, x in variables.items() if getattr(x, "ndim", 0)]
    why = ""
    if shapes and re.search(CLASH, str(call.error)):
        why = f"The shapes do not fit: {', '.join(shapes)}. Check each axis and transpose. "
        why += "A point is a row, and axis=0 runs over the points."
    elif isinstance(call.error, Stuck) and any(map(has_nan, variables.values())):
        why = "A variable holds NaN, which never settles. It comes of 0 / 0, or a mean of nothing."
    elif call.step == "kmeans" and isinstance(call.error, ZeroDivisionError | StatisticsError):
        why = "Did a cluster go empty? It then has no mean, and needs a rule of its own."
    call.reject("a result", why)


def has_nan(value):
    return any(isinstance(x, float) and isnan(x) for x in flat(plain(value)))
