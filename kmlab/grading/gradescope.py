"""Builds a Gradescope autograder and, run as a module, is one."""

import io
import json
import sys
import zipfile
from pathlib import Path

from kmlab import PACKAGE, course
from kmlab.grading.marks import WORTH, Marks, mark
from kmlab.grading.uploads import in_folder


def autograder(seed: int) -> bytes:
    """Return the zip: the two scripts, the grading code, the tests and the reference."""
    code = list(PACKAGE.rglob("*.py"))
    code = [path for path in code if "_course" not in path.relative_to(PACKAGE).parts]
    names = ["solution.py", "test_lab.py", *course.coach_files()]
    files = {
        "setup.sh": course.template("grading", "setup.sh"),
        "run_autograder": course.template("grading", "run_autograder"),
        "requirements.txt": course.read("requirements.txt") + "charset-normalizer\npsutil\n",
        "seed": str(seed),
        **{f"kmlab/_course/{name}": course.read(name) for name in names},
        **{p.relative_to(PACKAGE.parent).as_posix(): p.read_text("utf-8") for p in code},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip is built
            entry.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def results(marks: Marks) -> dict[str, object]:
    # The format is "text" throughout, since the default would render a student's HTML.
    tests = [
        {
            "name": step,
            "number": str(number),
            "score": marks.earned(step),
            "max_score": worth,
            "status": "passed" if marks.earned(step) else "failed",
            "output": marks.explanation(step),
            "output_format": "text",
            "visibility": "visible",
        }
        for number, (step, worth) in enumerate(WORTH.items(), start=1)
    ]
    output = "\n".join(marks.notes) or "Everything passes."
    return {"score": marks.score, "output": output, "output_format": "text", "tests": tests}


if __name__ == "__main__":
    folder = Path("submission")
    marks = mark(list(in_folder(folder)) if folder.is_dir() else [], seed=int(sys.argv[1]))
    Path("results/results.json").write_text(json.dumps(results(marks), indent=2))
