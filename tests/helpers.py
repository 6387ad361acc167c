"""What several test files need. Only the standard library, so the five-file check can use it."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def python(*args, cwd=ROOT, **variables):
    """Run Python as a user would, with error output mixed into `stdout`."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("LAB_", "PYTEST_"))}
    return subprocess.run(
        [sys.executable, *map(str, args)],
        cwd=cwd,
        env=inherited | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "100"} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


def run_pytest(*args, **options):
    return python("-m", "pytest", "-q", "-p", "no:cacheprovider", *args, **options)


def kmlab(*args, cwd, **variables):
    return python("-m", "kmlab", *args, cwd=cwd, PYTHONPATH=str(ROOT), **variables)


def assert_refused(run, words):
    """A user's error is one line that names the cause."""
    assert run.returncode != 0
    assert len(run.stdout.splitlines()) == 1, run.stdout
    assert words in run.stdout
