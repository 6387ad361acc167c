"""Runs Python in another process, under limits that do not depend on the machine's load."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import IO, Any

import psutil

from kmlab.judge.pulse import STUCK_LIMIT

MEMORY_LIMIT = 512 * 2**20
REPORT_LIMIT = 2**22  # bytes
CLOCK_LIMIT = 300  # seconds with nothing to report, for code that waits rather than works

interrupted = threading.Event()  # set it to stop the runs that other threads are watching


class Run:
    """A Python that calls `pulse.start()`. Until it does, only the clock limits it."""

    def __init__(self, arguments: list[str], report: IO[bytes] | None, **options: Any) -> None:
        self.report, self.pulse = report, tempfile.TemporaryFile()  # noqa: SIM115
        self.process = psutil.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=report,
            stderr=self.pulse,
            start_new_session=True,
            **options,
        )
        self.family: list[psutil.Process] = []
        self.beats, self.work_at_last_beat = 0, 0.0
        self.reported, self.deadline = 0, time.monotonic() + CLOCK_LIMIT

    def wait(self) -> str:
        """Wait until the process ends or breaks a limit, and say which."""
        try:
            while self.process.poll() is None:
                if interrupted.wait(0.02):
                    raise KeyboardInterrupt
                if limit := self.broken_limit():
                    return limit
            self.pulse.seek(0)
            last_words = self.pulse.read(REPORT_LIMIT).decode(errors="replace").strip()[-300:]
            return last_words or f"the code ended Python (exit status {self.process.returncode})"
        finally:
            self.stop()

    def broken_limit(self) -> str:
        try:
            if self.beats and not self.family:  # on Windows, the real Python is a child
                self.family = [self.process, *self.process.children()]
            work = sum(sum(member.cpu_times()[:2]) for member in self.family)
            memory = sum(member.memory_info().rss for member in self.family)
        except psutil.Error:  # it has just ended
            self.family = []
            return ""
        beats, reported = size(self.pulse), size(self.report)
        if beats > self.beats or not self.work_at_last_beat:
            self.beats, self.work_at_last_beat = beats, work
        if reported > self.reported:
            self.reported, self.deadline = reported, time.monotonic() + CLOCK_LIMIT
        if work > self.work_at_last_beat + STUCK_LIMIT:
            return f"stopped after {STUCK_LIMIT} s of work on one line. Is this an endless loop?"
        if memory > MEMORY_LIMIT:
            return f"stopped for using more than {MEMORY_LIMIT // 2**20} MB of memory"
        if reported > REPORT_LIMIT:
            return "stopped for flooding the output"
        if time.monotonic() > self.deadline:
            return f"stopped after waiting for {CLOCK_LIMIT} s"
        return ""

    def stop(self) -> None:
        for member in [self.process, *self.family]:
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":
            with suppress(OSError):  # whatever else it started
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.pulse.close()


def size(file: IO[bytes] | None) -> int:
    return os.fstat(file.fileno()).st_size if file else 0
