"""Follows a pytest run, and ends it with one failure, the progress and one next step."""

import shutil
import textwrap
from collections.abc import Generator

import pytest
from _pytest.terminal import TerminalReporter

from coach import advice
from coach.explain import explain
from coach.steps import Step, last_printed
from coach.suite import step_of, waits_on
from test_lab import Examiner, Failure


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("lab_steps", "the only functions to test", type="args")
    parser.addini("lab_explains", "whether a failure says why", type="bool", default=True)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Coach(config), "coach")


class Coach:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.steps: dict[tuple[Examiner, str], Step] = {}
        self.step_of: dict[str, Step] = {}  # by the id of each test
        self.parts: dict[str, list[Step]] = {}  # by the title of each class of tests

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        wanted = self.config.getini("lab_steps")
        for item in list(items):
            lab: Examiner = getattr(getattr(item, "module", None), "lab", None)
            if not hasattr(lab, "troubles"):
                continue
            name = step_of(lab, item.name)
            if wanted and name not in wanted:
                items.remove(item)
                continue
            if (lab, name) not in self.steps:
                self.steps[lab, name] = Step(name, lab)
                self.parts.setdefault(item.cls.__doc__, []).append(self.steps[lab, name])
            self.step_of[item.nodeid] = self.steps[lab, name]

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if step := self.step_of.get(item.nodeid):
            waits_on(step.lab, step.name)  # so that no step is blamed for one that -k left out

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        step = self.step_of.get(item.nodeid)
        if step is None or call.when != "call":
            return
        if call.excinfo is None:
            step.passes += 1
            return
        failure = call.excinfo.value
        if not isinstance(failure, Failure):
            failure = Failure("The test was cut short", error=failure)
        failure.pytrace = self.config.option.tbstyle in ("long", "short", "native")
        step.failures.append(failure)
        if not self.config.getini("lab_explains"):
            failure.why, failure.by_hand, failure.notes = "", "", []
        elif len(step.failures) == 1 and step.status == "FAILS":
            self.explain(failure, step)

    def explain(self, failure: Failure, step: Step) -> None:
        explain(failure, search=step is self.current)

    @property
    def current(self) -> Step | None:
        """The step to work on: the first that is red."""
        return next((step for step in self.steps.values() if step.failures), None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> Generator[None]:
        out, option = terminalreporter, self.config.option
        ran = [step for step in self.steps.values() if step.passes or step.failures]
        red = out.stats.get("failed", []) + out.stats.get("error", [])
        all_ours = all(report.nodeid in self.step_of for report in red)
        brief = bool(ran) and all_ours and option.tbstyle == "auto" and option.verbose <= 0
        if brief:  # one failure, below, stands in for pytest's list of them all
            option.tbstyle = "no"
            out.reportchars = "" if out.reportchars == "wfE" else out.reportchars
        yield
        if ran:
            out.line("")
            self.write_summary(out, ran, brief)

    def write_summary(self, out: TerminalReporter, ran: list[Step], brief: bool) -> None:
        current = self.current
        if current and current.lab.loaded[1]:
            self.write_failure(out, current)
            out.line("Next: fix that. No test can run until the file loads.", bold=True)
            return
        for step in ran:
            out.line(step.line, green=step.status == "ok", red=step.status == "FAILS")
        out.line("")
        if current and brief and current.status != "to do":
            self.write_failure(out, current)
        for warning in advice.banned_imports(ran):
            out.line(warning, yellow=True)
        out.line(self.progress(ran))
        if pictures := advice.pictures(ran):
            out.line(pictures)
        out.line(advice.next_step(current, list(self.steps.values())), bold=True)

    def write_failure(self, out: TerminalReporter, step: Step) -> None:
        report = next(r for r in out.stats["failed"] if self.step_of.get(r.nodeid) is step)
        out.line(report.nodeid.rpartition("::")[2], red=True, bold=True)
        for line in str(step.failures[0]).splitlines():
            is_prose = out.isatty and not line.startswith("   ")
            width = shutil.get_terminal_size().columns
            out.line(textwrap.fill(line, width, subsequent_indent=" " * 12) if is_prose else line)
        printed = (report.capstdout + report.capstderr).splitlines()
        if printed and self.config.option.showcapture != "no":
            shown = last_printed(printed)
            is_cut = len(shown) < len(printed)
            out.line("  your code printed" + (" (the last lines; -s shows all)" if is_cut else ""))
            for line in shown:
                out.line(line)
        out.line("")

    def progress(self, ran: list[Step]) -> str:
        bars = []
        for title, steps in self.parts.items():
            if any(step in ran for step in steps):
                marks = "".join("#" if step.status == "ok" else "." for step in steps)
                bars.append(f"{title} {marks} {marks.count('#')}/{len(marks)}")
        passes = sum(step.passes for step in ran)
        run = passes + sum(len(step.failures) for step in ran)
        left_out = f", {len(self.step_of) - run} not run" if run < len(self.step_of) else ""
        return "    ".join([*bars, f"{passes} of {run} tests pass{left_out}"])
