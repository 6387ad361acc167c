"""The files of a student's folder."""

from kmlab import course
from kmlab.course.stubs import make_lab

STUDENT_DOCS = ["hints.md", "maths.md", "interview.md", "scikit-learn.md"]


def course_files(*, with_solution: bool = False, filled_in: bool = False) -> dict[str, str]:
    """Return the text of each file by its path: labs, tests, coach, docs and extensions."""
    copied = ["conftest.py", "requirements.txt", *(f"docs/{name}" for name in STUDENT_DOCS)]
    copied += ["extensions/README.md", "extensions/__init__.py", "data/iris.csv", "data/README.md"]
    copied += course.coach_files()
    labs = {}
    for topic in course.topics():
        names = ["test_lab.py", *["solution.py"] * with_solution]
        names += [] if topic == course.CORE else ["README.md", "__init__.py"]
        copied += [(topic.folder / name).as_posix() for name in names]
        labs[(topic.folder / "lab.py").as_posix()] = make_lab(topic, () if filled_in else None)
    readme = (
        course.template("course", "student.md")
        + course.template("course", "solutions.md") * with_solution
    )
    # With a pytest.ini, the coach is found from inside an extension's folder too.
    extras = {"README.md": readme, "pytest.ini": "[pytest]\n"}
    return {name: course.read(name) for name in copied} | labs | extras
