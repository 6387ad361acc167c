"""Makes `lab.ipynb` from a handout's own files: the stubs, one to a cell, with their checks."""

import ast
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import Any

import nbformat
from jinja2 import Template

from coach.pictures.scenes import scenes_for
from kmlab import UserError, course
from kmlab.course import excerpts
from kmlab.course.source import function_text
from kmlab.course.stubs import HELPERS
from kmlab.io.files import zipped

FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for Jupyter, and for Colab
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
READY = 'print("The helpers are ready.")'  # a folded cell gives no other sign of having run
RESULTS = {"kmeans": "KMeansResult", "fit_pca": "PCAResult"}


def notebook(
    steps: list[str], unmarked: list[str], files: Mapping[str, str], coach: Mapping[str, bytes]
) -> str:
    if not steps:
        raise UserError("a notebook holds the main lab's functions, and --only names none of them")
    lab = files["lab.py"]
    opening = Template(course.template("course", "notebook.md"), trim_blocks=True).render(
        unmarked=[step for step in steps if step in unmarked], helpers=list(helpers(lab))
    )
    archive = zipped({"test_lab.py": files["test_lab.py"].encode(), **coach})
    setup = course.template("course", "setup.txt").format(archive=b64encode(archive).decode())
    cells = [
        cell("markdown", "opening", opening),
        cell("code", "setup", setup, tags=["kmlab-setup"], **FOLDED),
        cell("code", "given", given_code(lab, steps), **FOLDED),
    ]
    for scene in scenes_for(steps):
        if scene.is_step:
            text = lesson(scene.name, steps.index(scene.name) + 1, files)
            cells.append(cell("markdown", f"about-{scene.name}", text))
            cells.append(cell("code", scene.name, function_text(lab, scene.name)))
        elif scene.lecture:
            continue
        else:
            text = f"## {scene.title}\n\nThere is nothing to write: your own functions draw this."
            cells.append(cell("markdown", f"about-{scene.name}", text))
        cells.append(cell("code", f"check-{scene.name}", f'check("{scene.name}")'))
    cells.append(cell("markdown", "ending", course.template("course", "ending.md")))
    cells.append(cell("code", "check-all", "check()"))
    book = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return f"{nbformat.writes(book)}\n"


def cell(kind: str, name: str, source: str, **metadata: object) -> Any:
    new: Any = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return new(source.strip(), id=name, metadata=metadata)


def given_code(lab: str, steps: list[str]) -> str:
    """Return all of a `lab.py` but its header, its banners and its steps."""
    body = ast.parse(lab).body
    stubs = [node for node in body if getattr(node, "name", "") in steps]
    _, _, code = excerpts.without(lab, stubs).split('"""', 2)
    code = re.sub(r"(?m)^# ---- .*\n+", "", code).strip()
    return f"# @title The given helpers: run this cell too\n{code}\n\n\n{READY}"


def helpers(lab: str) -> Iterator[tuple[str, str]]:
    """Yield how to call each helper, and the first line of its docstring."""
    for node in ast.parse(lab).body:
        if isinstance(node, ast.FunctionDef) and node.name in HELPERS:
            call = f"{node.name}({', '.join(argument.arg for argument in node.args.args)})"
            yield call, str(ast.get_docstring(node)).splitlines()[0]


def lesson(step: str, number: int, files: Mapping[str, str]) -> str:
    """Return why a step works, the class that it returns, and folds for its maths and hints."""

    def section(page: str, anchor: str) -> str:
        return excerpts.sections(page)[anchor].partition("\n")[2].strip()

    def folded_maths(link: re.Match[str]) -> str:
        maths = re.sub(
            r">>> from (lab|solution) .*\n", "", section(files["docs/maths.md"], link[1])
        )
        return f"<details><summary>The maths</summary>\n\n{maths}\n\n</details>"

    parts = [f"## {number}. `{step}`", section(course.template("course", "why.md"), step)]
    for node in ast.parse(files["lab.py"]).body:
        if isinstance(node, ast.ClassDef) and node.name == RESULTS.get(step):
            given = ast.get_source_segment(files["lab.py"], node)
            parts.append(f"This class is given:\n\n```python\n@dataclass\n{given}\n```")
    hints = section(files["docs/hints.md"], step).replace("<summary>", "<summary>Hint: ")
    parts.append(re.sub(r".*\(maths\.md#(.*)\).*", folded_maths, hints))
    return excerpts.LINK.sub(r"\1", "\n\n".join(parts))
