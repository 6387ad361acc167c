"""How one of the student's functions stands, by its tests."""

import inspect
from dataclasses import dataclass, field

from coach.explain import explain
from coach.source import is_stub
from coach.suite import failures_of, find_tests, waits_on
from test_lab import Examiner, Failure, where

PRINTED_LINES_SHOWN = 8


@dataclass
class Step:
    """One function that the student writes, and how its tests went."""

    name: str
    lab: Examiner
    passes: int = 0
    failures: list[Failure] = field(default_factory=list)

    @property
    def tests(self) -> int:
        return len(find_tests(self.lab, self.name))

    @property
    def function(self) -> object:
        module, _ = self.lab.loaded
        return getattr(module, self.name, None)

    @property
    def status(self) -> str:
        """One of "ok", "so far" (some tests were left out), "to do", "waiting" and "FAILS"."""
        if not self.failures:
            return "ok" if self.passes == self.tests else "so far"
        if isinstance(self.failures[0].error, NotImplementedError) and is_stub(self.function):
            return "to do"
        return "waiting" if waits_on(self.lab, self.name) else "FAILS"

    @property
    def place(self) -> str:
        if inspect.isfunction(self.function):
            code = inspect.unwrap(self.function).__code__
            return str(where(code.co_filename, code.co_firstlineno))
        return f"{self.lab.name.replace('.', '/')}.py"

    @property
    def line(self) -> str:
        """The step's line in the progress report."""
        number = list(self.lab.steps).index(self.name) + 1
        line = f"  {self.status:8}{number:2} {self.name}"
        if self.status == "waiting":
            return f"{line} (on {', '.join(waits_on(self.lab, self.name))})"
        if self.status == "FAILS":
            return f"{line} ({len(self.failures)} of {self.tests} tests)"
        return line


def examine(lab: Examiner, name: str, *, search: bool = True) -> Step:
    """Run one step's tests without pytest, and explain its first failure.

    `search` also looks for the line at fault, which can take a second.
    """
    step = Step(name, lab, failures=list(failures_of(lab, name)))
    step.passes = step.tests - len(step.failures)
    if step.status == "FAILS":
        explain(step.failures[0], search=search)
    return step


def last_printed(lines: list[str]) -> list[str]:
    """Return the end of what the student's code printed, as it is shown under a failure."""
    return [f"      {line:.500}" for line in lines[-PRINTED_LINES_SHOWN:]]
