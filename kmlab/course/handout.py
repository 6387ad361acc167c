"""The files of a student's folder: what was set, and what that builds on."""

import re
from collections.abc import Collection
from pathlib import Path

from jinja2 import Template

from kmlab import ROOT, course
from kmlab.course import CORE, Topic, excerpts, stubs
from kmlab.course.selection import Selection, everything, names_reached
from kmlab.course.source import replace_function

DEMO_BANNER = "\n\n# ---- The demo "
NOTHING_TO_DO = '"""Given helpers, which the extensions import. There is nothing to do here."""\n'
GITIGNORE = "__pycache__/\n.*_cache/\n.ipynb_checkpoints/\n.venv/\n.kmlab/\n*.bak\npictures.html\n"


def course_files(
    selection: Selection | None = None,
    *,
    with_solution: bool = False,
    with_notebook: bool = False,
    filled_in: bool = False,
) -> dict[str, str | bytes]:
    """Return the content of each file by its path."""
    selection = selection or everything()
    files = {name: course.read(name) for name in ("conftest.py", "requirements.txt")}
    files |= {".gitignore": GITIGNORE, "pytest.ini": pytest_ini(selection)}
    for topic in [CORE, *extensions(selection)]:
        code = {
            "lab.py": lab(topic, selection, filled_in=filled_in),
            "test_lab.py": excerpts.tests_of(topic, selection.needed.get(topic, [])),
        }
        if with_solution:
            code["solution.py"] = solution(topic, selection)
        if topic != CORE:
            code["__init__.py"] = files["extensions/__init__.py"] = ""
        files |= {(topic.folder / name).as_posix(): text for name, text in code.items()}

    has_demos = with_solution and is_whole(CORE, selection)
    if has_demos:
        files |= {name: course.read(name) for name in ("data/iris.csv", "data/README.md")}
    for name, page in pages(selection).items():
        page = page if has_demos else excerpts.without_demos(page)
        files[name] = page if with_solution else page.replace("from solution im", "from lab im")
    if with_notebook:
        from kmlab.course.notebook import notebook

        steps = selection.needed.get(CORE, [])
        files["lab.ipynb"] = notebook(steps, unmarked(selection), files, coach())
    files["README.md"] = readme(selection, files, has_demos=has_demos)
    linked = {name: excerpts.without_dead_links(name, files) for name in files if ".md" in name}
    return {**files, **linked, **coach()}


def extensions(selection: Selection) -> list[Topic]:
    return [topic for topic in selection.needed if topic != CORE]


def is_whole(topic: Topic, selection: Selection) -> bool:
    return selection.needed.get(topic) == topic.steps


def unmarked(selection: Selection) -> list[str]:
    """Return the steps that are there only because others build on them."""
    chosen = {step for steps in selection.chosen.values() for step in steps}
    return [step for steps in selection.needed.values() for step in steps if step not in chosen]


def coach() -> dict[str, bytes]:
    paths = [path for path in sorted(ROOT.glob("coach/**/[!.]*")) if path.is_file()]
    own = [path for path in paths if "__pycache__" not in path.parts]
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in own}


def pytest_ini(selection: Selection) -> str:
    """With this file, the coach is found from inside an extension's folder too."""
    if selection == everything():
        return "[pytest]\n"
    paths = [(topic.folder / "test_lab.py").as_posix() for topic in selection.needed]
    return f"[pytest]\ntestpaths = {' '.join(paths)}\n"


def lab(topic: Topic, selection: Selection, *, filled_in: bool) -> str:
    steps, names = selection.needed.get(topic, []), names_kept(selection)
    header = stubs.lab_header(topic, len(steps), [h for h in stubs.HELPERS if h in names])
    source = stubs.make_lab(topic, blank=(), header=header if steps else NOTHING_TO_DO)
    source = source if is_whole(topic, selection) else excerpts.code_with(source, names)
    for step in [] if filled_in else steps:
        source = replace_function(source, step, stubs.function_stub(topic, step, steps))
    return source


def solution(topic: Topic, selection: Selection) -> str:
    """Return the reference for the needed steps. A demo comes only with all that it could call."""
    if is_whole(CORE, selection) and is_whole(topic, selection):
        return topic.solution
    _, _, code = topic.solution.partition(DEMO_BANNER)[0].split('"""', 2)
    return excerpts.code_with(f'"""The reference solution."""{code}', names_kept(selection))


def names_kept(selection: Selection) -> set[str]:
    return selection.names | names_reached(CORE, stubs.EVERYDAY_HELPERS)


def pages(selection: Selection) -> dict[str, str]:
    """Return the docs. A page about a whole topic comes only with all of that topic."""
    names = ["docs/failures.md"]
    names += ["docs/scikit-learn.md"] if is_whole(CORE, selection) else []
    names += ["extensions/README.md"] if selection == everything() else []
    whole = [topic for topic in extensions(selection) if is_whole(topic, selection)]
    names += [(topic.folder / "README.md").as_posix() for topic in whole]
    found = {name: course.read(name) for name in names}

    steps = {step for steps in selection.needed.values() for step in steps}
    found["docs/hints.md"] = excerpts.page_with(course.read("docs/hints.md"), steps)
    maths = re.findall(r"maths\.md#([\w-]+)", "".join(found.values()))
    found["docs/maths.md"] = excerpts.page_with(course.read("docs/maths.md"), maths)
    return found


def readme(selection: Selection, files: Collection[str], *, has_demos: bool) -> str:
    page: Template = Template(course.template("course", "student.md"), trim_blocks=True)
    is_everything = selection == everything()
    to_write = {CORE: CORE.steps} if is_everything else selection.needed
    return page.render(
        labs={Path(topic.folder, "lab.py").as_posix(): steps for topic, steps in to_write.items()},
        unmarked=unmarked(selection),
        whole_lab=is_whole(CORE, selection),
        has_demos=has_demos,
        files=files,
    )
