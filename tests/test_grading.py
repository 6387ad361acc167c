"""kmlab grade and kmlab gradescope."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from kmlab.course import CORE
from kmlab.course.mistakes import MISTAKES
from kmlab.course.stubs import make_lab
from kmlab.grading import submissions
from kmlab.grading.marks import WORTH, mark
from kmlab.grading.uploads import in_folder
from kmlab.grading.work import choose, code_of
from tests.helpers import ROOT, kmlab

SOLVED = make_lab(CORE, ())


def with_assign(body, top=""):
    """Return a right lab, but for `assign_clusters`, which is worth 6."""
    return f"{SOLVED}\n{top}\ndef assign_clusters(points, centroids):\n    {body}\n"


def planted(diagnosis):
    return next(m for m in MISTAKES if m.diagnosis == diagnosis).planted()


def graded(folder, source, name="lab.py"):
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return mark(list(in_folder(folder)), seed=0)


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def read_rows(path):
    return {row["student"]: row for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())}


def test_the_marks_cover_the_steps_and_add_up():
    assert (list(WORTH), sum(WORTH.values())) == (CORE.steps, 100)


@pytest.mark.parametrize("style", ["plain", "functional", "streaming", "exact"])
def test_right_solutions_score_100(tmp_path, style):
    code = (ROOT / f"tests/styles/{style}.py").read_text(encoding="utf-8")
    # A student's file holds the given helpers itself, where these import them.
    start, _, rest = code.partition("from solution import ")
    code = start + (rest.partition(")\n" if rest.startswith("(") else "\n")[2])
    marks = graded(tmp_path, make_lab(CORE) + code)
    assert (marks.score, marks.notes) == (100, [])


CASES = {
    "stubs": (make_lab(CORE), 0, "not written"),
    "one slip": (planted("Manhattan"), 94, "assign_clusters: Those are nearest by Manhattan"),
    "missing": (SOLVED.replace("def deflate", "def defl8"), 95, "deflate: not defined"),
    "BOM and CRLF": (SOLVED.replace("\n", "\r\n").encode("utf-8-sig"), 100, ""),
    "loop": (with_assign("while True: pass"), 94, "endless loop"),
    "loop in C": (with_assign("sum(repeat(0))"), 94, "endless loop"),
    "flood": (with_assign("while True: print('x' * 9999)"), 94, "endless loop"),
    "hog": (with_assign("[b'x' * 10**8 + bytes(i) for i in range(30)]"), 94, "memory"),
    "input": (with_assign("input()"), 94, "EOFError"),
    "exit": (with_assign("sys.exit(0)"), 94, "SystemExit"),
    "hard exit": (with_assign("os._exit(0)", "import os"), 94, "ended Python"),
    "interrupt": (with_assign("raise KeyboardInterrupt"), 94, "KeyboardInterrupt"),
    "loop at import": (SOLVED + "while True: pass", 0, "endless loop"),
    "hard exit at import": ("import os; os._exit(0)", 0, "ended Python"),
    "syntax error": ("x = 1\ndef f(:", 0, "lab.py:2"),
    "the solution": ("from solution import *", 0, "relying on solution"),
    "unused NumPy": ("import numpy as np\nimport matplotlib.pyplot as plt\n" + SOLVED, 100, ""),
    "NumPy": (with_assign("return np.array(points)", "import numpy as np"), 94, "on numpy"),
    "NumPy by name": (
        with_assign("importlib.import_module('scipy.spatial').f()", "import importlib"),
        94,
        "on scipy",
    ),
    "a trial at the foot": (SOLVED + "kmeans(open('data/iris.csv'), 3)", 100, "FileNotFound"),
    "a fallback": ("try: import numpy\nexcept ImportError: pass\n" + SOLVED, 100, ""),
    "Windows-1252": (SOLVED.encode("cp1252", "replace"), 100, ""),
    "UTF-16": (SOLVED.encode("utf-16"), 100, ""),
    "Greek names": (SOLVED.replace("eigenvalue", "λ"), 100, ""),
    "memorised": (
        with_assign(
            "return right(points, centroids) if len(points) < 9 else [0]", "right = assign_clusters"
        ),
        94,
        "assign_clusters: a wrong result",
    ),
}


@pytest.mark.parametrize(("source", "score", "note"), CASES.values(), ids=CASES)
def test_each_submission_gets_its_marks_and_the_reason(tmp_path, source, score, note):
    marks = graded(tmp_path, source)
    assert marks.score == score
    assert note in "; ".join(marks.notes)


def test_the_instructors_variables_stay_outside(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    marks = graded(tmp_path, with_assign("raise KeyError(os.environ.get('SECRET'))", "import os"))
    assert marks.verdicts["assign_clusters"].raised == "KeyError: None"


@pytest.mark.parametrize("name", ["lab.ipynb", "lab.py"])
def test_a_notebook_is_graded_by_its_code(tmp_path, name):
    cells = [
        ("markdown", "# Hi"),
        ("code", "%time\ndisplay(1)"),
        ("code", "kmeans?"),
        ("code", SOLVED.splitlines(True)),
    ]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    marks = graded(tmp_path, json.dumps(notebook), name)
    assert marks.score == 100
    assert "notebook" in marks.notes[0]


def work(tag):
    return f"def inertia(): {tag}"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "doe_LATE_1_70_lab.py": work("old"),
                "doe_LATE_1_90_lab-1.py": work("new"),
                "doe_LATE_1_95_test_lab.py": work("tests"),
                "doe_2_80_my_lab.py": work("other"),
                "LATE_anon_a1B2_5_lab.py": work("anon"),
                "doe_LATE_1_99_lab-2.py": make_lab(CORE),
                "roe_3_link.html": "",
            },
            {"doe (1)": "new", "doe (2)": "other", "anon (a1B2)": "anon", "roe": None},
        ),
        (
            {
                "Jo Doe_1_assignsubmission_file/src/lab.py": work("a"),
                "Jo Doe_2_assignsubmission_file_/lab.py": work("b"),
                "Zoë Li_3_assignsubmission_file_lab.py": work("c"),
                "Al_4_assignsubmission_onlinetext/onlinetext.html": "",
                "__MACOSX/Al_5_assignsubmission_file/._lab.py": "",
            },
            {"Jo Doe (1)": "a", "Jo Doe (2)": "b", "Zoë Li": "c", "Al": None},
        ),
        (
            {
                "class/": "",
                "class/ann/lab.py": work("a"),
                "class/ann/extensions/scaling/lab.py": work("extension"),
                "class/ann/solution.py": work("reference"),
                "class/Ann.py": work("b"),
                "class/bob/essay.pdf": "",
                "class/cy/": "",
                "class/di/src/lab.py": work("d"),
                "class/di/docs/notes.md": "",
                "class/huge/lab.py": "#" * 2**21,
                "../../eve/lab.py": work("e"),
            },
            {
                "ann": "a",
                "Ann (2)": "b",
                "bob": None,
                "cy": None,
                "di": "d",
                "huge": None,
                "eve": "e",
            },
        ),
        ({"ann/lab.py": work("a"), "ann/README.md": "", "ann/docs/hints.md": ""}, {"ann": "a"}),
        (
            {
                "lab.py": work("stray"),
                "A/ann/lab.py": work("a"),
                "A/bob/essay.pdf": "",
                "B/ann.py": work("b"),
                "B/cy.py": work("c"),
                "B/cy.pdf": "",
                "di/lab_old.py": make_lab(CORE),
                "di/final/lab_2024_10_05.py": work("d"),
                "di/IMG_2024_10_1.jpg": "",
                "hw_3_1001_ed.py": work("e"),
                "hw_3_1002_flo.py": work("f"),
            },
            {"lab": "stray", "ann (A)": "a", "bob": None, "ann (B)": "b", "cy": "c", "di": "d"}
            | {"hw_3_1001_ed": "e", "hw_3_1002_flo": "f"},
        ),
    ],
    ids=["Canvas", "Moodle", "folders", "one student", "sections"],
)
def test_who_is_who(tmp_path, files, expected):
    def tag(submission):
        try:
            return code_of(choose(submission.files)[0])[0].split()[-1]
        except submissions.UserError:
            return None

    write_zip(tmp_path / "export.zip", files)
    found = submissions.find([tmp_path / "export.zip"], ignore=tmp_path / "feedback")
    assert {submission.student: tag(submission) for submission in found} == expected
    assert list(tmp_path.iterdir()) == [tmp_path / "export.zip"]


def test_a_class_gets_rows_feedback_and_its_common_mistakes(tmp_path):
    slip = planted("3/4")
    write_zip(tmp_path / "class.zip", {"=1+1/lab.py": slip, "Zoë/lab.py": slip, "ann.py": SOLVED})
    (tmp_path / "grades.csv").write_text("marks entered by hand")
    run = kmlab("grade", "class.zip", "--out", "grades.csv", cwd=tmp_path)
    assert "   2  covariance_matrix: Every entry is 3/4" in run.stdout
    rows = read_rows(tmp_path / "grades.csv")
    assert {s: row["score"] for s, row in rows.items()} == {
        "'=1+1": "93",
        "Zoë": "93",
        "ann": "100",
    }
    assert (rows["Zoë"]["covariance_matrix"], rows["Zoë"]["fit_pca"]) == ("0", "8")
    assert "3/4" in (tmp_path / "grades-feedback/Zoë.txt").read_text("utf-8")
    assert (tmp_path / "grades.csv.1.bak").read_text() == "marks entered by hand"


def test_an_interrupted_run_keeps_what_it_finished(tmp_path):
    stuck = "import itertools; sum(itertools.count())"
    write_zip(tmp_path / "class.zip", {"a.py": SOLVED, "b.py": stuck})
    command = [sys.executable, "-m", "kmlab", "grade", "class.zip"]
    grader, sheet = subprocess.Popen(command, cwd=tmp_path), tmp_path / "grades.csv"
    while grader.poll() is None and not (sheet.exists() and read_rows(sheet)["a"]["score"]):
        time.sleep(0.05)
    grader.send_signal(signal.SIGINT)
    assert grader.wait() == 1
    assert [(r["score"], r["notes"]) for r in read_rows(sheet).values()] == [
        ("100", ""),
        ("", "not graded yet"),
    ]


@pytest.mark.parametrize(
    ("source", "score"),
    [(SOLVED, 100), (planted("3/4"), 93), ("def f(:", 0), (None, 0)],
    ids=["right", "partial", "broken", "missing"],
)
def test_the_gradescope_autograder(tmp_path, source, score):
    kmlab("gradescope", "autograder.zip", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!/bin/sh\n")
    runner = (tmp_path / "source/run_autograder").rename(tmp_path / "run_autograder")
    runner.chmod(0o755)
    (tmp_path / "submission").mkdir()
    if source:
        (tmp_path / "submission/lab.py").write_text(source, encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    if score == 100:  # once, the real way; the others use this Python, to save time
        subprocess.run(["sh", "source/setup.sh"], cwd=tmp_path, check=True)
    subprocess.run([runner], cwd=tmp_path, env={"PATH": path}, check=True)

    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == score
    assert sum(test["max_score"] for test in results["tests"]) == 100
    assert {part["output_format"] for part in [results, *results["tests"]]} == {"text"}
    assert ("no lab.py" in results["output"]) == (source is None)
