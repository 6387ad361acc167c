"""Has the coach play the interviewer: one stage at a time, then the next question."""

import json
import textwrap
import time
from pathlib import Path

import pytest

from coach import errors, probes
from coach.plugin import Coach, pytest_addoption  # noqa: F401
from test_lab import attempt

HERE = Path(__file__).parent
PROGRESS = HERE.parent / "progress.json"
INTERVIEW_MINUTES = 45


def pytest_configure(config):
    config.pluginmanager.register(Interviewer(config), "coach")


class Interviewer(Coach):
    def __init__(self, config):
        super().__init__(config)
        self.saved = json.loads(PROGRESS.read_text())

    def pytest_pycollect_makeitem(self, collector, name):
        """Keep the stages that are still to come out of the run, and out of sight."""
        if isinstance(collector, pytest.Class) and collector.path.parent.samefile(HERE):
            self.stages = {n: f for n, f in vars(collector.obj).items() if n.startswith("test_")}
            if name in list(self.stages)[self.saved["stage"] :]:
                return []
        return None

    def pytest_runtest_setup(self, item):
        if self.current and item.nodeid in self.step_of:
            pytest.skip("an earlier stage is red")

    def explain(self, failure, _step):
        """Plain words only: the rest needs the lab's own names, and a call that repeats."""
        if failure.error and not failure.why:
            failure.why = attempt(lambda: errors.plain_words(failure))[0] or ""
        elif failure.call and not failure.why:
            failure.why = attempt(lambda: probes.observe(failure.call))[0] or ""

    def write_summary(self, out, ran, brief):
        saved, red = self.saved, self.current
        passes = sum(step.passes for step in ran)
        if red and not red.function and not red.lab.loaded[1]:
            out.line(f"answer.py has no function {red.name} yet.")
        elif red and brief:
            self.write_failure(out, red)
        if red and passes + 1 < saved["stage"] == len(self.step_of):
            out.line(f"That is stage {passes + 1}, which passed before.", red=True)
        if passes == saved["stage"]:
            out.line(f"Stage {passes} passes.", green=True)
            if passes < len(self.stages):
                saved["stage"] += 1
            else:
                saved.setdefault("finished", time.time())
            PROGRESS.write_text(json.dumps(saved))

        minutes = (saved.get("finished", time.time()) - saved["started"]) / 60
        clock = f"{minutes:,.0f} min, of an interview's {INTERVIEW_MINUTES}"
        out.line(f"Stage {saved['stage']} of {len(self.stages)}    {clock}")
        if passes == len(self.stages):
            out.line("All green. Next: kmlab drill . --debrief", bold=True)
        else:
            question = " ".join(list(self.stages.values())[saved["stage"] - 1].__doc__.split())
            out.line(textwrap.fill(f"Interviewer: {question}", 80), bold=True)
