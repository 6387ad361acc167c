from pathlib import Path

import click

from kmlab.io.terminal import counted, printable


@click.command("grade")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
@click.option(
    "--out",
    default="grades.csv",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The marks. Feedback goes in a folder beside it.",
)
@click.option("--seed", default=0, help="Chooses the inputs that students have not seen.")
def command(paths: tuple[Path, ...], out: Path, seed: int) -> None:
    """Grade lab.py files, folders of them, and Canvas or Moodle zips."""
    from kmlab.grading import batch, submissions

    gradebook = batch.Gradebook(out)
    marks = batch.grade_all(submissions.find(paths, ignore=gradebook.feedback), gradebook, seed)
    mean = sum(m.score for m in marks) / len(marks)
    click.echo(f"Graded {counted(len(marks), 'submission')}; the mean is {mean:.1f} out of 100.")
    click.echo(printable(f"Marks: {out}    Feedback: {gradebook.feedback}"))
    if gradebook.earlier:
        click.echo(printable(f"The earlier {out.name} is kept as {gradebook.earlier.name}."))
    if common := batch.common_mistakes(marks):
        click.echo("\nMost common mistakes (how many students, where, what):")
        for (step, what), count in common:
            click.echo(printable(f"{count:4}  {step}: {what}"))
