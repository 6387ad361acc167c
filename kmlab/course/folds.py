"""Reads the folded hints and interview questions out of the docs, where they are written once."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from kmlab import ROOT, course
from kmlab.course.excerpts import sections

FOLD = re.compile(
    r'<details(?: data-steps="(.*?)")?>\s*<summary>(.*?)</summary>(.*?)</details>', re.DOTALL
)
MATHS_LINK = re.compile(r"\[(.*)\]\(maths\.md#")


def hints(step: str) -> list[tuple[str, str]]:
    """Return a step's hints in order, each as a title and a text."""
    return [(title, unfenced(text)) for _, title, text in FOLD.findall(hints_section(step))]


def maths_place(step: str, folder: Path) -> str:
    """Say where a step's maths is: in the student's folder, or else in the course's own copy."""
    [title] = MATHS_LINK.findall(hints_section(step))
    page = folder / "docs" / "maths.md"
    if page.is_file() and f"## {title}".encode() in page.read_bytes():
        return f'"{title}", in {os.path.relpath(page)}'
    return f'"{title}", in {ROOT / "docs" / "maths.md"}'


def hints_section(step: str) -> str:
    return sections(course.read("docs/hints.md"))[step]


def questions(steps: Collection[str]) -> list[tuple[str, str]]:
    """Return the interview questions that follow from any of these steps, with their answers."""
    folds = FOLD.findall(course.read("docs/interview.md"))
    return [(q, unfenced(answer)) for about, q, answer in folds if {*about.split()} & {*steps}]


def unfenced(markdown: str) -> str:
    return re.sub(r"(?m)^```.*\n", "", markdown).strip()
