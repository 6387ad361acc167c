import click


@click.command("reset")
@click.argument("function")
def command(function: str) -> None:
    """Put the stub of FUNCTION back, and keep a copy of your version."""
    from kmlab.course.source import replace_function
    from kmlab.course.stubs import function_stub
    from kmlab.course.workspace import find_workspace, to_bytes
    from kmlab.io.files import write_keeping_copy

    workspace = find_workspace()
    topic = workspace.topic_of(function)
    stub = function_stub(topic, function, workspace.steps(topic))
    source = replace_function(workspace.source(topic), function, stub)
    if copy := write_keeping_copy(workspace.lab(topic), to_bytes(source)):
        click.echo(f"{function} is a stub again. Your version is in {topic.folder / copy.name}.")
    else:
        click.echo(f"{function} is already a stub.")
