"""Works out who handed in what, so that nobody is missed and no two students are merged."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kmlab import UserError
from kmlab.grading.uploads import Upload, in_folder, in_zip, on_disk
from kmlab.grading.work import COURSE_FILE, is_lab
from kmlab.io.names import unused

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"(LATE_)?(?P<name>.+?)(_LATE)?_(?P<id>\d+|(?<=anon_)[a-zA-Z0-9]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|[^_]*\.html)"
)
PAPERWORK = re.compile(
    r"(?i)(readme|license|requirements|index)(\.\w+)?|.*\.(csv|xlsx|bak|toml|ini)"
)
# Names made of these words say what a file or folder is, not whose it is.
GENERIC = re.compile(
    r"(?i)(?=\W*[a-z])(lab|k-?means|pca|src|code|docs?|data|tests?|main|master|proj(ect)?|hw|homework"
    r"|assignment|submission|handout|work|my|old|new|final|backup|copy|draft|report|untitled|v"
    r"|img|images|figures|screenshot|py|[\W_]|(?<!\d)\d\d?(?!\d))+"
)


@dataclass
class Submission:
    student: str
    files: list[Upload]
    id: str = ""  # from Canvas or Moodle, or else the folder that the work was in


def find(paths: Iterable[Path], ignore: Path) -> list[Submission]:
    """Return a submission for each student, each under a name of its own."""
    found: list[Submission] = []
    loose: list[Upload] = []  # pooled, since two files from one export may have one owner
    for path in dict.fromkeys(path.resolve() for path in paths):
        owner = next((p for p in (path, *path.parents[:3]) if not is_generic(p.name)), path)
        if exported := platform_match(owner.name):
            files = contents(path, ignore) or [on_disk(path)]
            loose += [file.below(exported.string) for file in files]
        elif path.is_dir() or path.suffix.lower() == ".zip":
            found += students_in(title(owner.name), contents(path, ignore), is_top=True)
        else:
            found.append(Submission(title(owner.name), [on_disk(path)]))
    found += from_platforms(by_child(loose))
    if not found:
        raise UserError("found no submissions: give lab.py files, folders of them, or a zip")
    return with_distinct_names(found)


def contents(path: Path, ignore: Path) -> list[Upload]:
    if path.is_dir():
        return list(in_folder(path, ignore.resolve()))
    try:
        return list(in_zip(lambda: path)) if path.suffix.lower() == ".zip" else []
    except (zipfile.BadZipFile, NotImplementedError):
        return [on_disk(path)]  # it still gets its row


def title(name: str) -> str:
    return re.sub(r"(?i)(\.(py|ipynb|zip|txt|pdf|docx?|html|rar|7z))+$", "", name) or name


def is_generic(name: str) -> bool:
    return bool(GENERIC.fullmatch(title(name)[:40]))


def platform_match(name: str) -> re.Match[str] | None:
    canvas = CANVAS.fullmatch(name)
    return MOODLE.fullmatch(name) or (canvas if canvas and not is_generic(canvas["name"]) else None)


def by_child(files: list[Upload]) -> dict[str, list[Upload]]:
    children = defaultdict(list)
    for file in files:
        children[file.parts[0]].append(file)
    return children


def inside(files: list[Upload]) -> list[Upload]:
    return [replace(file, parts=file.parts[1:]) for file in files if len(file.parts) > 1]


def students_in(name: str, files: list[Upload], is_top: bool) -> Iterator[Submission]:
    """Yield the students in a folder, which may be one student's own."""
    children = {
        child: below
        for child, below in by_child(files).items()
        if not COURSE_FILE.fullmatch(child) and not PAPERWORK.fullmatch(child)
    }
    if not is_group(children, is_top):
        yield Submission(name, files)
        return
    yield from from_platforms(children)
    with_labs = {title(child) for child, below in children.items() if any(map(is_lab, below))}
    for child, below in children.items():
        is_beside_a_lab = title(child) in with_labs and not any(map(is_lab, below))
        if platform_match(child) or is_beside_a_lab:
            continue
        if not inside(below):
            yield Submission(title(child), below, "" if is_top else name)
            continue
        is_wrapper = is_top and len(children) == 1
        for submission in students_in(title(child), inside(below), is_wrapper):
            yield replace(submission, id=submission.id or ("" if is_top else name))


def is_group(children: dict[str, list[Upload]], is_top: bool) -> bool:
    """Say whether a folder holds several students. In doubt it does: a spare row loses nothing."""
    with_labs = [child for child, below in children.items() if any(map(is_lab, below))]
    people = [child for child in with_labs if not is_generic(child)]
    labs = sum(is_lab(file) for below in children.values() for file in below)
    if any(map(platform_match, with_labs)):
        return True
    if is_top:
        return bool(people) or labs != 1
    named_folders = [
        child for child in children if inside(children[child]) and not is_generic(child)
    ]
    holds_a_group = any(is_group(by_child(inside(children[c])), False) for c in with_labs)
    is_beside_others = people == with_labs != [] and len(named_folders) > 1
    return len(people) > 1 or is_beside_others or holds_a_group


def from_platforms(children: dict[str, list[Upload]]) -> list[Submission]:
    """Gather the files that Canvas or Moodle has named after their owners."""
    owned = defaultdict(list)
    for child, files in children.items():
        if match := platform_match(child):
            attachment, late = int(match.groupdict().get("attachment") or 0), "LATE_" in child
            for file in files:
                rest = [part for part in file.parts[1:] if part != child]
                parts = tuple(filter(None, [match["file"], *rest])) or (child,)
                owned[match["name"], match["id"]].append(Upload(parts, file.open, attachment, late))
    return [Submission(name, files, number) for (name, number), files in owned.items()]


def with_distinct_names(found: list[Submission]) -> list[Submission]:
    shared = Counter(submission.student for submission in found)
    taken: set[str] = set()
    for submission in found:
        name = submission.student
        if submission.id and (shared[name] > 1 or name == "anon" or is_generic(name)):
            name = f"{name} ({submission.id})"
        submission.student = unused(name, taken)
    return sorted(found, key=lambda submission: submission.student.casefold())
