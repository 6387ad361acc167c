"""Runs pytest again whenever a lab is saved."""

import os
from pathlib import Path

import click
import watchfiles

from kmlab.course import topics
from kmlab.course.workspace import Workspace
from kmlab.judge import pulse
from kmlab.judge.process import Run


def watch(workspace: Workspace) -> None:
    # Watch folders rather than files, since many editors save by renaming a new file.
    folders = [workspace.root / topic.folder for topic in topics()]
    events = watchfiles.watch(
        *filter(Path.is_dir, folders),
        watch_filter=lambda _, path: path.endswith(".py"),
        recursive=False,
        rust_timeout=100,
        yield_on_timeout=True,
    )
    next(events)  # from here on, no save is missed
    folder = workspace.root / workspace.topic.folder
    run: Run | None = start_tests(workspace.root, folder)
    try:
        for changes in events:
            if changes:
                if run:
                    run.stop()
                saved = {Path(path).parent.resolve() for _, path in changes}
                folder = folder if folder in saved else min(saved)
                run = start_tests(workspace.root, folder)
            elif run and has_ended(run):
                run.stop()
                run = None
                click.echo("Watching for your next save. Ctrl+C stops.")
    except KeyboardInterrupt:
        click.echo()
    finally:
        if run:
            run.stop()


def start_tests(root: Path, folder: Path) -> Run:
    click.clear()
    tests = [] if folder == root else [str(folder / "test_lab.py")]  # none means all that was set
    # -B, or two saves within one second could be served from stale bytecode.
    arguments = ["-B", pulse.__file__, "-q", *tests]
    return Run(arguments, None, cwd=root, env=os.environ | {"LAB_MODULE": "lab"})


def has_ended(run: Run) -> bool:
    if limit := run.broken_limit():
        click.echo(f"\nThe tests were {limit}")
        return True
    return run.process.poll() is not None
