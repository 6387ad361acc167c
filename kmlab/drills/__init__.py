"""Interview practice: a stub or a planted mistake in a fresh folder, and its debrief."""

import base64
import random
from pathlib import Path

from kmlab import UserError, course
from kmlab.course import CORE, folds
from kmlab.course.mistakes import MISTAKES, Mistake
from kmlab.course.stubs import make_lab
from kmlab.io.files import write_folder
from kmlab.judge import first_trouble, judge_source

ALGORITHMS = {"kmeans": CORE.steps[:5], "pca": CORE.steps[6:]}
DEBRIEF = ".kmlab/debrief.txt"  # in Base64, so that a glance or a search gives nothing away
HEADER = '"""This is the file to edit: README.md has the task."""\n'


def set_up(folder: Path, steps: list[str] | None, bug: bool, seed: int) -> str:
    """Write a drill on some steps, or on any, and return its task."""
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty: a drill needs a fresh folder")
    if steps and course.topic_of(steps[0]) != CORE:
        raise UserError(f"{steps[0]} is in an extension: drills cover the lab's own functions")
    rng = random.Random(seed)
    settings = "[pytest]\n"
    if bug:
        # Those with a diagnosis are the ones that people really make.
        mistake = rng.choice(
            [m for m in MISTAKES if m.diagnosis and m.step in (steps or CORE.steps)]
        )
        steps, lab, task = [mistake.step], mistake.planted(HEADER), bug_report(mistake)
        explanation = f"The mistake was in {mistake.step}. {mistake.explanation}"
        settings += "lab_explains = false\n"  # finding the cause is the task
    else:
        steps = steps or [rng.choice(CORE.steps)]
        lab = make_lab(CORE, steps, HEADER)
        task = f"Write {', '.join(steps)} in lab.py. The rest is in place. Think aloud."
        explanation = f"Compare yours with the reference: kmlab solution {steps[-1]}"
    copied = ["test_lab.py", "conftest.py", "requirements.txt", *course.coach_files()]
    write_folder(
        folder,
        {name: course.read(name) for name in copied}
        | {
            "lab.py": lab,
            "pytest.ini": settings,
            "README.md": course.template("drills", "drill.md").format(task=task),
            DEBRIEF: base64.b64encode(with_questions(explanation, steps).encode()).decode(),
        },
    )
    return task


def bug_report(mistake: Mistake) -> str:
    """Return what a colleague would see of a mistake: a call, and what came of it."""
    verdict = judge_source(mistake.planted().encode())[mistake.step]
    outcome = f"raised    {verdict.raised}" if verdict.raised else f"got       {verdict.got}"
    quoted = f"    {verdict.call}\n      expected  {verdict.expected}\n      {outcome}"
    return f"A colleague writes: something is off in lab.py, and I cannot see what.\n\n{quoted}"


def with_questions(explanation: str, steps: list[str]) -> str:
    numbered = list(enumerate(folds.questions(steps), start=1))
    asked = "\n".join(f"{i}. {question}" for i, (question, _) in numbered)
    answers = "\n\n".join(f"{i}. {answer}" for i, (_, answer) in numbered)
    return f"{explanation}\n\nAn interviewer would ask next:\n{asked}\n\nAnswers:\n{answers}"


def debrief(folder: Path) -> str:
    if not (folder / DEBRIEF).is_file():
        raise UserError(f"there is no drill in {folder}")
    if trouble := first_trouble(folder):
        raise UserError(f"the debrief comes once the tests are green, and {trouble[0]} still fails")
    return base64.b64decode((folder / DEBRIEF).read_bytes()).decode()
