"""A table of the student's variables each time round their loop, as a tutor would draw it."""

import ast
from dataclasses import dataclass, field
from random import Random
from types import FrameType
from typing import Any

from coach.replay import replay
from coach.source import changed_in, definition
from test_lab import Call, Stuck, show, where

WIDTH, WIDEST_CELL, MOST_ROWS = 92, 34, 5
Row = dict[str, str]


@dataclass
class Loop:
    """What one loop did, the first time that it was reached."""

    node: ast.For | ast.While
    rows: list[Row] = field(default_factory=list)
    states: dict[str, set[str]] = field(default_factory=dict)  # to the last digit, unlike a row
    last_line: int = 0
    is_over: bool = False

    def holds(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.body[-1].end_lineno or 0)

    def see(self, frame: FrameType, event: str) -> None:
        """Add a row whenever the loop's body is left."""
        is_inside = event == "line" and self.holds(frame.f_lineno)
        has_begun = is_inside or self.last_line > 0
        if self.is_over or not has_begun or event == "exception":
            return
        was_in_the_body = self.last_line >= self.node.body[0].lineno
        if was_in_the_body and (frame.f_lineno == self.node.lineno or not is_inside):
            self.rows.append(values(frame))
            for name, value in frame.f_locals.items():
                self.states.setdefault(name, set()).add(repr(value))
        if is_inside:
            self.last_line = frame.f_lineno
        else:
            self.is_over = True


def table(call: Call, function: Any, line: int) -> list[str]:
    """Replay the call, and return the lines of a table for the loop that matters most."""
    tree = definition(function)
    if tree is None:
        return []
    loops = [Loop(node) for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]
    at_the_end: Row = {}

    def watch(frame: FrameType, event: str) -> None:
        if frame.f_code is function.__code__:
            for loop in loops:
                loop.see(frame, event)
            if event == "return" and not at_the_end:
                at_the_end.update(values(frame))

    run = replay(call, watch=watch)
    ran = [loop for loop in loops if loop.rows]
    if not ran:
        names = [name for name in changed_in(tree) if name in at_the_end][-MOST_ROWS:]
        width = max(map(len, names), default=0)
        rows = [f"      {name:{width}}  {shorten(at_the_end[name], 72)}" for name in names]
        return ["  your variables at the end", *rows] if rows else []
    # A loop around the line at fault, or one that never ended. Of equals, the outermost.
    loop = max(ran, key=lambda x: (x.holds(line) or not x.is_over, len(x.rows) > 1))
    place = where(function.__code__.co_filename, loop.node.lineno)
    title = f"  your variables, each time round the loop at {place}"
    names = columns(loop, tree)
    lines = [*grid(loop, names), ending(loop, names, isinstance(run.error, Stuck))]
    return [title, *(f"      {text}" for text in lines if text)]


def values(frame: FrameType) -> Row:
    items = frame.f_locals.items()
    return {name: show(x) for name, x in items if not callable(x) and not isinstance(x, Random)}


def columns(loop: Loop, tree: ast.FunctionDef) -> list[str]:
    """Return what the loop changes, then the other variables that it reads. Not inner counters."""
    inner = [n.target for n in ast.walk(loop.node) if isinstance(n, ast.For) and n is not loop.node]
    counters = {name for target in inner for name in changed_in(target)}
    used = {node.id for node in ast.walk(loop.node) if isinstance(node, ast.Name)} - counters
    names = dict.fromkeys([*changed_in(loop.node), *changed_in(tree)])
    return [name for name in names if name in used and name in loop.rows[-1]]


def grid(loop: Loop, names: list[str]) -> list[str]:
    rows = loop.rows
    if len(rows) > MOST_ROWS:
        rows = [*rows[: MOST_ROWS - 2], dict.fromkeys(names, "..."), rows[-1]]
    lines = [""] * (len(rows) + 1)
    for name in names:
        cells = [name, *(shorten(row.get(name, ""), WIDEST_CELL) for row in rows)]
        width = max(map(len, cells))
        if len(lines[0]) + width <= WIDTH:
            lines = [f"{text}{cell:{width + 2}}" for text, cell in zip(lines, cells)]
    return [text.rstrip() for text in lines]


def ending(loop: Loop, names: list[str], was_stopped: bool) -> str:
    count = "once" if len(loop.rows) == 1 else f"{len(loop.rows)} times"
    same = [name for name in names if len(loop.states[name]) == 1]
    is_long = len(loop.rows) > 4 * MOST_ROWS
    remark = f", and {', '.join(same)} never changed" if same and is_long else ""
    if was_stopped and not loop.is_over:
        return f"It went round {count}{remark}. The table stops there."
    for node in ast.walk(loop.node):
        if isinstance(node, ast.Return | ast.Raise | ast.Break) and node.lineno == loop.last_line:
            word = type(node).__name__.lower()
            return f"It went round {count}{remark}. The `{word}` on line {node.lineno} ended it."
    return f"It went round {count}{remark}." if len(loop.rows) > MOST_ROWS else ""


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."
