"""Works out who handed in what, so that nobody is missed and no two students are merged."""

import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kmlab import UserError
from kmlab.course import CORE
from kmlab.grading.uploads import Upload, in_folder, in_zip, on_disk
from kmlab.names import unused

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"(?P<early>LATE_)?(?P<name>.+?)(?P<late>_LATE)?_(?P<id>\d+|(?<=anon_)[a-zA-Z0-9]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|[^_]*\.html)"
)
LAB_NAME = re.compile(r"lab( ?[-(]\d+\)?)*\.py", re.IGNORECASE)  # also lab-1.py and lab (2).py
DEFINES_A_STEP = re.compile(rf"def\s+({'|'.join(CORE.steps)})\b".encode())
NOT_WORK = re.compile(
    r"(test_lab|conftest|solution|__init__)(-\d+)?\.py|readme.*|requirements\.txt|.*\.(csv|bak)",
    re.IGNORECASE,
)


@dataclass
class Submission:
    student: str
    files: list[Upload] = field(default_factory=list)  # the latest first
    id: str = ""
    late: bool = False

    def read(self) -> tuple[bytes, list[str]]:
        """Return the code to grade, and notes on how it was chosen."""
        labs = sorted(filter(is_lab, self.files), key=preference)
        python = [file for file in self.files if file.suffix in (".py", ".ipynb")]
        if not (labs or python):
            for file in self.files:
                if file.suffix == ".zip" and file.content:  # this raises if it is too large
                    raise UserError(f"no lab.py: {file.name} is empty or cannot be opened")
            names = ", ".join(file.name for file in self.files[:5] if file.open)
            raise UserError("no lab.py was handed in" + (f", only {names}" if names else ""))
        chosen, *others = labs or python
        notes = [f"graded {'/'.join(chosen.parts)}, the best match of several files"] * bool(others)
        if chosen.suffix == ".ipynb" or chosen.content.lstrip().startswith(b"{"):
            return notebook_code(chosen), [*notes, "a notebook was sent: graded its code cells"]
        return chosen.content, notes


def is_lab(file: Upload) -> bool:
    if NOT_WORK.fullmatch(file.name) or file.suffix not in (".py", ".ipynb", ".txt"):
        return False
    with suppress(UserError):
        return bool(LAB_NAME.fullmatch(file.name) or DEFINES_A_STEP.search(file.content))
    return bool(LAB_NAME.fullmatch(file.name))


def preference(file: Upload) -> tuple[bool, int]:
    return not LAB_NAME.fullmatch(file.name), file.suffix != ".py"


def notebook_code(file: Upload) -> bytes:
    try:
        cells = json.loads(file.content)["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        return re.sub(r"(?m)^[%!].*", "", code).encode()  # magics and shell lines are not Python
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UserError(f"{file.name} is neither Python nor a readable notebook") from None


def find(paths: Iterable[Path], ignore: Path) -> list[Submission]:
    """Return a submission for each student, each under a name of its own."""
    found: list[Submission] = []
    for path in dict.fromkeys(path.resolve() for path in paths):
        if path.is_dir():
            found += in_export(path.name, list(in_folder(path, ignore.resolve())))
        elif path.suffix.lower() == ".zip":
            try:
                found += in_export(path.stem, list(in_zip(path)))
            except zipfile.BadZipFile as error:
                raise UserError(f"{path} cannot be opened: {error}") from None
        else:
            file = on_disk(path)
            owner = path.parent.name if re.fullmatch(r"lab\.\w+", path.name) else path.stem
            named = from_platforms([file.below(path.parent.name)])[0]
            found += named or [Submission(owner, [file])]
    if not found:
        raise UserError(
            "found no submissions: give lab.py files, folders of them, or a class's zip"
        )
    return with_distinct_names(found)


def in_export(name: str, files: list[Upload]) -> list[Submission]:
    named, rest = from_platforms(files)
    return named + list(in_class(name, rest, top=True))


def from_platforms(files: list[Upload]) -> tuple[list[Submission], list[Upload]]:
    """Split off the files that Canvas or Moodle has named after their owners."""
    owned = defaultdict(list)
    rest = []
    for file in files:
        for i, part in enumerate(file.parts):
            if match := MOODLE.fullmatch(part) or CANVAS.fullmatch(part):
                inner = replace(file, parts=(match["file"] or part, *file.parts[i + 1 :]))
                owned[match["name"], match["id"]].append((match.groupdict(), inner))
                break
        else:
            rest.append(file)
    submissions = []
    for (name, number), entries in owned.items():
        entries.sort(key=lambda entry: (-int(entry[0].get("attachment") or 0), len(entry[1].parts)))
        late = any(fields.get("late") or fields.get("early") for fields, _ in entries)
        submissions.append(Submission(name, [file for _, file in entries], number, late))
    folders = {file.parts[:i] for file in files for i in range(1, len(file.parts))}
    return submissions, [file for file in rest if file.parts not in folders]


def in_class(name: str, files: list[Upload], top: bool) -> Iterator[Submission]:
    """Yield the students in a folder, which may be one student's own."""
    children = defaultdict(list)
    for file in files:
        if len(file.parts) > 1 or not NOT_WORK.fullmatch(file.name):
            children[file.parts[0]].append(replace(file, parts=file.parts[1:] or file.parts))
    own = [file for file in files if len(file.parts) == 1 and file.name.lower() == "lab.py"]
    if not top and (own or sum(map(is_lab, files)) <= 1):
        yield Submission(name, own or files)
        return
    for child, inside in children.items():
        is_file = any(file.parts == (child,) for file in files)
        title = Path(child).stem if is_file or child.lower().endswith(".zip") else child
        if own and not any(map(is_lab, inside)):
            continue  # the docs and data beside one student's lab.py
        if is_file:
            yield Submission(name if title.lower() == "lab" else title, inside)
        else:
            yield from in_class(title, inside, top=top and len(children) == 1)


def with_distinct_names(found: list[Submission]) -> list[Submission]:
    shared = Counter(submission.student for submission in found)
    taken: set[str] = set()
    for submission in found:
        name = submission.student
        if submission.id and (shared[name] > 1 or name == "anon"):
            name = f"{name} ({submission.id})"
        submission.student = unused(name, taken)
    return sorted(found, key=lambda submission: submission.student.casefold())
