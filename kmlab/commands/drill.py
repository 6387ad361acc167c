import random
from pathlib import Path

import click

from kmlab import UserError
from kmlab.io.terminal import printable


@click.command("drill")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--function", help="Drill this function.  [default: one at random]")
@click.option("--algorithm", type=click.Choice(["kmeans", "pca"]), help="Drill all of its steps.")
@click.option("--bug", is_flag=True, help="Find a planted mistake instead of writing from a stub.")
@click.option("--seed", type=int, help="Repeat a drill, as for a whole panel.")
@click.option("--debrief", is_flag=True, help="Once DIR is green: the explanation and questions.")
def command(
    folder: Path,
    function: str | None,
    algorithm: str | None,
    bug: bool,
    seed: int | None,
    debrief: bool,
) -> None:
    """Set up interview practice in the fresh folder DIR."""
    from kmlab import drills

    if debrief:
        click.echo(drills.debrief(folder))
        return
    if function and algorithm:
        raise UserError("give --function or --algorithm, not both")
    seed = random.randrange(10_000) if seed is None else seed
    steps = [function] if function else drills.ALGORITHMS.get(algorithm or "")
    click.echo(drills.set_up(folder, steps, bug, seed))
    click.echo(f"\nThe drill is in {printable(str(folder))}; --seed {seed} repeats it.")
    click.echo("There, run `python3 -m pytest -q` until green, then `kmlab drill . --debrief`.")
