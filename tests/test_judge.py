"""The limits on a student's process depend on its own work, and not on the clock."""

import tempfile
import time

import psutil
import pytest

from kmlab.judge import process
from tests.helpers import ROOT

START = "from kmlab.judge import pulse; pulse.start()\n"
STUCK = "import itertools; sum(itertools.count())\n"
WORK = "import time\nend = time.process_time() + 1\nwhile time.process_time() < end: pass\n"


def ending(code):
    with tempfile.TemporaryFile() as report:
        return process.Run(["-c", code], report, cwd=ROOT).wait()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (WORK + START, "exit status 0"),
        (START + WORK, "exit status 0"),
        (START + "import time; time.sleep(1)", "exit status 0"),
        (START + "import time; time.sleep(1)\n" + STUCK, "endless loop"),
        ("import nothing_of_the_kind", "No module named"),
    ],
    ids=["a slow start", "slow code", "a busy machine", "a loop in C", "no start"],
)
def test_only_work_without_a_pulse_is_an_endless_loop(monkeypatch, code, words):
    monkeypatch.setattr(process, "STUCK_LIMIT", 0.6)
    assert words in ending(code)


def test_code_that_waits_for_ever_is_stopped_and_not_called_a_loop(monkeypatch):
    monkeypatch.setattr(process, "CLOCK_LIMIT", 0.2)
    assert ending(START + "import time; time.sleep(999)") == "stopped after waiting for 0.2 s"


@pytest.mark.parametrize("code", ["import time; time.sleep(999)", STUCK], ids=["idle", "stuck"])
def test_a_child_ends_by_itself_once_its_parent_has_gone(code):
    run = process.Run(["-c", START + "import time; time.sleep(0.3)\n" + code], None, cwd=ROOT)
    try:
        while code == STUCK and sum(run.process.cpu_times()[:2]) < 1:
            time.sleep(0.05)
        run.process.stdin.close()  # as the parent's death does
        assert psutil.wait_procs([run.process], timeout=120)[1] == []
    finally:
        run.process.stdin = None
        run.stop()
