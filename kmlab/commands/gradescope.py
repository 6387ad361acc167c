from pathlib import Path

import click


@click.command("gradescope")
@click.argument("path", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seed", default=0, help="Chooses the inputs that students have not seen.")
def command(path: Path, seed: int) -> None:
    """Build an autograder to upload to Gradescope."""
    from kmlab.grading.gradescope import autograder
    from kmlab.io.files import write_and_tell

    write_and_tell(path, autograder(seed))
