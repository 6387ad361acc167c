"""The course: the lab, its extensions, and their files."""

import ast
import difflib
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType

from kmlab import PACKAGE, ROOT, UserError


def read(name: str | Path) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


def coach_files() -> list[str]:
    """Return the paths of the coach's own files, less its pictures."""
    return [f"coach/{path.name}" for path in sorted(ROOT.glob("coach/*.py"))]


def template(folder: str, name: str) -> str:
    return (PACKAGE / folder / "templates" / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Topic:
    """The lab or one extension, named by its folder within the course."""

    folder: Path = Path()

    @property
    def package(self) -> str:
        return ".".join(self.folder.parts)

    @property
    def solution(self) -> str:
        return read(self.folder / "solution.py")

    @cached_property
    def steps(self) -> list[str]:
        """The functions that a student writes, in order."""
        return list(ast.literal_eval(steps_table(read(self.folder / "test_lab.py")).value))


def steps_table(tests: str | bytes) -> ast.Assign:
    """Find `STEPS = {...}` in a `test_lab.py`."""
    assignments = (node for node in ast.parse(tests).body if isinstance(node, ast.Assign))
    return next(node for node in assignments if ast.unparse(node.targets[0]) == "STEPS")


CORE = Topic()


@cache
def topics() -> list[Topic]:
    folders = sorted(path.parent for path in ROOT.glob("extensions/*/solution.py"))
    return [CORE, *(Topic(folder.relative_to(ROOT)) for folder in folders)]


def topic_of(step: str) -> Topic:
    for topic in topics():
        if step in topic.steps:
            return topic
    close = difflib.get_close_matches(step, [s for topic in topics() for s in topic.steps], 1)
    advice = f"did you mean {close[0]}?" if close else f"the lab's are {', '.join(CORE.steps)}"
    raise UserError(f"there is no function {step!r}: {advice}")


def load(path: Path, name: str) -> ModuleType:
    """Import a Python file under the given name."""
    module = ModuleType(name)
    module.__file__, module.__package__ = str(path), name.rpartition(".")[0]
    sys.modules[name] = module  # dataclasses look their module up there
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
