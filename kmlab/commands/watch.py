import click


@click.command("watch")
def command() -> None:
    """Rerun the tests on each save, and show the next step."""
    from kmlab.judge.watcher import watch
    from kmlab.course.workspace import find_workspace

    watch(find_workspace())
