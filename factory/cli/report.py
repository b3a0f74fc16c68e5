"""`factory report`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Option

from factory.cli.options import AsJson, RunPath

app = typer.Typer()


def _price(what: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(min=0, metavar="X", help=f"The price of {what}.")
    return option


@app.command()
def report(
    run: RunPath,
    trained: Annotated[
        list[str] | None,
        Option("--train", metavar="DIR", help="Made by `factory train`: show its curves."),
    ] = None,
    evaluated: Annotated[
        list[str] | None,
        Option("--eval", metavar="DIR", help="Made by `factory eval`: show its scores."),
    ] = None,
    full: Annotated[
        int, Option(min=0, max=20_000, metavar="N", help="Samples that open in full.")
    ] = 2000,
    include: Annotated[
        list[str] | None, Option(metavar="ID", help="A sample that must open in full.")
    ] = None,
    prompt_price: Annotated[float | None, _price("a million prompt tokens")] = None,
    cached_price: Annotated[float | None, _price("a million cached tokens")] = None,
    generated_price: Annotated[float | None, _price("a million generated tokens")] = None,
    hour_price: Annotated[float | None, _price("an hour of the cluster")] = None,
    as_json: AsJson = False,
) -> None:
    """Write RUN/report.html: the funnel, costs, distributions and a viewer of the samples."""
    from factory.recipes.projection import Prices
    from factory.report.overview import write_report

    rates = {
        "prompt": prompt_price,
        "cached": cached_price,
        "generated": generated_price,
        "hour": hour_price,
    }
    given = {name: rate for name, rate in rates.items() if rate is not None}
    prices = Prices(**given) if given else None
    written = write_report(run, full, include or (), trained or (), evaluated or (), prices)
    typer.echo(json.dumps(asdict(written)) if as_json else written.describe())
