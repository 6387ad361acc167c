"""The other half of `run_job`: tests a student's folder, and reports in JSON lines."""

import json
import os
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import test_lab
from coach.steps import Step
from coach.suite import find_tests
from kmlab import ROOT, course
from kmlab.judge import pulse
from test_lab import Failure


class Stopped(Exception):
    """The task ended an earlier worker."""


class Worker:
    def __init__(self, job: dict[str, Any]) -> None:
        # Keep the real output for reports, and let the student's prints fall away.
        self.report = os.fdopen(os.dup(1), "w", buffering=1)
        self.fatal: dict[str, str] = job["fatal"]
        self.topic = course.Topic(Path(job["topic"]))
        suite = test_lab
        if self.topic != course.CORE:
            path = ROOT / self.topic.folder / "test_lab.py"
            suite = course.load(path, f"{self.topic.package}.test_lab")
        self.lab: Any = suite.lab
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        pulse.start()
        os.chdir(job["folder"])
        sys.path.insert(0, job["folder"])  # from here on, imports find the student's files
        sys.dont_write_bytecode = True
        self.begin("")

    def tell(self, **event: object) -> None:
        print(json.dumps(event), file=self.report)

    def begin(self, task: str) -> None:
        """Say what is to blame if this process ends now."""
        self.task: str = task
        self.tell(task=task)

    def run(self, task: str, action: Callable[[], object]) -> Failure | None:
        """Run something that calls the student's code, and return its failure if it has one."""
        if task in self.fatal:
            return Failure(f"{task} did not return", error=Stopped(self.fatal[task]))
        outer = self.task
        self.begin(task)
        random.seed("any state that a student will not seed")
        try:
            action()
        except Failure as failure:
            return failure
        except BaseException as error:  # such as a KeyboardInterrupt that the student raised
            return Failure("The test was cut short", error=error)
        finally:
            self.begin(outer)
        return None

    def judge(self, steps: list[str]) -> None:
        if failure := self.run("loading", lambda: self.lab.loaded):
            self.lab.loaded = None, failure.error
        for step in steps:
            failures = (self.run(step, test) for test in find_tests(self.lab, step))
            self.tell(step=step, **self.describe(step, next(filter(None, failures), None)))

    def describe(self, step: str, failure: Failure | None) -> dict[str, str]:
        """Return the fields of a `Verdict`."""
        if failure is None:
            return {"status": "passed"}
        standing, status = Step(step, self.lab, failures=[failure]), "failed"
        if self.lab.loaded[1]:
            status = "unloadable"
        elif standing.function is None:
            status = "missing"
        elif standing.status == "to do":
            status = "unwritten"
        return {
            "status": status,
            "message": failure.msg[:20_000],
            "call": failure.headline,
            "expected": failure.expected,
            "got": failure.got,
            "raised": failure.raised,
            "place": failure.places[-1] if failure.places else "",
            "why": failure.why,
            "rung": failure.call.rung if failure.call else "",
        }


if __name__ == "__main__":
    orders = json.loads(sys.argv.pop())
    Worker(orders).judge(orders["steps"])
    os._exit(0)  # without waiting for any thread that the student left running
