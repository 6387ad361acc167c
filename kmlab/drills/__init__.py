"""Interview practice in a fresh folder: a blank page, a stub or a planted mistake."""

import json
import random
import re
import time
from pathlib import Path

from kmlab import PACKAGE, UserError, course
from kmlab.course import CORE
from kmlab.course.mistakes import MISTAKES, Mistake
from kmlab.course.source import function_text, without_docstrings
from kmlab.course.stubs import make_lab
from kmlab.drills.debrief import DEBRIEF, NEXT_MODEL, PROGRESS, seal
from kmlab.io.files import write_folder
from kmlab.judge import judge_source

ALGORITHMS = {"kmeans": CORE.steps[:5], "pca": CORE.steps[6:]}
ONE_LINERS = {"inertia", "center_data", "deflate", "project", "reconstruct", "reconstruction_error"}
WORTH_A_DRILL = [step for step in CORE.steps if step not in ONE_LINERS]
HEADER = '"""This is the file to edit: README.md has the task."""\n'


def set_up_blank(folder: Path, algorithm: str) -> str:
    """Write a blank-page drill, and return its task. All but the task is out of sight."""
    task = course.template("drills", f"{algorithm}.md").strip()
    hidden = {name: course.read(name) for name in ["test_lab.py", *course.coach_files()]}
    for name in ["__init__.py", "conftest.py", "examiner.py", f"test_{algorithm}.py"]:
        hidden[f"blank/{name}"] = (PACKAGE / "drills/blank" / name).read_text(encoding="utf-8")
    files = {f".kmlab/{name}": text for name, text in hidden.items()} | {
        "answer.py": "",
        "pytest.ini": course.template("drills", "pytest.ini"),
        PROGRESS: json.dumps({"started": time.time(), "stage": 1}),
        DEBRIEF: seal(model_answers(algorithm), ALGORITHMS[algorithm]),
    }
    return write(folder, task, files)


def model_answers(algorithm: str) -> str:
    blocks = re.findall(r"(?s)```python\n(.*?)```", course.read("docs/interview.md"))
    in_numpy, plain = [block.strip() for block in blocks if f"def {algorithm}(" in block]
    return f"A model answer, in plain Python:\n\n{plain}{NEXT_MODEL}\n{in_numpy}"


def set_up_stub(folder: Path, steps: list[str] | None, seed: int) -> str:
    """Write a drill that leaves out some steps, or one at random, and return its task."""
    steps = steps or [random.Random(seed).choice(WORTH_A_DRILL)]
    task = f"Write {', '.join(steps)} in lab.py. The rest is in place. Think aloud."
    return write(folder, task, lab_files(make_lab(CORE, steps, HEADER), steps))


def set_up_bug(folder: Path, steps: list[str] | None, seed: int) -> str:
    """Write a drill with a mistake in one of some steps, or of any, and return its task."""
    # Those with a diagnosis are the ones that people really make.
    mistakes = [m for m in MISTAKES if m.diagnosis and m.step in (steps or WORTH_A_DRILL)]
    mistake = random.Random(seed).choice(mistakes)
    explanation = f"The mistake was in {mistake.step}. {mistake.explanation}\n\n"
    files = lab_files(mistake.planted(HEADER), [mistake.step], explanation)
    files["pytest.ini"] += "lab_explains = false\n"  # finding the cause is the task
    return write(folder, bug_report(mistake), files)


def bug_report(mistake: Mistake) -> str:
    """Return what a colleague would see of a mistake: a call, and what came of it."""
    verdict = judge_source(mistake.planted().encode())[mistake.step]
    outcome = f"raised    {verdict.raised}" if verdict.raised else f"got       {verdict.got}"
    quoted = f"    {verdict.call}\n      expected  {verdict.expected}\n      {outcome}"
    return f"A colleague writes: something is off in lab.py, and I cannot see what.\n\n{quoted}"


def lab_files(lab: str, steps: list[str], explanation: str = "") -> dict[str, str]:
    solved = make_lab(CORE, ())
    model = without_docstrings("\n\n".join(function_text(solved, step) for step in steps)).strip()
    copied = ["test_lab.py", "conftest.py", *course.coach_files()]
    return {name: course.read(name) for name in copied} | {
        "lab.py": lab,
        "pytest.ini": f"[pytest]\nlab_steps = {' '.join(steps)}\n",
        DEBRIEF: seal(f"{explanation}A model answer:\n\n{model}", steps),
    }


def write(folder: Path, task: str, files: dict[str, str]) -> str:
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty: a drill needs a fresh folder")
    readme = course.template("drills", "drill.md").format(task=task)
    write_folder(folder, files | {"README.md": readme})
    return task
