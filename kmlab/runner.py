"""Runs the tests on one `lab.py` in another process, and returns a verdict per function."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from kmlab.course import CORE, PACKAGE, Topic

MEMORY_LIMIT = 512 * 2**20
SILENCE_LIMIT = 12  # seconds for one test; the tests' own limit stops all but the worst loops
REPORT_LIMIT = 2**22  # bytes

interrupted = threading.Event()  # set it to stop the runs that other threads are watching


@dataclass(frozen=True)
class Verdict:
    status: str  # "passed", "failed", "unwritten" or "unloadable"
    message: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def lines(self, label: str) -> list[str]:
        """Return what the message says after a label such as "why" or "raised"."""
        start = f"  {label:10}"
        found = [line for line in self.message.splitlines() if line.startswith(start)]
        return list(dict.fromkeys(line.removeprefix(start) for line in found))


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
        verdicts |= {e["step"]: Verdict(e["status"], e["message"]) for e in events if "step" in e}
        unfinished = [step for step in waiting if step not in verdicts]
        if not any("loaded" in event for event in events):
            message = f"lab could not be loaded\n  raised    {cause}"
            verdicts |= dict.fromkeys(unfinished, Verdict("unloadable", message))
        elif unfinished:  # this step ended the process; the rest get a new one
            message = f"{unfinished[0]} did not return\n  raised    {cause}"
            verdicts[unfinished[0]] = Verdict("failed", message)
    return {step: verdicts[step] for step in wanted}


def run_worker(folder: Path, job: object, user: int | None) -> tuple[list[dict[str, Any]], str]:
    """Return what the worker reported, and why it ended."""
    with tempfile.TemporaryFile() as report:
        process = start_python(["-m", "kmlab.worker", json.dumps(job)], folder, report, user)
        try:
            cause = supervise(process, report)
        finally:
            kill_tree(process)
        report.seek(0)
        events = []
        for line in report.read(REPORT_LIMIT).splitlines():
            with suppress(ValueError):  # a line cut short by the kill
                events.append(json.loads(line))
        return [event for event in events if isinstance(event, dict)], cause


def start_python(
    arguments: list[str], folder: Path, output: IO[bytes] | int, user: int | None
) -> psutil.Popen:
    """Start Python with no input and none of the user's environment variables."""
    pytest_spec = importlib.util.find_spec("pytest")
    assert pytest_spec and pytest_spec.origin
    libraries = [PACKAGE.parent, Path(pytest_spec.origin).parent.parent]
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in needed_to_start if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join(map(str, libraries)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }
    return psutil.Popen(
        [sys.executable, "-B", *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        user=user,
        group=user,
        extra_groups=None if user is None else [],
    )


def supervise(process: psutil.Popen, report: IO[bytes]) -> str:
    """Wait until the process ends or breaks a limit, and say which."""
    size, deadline = -1, 0.0
    while process.poll() is None:
        if interrupted.wait(0.02):
            raise KeyboardInterrupt
        if size != (size := os.fstat(report.fileno()).st_size):
            deadline = time.monotonic() + SILENCE_LIMIT
        if time.monotonic() > deadline:
            return f"stopped after {SILENCE_LIMIT} s. Is this an endless loop?"
        if size > REPORT_LIMIT:
            return "stopped for flooding the output"
        with suppress(psutil.Error):  # it may have just ended
            if sum(member.memory_info().rss for member in family(process)) > MEMORY_LIMIT:
                return f"stopped for using more than {MEMORY_LIMIT // 2**20} MB of memory"
    return f"the code ended Python itself (exit status {process.returncode})"


def family(process: psutil.Popen) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def kill_tree(process: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for member in family(process):
            with suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # children that outlived their parent
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
