"""Marks one lab in a guarded process. The other modules here run inside that process."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from kmlab import PACKAGE
from kmlab.course import Topic
from kmlab.judge import Verdict, run_job

NOBODY = 65534


def mark_files(
    files: dict[Path, bytes], topic: Topic, steps: list[str], seed: int
) -> tuple[dict[str, Verdict], list[str]]:
    """Return the verdicts on some files, laid out as in a handout, and notes on what they did."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        for path, content in files.items():
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / path).write_bytes(content)
        if as_nobody():
            for path in [scratch, *scratch.rglob("*")]:
                shutil.chown(path, NOBODY)
        job = {"folder": str(scratch), "topic": str(topic.folder), "seed": seed}
        worker = ["-S", "-m", "kmlab.grading.marker"]  # -S, so that no package adds import hooks
        return run_job(worker, job, steps, env=environment(scratch), **as_nobody())


def environment(home: Path) -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    variables = {name: os.environ[name] for name in needed_to_start if name in os.environ}
    variables |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], str(home))
    installed = os.pathsep.join(entry for entry in sys.path if entry.endswith("-packages"))
    return variables | {"PYTHONPATH": installed, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


@cache
def as_nobody() -> dict[str, Any]:
    """Return the options that drop root's rights, if we have them and Python runs without."""
    options: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError, subprocess.CalledProcessError):
            trial = [sys.executable, "-c", "import kmlab.judge.worker"]
            subprocess.run(trial, cwd=PACKAGE.parent, capture_output=True, check=True, **options)
            return options
    return {}
