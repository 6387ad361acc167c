"""`check`, which the notebook calls: a step's verdict as pytest gives it, and its picture."""

import copy
import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from coach.advice import is_banned
from coach.cells import definitions_in_view, packages_used, statements
from coach.pictures.page import fragment
from coach.pictures.scenes import scenes_for
from coach.steps import Step, examine, last_printed
from coach.suite import start_on
from test_lab import attempt, lab

COLOURS = {"ok": "\x1b[1;32m", "FAILS": "\x1b[1;31m"}  # bold green, and bold red
PLAIN = "\x1b[0m"

shell: Any = None  # IPython's


def load_ipython_extension(ipython: Any) -> None:
    global shell
    shell = ipython
    shell.events.register("pre_run_cell", reclaim_check)


def reclaim_check(cell: Any) -> None:
    """Let a check cell work after the student has named something else `check`."""
    if cell.raw_cell.startswith(('check("', "check()")):
        shell.user_ns["check"] = check


def check(name: str | None = None) -> None:
    """Test the function with this name and draw its picture. With no name, test them all."""
    name = getattr(name, "__name__", name)  # without the quotes is fine too
    if name and name not in [scene.name for scene in scenes_for(lab.steps)]:
        print(f"There is no step {name!r}. The steps are {', '.join(lab.steps)}.")
        return
    if "squared_distance" not in shell.user_ns:
        print("First run the folded cell with the given helpers, near the top.")
        return
    with definitions_in_view(shell) as hidden:
        start_on(lab, shell.user_module)
        wanted = [step for step in lab.steps if name in (step, None)]
        steps = [judge(step, in_full=bool(name)) for step in wanted]
        if hidden:
            print(f"\nYou gave a new value to a name that was in use: {', '.join(sorted(hidden))}.")
            print("The check saw past that, but your own calls will not. Before you hand in,")
            print("choose another name, restart the kernel, and run all the cells.")
        if name and all(steps):
            picture = {"text/html": fragment(shell.user_module, name), "text/plain": "(a picture)"}
            shell.display_pub.publish(picture)


def judge(name: str, *, in_full: bool) -> bool:
    """Print how a step stands, and say whether there is anything to draw."""
    cells = [cell for cell in shell.history_manager.input_hist_parsed if f"def {name}(" in cell]
    if cells and not statements(cells[-1]):
        print(f"The cell with {name} has a syntax error. Fix that, and run the cell again.")
        return False
    if name not in shell.user_ns:
        print(f"{name} is not defined yet: run its cell first.")
        return False
    step = examine(lab, name, search=in_full)
    print(COLOURS.get(step.status, "") + step.line + PLAIN)
    if in_full and step.status == "FAILS":
        print(f"\n{step.failures[0]}")
        if lines := last_printed(printed(step)):
            print("  your code printed", *lines, sep="\n")
    if in_full and step.status == "to do":
        print("\nWrite it, run its cell, and then run this one again.")
    for package in sorted(packages_used(name, shell.user_ns)):
        if is_banned(package, Path.cwd()):
            print(
                f"{name} uses {package}. Only the standard library is allowed: it earns no marks."
            )
    return step.status != "to do"


def printed(step: Step) -> list[str]:
    """Return the lines that the failing call prints."""
    call, output = step.failures[0].call, io.StringIO()
    if call:
        args, options = copy.deepcopy((call.args, call.options))
        with redirect_stdout(output):
            attempt(lambda: lab.find(call.step)(*args, **options), seconds=0.1)
    return output.getvalue().splitlines()
