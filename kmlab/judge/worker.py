"""The runner's other half: tests the `lab.py` in the current folder, and reports in JSON lines."""

import json
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import test_lab
from coach.steps import Step
from kmlab import ROOT, course
from kmlab.judge import imports, pulse, unseen
from test_lab import Failure

Test = Callable[[], None]


class Worker:
    def __init__(self, topic: course.Topic, seed: int | None) -> None:
        # Keep the real output for reports, and let the student's prints fall away.
        self.report = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        pulse.start()

        self.topic, self.seed = topic, seed
        suite = test_lab
        if topic != course.CORE:
            path = ROOT / topic.folder / "test_lab.py"
            suite = course.load(path, f"{topic.package}.test_lab")
        self.lab: Any = suite.lab
        sys.path.insert(0, str(Path.cwd()))  # from here on, imports find the student's files
        if seed is not None:
            self.reference = course.load(ROOT / "solution.py", "solution")
            imports.allow_only_the_standard_library()

    def tell(self, **event: object) -> None:
        print(json.dumps(event), file=self.report)

    def failures(self, tests: list[Test]) -> list[Failure]:
        failures = []
        for test in tests:
            self.tell(alive=True)
            try:
                test()
            except Failure as failure:
                failures.append(failure)
            except BaseException as error:  # such as a KeyboardInterrupt that the student raised
                failures.append(Failure("The test was cut short", error=error))
        return failures

    def graded_failures(self, step: str, module: ModuleType, seed: int) -> list[Failure]:
        """A step passes if it does so among the reference's other steps, or as submitted."""
        tests = self.lab.tests_of(step)
        check: Test = partial(unseen.check, step, self.lab, self.reference, seed)
        self.lab.troubles.clear()
        with borrowing(module, self.reference, [s for s in self.topic.steps if s != step]):
            failures = self.failures(tests) or self.failures([check])
        if failures and not any(self.failures([test]) for test in [*tests, check]):
            return []
        return failures

    def run(self, steps: list[str]) -> None:
        random.seed("any state that a student will not seed")
        module, error = self.lab.loaded
        self.tell(loaded=True)
        skipped = ", ".join(imports.skipped[:4])
        for step in steps:
            if self.seed is None or error:
                failures = self.failures(self.lab.tests_of(step))
            else:
                failures = self.graded_failures(step, module, self.seed)
            verdict = describe(Step(step, self.lab, failures=failures))
            self.tell(step=step, skipped=skipped, **verdict)


def describe(step: Step) -> dict[str, str]:
    """Return the fields of a `Verdict`."""
    if not step.failures:
        return {"status": "passed"}
    failure, status = step.failures[0], "failed"
    if step.lab.loaded[1]:
        status = "unloadable"
    elif step.function is None:
        status = "missing"
    elif step.status == "to do":
        status = "unwritten"
    return {
        "status": status,
        "message": str(failure)[:20_000],
        "call": failure.headline,
        "expected": failure.expected,
        "got": failure.got,
        "raised": failure.raised,
        "place": failure.places[-1] if failure.places else "",
        "why": failure.why,
    }


@contextmanager
def borrowing(student: ModuleType, reference: ModuleType, steps: list[str]) -> Iterator[None]:
    """Set some of the reference's steps, and its classes, on the student's module for a while."""
    names = [*steps, "KMeansResult", "PCAResult", "ConvergenceError"]
    own = {name: vars(student)[name] for name in names if name in vars(student)}
    vars(student).update({name: getattr(reference, name) for name in names})
    yield
    for name in names:
        vars(student).pop(name, None)
    vars(student).update(own)


if __name__ == "__main__":
    job = json.loads(sys.argv.pop())
    Worker(course.Topic(Path(job["topic"])), job["seed"]).run(job["steps"])
    os._exit(0)  # without waiting for any thread that the student left running
