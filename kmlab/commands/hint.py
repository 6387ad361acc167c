import click

from kmlab import UserError
from kmlab.io.terminal import printable_lines


@click.command("hint")
@click.argument("function", required=False)
def command(function: str | None) -> None:
    """Give the next hint for FUNCTION, or for the one that you are stuck on."""
    from kmlab import course
    from kmlab.course import folds
    from kmlab.course.workspace import find_workspace
    from kmlab.judge import first_trouble

    workspace = find_workspace()
    if function is None:
        trouble = first_trouble(workspace.root, workspace.topic)
        if trouble is None:
            click.echo("Every test passes, so you need no hint.")
            return
        function, verdict = trouble
        if verdict.status == "unloadable":
            click.echo(f"{printable_lines(verdict.message)}\nFix that first: no test can run.")
            return
    if course.topic_of(function) != course.CORE:
        raise UserError(f"{function} is in an extension, where the docstring is the hint")

    hints = folds.hints(function)
    log = workspace.root / ".kmlab" / "hints.txt"  # a function's name for each hint given
    log.parent.mkdir(exist_ok=True)
    with log.open("a+b") as file:
        file.write(f"{function}\n".encode())
        file.seek(0)
        count = min(len(hints), file.read().split().count(function.encode()))
    title, text = hints[count - 1]
    click.echo(f"{function}, hint {count} of {len(hints)}: {title}\n\n{text}\n")
    if count < len(hints):
        click.echo("Ask again for the next one.")
    else:
        click.echo(f"That is the last. To see the answer: kmlab solution {function} --anyway")
