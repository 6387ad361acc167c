"""Puts the reference, or a student's own functions, in place as the module `solution`."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kmlab import UserError, course


@contextmanager
def running(code: Path | None) -> Iterator[None]:
    reference = importlib.import_module("solution")
    try:
        if code:
            check_passes(code)
            sys.path.append(str(code.parent))
            student = course.load(code, "lab")
            vars(reference).update({step: getattr(student, step) for step in course.CORE.steps})
        yield
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(code)]
        if frames:
            raise UserError(f"{code}:{frames[-1].lineno} in {frames[-1].name}: {error!r}") from None
        if isinstance(error, ValueError):  # the lab's own checks, which name the cause
            raise UserError(str(error)) from None
        raise


def check_passes(code: Path) -> None:
    """Refuse code that fails its tests: its results would look as good as right ones."""
    from kmlab.judge import judge, judge_source

    source = code.read_bytes()
    verdicts = judge(code.parent) if code.name == "lab.py" else judge_source(source)
    for step, verdict in verdicts.items():
        if verdict.status == "unloadable":
            raise UserError(f"{code} cannot be loaded: {verdict.crash}")
        if not verdict.passed:
            state = "is not written" if verdict.status == "unwritten" else "does not pass its tests"
            raise UserError(f"{step} in {code} {state} yet: finish it, or leave out --code")
