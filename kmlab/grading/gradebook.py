"""The way back: fills in a Canvas gradebook or a Moodle worksheet, and zips the feedback."""

import csv
import io
import json
import re
import unicodedata
from abc import ABC, abstractmethod
from pathlib import Path

from kmlab import UserError
from kmlab.grading.marks import Marks
from kmlab.grading.submissions import Submission
from kmlab.io.files import zipped
from kmlab.io.spreadsheet import verbatim_csv
from kmlab.io.text import decode

PARTICIPANT = re.compile(r"\D+(\d+)\s*")  # "Participant 12", in the site's language

Row = list[str]


class Gradebook(ABC):
    """The instructor's own export. Each platform says where things are in it."""

    platform: str
    column: int  # of the marks
    maximum: str  # the assignment's points, as the export writes them
    roster: dict[str, Row]  # by id

    def __init__(self, rows: list[Row], delimiter: str) -> None:
        self.rows, self.delimiter = rows, delimiter
        self.header = [cell.strip() for cell in rows[0]]

    def ids_of(self, submission: Submission) -> list[str]:
        """Return whose work it is, of those on the roster."""
        is_listed = submission.platform == self.platform and submission.id in self.roster
        return [submission.id] if is_listed and submission.name != "anon" else []

    @abstractmethod
    def name_of(self, row: Row) -> str: ...

    @abstractmethod
    def feedback_file(self, id: str, submission: Submission, text: str) -> dict[str, bytes]: ...

    def check(self, submissions: list[Submission]) -> None:
        if not any(map(self.ids_of, submissions)):
            raise UserError(
                f"no submission has the id of anyone in this {self.platform} gradebook: "
                "give the files as they were downloaded, with their students' names showing"
            )

    def fill(
        self, submissions: list[Submission], marks: dict[str, Marks], replace: bool
    ) -> tuple[bytes, bytes, list[str]]:
        """Return the filled-in copy, the zip of feedback, and what the instructor should know."""
        lowest_first = sorted(submissions, key=lambda each: marks[each.student].score)
        work = {id: each for each in lowest_first for id in self.ids_of(each)}
        feedback: dict[str, bytes] = {}
        remarks = []
        for id, submission in work.items():
            row, own = self.roster[id], marks[submission.student]
            old, new = row[self.column].strip(), self.scaled(own.score)
            if old and number(old) != number(new):
                if not replace or number(old) is None:  # such as EX, for excused
                    remarks.append(f"{self.name_of(row)}: kept the mark {old}; this run gave {new}")
                    continue
                remarks.append(f"{self.name_of(row)}: replaced the mark {old} with {new}")
            row[self.column] = old if number(old) == number(new) else new
            feedback |= self.feedback_file(id, submission, own.feedback(submission.name))
        if absent := [self.name_of(row) for id, row in self.roster.items() if id not in work]:
            remarks.append(f"Handed in nothing, and left as they were: {'; '.join(absent)}")
        if strangers := [each.student for each in submissions if not self.ids_of(each)]:
            remarks.append(f"Not on the roster: {'; '.join(strangers)}")
        return verbatim_csv(self.rows, self.delimiter), zipped(feedback), remarks

    def scaled(self, score: float) -> str:
        points = number(self.maximum) or 0
        text = f"{score * points / 100:.2f}"
        if self.maximum.endswith("%"):  # the points are not known, and Canvas takes a percentage
            return f"{text}%"
        return text.replace(".", ",") if re.search(r",\d\d?$", self.maximum) else text


