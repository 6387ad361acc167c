"""The hints, and `kmlab hint`."""

from kmlab.course import CORE
from kmlab.course.stubs import make_lab
from tests.helpers import kmlab


def test_hints_come_one_at_a_time_for_the_first_unfinished_step(student):
    assert "no hint" in kmlab("hint", cwd=student).stdout
    (student / "lab.py").write_text(make_lab(CORE, ["deflate", "project"]), encoding="utf-8")
    for number in (1, 2, 3, 3):
        output = kmlab("hint", cwd=student / "docs", PYTHONIOENCODING="ascii").stdout
        assert output.startswith(f"deflate, hint {number} of 3")
    assert kmlab("hint", "project", cwd=student).stdout.startswith("project, hint 1")
    (student / "lab.py").write_text("def broken(:")
    assert "lab.py:1" in kmlab("hint", cwd=student).stdout
