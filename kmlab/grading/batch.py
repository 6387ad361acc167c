"""Grades a class in parallel, saving as it goes."""

import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from kmlab import UserError
from kmlab.grading.marks import WORTH, Marks, cause, mark
from kmlab.grading.submissions import Submission
from kmlab.io.files import keep_copy, write_keeping_copy
from kmlab.io.names import unused
from kmlab.io.spreadsheet import to_csv
from kmlab.io.terminal import printable, progress_bar
from kmlab.judge import process


class Gradebook:
    """The CSV file and the folder of feedback."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".csv":
            raise UserError(f"--out must name a .csv file, not {path}")
        self.path = path
        self.feedback = path.with_name(f"{path.stem}-feedback")
        self.earlier: Path | None = None
        self.rows: dict[str, list[object]] = {}
        self.file_names: dict[str, str] = {}

    def open(self, submissions: list[Submission]) -> None:
        """Give everyone a row at once, so that nobody is missing if the run is cut short."""
        self.feedback.mkdir(parents=True, exist_ok=True)
        self.earlier = keep_copy(self.path) if self.path.exists() else None
        taken: set[str] = set()
        for submission in submissions:
            student, blanks = submission.student, [""] * (1 + len(WORTH))
            self.rows[student] = [printable(student), *blanks, "not graded yet", submission.id]
            self.file_names[student] = unused(
                re.sub(r"\W+", "_", student)[:60].strip("_") or "_", taken
            )
        self.save()

    def record(self, submission: Submission, marks: Marks) -> None:
        student, notes = submission.student, printable("; ".join(marks.notes))
        feedback = marks.feedback(printable(student)).encode()
        write_keeping_copy(self.feedback / f"{self.file_names[student]}.txt", feedback)
        self.rows[student][1:-1] = [marks.score, *map(marks.earned, WORTH), notes]
        self.save()

    def save(self) -> None:
        draft = self.path.with_name(f".{self.path.name}.tmp")
        draft.write_bytes(
            to_csv([["student", "score", *WORTH, "notes", "id"], *self.rows.values()])
        )
        draft.replace(self.path)  # in one step, so that the file is never half written


def grade_all(submissions: list[Submission], gradebook: Gradebook, seed: int) -> list[Marks]:
    gradebook.open(submissions)
    pool = ThreadPoolExecutor(min(8, os.cpu_count() or 1))
    jobs = {pool.submit(mark, submission.files, seed): submission for submission in submissions}
    try:
        with progress_bar(len(jobs)) as advance:
            for done, job in enumerate(as_completed(jobs), start=1):
                gradebook.record(jobs[job], job.result())
                advance(f"Graded {done} of {len(jobs)}")
    except KeyboardInterrupt:
        raise UserError(f"interrupted: the marks so far are in {gradebook.path}") from None
    finally:
        process.interrupted.set()
        pool.shutdown(cancel_futures=True)
        process.interrupted.clear()
    return [job.result() for job in jobs]


def common_mistakes(marks: list[Marks]) -> list[tuple[tuple[str, str], int]]:
    """Return the ten commonest ways in which a written step failed, with their counts."""
    failures = ((step, v) for m in marks for step, v in m.verdicts.items() if v.status == "failed")
    return Counter((step, cause(verdict)) for step, verdict in failures).most_common(10)
