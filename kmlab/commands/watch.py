import click


@click.command("watch")
def command() -> None:
    """Rerun the tests on each save, and show the next step."""
    from kmlab.course.workspace import find_workspace
    from kmlab.judge.watcher import watch

    watch(find_workspace())
