"""`kmlab drill`: setting one up, and its debrief."""

import pytest

from kmlab.course import CORE
from kmlab.course.stubs import make_lab
from tests.helpers import assert_refused, kmlab, run_pytest

SOLVED = make_lab(CORE, ())


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["d", "--function", "kmean"], "did you mean kmeans"),
        ([".", "--debrief"], "no drill"),
    ],
)
def test_errors_take_one_line(tmp_path, args, words):
    assert_refused(kmlab("drill", *args, cwd=tmp_path), words)


@pytest.mark.parametrize("options", [[], ["--algorithm", "pca"], ["--bug"]])
def test_a_drill_is_red_repeatable_and_debriefs_once_green(tmp_path, options):
    for name in "ab":
        task = kmlab("drill", name, "--seed", 5, *options, cwd=tmp_path).stdout
    assert (tmp_path / "a/lab.py").read_bytes() == (tmp_path / "b/lab.py").read_bytes()
    run = run_pytest(cwd=tmp_path / "a")
    assert run.returncode == 1
    assert "  why  " not in run.stdout + task
    assert_refused(kmlab("drill", "a", "--debrief", cwd=tmp_path), "still fails")
    assert_refused(kmlab("drill", "a", cwd=tmp_path), "not empty")

    (tmp_path / "a/lab.py").write_text(SOLVED, encoding="utf-8")
    debrief = kmlab("drill", "a", "--debrief", cwd=tmp_path).stdout
    assert "An interviewer would ask next:\n1. " in debrief
    assert ("The mistake was in" in debrief) == ("--bug" in options)
