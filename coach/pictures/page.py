"""Puts pictures into HTML that fetches nothing. Only the lecture's keys need a script."""

from collections.abc import Collection
from html import escape
from pathlib import Path
from string import Template
from types import ModuleType

import test_lab
from coach.pictures.scenes import SCENES, Scene, scenes_for
from coach.steps import Step, examine
from coach.suite import start_on, waits_on


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def fragment(module: ModuleType, name: str) -> str:
    """Return HTML for a notebook: a picture with its caption and question, or why there is none.

    `name` is a step, or one of the rewards, "photo" and "digits".
    """
    return f"<style>{asset('picture.css')}</style>{picture(module, SCENES[name])}"


def picture(module: ModuleType, scene: Scene) -> str:
    images, failure = scene.draw(module)
    if failure and isinstance(failure.error, NotImplementedError):
        missing = escape(str(failure.error) or "a function")
        return f'<p class="lab-picture">The picture appears once {missing} is written.</p>'
    trouble = f'<pre class="trouble">{escape(str(failure))}</pre>' if failure else ""
    if not images:
        return f'<div class="lab-picture"><p>There is no picture yet:</p>{trouble}</div>'
    # Radio buttons choose the frame. The last one tells most of the story, so it comes up first.
    frames = "".join(
        f'<input type="radio" name="frame" aria-label="Frame {number}" checked>'
        f'<img src="{url}" alt="{escape(scene.alt)} {escape(headline)}">'
        for number, (headline, url) in enumerate(images, start=1)
    )
    return (
        f'<div class="lab-picture"><form autocomplete="off">{frames}</form>{trouble}'
        f'<p class="caption">{escape(scene.caption)}</p>'
        f"<details><summary>{escape(scene.question)}</summary>"
        f"<p>{escape(scene.answer)}</p></details></div>"
    )


def verdict(step: Step) -> str:
    status = step.status
    if status == "waiting":
        status += f" on {', '.join(waits_on(step.lab, step.name))}"
    badge = f'<p class="verdict {step.status}">{status}</p>'
    if status == "FAILS":
        return f'{badge}<pre class="failure">{escape(str(step.failures[0]))}</pre>'
    return badge


def section(scene: Scene, content: str) -> str:
    name = f"<code>{scene.name}</code> " if scene.is_step else ""
    return f'<section id="{scene.name}"><h2>{name}{escape(scene.title)}</h2>{content}</section>\n'


def page(module: ModuleType, title: str, steps: Collection[str]) -> str:
    """Return a student's page: each of these steps, with its verdict and its picture."""
    start_on(test_lab.lab, module)
    scenes = [scene for scene in scenes_for(steps) if not scene.lecture]
    judged = {s.name: examine(test_lab.lab, s.name, search=False) for s in scenes if s.is_step}
    links = [f'<a class="verdict {s.status}" href="#{n}">{n}</a> ' for n, s in judged.items()]
    sections = [f"<nav>{''.join(links)}</nav>"]
    for scene in scenes:
        badge = verdict(judged[scene.name]) if scene.is_step else ""
        sections.append(section(scene, badge + picture(module, scene)))
    return document("page", f"Drawn by {title}", sections)


def lecture(module: ModuleType, steps: Collection[str]) -> str:
    """Return every scene, one to a screen."""
    sections = [section(scene, picture(module, scene)) for scene in scenes_for(steps)]
    return document("slides", "k-means and PCA", sections)


def document(kind: str, title: str, sections: list[str]) -> str:
    return Template(asset(f"{kind}.html")).substitute(
        title=escape(title), style=asset("picture.css"), sections="".join(sections)
    )
