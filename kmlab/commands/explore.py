import shutil
import sys
import textwrap
from pathlib import Path

import click

from kmlab import UserError
from kmlab.io.terminal import printable

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("explore")
@click.argument("data")
@click.option("--k", type=click.IntRange(1, 100), help="The number of clusters.  [default: chosen]")
@click.option("--code", type=FILE, help="Run your own lab.py instead of the reference.")
@click.option("--columns", metavar="A,B,...", help="The features, by name or by position from 1.")
@click.option("--label", metavar="COLUMN", help="Known classes, to compare the clusters with.")
@click.option("--scale/--no-scale", default=None, help="Standardise.  [default: for a file]")
@click.option("--keep-outliers", is_flag=True, help="Use the rows that lie far from the rest too.")
@click.option("--header/--no-header", default=None, help="Row 1 is names.  [default: detected]")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if ambiguous.")
@click.option("--report", type=FILE, help="Write a self-contained HTML page of plots.")
@click.option("--out", type=FILE, help="Write the rows as CSV, with their cluster and scores.")
def command(
    data: str,
    k: int | None,
    code: Path | None,
    columns: str | None,
    label: str | None,
    scale: bool | None,
    keep_outliers: bool,
    header: bool | None,
    decimal: str | None,
    report: Path | None,
    out: Path | None,
) -> None:
    """Run k-means and PCA on DATA: iris, wine, digits or a CSV file."""
    from kmlab.explore import analysis, dataset, engine, export, summary
    from kmlab.io.files import write_and_tell

    path = dataset.locate(data)
    paths = [p.resolve() for p in (path, code, report, out) if p]
    if len(set(paths)) < len(paths):
        raise UserError("--out and --report each need a file of their own, not one that is in use")
    rows = dataset.load(data, columns, label, scale, keep_outliers, header, decimal)

    with engine.running(code) as lab:
        findings = analysis.Findings(rows, lab, k)
        for topic, text in summary.summarise(findings):
            echo_wrapped(topic, printable(text))
        echo_table(summary.profile(findings))
        if out:
            write_and_tell(out, export.rows_with_results(findings))
        if report:
            from kmlab.explore import page

            write_and_tell(report, page.render(findings).encode())


def echo_wrapped(topic: str, text: str) -> None:
    width = max(40, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
    line = f"{topic:11}{text}"
    click.echo(textwrap.fill(line, width, subsequent_indent=" " * 11, break_on_hyphens=False))


def echo_table(rows: list[list[str]]) -> None:
    from rich.cells import cell_len, set_cell_size

    name_width = max(cell_len(row[0]) for row in rows)
    width = 2 + max(len(cell) for row in rows for cell in row[1:])
    click.echo()
    for name, *cells in rows:
        click.echo(set_cell_size(name, name_width) + "".join(cell.rjust(width) for cell in cells))
