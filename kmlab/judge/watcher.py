"""Runs pytest again whenever a lab is saved."""

import os
import subprocess
import sys
import time
from pathlib import Path

import click
import watchfiles

from kmlab.course import topics
from kmlab.course.workspace import Workspace

RUN_LIMIT = 20  # seconds; the tests stop an ordinary endless loop themselves, much sooner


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
    run, deadline = start_tests(workspace.root, folder)
    try:
        for changes in events:
            if changes:
                run.kill()
                run.wait()
                saved = {Path(path).parent.resolve() for _, path in changes}
                folder = folder if folder in saved else min(saved)
                run, deadline = start_tests(workspace.root, folder)
            elif run.returncode is None:
                if time.monotonic() > deadline:
                    run.kill()
                    run.wait()
                    click.echo(f"\nStopped after {RUN_LIMIT} s. Is there an endless loop?")
                if run.poll() is not None:
                    click.echo("Watching for your next save. Ctrl+C stops.")
    except KeyboardInterrupt:
        click.echo()
    finally:
        run.kill()


def start_tests(root: Path, folder: Path) -> tuple[subprocess.Popen[bytes], float]:
    click.clear()
    run = subprocess.Popen(
        # -B, or two saves within one second could be served from stale bytecode.
        [sys.executable, "-B", "-m", "pytest", "-q", str(folder / "test_lab.py")],
        cwd=root,
        env=os.environ | {"LAB_MODULE": "lab"},
        stdin=subprocess.DEVNULL,
    )
    return run, time.monotonic() + RUN_LIMIT
