"""Reads the folded hints and interview questions out of the docs, where they are written once."""

import re
from collections.abc import Collection

from kmlab import course

FOLD = re.compile(
    r'<details(?: data-steps="(.*?)")?>\s*<summary>(.*?)</summary>(.*?)</details>', re.DOTALL
)


def hints(step: str) -> list[tuple[str, str]]:
    """Return a step's hints in order, each as a title and a text."""
    section = course.read("docs/hints.md").partition(f"\n## {step}\n")[2].partition("\n## ")[0]
    return [(title, unfenced(text)) for _, title, text in FOLD.findall(section)]


def questions(steps: Collection[str]) -> list[tuple[str, str]]:
    """Return the interview questions that follow from any of these steps, with their answers."""
    folds = FOLD.findall(course.read("docs/interview.md"))
    return [(q, unfenced(answer)) for about, q, answer in folds if {*about.split()} & {*steps}]


def unfenced(markdown: str) -> str:
    return re.sub(r"(?m)^```.*\n", "", markdown).strip()
