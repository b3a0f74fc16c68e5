"""`factory export`."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer
from typer import Option

from factory.cli.options import AsJson, RunPath
from factory.shown import printable

app = typer.Typer()


@app.command()
def export(
    run: RunPath,
    format_name: Annotated[
        Literal["messages", "sharegpt", "pi2", "rlvr", "hf"],
        Option("--format", help="messages suits TRL; hf is a folder with a dataset card."),
    ],
    out: Annotated[
        str, Option(metavar="PATH", help="A .jsonl, .json or .parquet file; for hf, a folder.")
    ],
    split: Annotated[
        Literal["train", "test", "all"] | None,
        Option(help="Default: train; for hf, both splits in separate files."),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace what is at PATH.")] = False,
    corpus: Annotated[
        str | None,
        Option("--corpus", metavar="CORPUS", help="For hf's licences, if the corpus has moved."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's samples in a format that trainers and `datasets` read."""
    from factory.report.export import export_run

    result = export_run(run, format_name, out, split=split, overwrite=overwrite, corpus=corpus)
    for warning in result.warnings:
        typer.echo(f"warning: {warning}", err=True)
    if as_json:
        typer.echo(json.dumps(asdict(result)))
        return
    written = " and ".join(f"{count:,} {name}" for name, count in result.samples.items())
    typer.echo(printable(f"{result.path}: {written} samples as {format_name}"))
    for name, count in result.left_out.items():
        typer.echo(f"left out: {count:,} {name} samples, which --split {name} exports")
