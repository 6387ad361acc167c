"""Loads the coach, which ends each run with your progress and one next step."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PYTHON_IS_OLD = sys.version_info < (3, 10)
PYTEST_IS_OLD = int(pytest.__version__.split(".")[0]) < 8

# A bare `pytest` runs the lab alone. Name a folder to run what is in it.
collect_ignore = [path.name for path in HERE.iterdir() if path.is_dir()]


def pytest_sessionstart() -> None:
    if PYTHON_IS_OLD:
        raise pytest.UsageError(f"Python {sys.version.split()[0]} is old: upgrade to 3.10 or later")
    if PYTEST_IS_OLD:
        raise pytest.UsageError(f"pytest {pytest.__version__} is old: run pip install -U pytest")


if (HERE / "coach").is_dir() and not PYTHON_IS_OLD and not PYTEST_IS_OLD:
    from coach.plugin import pytest_addoption, pytest_configure  # noqa: F401
