from pathlib import Path

import click

from kmlab.io.terminal import printable


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--with-solution", is_flag=True, help="Include the reference solutions and demos.")
def command(folder: Path, with_solution: bool) -> None:
    """Write a student's folder. It never overwrites work."""
    from kmlab.course.handout import course_files
    from kmlab.io.files import write_folder

    write_folder(folder, course_files(with_solution=with_solution))
    click.echo(
        f"The lab is in {printable(str(folder))}. Go there, open lab.py, and run: kmlab watch"
    )
