"""Finds each step's tests, and runs them without pytest."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from types import ModuleType

from test_lab import Examiner, Failure


def start_on(lab: Examiner, module: ModuleType) -> None:
    """Have an examiner start afresh, on a module that is already loaded."""
    lab.loaded, lab.troubles, lab.tried = (module, None), {}, set()


def step_of(lab: Examiner, test_name: str) -> str:
    return str(max((step for step in lab.steps if test_name.startswith(f"test_{step}_")), key=len))


def find_tests(lab: Examiner, step: str) -> list[Callable[[], None]]:
    groups = [group for name, group in vars(lab.tests).items() if name.startswith("Test")]
    tests = [getattr(g(), name) for g in groups for name in vars(g) if name.startswith("test_")]
    return [test for test in tests if step_of(lab, test.__name__) == step]


def failures_of(lab: Examiner, step: str) -> Iterator[Failure]:
    """Run a step's tests, after those that it builds on, and yield each one's failure."""
    waits_on(lab, step)
    lab.tried.add(step)
    for test in find_tests(lab, step):
        try:
            with redirect_stdout(io.StringIO()):
                test()
        except Failure as failure:
            yield failure


def waits_on(lab: Examiner, step: str) -> list[str]:
    """Return the failing steps that this one builds on, testing any that have not been."""
    for need in lab.steps[step]:
        if need not in lab.tried:
            next(failures_of(lab, need), None)
    return [need for need in lab.steps[step] if need in lab.troubles]
