import click


@click.command("reset")
@click.argument("function")
def command(function: str) -> None:
    """Put the stub of FUNCTION back, and keep a copy of your version."""
    from kmlab.course import topic_of
    from kmlab.course.source import replace_function
    from kmlab.course.stubs import function_stub
    from kmlab.course.workspace import find_workspace, to_bytes
    from kmlab.io.files import write_keeping_copy

    workspace, topic = find_workspace(), topic_of(function)
    source = replace_function(workspace.source(topic), function, function_stub(topic, function))
    if copy := write_keeping_copy(workspace.lab(topic), to_bytes(source)):
        click.echo(f"{function} is a stub again. Your version is in {topic.folder / copy.name}.")
    else:
        click.echo(f"{function} is already a stub.")
