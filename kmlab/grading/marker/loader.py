"""Imports a student's files one top-level statement at a time.

A statement that fails or does not end is skipped. So it costs only the functions that need it,
and a trial, a plot or an unused import costs nothing.
"""

import __future__

import ast
import builtins
import math
import sys
from contextlib import suppress
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import ismodule
from pathlib import Path
from types import ModuleType
from typing import Any

from kmlab.grading.syntax import parse
from kmlab.judge.worker import Worker
from test_lab import STEPS, TIME_LIMIT, Failure, attempt

COURSE = ("solution", "test_lab", "conftest", "coach", "kmlab")
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag  # so that np.ndarray in one is harmless


class Loader:
    def __init__(self, worker: Worker, reference: dict[str, Any]) -> None:
        self.worker, self.scratch = worker, Path.cwd()
        self.called = {name for name, value in reference.items() if callable(value)}
        self.steps = [*STEPS, *worker.lab.steps]
        self.modules: list[ModuleType] = []
        self.unparsed: dict[str, SyntaxError] = {}  # by the name of the function that it is in
        self.lost: dict[str, BaseException] = {}  # why each name was never set
        vars(builtins).update(get_ipython=Shell, display=print)

    def find_spec(self, name: str, path: Any, *_: object) -> ModuleSpec | None:
        if name in COURSE:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        spec = PathFinder.find_spec(name, path)
        is_source = spec and isinstance(spec.loader, SourceFileLoader)
        if spec and is_source and self.scratch in Path(str(spec.origin)).parents:
            spec.loader.exec_module = self.load  # type: ignore[union-attr, method-assign]
        return spec

    def load(self, module: ModuleType) -> None:
        self.modules.append(module)
        path = Path(str(module.__file__))
        statements, errors = parse(path.read_text("utf-8"), str(path))
        self.unparsed |= errors
        nodes = (node for statement in statements for node in ast.walk(statement))
        calls = (node.func for node in nodes if isinstance(node, ast.Call))
        self.called |= {function.id for function in calls if isinstance(function, ast.Name)}
        for error in list(errors.values())[:3]:
            self.point_out(Failure("", error=error))
        for statement in statements:
            for part in one_import_each(statement):
                task = f"{path.relative_to(self.scratch)}:{part.lineno}"
                if failure := self.worker.run(task, partial(self.execute, part, module)):
                    self.lost = dict.fromkeys(names_set_by(part), failure.error) | self.lost
                    if isinstance(failure.error, SyntaxError):  # such as a `return` at the margin
                        self.point_out(failure)

    def point_out(self, failure: Failure) -> None:
        self.worker.tell(note=" at ".join([failure.raised, *failure.places[-1:]]))

    def execute(self, statement: ast.stmt, module: ModuleType) -> None:
        names = vars(module)
        code = compile(ast.Module([statement], []), names["__file__"], "exec", LAZY_ANNOTATIONS)
        seconds = 2 * TIME_LIMIT  # as much as the whole file has at home
        if isinstance(statement, ast.Import | ast.ImportFrom):
            seconds = math.inf  # each of its own statements has a limit
        elif any(step in code.co_names for step in self.steps):
            seconds = TIME_LIMIT / 6  # a trial is not worth waiting for
        before = {name: (vars(builtins) | names).get(name) for name in code.co_names}
        _, error = attempt(partial(exec, code, names), seconds)
        for name, value in before.items():
            is_needed = ismodule(value) or (callable(value) and name in self.called)
            is_data = not (callable(names.get(name, value)) or ismodule(names.get(name, value)))
            if is_needed and is_data:
                names[name] = value  # it was lost to a trial, such as `sum = 0` in a notebook
        if error:
            raise error

    def root_cause(self, step: str, error: BaseException | None) -> BaseException | None:
        """Return the error that left a step, or a name that it uses, undefined."""
        lost, cause = self.lost | self.unparsed, None
        name = error.name if isinstance(error, NameError) else None
        is_defined = step in vars(self.worker.lab.loaded[0])
        if not is_defined or (step in lost and isinstance(error, NotImplementedError)):
            name = step if step in lost else "*"
        while name in lost:
            cause = lost.pop(str(name))
            name = cause.name if isinstance(cause, NameError) else None
        if isinstance(banned := cause or error, ModuleNotFoundError):
            banned.msg = f"{banned.name} is neither in the standard library nor a file of yours"
            return banned
        return cause


def one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    fields: list[Any] = [vars(statement) | {"names": [name]} for name in statement.names]
    return [type(statement)(**each) for each in fields]


def names_set_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import([alias]) | ast.ImportFrom(_, [alias]):
            return [alias.asname or alias.name.partition(".")[0]]
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]


class Shell:
    """Stands in for IPython, in the calls that a notebook's magics become."""

    def run_line_magic(self, magic: str, code: str) -> object:
        caller = sys._getframe(1)
        if magic == "time":
            with suppress(SyntaxError):  # it may be a statement
                return eval(code, {**caller.f_globals, **caller.f_locals})
            exec(code, caller.f_globals, caller.f_locals)
        return None

    def run_cell_magic(self, _magic: str, _line: str, code: str) -> None:
        exec(code, sys._getframe(1).f_globals)
