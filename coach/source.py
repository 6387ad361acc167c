"""Reads the student's functions as syntax trees."""

import ast
import inspect
import textwrap
from typing import Any


def definition(function: Any) -> ast.FunctionDef | None:
    """Return a function's syntax tree, numbered as in its file, if its source can be read."""
    try:
        lines, first = inspect.getsourcelines(function)
        tree = ast.parse(textwrap.dedent("".join(lines))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    return ast.increment_lineno(tree, first - 1) if isinstance(tree, ast.FunctionDef) else None


def statements(tree: ast.FunctionDef) -> list[ast.stmt]:
    """Return a function's body, less its docstring."""
    return tree.body[1:] if ast.get_docstring(tree) is not None else tree.body


def is_stub(function: Any) -> bool:
    """Say whether a function that reaches its TODO holds nothing of the student's."""
    tree = definition(function)
    written = [ast.unparse(statement) for statement in statements(tree)] if tree else []
    return all("check_" in line or line.startswith("raise ") for line in written)


def imported_by(node: ast.AST) -> set[str]:
    """Return the packages that a statement imports. A relative import names none."""
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
        return {node.module.partition(".")[0]}
    return set()


def is_set(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def changed_in(tree: ast.AST) -> list[str]:
    """Return the names that some code assigns, assigns into or calls a method of, in order."""
    names: list[str] = []
    match tree:
        case ast.comprehension():  # its variables are its own
            return []
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target))):
            names.append(ast.unparse(target))
        case ast.Name() | ast.Subscript() if is_set(tree):
            names.append(ast.unparse(tree))
    names += [name for child in ast.iter_child_nodes(tree) for name in changed_in(child)]
    return list(dict.fromkeys(name.partition("[")[0] for name in names if name != "_"))
