"""Finds a student's latest definitions in a notebook, where any variable may hide one."""

import __future__

import ast
import builtins
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from unittest.mock import patch

from coach.source import definition, imported_by


@contextmanager
def definitions_in_view(shell: Any) -> Iterator[set[str]]:
    """For a moment, bring back what variables hide. Yield the names of those variables.

    `inertia = inertia(...)` loses the function for good, so it is made again from its cell.
    """
    names, before = shell.user_ns, dict(shell.user_ns)
    own = {name: value for name, value in names.items() if is_own(value)}
    with patch.dict(names):
        for name in before.keys() & vars(builtins).keys():
            if not name.startswith("_"):
                del names[name]
        for cell in shell.history_manager.input_hist_parsed:
            for node in statements(cell):
                is_lost = isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name not in own
                if is_lost or imported_by(node) & sys.stdlib_module_names:
                    run(node, shell.compile.cache(cell), names)
        names.update(own)
        changed = {name for name, value in before.items() if names.get(name, ...) is not value}
        yield changed - {"check", *shell.user_ns_hidden}


def is_own(value: object) -> bool:
    is_definition = inspect.isroutine(value) or inspect.isclass(value)
    return is_definition and getattr(value, "__module__", None) == "__main__"


def statements(cell: str) -> list[ast.stmt]:
    """Return what is in a cell, or nothing if it has a syntax error."""
    try:
        return ast.parse(cell).body
    except (SyntaxError, ValueError):
        return []


def run(node: ast.stmt, filename: str, names: dict[str, Any]) -> None:
    lazy_annotations = __future__.annotations.compiler_flag  # `Point` may be a variable by now
    with suppress(Exception):  # the student saw that when the cell ran
        exec(compile(ast.Module([node], []), filename, "exec", lazy_annotations), names)


def packages_used(step: str, names: dict[str, Any]) -> set[str]:
    """Return the packages that a step relies on, itself or through the student's own functions."""
    packages, reached = set(), [step]
    for name in reached:
        value = names[name]
        if not is_own(value):
            source = getattr(value, "__name__" if inspect.ismodule(value) else "__module__", None)
            packages.add((source or type(value).__module__).partition(".")[0])
        elif tree := definition(value):
            packages.update(*map(imported_by, ast.walk(tree)))
            used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            local = inspect.unwrap(value).__code__.co_varnames
            reached += (used & names.keys()) - {*reached, *local}
    return packages - {"__main__"}
