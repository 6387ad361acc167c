"""Works out who handed in what, so that nobody is lost and no two students are merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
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
    remark: str = ""  # for the instructor alone, since it can name other students
    name: str = ""  # as in the files' names, where `student` is made distinct


def find(
    paths: Iterable[Path], topics: Collection[Topic], is_ours: Callable[[Path], bool]
) -> list[Submission]:
    """Return a submission for each student, each under a name of its own."""
    found: list[Submission] = []
    by_id: dict[tuple[str, str], Submission] = {}
    distinct = dict.fromkeys(path.resolve() for path in paths)
    for path in distinct:
        files = listed(path, is_ours)
        exported = exported_in(files)
        for named in exported.values():
            new = Submission(named.name, [], {}, named.id, named.platform)
            by_id.setdefault((named.platform, named.id), new).files.append(named.file)
        for child in children_of(path, files, exported, topics):
            found += rows_of(child, topics, title(path.name) if len(distinct) > 1 else "")
    found += [replace(student, labs=labs_in(student.files)) for student in by_id.values()]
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


def children_of(
    path: Path, files: list[Upload], exported: Collection[Upload], topics: Collection[Topic]
) -> Iterator[list[Upload]]:
    """Yield the files of each student whom no platform has named."""
    exports = {file.parts[1] for file in exported if len(file.parts) > 1}
    files = [file for file in files if file not in exported]
    if is_one_students(files) and not exported:
        yield files
        return
    children = by_first_part(inside(files))
    if path.is_file() and len(children) == 1 and repeats(labs_in(files), topics):
        children = by_first_part(inside(inside(files)))  # a zip of the class's folder
    with_labs = [child for child, below in children.items() if labs_in(below)]
    titles = set(map(title, with_labs))  # so that ann.pdf, beside ann.py, is nobody new
    for child, below in children.items():
        is_nobody = title(child) in titles or child in exports or COURSE_FILE.fullmatch(child)
        if child in with_labs or not is_nobody:
            yield below


def is_one_students(files: list[Upload]) -> bool:
    """Say whether a path is a lone file, or has a lab.py of its own and nobody else's lab."""
    if len(files) == 1 and len(files[0].parts) == 1:
        return files[0].open is not None
    labs = labs_in(files).get(CORE, [])
    are_its_own = all(len(lab.parts) == 2 and lab.name.lower().startswith("lab") for lab in labs)
    return are_its_own and any(map(is_named_lab, labs))


def rows_of(files: list[Upload], topics: Collection[Topic], group: str) -> list[Submission]:
    """Return one child's row, or a row for each copy if it holds the same lab more than once."""
    labs, name = labs_in(files), files[0].parts[0]
    if not repeats(labs, topics):
        return [Submission(title(name), files, labs, "" if group == title(name) else group)]
    rows = dict(split({topic: labs[topic] for topic in topics if topic in labs}, depth=0))
    remark = f"{name} holds the lab more than once, so each copy has a row"
    entries = {file.parts[1] for file in files if len(file.parts) > 1}
    with_rows = {title(path[1]) for path in rows if len(path) > 1}
    if left := sorted(entry for entry in entries if title(entry) not in with_rows):
        remark += f", and there is none in {', '.join(left)}"
    return [Submission("/".join(path), files, own, name, "", remark) for path, own in rows.items()]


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
        name = submission.student
        submission.name = name
        if submission.id and (shared[name] > 1 or name == "anon"):
            name = f"{name} ({submission.id})"
        submission.student = unused(name, taken)
    return sorted(found, key=lambda submission: submission.student.casefold())