class Canvas(Gradebook):
    platform = "Canvas"

    def locate(self, title: str | None) -> None:
        self.ids = self.header.index("ID")
        assignments = [cell for cell in self.header if re.fullmatch(r"(?s).+ \(\d+\)", cell)]
        wanted = (title or "").strip().casefold()
        named = [a for a in assignments if wanted in (a.casefold(), a.rsplit(" ", 1)[0].casefold())]
        fits = named if title else assignments
        if len(fits) != 1:
            raise UserError(f"--column must name one of these: {', '.join(fits or assignments)}")
        self.column = self.header.index(fits[0])
        points = [row for row in self.rows if row[0].strip() == "Points Possible"]
        self.maximum = points[0][self.column].strip() if points else "100%"
        self.roster = {row[self.ids].strip(): row for row in self.rows[1:] if row[self.ids].strip()}

    def name_of(self, row: Row) -> str:
        return ", ".join(row[: self.ids])

    def feedback_file(self, id: str, submission: Submission, text: str) -> dict[str, bytes]:
        """Canvas shows the file under the name of the attachment, so it must be of that kind."""
        latest = max(submission.files, key=lambda file: file.attachment)
        if not latest.attachment:  # text or a link
            return {}
        suffix, content = Path(latest.parts[1]).suffix.lower(), text.encode()
        if suffix == ".py":
            content = re.sub(r"(?m)^(?=.)", "# ", text).encode()
        elif suffix == ".zip":
            content = zipped({"feedback.txt": content})
        elif suffix == ".ipynb":
            cell = {"cell_type": "raw", "metadata": {}, "source": text}
            notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            content = json.dumps(notebook).encode()
        else:
            suffix = ".txt"
        name = re.sub(r"[\W\d_]", "", submission.name)  # the first two numbers must be the ids
        return {f"{name or 'group'}_{id}_{latest.attachment}_feedback{suffix}": content}


class Moodle(Gradebook):
    platform = "Moodle"

    def locate(self, title: str | None) -> None:
        self.roster = {PARTICIPANT.sub(r"\1", row[0]): row for row in self.rows[1:]}
        # Whatever the site's language, the maximum is the same in each row, and follows the grade.
        columns = [set(cells) for _, *cells in zip(*self.rows)]
        maxima = [i for i, cells in enumerate(columns) if len(cells) == 1 and number(min(cells))]
        if title and title not in self.header:
            raise UserError(f"--column must name one of these: {', '.join(self.header)}")
        if not maxima:
            raise UserError("the worksheet gives no one maximum grade: is it marked on a scale?")
        title = title or ("Grade" if "Grade" in self.header else self.header[maxima[-1] - 1])
        self.column = self.header.index(title)
        self.maximum = min(columns[self.column + 1]) if self.column + 1 in maxima else ""

    def ids_of(self, submission: Submission) -> list[str]:
        """A group's number can be anyone's too, so the name must agree as well."""
        name = letters(submission.name)
        for id in super().ids_of(submission):
            identifier, full_name = map(letters, self.roster[id][:2])
            if name + id == identifier or (full_name and name.endswith(full_name)):
                return [id]
        if submission.platform != self.platform or not name:
            return []
        # In another language, the group is somewhere between the full name and the grade.
        groups = [self.header.index("Group")] if "Group" in self.header else range(2, self.column)
        return [id for id, row in self.roster.items() if name in [letters(row[i]) for i in groups]]

    def name_of(self, row: Row) -> str:
        return f"{row[1]} ({row[0]})"

    def feedback_file(self, id: str, submission: Submission, text: str) -> dict[str, bytes]:
        name = re.sub(r"[\W_]+", " ", submission.name).strip()
        return {f"{name}_{id}_assignsubmission_file/feedback.txt": text.encode()}


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    text = decode(path.read_bytes(), path.name)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        rows = [row for row in lines if "".join(row).strip()] or [[""]]
    except csv.Error as error:
        raise UserError(f"{path.name} is not sound CSV: {error}") from None
    for row in rows:
        row += [""] * (len(rows[0]) - len(row))
    first = [cell.strip() for cell in rows[0][:3]]
    gradebook: Canvas | Moodle
    if first[0] in ("Student", "LastName") and "ID" in first:
        gradebook = Canvas(rows, delimiter)
    elif len(first) == 3 and rows[1:] and all(PARTICIPANT.fullmatch(row[0]) for row in rows[1:]):
        gradebook = Moodle(rows, delimiter)
    else:
        raise UserError(
            f"{path.name} is not a Canvas gradebook or a Moodle grading worksheet as they export "
            "it: the headings on the first line, and then the students, each with an id"
        )
    gradebook.locate(column)
    if not number(gradebook.maximum):
        heading = gradebook.header[gradebook.column]
        raise UserError(f"{path.name} gives {heading} no points, so marks cannot be scaled to it")
    return gradebook


def number(cell: str) -> float | None:
    """Read a number as Canvas does: the last point or comma sets off the decimals."""
    match = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?%?", cell.strip())
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else None


def letters(name: str) -> str:
    """Return what is left of a name once Moodle has made a file name of it."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()
