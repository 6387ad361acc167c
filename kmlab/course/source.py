"""Edits Python source one function at a time, leaving every other byte alone."""

import ast
import re
from collections.abc import Collection

from kmlab.course import CORE, Topic

DEMO_BANNER = "\n\n# ---- The demo "
CORE_HEADER = '''"""This is the file to edit: fill in TODO 1 to 14, in order.

After each one, run `python3 -m pytest -q` to see what is right and what is next.

A point is a list or tuple of numbers, with any number of features and at any scale.
Results may be lists or tuples too, and 2 is as good as 2.0.
Never change your arguments: build new lists. Keep the check that opens each function.
In part 1 it turns points into tuples; `list(point)` makes a copy that you can change.

Use the helpers at the bottom freely: average, squared_distance, dot, norm, normalize,
mat_vec, transpose, trace, fix_sign, orthonormalize, start_vector and next_component.
"""
'''
EXTENSION_HEADER = '''"""This is the file to edit: fill in TODO 1 to {count}, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q {folder}` to see what is right and what is next.
Never change your arguments or use the global `random` generator.
"""
'''


def split_lines(source: str) -> list[str]:
    """Split where Python does: unlike `str.splitlines`, not at form feeds and the like."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", source)


def find_function(lines: list[str], name: str) -> slice | None:
    """Return the lines of the top-level function that Python would use, if there is one."""
    try:
        module = ast.parse("".join(lines).removeprefix("\ufeff"))
    except (SyntaxError, ValueError):
        return find_by_indentation(lines, name)
    for node in reversed(module.body):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            return slice(first - 1, node.end_lineno)
    return None


def find_by_indentation(lines: list[str], name: str) -> slice | None:
    """Find a function in a file that does not parse, which is when a reset is most needed."""
    starts = [i for i, line in enumerate(lines) if re.match(rf"def\s+{name}\b", line)]
    if not starts:
        return None
    stop = starts[-1] + 1
    for i in range(stop, len(lines)):
        if re.match(r"(def|class|if|import|from)\b|@|\w+\s*[=:]", lines[i]):
            break
        if lines[i].strip() and not lines[i].startswith("#"):
            stop = i + 1
    return slice(starts[-1], stop)


def function_text(source: str, name: str) -> str:
    lines = split_lines(source)
    span = find_function(lines, name)
    return "".join(lines[span]) if span else ""


def replace_function(source: str, name: str, text: str) -> str:
    """Return the source with a new text for one function, in the source's own line ends."""
    lines = split_lines(source)
    span = find_function(lines, name)
    newline = "\r\n" if "\r\n" in source else "\n"
    if span is None:  # it was deleted or renamed
        return source + f"\n\n{text}".replace("\n", newline)
    lines[span] = [text.replace("\n", newline)]
    return "".join(lines)


def function_stub(topic: Topic, name: str) -> str:
    """Return a function of the solution, with a TODO after its docstring and input check."""
    text = function_text(topic.solution, name)
    (function,) = ast.parse(text).body
    assert isinstance(function, ast.FunctionDef)
    _docstring, check, *_ = function.body
    return "".join(split_lines(text)[: check.end_lineno]) + (
        f"    # TODO {topic.steps.index(name) + 1}: replace the next line with your code.\n"
        f'    raise NotImplementedError("{name}")\n'
    )


def make_lab(topic: Topic, blank: Collection[str] | None = None, header: str = "") -> str:
    """Return a `lab.py`: the solution less its demo, with all steps or the `blank` ones stubbed."""
    header = header or (CORE_HEADER if topic == CORE else EXTENSION_HEADER).format(
        count=len(topic.steps), folder=topic.folder.as_posix()
    )
    _, _, code = topic.solution.split('"""', 2)
    source = header + code[1:].partition(DEMO_BANNER)[0].replace('.solution"', '.lab"')
    source = re.sub("(?m)^from solution import", "from lab import", source)
    for name in topic.steps if blank is None else blank:
        source = replace_function(source, name, function_stub(topic, name))
    return source
