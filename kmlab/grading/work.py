"""Picks the file to grade from all that one student handed in, and reads its code."""

import ast
import json
import re
from functools import cache

from kmlab import UserError
from kmlab.course import CORE
from kmlab.grading.uploads import Upload
from kmlab.io.text import decode

STEP = f"({'|'.join(CORE.steps)})"
COURSE_FILE = re.compile(r"(?i)(test_lab|conftest|solution|__init__)\W*\d*\W*\.py")


def steps_in(file: Upload) -> tuple[int, int]:
    """Return how many of the lab's functions a file defines, and how many are more than stubs."""
    return count_steps(Upload((file.name,), file.open))  # one read, whichever folder asks


@cache
def count_steps(file: Upload) -> tuple[int, int]:
    try:
        text = decode(file.read(), file.name) if file.suffix in (".py", ".ipynb", ".txt") else ""
    except UserError:
        text = ""
    defined = set(re.findall(rf"def\s+{STEP}\b", text))
    stubs = set(re.findall(rf'raise NotImplementedError\(\\?"{STEP}\\?"', text))
    return len(defined), len(defined - stubs)


def is_lab(file: Upload) -> bool:
    is_named_so = file.name.lower() in ("lab.py", "lab.ipynb")
    return not COURSE_FILE.fullmatch(file.name) and (is_named_so or steps_in(file)[0] > 0)


def merit(file: Upload) -> tuple[object, ...]:
    """Real work beats a stub. Then the latest counts, the one named lab.py, and the fullest."""
    _, written = steps_in(file)
    is_named_so = file.name.lower() == "lab.py"
    return (
        is_lab(file),
        written > 0,
        file.attachment,
        is_named_so,
        written,
        -len(file.parts),
        file.name,
    )


def choose(files: list[Upload]) -> tuple[Upload, list[str]]:
    """Return the file to grade, and a note if that was a choice."""
    python = [f for f in files if f.suffix in (".py", ".ipynb") or is_lab(f)]
    candidates = [f for f in python if not COURSE_FILE.fullmatch(f.name) or steps_in(f)[0]]
    if not candidates:
        for file in files:
            if file.suffix == ".zip" and file.read():  # this raises if it is too large
                raise UserError(f"no lab.py: {file.name} is empty, damaged or too deep in zips")
        names = ", ".join([file.name for file in files if file.open][:5])
        raise UserError("no lab.py was handed in" + (f", only {names}" if names else ""))
    best = max(candidates, key=merit)
    is_plain = sum(map(is_lab, candidates)) <= 1 and not COURSE_FILE.fullmatch(best.name)
    return best, [] if is_plain else [f"graded {'/'.join(best.parts)}, of the files handed in"]


def code_of(file: Upload) -> tuple[str, list[str]]:
    """Return a file's Python, and a note if it had to be taken out of a notebook."""
    text = decode(file.read(), file.name)
    if file.suffix != ".ipynb" and not text.lstrip().startswith("{"):
        return text, []
    try:
        cells = [
            "".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError(f"{file.name} is neither Python nor a readable notebook") from None
    cells = [re.sub(r"(?m)^(\s*)(%+[a-z]|!\w).*", r"\1pass", cell) for cell in cells]  # magics
    python = list(filter(is_python, cells))
    note = f"a notebook was sent: graded the {len(python)} of {len(cells)} code cells that parse"
    return "\n".join(python), [note]


def is_python(cell: str) -> bool:
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
