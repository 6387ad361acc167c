"""Reads whose a file is from the name that Canvas or Moodle gave it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from kmlab.grading.uploads import Upload
from kmlab.grading.work import labs_in, topics_in

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(
    r"""(?!lab_) (LATE_)?
    (?P<name> .+? (_\d\d?(?=_\d{3,}_\d{3,}_))? )  # a group's name may end in a small number
    (_LATE)? _ (?!20\d\d_\d\d?_)  # a year and a month are no ids
    (?P<id> \d+ | (?<=anon_)[a-zA-Z0-9]+ ) _
    ( (?P<attachment>\d+)_(?P<file>.+) | (text|link)\.html )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Exported:
    platform: str
    name: str
    id: str
    file: Upload  # under the student's own name for it, in a folder that stands for the export
    depth: int  # how far below PATH the platform's name stands


def exported_in(files: list[Upload]) -> dict[Upload, Exported]:
    """Return what the names say, for those files below one PATH that are from an export."""
    is_class = any(len(copies) > 1 for copies in labs_in(files).values())
    found: dict[Upload, Exported] = {}
    folders: dict[str, dict[Upload, Exported]] = defaultdict(dict)
    for file in files:
        if named := read_name("Moodle", MOODLE, file, start=0):
            found[file] = named
        elif named := read_name("Canvas", CANVAS, file, start=1 if is_class else 0):
            folders[named.file.parts[0]][file] = named
    for folder in folders.values():
        if is_canvas_export(list(folder.values())):
            found |= folder
    return found


def read_name(platform: str, pattern: re.Pattern[str], file: Upload, start: int) -> Exported | None:
    for depth in range(start, len(file.parts)):
        part = file.parts[depth]
        is_attachment = part.lower().endswith(".zip") or (file.open and part == file.name)
        if (is_attachment or platform == "Moodle") and (match := pattern.fullmatch(part)):
            own = [part for part in (match["file"], *file.parts[depth + 1 :]) if part]
            parts = ("/".join(file.parts[:depth]), *(own or [match[0]]))
            attachment = int(match.groupdict().get("attachment") or 0)
            late = "LATE_" in match[0][: match.start("id")]
            renamed = Upload(parts, file.open, attachment, late)
            return Exported(platform, match["name"], match["id"], renamed, depth)
    return None


def is_canvas_export(folder: list[Exported]) -> bool:
    """Tell Canvas's names from others that have two numbers in them."""
    one_name_each = len({(it.id, it.name) for it in folder}) == len({it.id for it in folder})
    holds_a_lab = any(topics_in(it.file) and it.file.attachment >= 100 for it in folder)
    return one_name_each and (folder[0].depth <= 1 or holds_a_lab)
