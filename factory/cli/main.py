"""The `factory` command."""

import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from factory.cli import (
    ask,
    compare,
    curate,
    demo,
    evaluate,
    export,
    ingest,
    report,
    review,
    run,
    search,
    serve,
    status,
    train,
    verify,
)
from factory.errors import FactoryError
from factory.shown import printable, without_passwords


class _Listing(TyperGroup):
    """Lists each command with its whole first sentence, which Typer would cut to fit a line."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for command in self.commands.values():
            command.short_help = command.get_short_help_str(limit=sys.maxsize)
        super().format_commands(ctx, formatter)


app = typer.Typer(
    cls=_Listing,
    help="Make verified long-context reasoning data, and train models on it.",
    epilog="Start with `factory demo`. A command that needs Ray joins the cluster in RAY_ADDRESS, "
    "or else starts a private one.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_IN_ORDER_OF_USE = (
    *(demo, ingest, curate, status, verify, report, review, export),
    *(train, evaluate, compare, run, search, serve, ask),
)
_GROUPS = {ingest: "ingest", curate: "curate", review: "review"}
for module in _IN_ORDER_OF_USE:
    app.add_typer(module.app, name=_GROUPS.get(module), cls=_Listing)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"reasoning-factory {version('reasoning-factory')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Options that stand before any command."""


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the hub's client is imported
    try:
        app(prog_name="factory")
    except (FactoryError, OSError) as error:
        sys.exit(f"error: {' '.join(printable(without_passwords(str(error))).split())}")
