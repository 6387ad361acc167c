"""Loads the coach, which ends each run with your progress and one next step."""

from pathlib import Path

HERE = Path(__file__).parent

# A bare `pytest` runs the lab alone. Name a folder to run what is in it.
collect_ignore = [path.name for path in HERE.iterdir() if path.is_dir()]

if (HERE / "coach").is_dir():
    from coach.plugin import pytest_addoption, pytest_configure  # noqa: F401
