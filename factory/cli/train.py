"""`factory train`."""

from typing import Annotated

import typer

from factory.cli.checks import check_local_paths
from factory.cli.options import AsJson, Config, OutFolder, Seed
from factory.shown import without_passwords

app = typer.Typer()


def _count(text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="N", help=text)  # type: ignore[no-any-return]


@app.command()
def train(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN",
            help="Runs or chat-format JSONL. With --extend-to, corpora or text datasets.",
        ),
    ],
    model: Annotated[
        str, typer.Option("--model", metavar="MODEL", help="Hub id, folder or object-store URL.")
    ],
    out: OutFolder,
    samples: Annotated[int | None, _count("Train on a seeded subset. Default: all.")] = None,
    epochs: Annotated[int | None, _count("Passes over the samples. Default: 1.")] = None,
    steps: Annotated[int | None, _count("Takes the place of --epochs.")] = None,
    batch_size: Annotated[int | None, _count("Samples in a step. Default: 16.")] = None,
    learning_rate: Annotated[
        float | None, typer.Option(metavar="RATE", help="Default: 2e-5, or 2e-4 with LoRA.")
    ] = None,
    lora: Annotated[
        int | None, typer.Option(metavar="RANK", help="Train adapters. Default: every weight.")
    ] = None,
    max_length: Annotated[
        int | None, _count("Longer samples are reported and left out. Default: the model's window.")
    ] = None,
    extend_to: Annotated[
        int | None, _count("Rescale RoPE to N tokens, and continue pretraining on documents.")
    ] = None,
    workers: Annotated[int | None, _count("Default: one node's GPUs, or one CPU worker.")] = None,
    sequence_parallel: Annotated[
        int | None, _count("Workers that share a sequence. Default: from the lengths.")
    ] = None,
    preflight: Annotated[
        bool,
        typer.Option("--preflight", help="Check the gradients and the longest step, and stop."),
    ] = False,
    config: Config = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Fine-tune a model on samples, or extend its context. The same command resumes."""
    from factory.training.settings import TrainSettings

    settings = TrainSettings.load(
        config,
        samples=samples,
        epochs=epochs,
        steps=steps,
        batch_size=batch_size,
        learning_rate=learning_rate,
        lora=None if lora is None else {"rank": lora},
        max_length=max_length,
        extend=None if extend_to is None else {"length": extend_to},
        workers=workers,
        sequence_parallel=sequence_parallel,
        seed=seed,
    )
    if epochs and not steps:
        settings.steps = None  # the file's
    check_local_paths(runs)

    from factory.cluster.train import preflight_model, train_model

    summary = (preflight_model if preflight else train_model)(runs, model, out, settings)
    typer.echo(summary.describe(without_passwords(out)), err=as_json)
    if as_json:
        typer.echo(summary.model_dump_json())
