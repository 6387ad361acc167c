"""Works out the share of its marks that each function earns."""

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import solution
from coach.explain import explain
from coach.suite import find_tests, start_on
from kmlab.grading.marker import guard
from kmlab.grading.marker.loader import Loader
from kmlab.grading.marker.unseen import Unseen
from kmlab.judge.worker import Worker
from test_lab import Failure

ORDINARY = 0.6  # for being right on unseen, ordinary inputs; the tests share the rest
UNSEEN = "It passes its tests, but is wrong on ordinary inputs that are not in them."


class Marker(Worker):
    def __init__(self, job: dict[str, Any]) -> None:
        extension = ".".join([*Path(job["topic"]).parts, "solution"])
        self.reference = vars(solution) | vars(importlib.import_module(extension))
        super().__init__(job)
        self.unseen = Unseen(self.lab, SimpleNamespace(**self.reference), job["seed"])
        self.scratch, self.loader = Path.cwd(), Loader(self, self.reference)
        guard.install([self.scratch, self.scratch / self.topic.folder], self.loader, self.tell)

    def judge(self, steps: list[str]) -> None:
        if not Path("lab.py").exists():  # an extension alone
            sys.modules["lab"] = solution
        self.module = importlib.import_module(self.lab.name)
        for step in steps:
            self.mark(step)

    def mark(self, step: str) -> None:
        start_on(self.lab, self.module)
        self.lab.tried.update(self.lab.steps)  # so that no failure is put down to another step
        unseen_failure = self.either_way(step, step, partial(self.unseen.check, step))
        tests = find_tests(self.lab, step)
        if unseen_failure:  # no marks are left to earn, so one failure to show is enough
            with self.borrowing(step):
                first = next(filter(None, (self.run(step, test) for test in tests)), None)
            credit = 0.0
        else:
            outcomes = [self.either_way(step, test.__name__, test) for test in tests]
            first = next(filter(None, outcomes), None)
            credit = ORDINARY + (1 - ORDINARY) * outcomes.count(None) / len(tests)
        if first:
            self.report_failure(step, first, credit)
        elif unseen_failure:
            message = f"{UNSEEN}\n{unseen_failure.raised}".strip()
            self.tell(step=step, status="failed unseen", message=message, why=UNSEEN)
        else:
            self.tell(step=step, status="passed", credit=credit)

    def either_way(self, step: str, task: str, check: Callable[[], None]) -> Failure | None:
        """A check is passed if it passes on top of the reference, or as submitted."""
        with self.borrowing(step):
            failure = self.run(task, check)
        return failure if failure and self.run(task, check) else None

    def report_failure(self, step: str, failure: Failure, credit: float) -> None:
        error = self.loader.root_cause(step, failure.error)
        if error:
            failure = Failure(f"{step} could not be run", error=error)
        # The reference's own lines are not for quoting.
        failure.frames = [f for f in failure.frames if self.scratch in Path(f.filename).parents]
        verdict = self.describe(step, failure) | ({"status": "unloadable"} if error else {})
        self.tell(step=step, credit=credit, **verdict)
        if verdict["status"] == "failed":
            with self.borrowing(step):
                self.run(f"explaining {step}", partial(explain, failure, search=False))
            self.tell(step=step, credit=credit, **verdict | {"message": failure.msg[:20_000]})

    @contextmanager
    def borrowing(self, step: str) -> Iterator[None]:
        """Put in the reference's earlier steps, and its classes, for a while."""
        steps = self.loader.steps
        lent = {name: self.reference[name] for name in steps[: steps.index(step)]}
        for name, given in self.reference.items():
            is_class = isinstance(given, type) and (is_dataclass(given) or name.endswith("Error"))
            if is_class or (name in self.loader.unparsed and name not in steps):
                lent[name] = given
        originals = [(vars(module), dict(vars(module))) for module in self.loader.modules]
        for names, _ in originals:
            names.update(lent)
        try:
            yield
        finally:
            for names, original in originals:
                for name in lent:
                    names.pop(name, None)
                names.update({name: original[name] for name in lent if name in original})
