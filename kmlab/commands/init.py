from pathlib import Path

import click

from kmlab.io.terminal import printable


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--only",
    metavar="NAMES",
    multiple=True,
    help="Set only these: kmeans, pca, extensions or functions, with commas between.",
)
@click.option("--notebook", is_flag=True, help="Add lab.ipynb, for Jupyter or Colab.")
@click.option("--with-solution", is_flag=True, help="Include the reference solutions.")
def command(folder: Path, only: tuple[str, ...], notebook: bool, with_solution: bool) -> None:
    """Write a student's folder. It never overwrites work."""
    from kmlab.course.handout import course_files, unmarked
    from kmlab.course.selection import everything, select
    from kmlab.io.files import write_folder

    selection = select(",".join(only)) if only else everything()
    files = course_files(selection, with_solution=with_solution, with_notebook=notebook)
    write_folder(folder, files)
    if extra := unmarked(selection):
        click.echo(f"What you set builds on {', '.join(extra)}: students write that too, unmarked.")
    then = "open lab.ipynb" if notebook else "read README.md, and run: kmlab watch"
    click.echo(f"The lab is in {printable(str(folder))}. Go there, {then}")
