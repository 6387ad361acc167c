"""From a Python file to a page on the disk, for `python3 -m coach` and `kmlab show`."""

import io
import os
import sys
import webbrowser
from collections.abc import Collection
from pathlib import Path
from types import ModuleType

from coach.pictures import page
from coach.pictures.calls import quietly
from test_lab import TIME_LIMIT, Failure

SIGNATURE = b'<!doctype html>\n<meta name="generator" content="kmeans-pca-lab pictures">'


class Refusal(Exception):
    """A problem that the user can fix."""


def show(file: Path, steps: Collection[str], out: Path | None, *, lecture: bool) -> Path:
    """Write the page. Without `out` it takes its usual name, and opens in a browser."""
    path = out or (Path("lecture.html") if lecture else file.with_name("pictures.html"))
    if path.is_file() and path.stat().st_size and not path.read_bytes().startswith(SIGNATURE):
        raise Refusal(f"{path} is not a page of pictures, so it is kept: name another with --out")
    # A breakpoint() or input() left in the code would wait at a prompt that nobody sees.
    os.environ["PYTHONBREAKPOINT"], sys.stdin = "0", io.StringIO()
    module = load(file)
    if not any(hasattr(module, step) for step in steps):
        raise Refusal(f"{file} has none of the functions that the pictures are drawn with")
    html = page.lecture(module, steps) if lecture else page.page(module, file.name, steps)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(html.encode(errors="replace"))
    if not out:
        webbrowser.open(path.resolve().as_uri())
    return path


def load(file: Path) -> ModuleType:
    if file.suffix == ".ipynb":
        raise Refusal(f"{file} is a notebook: there, each check(...) draws its own picture")
    source, module = file.read_bytes(), ModuleType("lab")
    module.__file__ = str(file.resolve())
    sys.modules["lab"] = module  # dataclasses look their module up there
    sys.path.append(str(file.resolve().parent))  # for the student's own helper files
    try:
        quietly(
            lambda: exec(compile(source, file.resolve(), "exec"), vars(module)),
            2 * TIME_LIMIT,
            f"{file} could not be loaded",
        )
    except Failure as failure:
        cause = " at ".join([failure.raised, *failure.places[-1:]])
        raise Refusal(f"{failure.headline}: {cause}") from None
    return module
