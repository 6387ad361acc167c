"""The coach's last lines: what to do next, and what would cost marks."""

import ast
import os
import sys
from pathlib import Path

from coach.source import imported_by
from coach.steps import Step
from coach.suite import waits_on

ROOT = Path(__file__).parent.parent


def next_step(current: Step | None, steps: list[Step]) -> str:
    if current is None:
        return after_green(steps)
    if current.status == "waiting":
        return f"Next: {waits_on(current.lab, current.name)[0]}, which this run left out"
    if needs_the_main_lab(current):
        return "Next: finish the main lab.py, which this extension builds on."
    hints = ROOT / "docs" / "hints.md"
    if hints.exists() and f"## {current.name}\n" in hints.read_text(encoding="utf-8"):
        return f"Next: {current.name} ({current.place})    Hints: {relative(hints)}#{current.name}"
    return f"Next: {current.name} ({current.place})"


def after_green(steps: list[Step]) -> str:
    if any(step.status != "ok" for step in steps):
        return "Next: these pass, so run all the tests."
    more = ROOT / "extensions" / "README.md"
    if more.exists():
        return f"All green. There are more labs in {relative(more)}"
    return "All green. Well done!"


def needs_the_main_lab(step: Step) -> bool:
    """Say whether an extension's step ran into a TODO that is not in the extension."""
    error = step.failures[0].error
    return isinstance(error, NotImplementedError) and str(error) not in [*step.lab.steps, ""]


def pictures(steps: list[Step]) -> str:
    """Mention the pictures, once there is something to see."""
    written = [step for step in steps if step.lab.name == "lab" and step.status != "to do"]
    if written and (ROOT / "coach" / "pictures").is_dir():
        return "See your code run, right or wrong: python3 -m coach"
    return ""


def banned_imports(steps: list[Step]) -> list[str]:
    """Warn of each package that a lab imports and that grading would refuse."""
    modules = {step.lab.loaded[0] for step in steps if step.lab.name.split(".")[-1] == "lab"}
    paths = sorted(Path(module.__file__) for module in modules if module)
    return [
        f"{relative(path)} imports {package}. Only the standard library is allowed: "
        "a function that uses it earns no marks."
        for path in paths
        for package in sorted(packages_in(path))
        if is_banned(package, path.parent)
    ]


def packages_in(path: Path) -> set[str]:
    tree = ast.parse(path.read_bytes())
    return {package for node in ast.walk(tree) for package in imported_by(node)}


def is_banned(package: str, folder: Path) -> bool:
    beside = [place / name for place in (folder, ROOT) for name in (package, f"{package}.py")]
    is_own = package != "solution" and any(path.exists() for path in beside)
    return package not in sys.stdlib_module_names and not is_own


def relative(path: Path) -> str:
    return str(path).removeprefix(f"{Path.cwd()}{os.sep}")
