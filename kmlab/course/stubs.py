"""Makes a `lab.py` from its `solution.py`.

A lab has no input checks. It ends where the solution's section of checks begins, and it loses
each line that calls a `check_` function, and each import that it then has no use for.
"""

import ast
import re
from collections.abc import Collection

from kmlab.course import CORE, Topic
from kmlab.course.source import function_text, replace_function, split_lines

CHECKS_BANNER = "\n\n# ---- The input checks "
CHECK_CALL = re.compile(r"^ +([\w, ]+ = )?check_\w+\(.*\)\n\n?", re.MULTILINE)
LINE_LENGTH = 100

CORE_HEADER = '''"""This is the file to edit: fill in TODO 1 to 14, in order.

After each one, run `python3 -m pytest -q` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

A point is a list or tuple of numbers, with any number of features and at any scale.
Results may be lists or tuples too, and 2 is as good as 2.0.
Never change your arguments: build new lists.

Use the helpers at the bottom freely: average, as_floats, subtract, distances_to,
squared_distance, dot, norm, normalize, mat_vec, transpose, trace, fix_sign,
orthonormalize, start_vector and next_component.
"""
'''
EXTENSION_HEADER = '''"""This is the file to edit: fill in TODO 1 to {count}, in order.

It builds on your own `lab.py`, so finish that first. From the folder that holds it, run
`python3 -m pytest -q {folder}` to see what is right and what is next.
Use only the standard library: NumPy and other packages earn no marks.

Never change your arguments or use the global `random` generator.
Use what is imported below, and any helper at the bottom, freely.
"""
'''


def function_stub(topic: Topic, name: str) -> str:
    """Return a function of the solution, with a TODO after its docstring."""
    text = function_text(topic.solution, name)
    (function,) = ast.parse(text).body
    assert isinstance(function, ast.FunctionDef)
    docstring = function.body[0]
    return "".join(split_lines(text)[: docstring.end_lineno]) + (
        f"    # TODO {topic.steps.index(name) + 1}: replace the next line with your code.\n"
        f'    raise NotImplementedError("{name}")\n'
    )


def make_lab(topic: Topic, blank: Collection[str] | None = None, header: str = "") -> str:
    """Return a `lab.py`, with all of its steps or only the `blank` ones stubbed."""
    header = header or (CORE_HEADER if topic == CORE else EXTENSION_HEADER).format(
        count=len(topic.steps), folder=topic.folder.as_posix()
    )
    _, _, code = topic.solution.partition(CHECKS_BANNER)[0].split('"""', 2)
    code = without_unused_imports(CHECK_CALL.sub("", code.removeprefix("\n")))
    code = code.replace("from solution import", "from lab import").replace('.solution"', '.lab"')
    source = header + code
    for name in topic.steps if blank is None else blank:
        source = replace_function(source, name, function_stub(topic, name))
    return source


def without_unused_imports(source: str) -> str:
    """Trim each `from ... import` to the names that the source uses."""
    module, lines = ast.parse(source), split_lines(source)
    used = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    for node in reversed(module.body):
        if isinstance(node, ast.ImportFrom):
            names = [alias.name for alias in node.names if alias.name in used]
            start = f"from {node.module} import "
            text = start + ", ".join(names)
            if len(text) > LINE_LENGTH:
                text = start + "(\n" + "".join(f"    {name},\n" for name in names) + ")"
            lines[node.lineno - 1 : node.end_lineno] = [text + "\n"] if names else []
    return "".join(lines)
