"""Runs the tests on one `lab.py` in another process, and returns a verdict per function."""

import importlib.util
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from kmlab import PACKAGE
from kmlab.course import CORE, Topic
from kmlab.judge.process import REPORT_LIMIT, Run

NOBODY = 65534


@dataclass(frozen=True)
class Verdict:
    status: str  # "passed", "failed", "unwritten", "missing" or "unloadable"
    message: str = ""  # the first failure, as a student sees it
    call: str = ""
    expected: str = ""
    got: str = ""
    raised: str = ""
    place: str = ""  # the line that raised it
    why: str = ""
    skipped: str = ""  # the top-level lines that failed as a submission was loaded

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def crash(self) -> str:
        """The error and its line, in one line."""
        return f"{self.raised} at {self.place}" if self.place else self.raised


def judge(
    folder: Path,
    topic: Topic = CORE,
    steps: Sequence[str] | None = None,
    *,
    grading_seed: int | None = None,
    user: int | None = None,
) -> dict[str, Verdict]:
    """Judge a student's folder by the course's own copy of the tests.

    With a `grading_seed`, add partial credit, the unseen checks and the ban on imports.
    """
    wanted = topic.steps if steps is None else steps
    verdicts: dict[str, Verdict] = {}
    while waiting := [step for step in wanted if step not in verdicts]:
        job = {"topic": str(topic.folder), "steps": waiting, "seed": grading_seed}
        events, cause = run_worker(folder, job, user)
        verdicts |= {event.pop("step"): Verdict(**event) for event in events if "step" in event}
        unfinished = [step for step in waiting if step not in verdicts]
        if not any("loaded" in event for event in events):
            message = f"lab could not be loaded\n  raised    {cause}"
            verdicts |= dict.fromkeys(unfinished, Verdict("unloadable", message, raised=cause))
        elif unfinished:  # this step ended the process; the rest get a new one
            message = f"{unfinished[0]} did not return\n  raised    {cause}"
            verdicts[unfinished[0]] = Verdict("failed", message, raised=cause)
    return {step: verdicts[step] for step in wanted}


def judge_source(source: bytes, grading_seed: int | None = None) -> dict[str, Verdict]:
    """Judge the text of a `lab.py`, alone in a scratch folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        lab = Path(scratch) / "lab.py"
        lab.write_bytes(source)
        user = None if grading_seed is None else unprivileged_user()
        if user is not None:
            for path in (lab, lab.parent):
                shutil.chown(path, user)
        return judge(lab.parent, grading_seed=grading_seed, user=user)


def first_trouble(folder: Path, topic: Topic = CORE) -> tuple[str, Verdict] | None:
    """Return the first step that does not pass, with its verdict."""
    return next(((s, v) for s, v in judge(folder, topic).items() if not v.passed), None)


def run_worker(folder: Path, job: object, user: int | None) -> tuple[list[dict[str, Any]], str]:
    """Return what the worker reported, and why it ended."""
    with tempfile.TemporaryFile() as report:
        arguments = ["-B", "-m", "kmlab.judge.worker", json.dumps(job)]
        cause = Run(arguments, report, cwd=folder, **apart(user)).wait()
        report.seek(0)
        events = []
        for line in report.read(REPORT_LIMIT).splitlines():
            with suppress(ValueError):  # a line cut short by the kill
                events.append(json.loads(line))
        return [event for event in events if isinstance(event, dict)], cause


def apart(user: int | None) -> dict[str, Any]:
    """Return the options that start Python as that user, with none of our variables."""
    pytest_spec = importlib.util.find_spec("pytest")
    assert pytest_spec and pytest_spec.origin
    libraries = [PACKAGE.parent, Path(pytest_spec.origin).parent.parent]
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in needed_to_start if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
    groups: list[int] | None = None if user is None else []
    return {"env": environment, "user": user, "group": user, "extra_groups": groups}


@cache
def unprivileged_user() -> int | None:
    """Return the id of "nobody" if we are root and that user can run this Python."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            trial = Run(["-c", "import kmlab.judge.worker"], None, cwd="/", **apart(NOBODY))
            trial.wait()
            return NOBODY if trial.process.returncode == 0 else None
    return None
