"""Runs the tests on one `lab.py` in another process, and returns a verdict per function."""

import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kmlab import PACKAGE, UserError
from kmlab.course import CORE, Topic

MOST_RESTARTS = 100


@dataclass(frozen=True)
class Verdict:
    status: str  # "passed", "failed", "unwritten", "missing", "unloadable" or "failed unseen"
    message: str = ""  # the first failure, as a student sees it
    call: str = ""
    expected: str = ""
    got: str = ""
    raised: str = ""
    place: str = ""  # the line that raised it
    why: str = ""
    rung: str = ""  # what the failing case adds to those that pass
    credit: float = 0  # the share of its marks, when grading

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def crash(self) -> str:
        """The error and its line, in one line."""
        return f"{self.raised} at {self.place}" if self.place else self.raised


def judge(
    folder: Path, topic: Topic = CORE, steps: Sequence[str] | None = None
) -> dict[str, Verdict]:
    """Judge a student's folder as it runs at home, by the course's own copy of the tests."""
    job = {"folder": str(folder.resolve()), "topic": str(topic.folder)}
    wanted = topic.steps if steps is None else steps
    environment = os.environ | {"LAB_MODULE": "lab", "PYTHONSAFEPATH": ""}
    return run_job(["-m", "kmlab.judge.worker"], job, wanted, env=environment)[0]


def judge_source(source: bytes) -> dict[str, Verdict]:
    """Judge the text of a `lab.py`, alone in a scratch folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "lab.py").write_bytes(source)
        return judge(Path(scratch))


def run_job(
    worker: list[str], job: dict[str, Any], steps: Sequence[str], **options: Any
) -> tuple[dict[str, Verdict], list[str]]:
    """Return a worker's verdicts and notes.

    If some task ends the process, a new worker goes on and counts that task as failed.
    """
    from kmlab.judge.process import Run  # here, since every worker imports this package

    verdicts: dict[str, Verdict] = {}
    notes: list[str] = []
    fatal: dict[str, str] = {}
    for _ in range(MOST_RESTARTS):
        waiting = [step for step in steps if step not in verdicts]
        orders = json.dumps(job | {"steps": waiting, "fatal": fatal})
        with tempfile.TemporaryFile() as report:
            cause = Run([*worker, orders], report, cwd=PACKAGE.parent, **options).wait()
            report.seek(0)
            lines = report.readlines()
        if not lines:  # no fault of the student's, so it must not become a verdict
            raise UserError(f"the tests could not be started: {cause}")
        task = ""
        for line in lines:
            try:
                event = json.loads(line)
                if "task" in event:
                    task = str(event["task"])
                elif "note" in event:
                    notes.append(str(event["note"]))
                else:
                    step = event.pop("step")
                    verdicts[step] = Verdict(**event)
            except (ValueError, TypeError, LookupError, AttributeError):  # cut short, or not ours
                continue
        if not task:  # it finished, or there is nothing that a new worker could leave out
            break
        fatal[task] = cause
    lost = Verdict("unloadable", cause, raised=cause)
    return {step: verdicts.get(step, lost) for step in steps}, list(dict.fromkeys(notes))
