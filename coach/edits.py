"""The small edits that undo common slips, the likeliest first.

Each generator changes a function's syntax tree in place, yields the line with what to look at
there, and then puts the tree back. The words never give the edit itself.
"""

import ast
from collections.abc import Iterator
from typing import Any

Edit = tuple[int, str]
Variants = Iterator[tuple[str, str]]  # other source for a node, and what to look at
LOOPS = (ast.For, ast.While)
ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
ALIKE = [
    ["min", "max", "sum"],
    ["any", "all"],
    ["math.dist", "squared_distance"],
    ["norm", "normalize", "fix_sign", "sum"],
    ["random", "rng"],
]
WRAPPERS = ["{} - 1", "{} + 1", "{} ** 2", "abs({})", "{}[0]", "[{}]", "list({})"]
WRAPPERS += ["math.sqrt({})", "fix_sign({})", "normalize({})", "len({})"]


def edits(tree: ast.FunctionDef) -> Iterator[Edit]:
    stored = [
        n.id
        for n in ast.walk(tree)
        if isinstance(getattr(n, "ctx", None), ast.Store) and isinstance(n, ast.Name)
    ]
    names = list(
        dict.fromkeys([a.arg for a in ast.walk(tree.args) if isinstance(a, ast.arg)] + stored)
    )
    yield from replacements(tree, lambda node: other_statements(node, names))
    yield from replacements(tree, other_operators)
    yield from moves(tree, count=1)
    yield from replacements(tree, other_numbers)
    yield from replacements(tree, lambda node: other_names(node, names))
    yield from replacements(tree, less)
    yield from replacements(tree, more)
    yield from moves(tree, count=2)


def other_statements(node: ast.AST, names: list[str]) -> Variants:
    text = ast.unparse
    match node:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            yield f"{text(target)} += {text(value)}", "it throws away the value that was there"
        case ast.Assign(targets=[ast.Tuple(elts=[a, b])], value=value):
            yield f"{text(b)}, {text(a)} = {text(value)}", "look at the order of the two names"
        case ast.AugAssign(target=target, value=value):
            for operator in ["=", "+=", "-=", "*=", "/="]:
                yield f"{text(target)} {operator} {text(value)}", "look at how it assigns"
        case ast.Expr(value=ast.Call(func=ast.Name()) | ast.BinOp() | ast.ListComp() as value):
            for name in names:
                yield f"{name} = {text(value)}", "it works something out, and nothing keeps it"
            yield f"return {text(value)}", "it works something out, and nothing keeps it"
        case ast.Expr(value=ast.Compare(left=left, comparators=[right])):
            yield f"{text(left)} = {text(right)}", "it compares, and nothing keeps the answer"
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from (
                (word, "look at where the loop goes next") for word in ("break", "continue")
            )


def other_operators(node: ast.AST) -> Variants:
    text = f"`{ast.unparse(node)}`" if isinstance(node, ast.expr) else ""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            a, b, own = (
                f"({ast.unparse(left)})",
                f"({ast.unparse(right)})",
                ARITHMETIC.get(type(op)),
            )
            if own in ("+", "-") and b == "(1)":
                yield a, f"is {text} off by one?"
            powers = ["**"] if isinstance(right, ast.Constant) else []
            for operator in [*ARITHMETIC.values(), *powers]:
                yield f"{a} {operator} {b}", f"look at the operator in {text}"
            if own:
                yield f"{b} {own} {a}", f"look at the order in {text}"
            for grouping in regrouped(node):
                yield grouping, f"look at what is worked out first in {text}"
        case ast.Compare(left=left, comparators=[right]):
            for operator in ["<", "<=", ">", ">=", "==", "!="]:
                other = f"({ast.unparse(left)}) {operator} ({ast.unparse(right)})"
                yield other, f"look at the comparison {text}"
        case ast.BoolOp(op=op, values=values):
            word = " or " if isinstance(op, ast.And) else " and "
            yield word.join(f"({ast.unparse(v)})" for v in values), f"look at the logic of {text}"
        case ast.Call(func=func, args=args, keywords=keywords) if len(args) > 1:
            for i in range(len(args) - 1):
                swapped = [*args[:i], args[i + 1], args[i], *args[i + 2 :]]
                other = ast.unparse(ast.Call(func, swapped, keywords))
                yield other, f"look at the order of the arguments in {text}"
        case ast.Subscript(value=ast.Subscript(value=table, slice=i), slice=j):
            other = f"{ast.unparse(table)}[{ast.unparse(j)}][{ast.unparse(i)}]"
            yield other, f"look at the order of the indices in {text}"


def regrouped(node: ast.BinOp) -> Iterator[str]:
    """Yield `a / (b - c)` for `a / b - c`, and `(a - b) / c` for `a - b / c`."""
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):
        yield ast.unparse(ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right)))
    if isinstance(right, ast.BinOp):
        yield ast.unparse(ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right))


