"""`factory review`."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from factory.cli.options import AsJson, RunPath
from factory.errors import FactoryError

app = typer.Typer(help="Have people rate samples, and use their ratings.", no_args_is_help=True)

Least = Annotated[float, Option(min=1, max=5, metavar="X", help="The least mean that passes.")]


@app.command()
def draw(
    run: RunPath,
    samples: Annotated[int, Option(min=1, max=5000, metavar="N", help="How many.")] = 200,
    seed: Annotated[int, Option(metavar="N", help="Decides which, and their order.")] = 0,
    split: Annotated[Literal["train", "test"] | None, Option(help="Default: both.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write RUN/review.html, where a rater scores each answer and its reasoning from 1 to 5."""
    from factory.report.review.draw import write_review

    drawn = write_review(run, samples, seed, split)
    typer.echo(json.dumps(asdict(drawn)) if as_json else drawn.describe())


@app.command()
def load(
    run: RunPath,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH", help="Saved by the page: files, globs or store URLs."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add ratings to RUN/reviews, and print the means and agreement of all that it holds."""
    from factory.report.review.ratings import load_ratings, read_ratings
    from factory.report.review.tally import tally
    from factory.store.run import Run

    opened = Run(run)
    if paths:
        load_ratings(opened, paths)
    if not (ratings := read_ratings(opened)):
        raise FactoryError(f"{run} has no ratings: name the files that the review page saved")
    result = tally(ratings)
    typer.echo(result.model_dump_json() if as_json else result.describe())


@app.command("filter")
def filter_split(
    run: RunPath,
    out: Annotated[str, Option(metavar="RUN", help="A new folder.")],
    min_answer: Least = 4,
    min_reasoning: Least = 4,
    min_raters: Annotated[int, Option(min=1, metavar="N", help="For each sample.")] = 1,
    split: Annotated[Literal["train", "test"], Option(help="The one to filter.")] = "test",
    as_json: AsJson = False,
) -> None:
    """Copy the samples of the test split that were rated well enough into a new RUN."""
    from factory.report.review.sieve import Bar, filter_run

    summary = filter_run(run, out, Bar(split, min_answer, min_reasoning, min_raters))
    left_out = ", ".join(f"{count:,} {reason}" for reason, count in summary.rejected.items())
    said = f"Kept {summary.accepted:,} {split} samples in {out}. Left out: {left_out or 'none'}."
    typer.echo(summary.model_dump_json() if as_json else said)
