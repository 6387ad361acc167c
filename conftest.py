"""Loads the coach, which ends each run with your progress and one next step."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

if sys.version_info < (3, 10):  # noqa: UP036
    sys.exit(f"This is Python {sys.version.split()[0]}: upgrade to 3.10 or later.")
if int(pytest.__version__.split(".")[0]) < 8:
    sys.exit(f"This is pytest {pytest.__version__}: upgrade with `pip install -U pytest`.")

# A bare `pytest` runs the lab alone. Name a folder to run what is in it.
collect_ignore = [path.name for path in HERE.iterdir() if path.is_dir()]

if (HERE / "coach").is_dir():
    from coach.plugin import pytest_addoption, pytest_configure  # noqa: F401
