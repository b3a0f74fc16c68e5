"""`factory status`."""

import typer

from factory.cli.options import AsJson, RunPath
from factory.shown import printable

app = typer.Typer()


@app.command()
def status(
    run: RunPath,
    as_json: AsJson = False,
) -> None:
    """Show how far a run has come, and what it is waiting for."""
    from factory.recipes.status import run_status

    found = run_status(run)
    typer.echo(found.model_dump_json() if as_json else printable(found.describe()))
