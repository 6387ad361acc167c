"""Finds the line at fault by experiment: one small edit there makes the step's tests pass."""

import ast
import inspect
import re
import time
import warnings
from dataclasses import dataclass
from types import CodeType
from typing import Any

from coach.edits import edits
from coach.replay import Replay, replay
from coach.source import definition, statements
from coach.suite import failures_of
from test_lab import Call, attempt, close, plain, show

PATIENCE = 1.5  # seconds of processor time
# An edit to such code could make a loop that runs inside C, where no limit can stop it.
UNSTOPPABLE = re.compile(
    r"\b(itertools|repeat|cycle)\b|[^.]count\(|(= |append\(|extend\()(map|filter|zip|enumerate)\("
)


@dataclass(frozen=True)
class Suspect:
    function: Any
    line: int
    words: str


def find_suspect(call: Call, before: Replay, functions: list[Any]) -> Suspect | None:
    deadline = time.thread_time() + PATIENCE
    searches = []
    for function in functions:
        if tree := definition(function):
            tree.body = statements(tree)
            if not UNSTOPPABLE.search(ast.unparse(tree)) and not shares_state(function, tree):
                searches.append((function, tree, edits(tree)))
    while searches and time.thread_time() < deadline:
        function, tree, remaining = search = searches.pop(0)  # the functions take turns
        if edit := next(remaining, None):
            if is_repair(tree, function, call, before):
                return Suspect(function, *edit)
            searches.append(search)
    return None


def shares_state(function: Any, tree: ast.FunctionDef) -> bool:
    """Say whether an edit could leave something behind, and so change a later test's verdict."""
    outside = inspect.getclosurevars(function).globals.values()
    has_global = any(isinstance(node, ast.Global) for node in ast.walk(tree))
    return has_global or any(isinstance(value, list | dict | set) for value in outside)


def is_repair(tree: ast.FunctionDef, function: Any, call: Call, before: Replay) -> bool:
    lab, original = call.examiner, function.__code__
    saved = lab.troubles, lab.time_limit
    lab.troubles, lab.time_limit = {}, 0.3
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            module = compile(ast.Module([tree], []), original.co_filename, "exec")
        codes = [x for x in module.co_consts if isinstance(x, CodeType)]
        function.__code__ = next(code for code in codes if code.co_name == tree.name)
        return looks_better(call, before) and next(failures_of(lab, call.step), None) is None
    except Exception:  # most edits make nonsense, such as a `break` outside its loop
        return False
    finally:
        function.__code__ = original
        lab.troubles, lab.time_limit = saved


def looks_better(call: Call, before: Replay) -> bool:
    """Say whether the failing call alone gives hope, which is far quicker than all the tests."""
    after = replay(call)
    if after.error and not isinstance(after.error, RuntimeError):  # a ConvergenceError can be right
        return False
    if call.want is ...:
        return outcome(after) != outcome(before)
    part = attempt(lambda: call.pick(after.got))[0] if call.pick else after.got
    return bool(close(plain(part), call.want, digits=2))


def outcome(run: Replay) -> tuple[object, ...]:
    return type(run.error), show(run.got, 12), run.side_effects
