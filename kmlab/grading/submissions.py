"""Works out who handed in what, so that nobody is lost and no two students are merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from kmlab import UserError
from kmlab.course import CORE, Topic
from kmlab.grading.platforms import exported_in
from kmlab.grading.uploads import Upload, in_path, on_disk
from kmlab.grading.work import COURSE_FILE, Labs, is_named_lab, labs_in
from kmlab.io.names import unused


@dataclass
class Submission:
    student: str
    files: list[Upload]
    labs: Labs
    id: str = ""  # from the platform, or else the folder that the work was in
    platform: str = ""
    remarks: list[str] = field(default_factory=list)
    name: str = ""  # as in the files' names, where `student` is made distinct


def find(
    paths: Iterable[Path], topics: Collection[Topic], is_ours: Callable[[Path], bool]
) -> list[Submission]:
    """Return a submission for each student, each under a name of its own."""
    listings = {path: listed(path, is_ours) for path in map(Path.resolve, paths)}
    exported = {file: it for files in listings.values() for file, it in exported_in(files).items()}
    by_id: dict[tuple[str, str], Submission] = {}
    for it in exported.values():
        new = Submission(it.name, [], {}, it.id, it.platform)
        by_id.setdefault((it.platform, it.id), new).files.append(it.file)
    found = [replace(student, labs=labs_in(student.files)) for student in by_id.values()]
    for path, files in listings.items():
        exports = {file.parts[:2] for file in files if file in exported}
        files = [file for file in files if file not in exported]
        if is_one_students(files) and not exports:
            found += rows_of(files, topics)
            continue
        children = by_first_part(inside(files))
        if path.is_file() and len(children) == 1 and repeats(labs_in(files), topics):
            children = by_first_part(inside(inside(files)))  # a zip of the class's folder
        with_labs = {title(child) for child, below in children.items() if labs_in(below)}
        for child, below in children.items():
            is_spare = title(child) in with_labs or (path.name, child) in exports
            if labs_in(below) or not (is_spare or COURSE_FILE.fullmatch(child)):
                found += rows_of(below, topics, title(path.name) if len(listings) > 1 else "")
    if not found:
        raise UserError("found no submissions: give lab.py files, folders of them, or a zip")
    return with_distinct_names(found)


def listed(path: Path, is_ours: Callable[[Path], bool]) -> list[Upload]:
    """List a path. A file is listed under its folder, if only that says whose it is."""
    if is_named_lab(on_disk(path)):
        helpers = [on_disk(other) for other in sorted(path.parent.glob("*.py")) if other != path]
        labs = [lab for copies in labs_in([on_disk(path), *helpers]).values() for lab in copies]
        files = [on_disk(path), *(file for file in helpers if file not in labs)]
        return [file.below(path.parent.name) for file in files]
    return in_path(path, is_ours)


def is_one_students(files: list[Upload]) -> bool:
    """Say whether a path is a lone file, or has a lab.py of its own and nobody else's lab."""
    if len(files) == 1 and len(files[0].parts) == 1:
        return files[0].open is not None
    labs = labs_in(files).get(CORE, [])
    are_its_own = all(len(lab.parts) == 2 and lab.name.lower().startswith("lab") for lab in labs)
    return are_its_own and any(map(is_named_lab, labs))


def rows_of(files: list[Upload], topics: Collection[Topic], group: str = "") -> list[Submission]:
    """Return one child's row, or a row for each copy if it holds the same lab more than once."""
    labs, name = labs_in(files), files[0].parts[0]
    if not repeats(labs, topics):
        return [Submission(title(name), files, labs, group)]
    rows = dict(split({topic: labs[topic] for topic in topics if topic in labs}, depth=0))
    remark = f"{name} holds the lab more than once, so each copy has a row"
    folders = {file.parts[1] for file in files if len(file.parts) > 2}
    if left := sorted(folders - {part for path in rows for part in path[1:2]}):
        remark += f", and there is none in {', '.join(left)}"
    return [
        Submission("/".join(path), files, own, name, "", [remark]) for path, own in rows.items()
    ]


def split(labs: Labs, depth: int) -> Iterator[tuple[tuple[str, ...], Labs]]:
    """Yield each outermost path that holds no lab twice, with the labs that it holds."""
    branches: dict[tuple[str, ...], Labs] = defaultdict(dict)
    for topic, copies in labs.items():
        for copy in copies:
            branches[copy.parts[: depth + 1]].setdefault(topic, []).append(copy)
    for path, branch in branches.items():
        if repeats(branch, branch) and len(path) > depth:
            yield from split(branch, depth + 1)
        else:
            yield path, branch


def repeats(labs: Labs, topics: Collection[Topic]) -> bool:
    return any(len(labs.get(topic, [])) > 1 for topic in topics)


def by_first_part(files: list[Upload]) -> dict[str, list[Upload]]:
    children = defaultdict(list)
    for file in files:
        children[file.parts[0]].append(file)
    return children


def inside(files: list[Upload]) -> list[Upload]:
    return [replace(file, parts=file.parts[1:]) for file in files if len(file.parts) > 1]


def title(name: str) -> str:
    return re.sub(r"(?i)(\.(py|ipynb|zip|txt|pdf|docx?|html|rar|7z))+$", "", name) or name


def with_distinct_names(found: list[Submission]) -> list[Submission]:
    shared = Counter(submission.student for submission in found)
    taken: set[str] = set()
    for submission in found:
        name = submission.name = submission.student
        if submission.id and (shared[name] > 1 or name == "anon"):
            name = f"{name} ({submission.id})"
        submission.student = unused(name, taken)
    return sorted(found, key=lambda submission: submission.student.casefold())
