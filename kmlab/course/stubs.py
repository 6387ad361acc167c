"""Makes a `lab.py` from its `solution.py`."""

import ast
import re
from collections.abc import Collection

from kmlab.course import CORE, Topic
from kmlab.course.source import function_text, replace_function, split_lines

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
