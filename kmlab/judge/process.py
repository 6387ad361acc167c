"""Starts Python apart from the user's environment, and stops it if it breaks a limit."""

import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

import psutil

from kmlab import PACKAGE

MEMORY_LIMIT = 512 * 2**20
SILENCE_LIMIT = 12  # seconds for one test; the tests' own limit stops all but the worst loops
REPORT_LIMIT = 2**22  # bytes
NOBODY = 65534

interrupted = threading.Event()  # set it to stop the runs that other threads are watching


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


@cache
def unprivileged_user() -> int | None:
    """Return the id of "nobody" if we are root and that user can run this Python."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            trial = start_python(
                ["-c", "import kmlab.judge.worker"], Path("/"), subprocess.DEVNULL, NOBODY
            )
            return NOBODY if trial.wait() == 0 else None
    return None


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


def cores() -> int:
    """Return how many cores we may use. More runs than that would eat into the time limits."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
