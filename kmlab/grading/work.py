"""Tells the labs from the other files that a student handed in, and reads their code."""

import ast
import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kmlab import UserError
from kmlab.course import CORE, Topic, topics
from kmlab.grading.syntax import parse
from kmlab.grading.uploads import Upload
from kmlab.io.text import decode

COURSE_FILE = re.compile(r"(?i)(test_lab|conftest|solution)\W*\d*\W*\.py")
MOST_CODE = 2**20  # characters, for a notebook, whose file may be larger
MOST_HELPERS, MOST_DATA_FILES = 200, 20

Labs = dict[Topic, list[Upload]]


@dataclass(frozen=True)
class Code:
    text: str = ""
    defined: frozenset[str] = frozenset()
    written: frozenset[str] = frozenset()  # those that are more than a stub
    imported: frozenset[str] = frozenset()
    problem: str = ""  # why the file cannot be read


@cache
def code_of(file: Upload) -> Code:
    if file.suffix not in (".py", ".ipynb", ".txt"):
        return Code()
    try:
        text = decode(file.read(), file.name)
        if file.suffix == ".ipynb" or text.lstrip().startswith("{"):
            text = "\n".join(map(without_magics, cells_of(text, file.name)))
        elif re.search(r"(?m)^[%!]", text):  # a notebook's cells, saved as they were
            text = without_magics(text)
    except UserError as error:
        return Code(problem=str(error))
    if len(text) > MOST_CODE:
        return Code(problem=f"{file.name} holds too much code: the limit is 1 MB")
    return outline(re.sub(r"\r\n?", "\n", text))


def cells_of(notebook: str, name: str) -> list[str]:
    try:
        cells = json.loads(notebook)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError(f"{name} is neither Python nor a readable notebook") from None


def without_magics(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    if cell.lstrip().startswith("%%"):  # as in %%time, the rest is code like any other
        cell = cell.lstrip().partition("\n")[2]
    try:
        return TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    except Exception:  # on broken code, of many kinds
        return cell


@cache
def outline(text: str) -> Code:
    steps = {step for topic in topics() for step in topic.steps}
    defined = steps.intersection(re.findall(r"\bdef\s+(\w+)", text))
    statements, errors = parse(text) if defined else ([], {})
    functions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    stubs = {name for name in defined & functions.keys() if is_stub(functions[name])} - set(errors)
    imports = re.findall(r"(?m)^[ \t]*(?:from|import) (.*)", text)
    imported = re.findall(r"\w+", " ".join(imports))
    return Code(text, frozenset(defined), frozenset(defined - stubs), frozenset(imported))


def is_stub(function: ast.FunctionDef) -> bool:
    has_todo = isinstance(function.body[-1], ast.Raise)
    return has_todo and not any(isinstance(node, ast.Return) for node in ast.walk(function))


def is_named_lab(file: Upload) -> bool:
    return file.stem.lower() == "lab" and file.suffix in (".py", ".ipynb")


def topics_in(file: Upload) -> list[Topic]:
    """Return the lab of which a file defines most, and any other of which it defines all."""
    defined = code_of(file).defined
    if not defined:
        by_folder = [topic for topic in topics()[1:] if topic.folder.name in file.folder[-1:]]
        return (by_folder or [CORE]) if is_named_lab(file) and file.open else []
    main = max(topics(), key=lambda topic: len(defined.intersection(topic.steps)))
    return [topic for topic in topics() if topic == main or defined.issuperset(topic.steps)]


def has_work(file: Upload, topic: Topic) -> bool:
    return not code_of(file).written.isdisjoint(topic.steps)


def labs_in(files: list[Upload]) -> Labs:
    """Return the copies of each lab among one student's files."""
    by_folder = defaultdict(list)
    for file in files:
        is_the_courses = COURSE_FILE.fullmatch(file.name) or "coach" in file.folder[1:]
        if not is_the_courses and topics_in(file):
            by_folder[file.folder].append(file)
    labs: Labs = {}
    for siblings in by_folder.values():
        for file in siblings:
            others = [other for other in siblings if other != file]
            for topic in topics_in(file):
                if not is_accessory(file, topic, others):
                    labs.setdefault(topic, []).append(file)
    return labs


def is_accessory(file: Upload, topic: Topic, others: list[Upload]) -> bool:
    """Say whether a file only serves another, or is the form of the handout that went unused."""
    if not is_named_lab(file):
        return any(is_named_lab(lab) and file.stem in code_of(lab).imported for lab in others)
    rivals = [other for other in others if topic in topics_in(other)]
    is_blank = bool(code_of(file).defined) and not has_work(file, topic)
    return is_blank and any(has_work(lab, topic) or lab.name == "lab.py" for lab in rivals)


def laid_out(lab: Upload, topic: Topic, files: list[Upload]) -> dict[Path, bytes]:
    """Return a lab in its place in a handout, with the modules and the files that it may use."""
    # Where Canvas holds a name twice, the one sent nearest in time to the lab comes last.
    beside = {
        Path(*file.folder[len(lab.folder) :], file.stem + Path(file.name).suffix): file
        for file in sorted(files, key=lambda file: -abs(file.attachment - lab.attachment))
        if file.open and file.folder[: len(lab.folder)] == lab.folder
    }
    nearest = sorted(filter(is_plain_path, beside), key=lambda path: len(path.parts))
    modules = [path for path in nearest if path.suffix == ".py"][:MOST_HELPERS]
    texts = {path: code_of(beside[path]).text for path in modules}
    texts[Path("lab.py")] = code_of(lab).text
    contents = {path: text.encode(errors="replace") for path, text in texts.items()}
    code = "".join(text for path, text in texts.items() if not COURSE_FILE.fullmatch(path.name))
    named = [path for path in nearest if path.suffix != ".py" and path.name in code]
    for path in named[:MOST_DATA_FILES]:
        with suppress(UserError):  # it is too large, or damaged
            contents[path] = beside[path].read()
    return {topic.folder / path: content for path, content in contents.items()}


def is_plain_path(path: Path) -> bool:
    """Say whether a path is safe to write on any system, and is not one of the course's own."""
    is_the_courses = Path(path.parts[0]).stem in ("solution", "coach", "extensions")
    is_plain = re.fullmatch(r"(\w+/)*\w[\w -]*\.\w+", path.as_posix())
    return bool(is_plain) and len(path.as_posix()) < 80 and not is_the_courses
