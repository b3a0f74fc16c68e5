"""`factory compare`."""

from pathlib import Path
from typing import Annotated

import typer

from factory.cli.options import AsJson, Seed
from factory.errors import FactoryError

app = typer.Typer()


@app.command()
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="Made by `factory eval`: the baseline.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The evaluation to set against it.")],
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where the plot goes: .png, .svg or .pdf. Default: B/versus-A.png."
        ),
    ] = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Show how two evaluations differ, with intervals and a paired test."""
    from factory.evaluation.compare import compare
    from factory.evaluation.display import describe_comparison
    from factory.evaluation.plot import FORMATS, plot_comparison
    from factory.store.folder import Folder

    folder = Folder.at(plot.parent if plot else b)
    name = plot.name if plot else f"versus-{Path(Folder.at(a).path).name}.png"
    if (kind := name.rpartition(".")[2].lower()) not in FORMATS:
        raise FactoryError(f"the plot's name must end in .{', .'.join(FORMATS)}")
    comparison = compare(a, b, seed or 0)
    typer.echo(describe_comparison(comparison), err=as_json)
    if as_json:
        typer.echo(comparison.model_dump_json())
    folder.write(name, plot_comparison(comparison, kind))
    typer.echo(f"Plot: {folder.file(name)}", err=True)
