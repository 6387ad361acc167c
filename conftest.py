"""The coach: ends each run with your progress and one next step. It never changes a verdict."""

import inspect
import os
from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
from _pytest.terminal import TerminalReporter

ROOT = Path(__file__).parent
PRINTED_LINES_SHOWN = 20

# A bare `pytest` runs the lab alone. Name a folder to run what is in it.
collect_ignore = [path.name for path in ROOT.iterdir() if path.is_dir()]


@dataclass
class Step:
    """One function that the student writes, and how its tests went."""

    name: str
    part: str
    lab: Any  # the Examiner of its test_lab.py
    tests: int = 0
    passes: int = 0
    failures: list[pytest.TestReport] = field(default_factory=list)

    @property
    def status(self) -> str:
        if not self.failures:
            return "ok" if self.passes == self.tests else "so far"
        if self.lab.is_unwritten(self.name):
            return "to do"
        return "waiting" if self.lab.waits_on(self.name) else "FAILS"

    @property
    def place(self) -> str:
        module, _ = self.lab.loaded
        function = inspect.unwrap(getattr(module, self.name, print))
        if code := getattr(function, "__code__", None):
            return f"{relative(code.co_filename)}:{code.co_firstlineno}"
        return relative(module.__file__)


steps: dict[str, Step] = {}  # by the id of each test


def pytest_itemcollected(item: pytest.Item) -> None:
    if item.path.name == "test_lab.py" and isinstance(item, pytest.Function):
        lab = item.module.lab
        name = lab.step_of(item.name)
        known = (step for step in steps.values() if step.lab is lab and step.name == name)
        step = steps[item.nodeid] = next(known, Step(name, getattr(item.cls, "__doc__", ""), lab))
        step.tests += 1


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    wants_traceback = item.config.option.tbstyle in ("long", "short", "native")
    if wants_traceback and call.excinfo and isinstance(call.excinfo.value, pytest.fail.Exception):
        call.excinfo.value.pytrace = True


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if step := steps.get(report.nodeid):
        step.passes += report.passed and report.when == "call"
        step.failures += [report] * report.failed


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: TerminalReporter) -> Generator[None, None, None]:
    out, option = terminalreporter, terminalreporter.config.option
    ran = [step for step in unique_steps() if step.passes or step.failures]
    all_ours = all(
        r.nodeid in steps for kind in ("failed", "error") for r in out.stats.get(kind, [])
    )
    brief = bool(ran) and all_ours and option.tbstyle == "auto" and option.verbose <= 0
    if brief:  # one function's failures, below, stand in for pytest's list of them all
        option.tbstyle = "no"
        out.reportchars = "" if option.reportchars == "fE" else out.reportchars
    yield
    if ran:
        out.line("")
        coach(out, ran, show_failures=brief)


def unique_steps() -> list[Step]:
    return list({id(step): step for step in steps.values()}.values())


def coach(out: TerminalReporter, ran: list[Step], show_failures: bool) -> None:
    current = next((step for step in ran if step.failures), None)
    if current and current.lab.loaded[1]:
        write_failures(out, current)
        out.line("Next: fix that line. No test can run until the file loads.", bold=True)
        return
    for step in ran:
        write_status(out, step)
    out.line("")
    if current and show_failures and current.status != "to do":
        write_failures(out, current)
    out.line(progress(ran))
    out.line(next_step(current), bold=True)


def write_status(out: TerminalReporter, step: Step) -> None:
    detail = ""
    if step.status == "waiting":
        detail = f" (on {', '.join(step.lab.waits_on(step.name))})"
    elif step.status == "FAILS":
        detail = f" ({len(step.failures)} of {step.tests} tests)"
    number = list(step.lab.steps).index(step.name) + 1
    line = f"  {step.status:8}{number:2} {step.name}{detail}"
    out.line(line, green=step.status == "ok", red=step.status == "FAILS")


def write_failures(out: TerminalReporter, step: Step) -> None:
    # A crash is usually the same in each test, so once is enough.
    by_cause: dict[str, pytest.TestReport] = {}
    for report in step.failures:
        by_cause.setdefault(report.longreprtext.rpartition("  raised ")[2], report)
    for report in by_cause.values():
        out.line(report.nodeid.rpartition("::")[2], red=True, bold=True)
        for line in report.longreprtext.splitlines():
            out.line(line)
        printed = (report.capstdout + report.capstderr).rstrip("\n")
        if printed and out.config.option.showcapture != "no":
            lines = printed.rsplit("\n", PRINTED_LINES_SHOWN)
            cut = len(lines) > PRINTED_LINES_SHOWN
            out.line(f"  Your code printed{' (the last lines; -s shows all)' * cut}:")
            for line in lines[-PRINTED_LINES_SHOWN:]:
                out.line(f"    {line:.500}")
        out.line("")


def progress(ran: list[Step]) -> str:
    bars = []
    for part in dict.fromkeys(step.part for step in ran):
        marks = "".join(".#"[step.status == "ok"] for step in unique_steps() if step.part == part)
        bars.append(f"{part} {marks} {marks.count('#')}/{len(marks)}")
    passes, failures = sum(step.passes for step in ran), sum(len(step.failures) for step in ran)
    not_run = len(steps) - passes - failures
    count = f"{passes} of {passes + failures} tests pass" + f", {not_run} not run" * (not_run > 0)
    return "    ".join([*bars, count])


def next_step(current: Step | None) -> str:
    if current and current.status == "waiting":
        return f"Next: {current.lab.waits_on(current.name)[0]}, which this run left out"
    if current and current.status == "FAILS" and is_in_the_main_lab(current):
        return "Next: finish the main lab.py, which this extension builds on."
    if current:
        hints = ROOT / "docs" / "hints.md"
        has_hints = hints.exists() and f"## {current.name}\n" in hints.read_text(encoding="utf-8")
        pointer = f"    Hints: {relative(hints)}#{current.name}" if has_hints else ""
        return f"Next: {current.name} ({current.place}){pointer}"
    everything = unique_steps()
    if any(s.status != "ok" for s in everything) or len(everything) < len(everything[0].lab.steps):
        return "Next: these pass, so run all the tests."
    if (ROOT / "extensions").is_dir():
        return f"All green. There are more labs in {relative(ROOT / 'extensions' / 'README.md')}"
    return "All green. Well done!"


def is_in_the_main_lab(step: Step) -> bool:
    is_extension = step.lab.name.startswith("extensions.")
    return is_extension and "raise NotImplementedError" in step.failures[0].longreprtext


def relative(path: str | Path) -> str:
    return str(path).removeprefix(f"{Path.cwd()}{os.sep}")
