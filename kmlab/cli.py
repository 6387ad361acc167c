"""The `kmlab` command. Each subcommand imports what it needs when it runs, so help is instant."""

import io
import sys
from typing import NoReturn

import click

from kmlab import UserError
from kmlab.commands import (
    drill,
    explore,
    grade,
    gradescope,
    hint,
    init,
    reset,
    show,
    solution,
    watch,
)
from kmlab.io.terminal import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="kmeans-pca-lab")
def kmlab() -> None:
    """A companion to the k-means and PCA lab, for students, instructors and candidates."""


for module in (init, watch, show, hint, solution, reset, explore, grade, gradescope, drill):
    kmlab.add_command(module.command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for consoles that are not UTF-8
    try:
        kmlab(sys.argv[1:] or ["--help"], "kmlab", standalone_mode=False)
    except click.ClickException as error:
        stop(error.format_message(), error.exit_code)
    except UserError as error:
        stop(str(error))
    except OSError as error:
        stop(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        stop("out of memory: close other programs, or use a smaller file")
    except click.Abort:
        stop("interrupted", 130)


def stop(message: str, status: int = 1) -> NoReturn:
    click.echo(f"kmlab: {printable(message)}", err=True)
    sys.exit(status)