def other_numbers(node: ast.AST) -> Variants:
    match node:
        case ast.Constant(value=bool(value)):
            yield str(not value), f"look at the {value}"
        case ast.Constant(value=int(value) | float(value)):
            for number in dict.fromkeys([value - 1, value + 1, 0, -1, "1e999"]):
                yield f"({number})", f"look at the number {value}"
        case ast.Attribute(attr="inf") | ast.Call(args=[ast.Constant(value="inf")]):
            yield from ((number, "look at the infinity") for number in ("0", "(-1e999)"))


def other_names(node: ast.AST, names: list[str]) -> Variants:
    if isinstance(node, ast.Name | ast.Attribute):
        own = ast.unparse(node)
        alike = [name for group in [*ALIKE, names] if own in group for name in group]
        if isinstance(node, ast.Attribute) and node.attr in ("append", "extend"):
            alike = [f"{ast.unparse(node.value)}.{method}" for method in ("append", "extend")]
        yield from ((name, f"is `{own}` the right name there?") for name in alike)


def less(node: ast.AST) -> Variants:
    match node:
        case ast.BinOp(left=left, right=right) | ast.BoolOp(values=[left, right]):
            parts = [left, right]
        case ast.Call(args=[part, *_]) | ast.UnaryOp(operand=part) | ast.Subscript(value=part):
            parts = [part]
        case ast.List(elts=[part]):
            parts = [part]
        case ast.stmt():
            yield "pass", "is it needed at all?"
            return
        case _:
            parts = []
    yield from ((f"({ast.unparse(p)})", f"is all of `{ast.unparse(node)}` needed?") for p in parts)


def more(node: ast.AST) -> Variants:
    if isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        own = ast.unparse(node)
        for wrapper in WRAPPERS:
            words = "off by one" if wrapper.endswith(" 1") else "a step short"
            yield wrapper.format(f"({own})"), f"is `{own}` {words}?"


def replacements(tree: ast.FunctionDef, variants: Any) -> Iterator[Edit]:
    """Put each of its variants in the place of each node, from the last line to the first."""
    for parent, name, index, node in sorted(slots(tree), key=lambda slot: -slot[3].lineno):
        for source, words in variants(node):
            try:
                (new,) = ast.parse("\n" * (node.lineno - 1) + source).body
            except SyntaxError:
                continue
            put(parent, name, index, new if isinstance(node, ast.stmt) else new.value)
            yield node.lineno, words
        put(parent, name, index, node)


def slots(tree: ast.FunctionDef) -> Iterator[tuple[ast.AST, str, int | None, Any]]:
    """Yield each statement and expression of the body, after the place that holds it."""
    for parent in ast.walk(tree):
        for name, value in ast.iter_fields(parent):
            is_signature = name in ("annotation", "returns", "decorator_list", "kw_defaults")
            children = enumerate(value) if isinstance(value, list) else [(None, value)]
            for index, child in children:
                if isinstance(child, ast.stmt | ast.expr) and not is_signature:
                    yield parent, name, index, child


def put(parent: ast.AST, name: str, index: int | None, node: ast.AST) -> None:
    if hasattr(node, "ctx"):
        old = getattr(parent, name) if index is None else getattr(parent, name)[index]
        node.ctx = getattr(old, "ctx", node.ctx)
    if index is None:
        setattr(parent, name, node)
    else:
        getattr(parent, name)[index] = node


def moves(tree: ast.FunctionDef, count: int) -> Iterator[Edit]:
    """Move each run of `count` statements to each other place."""
    for block, around in list(blocks(tree)):
        for start in range(len(block) - count + 1):
            moved = block[start : start + count]
            block[start : start + count] = [ast.copy_location(ast.Pass(), moved[0])]
            for target, new_around in list(blocks(tree)):
                for position in range(len(target) + 1):
                    target[position:position] = moved
                    yield moved[0].lineno, whereabouts(around, new_around)
                    del target[position : position + count]
            block[start : start + 1] = moved


def blocks(node: Any, around: tuple[Any, ...] = ()) -> Iterator[tuple[list[Any], tuple[Any, ...]]]:
    """Yield each list of statements, with the loops and `if`s that it is inside."""
    for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
        if block:
            yield block, around
        for statement in block:
            yield from blocks(statement, (*around, statement))


def whereabouts(old: tuple[Any, ...], new: tuple[Any, ...]) -> str:
    entered = [("inside", node) for node in new if node not in old]
    left = [("outside", node) for node in old if node not in new]
    for side, node in sorted(entered[::-1] + left, key=lambda x: not isinstance(x[1], LOOPS)):
        kind = "loop" if isinstance(node, LOOPS) else f"`{type(node).__name__.lower()}`"
        return f"it belongs {side} the {kind} on line {node.lineno}"
    return "it comes too early or too late"
