"""Finds the student's folder from the one that a command is run in."""

from dataclasses import dataclass
from pathlib import Path

from kmlab import UserError
from kmlab.course import CORE, Topic, topics


@dataclass(frozen=True)
class Workspace:
    root: Path
    topic: Topic  # the lab or extension whose folder the student is in

    def lab(self, topic: Topic) -> Path:
        path = self.root / topic.folder / "lab.py"
        if not path.is_file():
            raise UserError(f"there is no {path}")
        return path

    def source(self, topic: Topic) -> str:
        """Return the text of a lab, such that `to_bytes` gives back the very same bytes."""
        return self.lab(topic).read_bytes().decode("utf-8", "surrogateescape")


def to_bytes(source: str) -> bytes:
    return source.encode("utf-8", "surrogateescape")


def find_workspace() -> Workspace:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "lab.py").is_file() and folder.parent.name != "extensions":
            inside = (topic for topic in topics() if folder / topic.folder == here)
            return Workspace(folder, next(inside, CORE))
    raise UserError("there is no lab.py here: go to your lab's folder, or run `kmlab init DIR`")
