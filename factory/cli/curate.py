"""`factory curate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from factory.cli.checks import check_corpus, check_models
from factory.cli.options import MODEL, AsJson, Config, CorpusPath, Seed, Teacher
from factory.errors import FactoryError

if TYPE_CHECKING:
    from factory.recipes.summary import Summary

app = typer.Typer(help="Make verified samples from a corpus.", no_args_is_help=True)


@app.command("filings", help="Make samples from annual reports. The same command resumes.")
@app.command("tables", help="Make samples from tables. The same command resumes.")
def curate(
    command: typer.Context,
    corpus: CorpusPath,
    out: Annotated[str, typer.Option(metavar="RUN", help="Folder or object-store URL.")],
    teacher: Teacher = None,
    judge: Annotated[
        str | None, typer.Option(metavar=MODEL, help="Reviews questions. Default: the teacher.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Stop at N samples. Default: the whole corpus.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show the prompts and estimate tokens.")
    ] = False,
    max_tokens: Annotated[
        int | None,
        typer.Option(metavar="N", help="Budget of prompt and generated tokens. Default: none."),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A benchmark to stay clear of. May be repeated."),
    ] = None,
    config: Config = None,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    from factory.recipes.filings.settings import FilingsSettings
    from factory.recipes.tables.settings import TablesSettings
    from factory.store.folder import Folder
    from factory.store.manifest import existing_manifest, read_manifest

    recipe = FilingsSettings if command.info_name == "filings" else TablesSettings
    settings = recipe.load(
        config, teacher=teacher, judge=judge, samples=samples, max_tokens=max_tokens, seed=seed
    )
    settings.exclude += exclude or []
    read_manifest(Folder.at(corpus), "corpus")
    # A run that has begun may be finished, and then needs no model.
    if dry_run or not existing_manifest(Folder.at(out), "run"):
        check_corpus(corpus, settings)
        if settings.needs_teacher and not dry_run:
            check_models(settings.teacher, settings.judge)

    from factory.cluster import data

    if dry_run:
        estimate = data.estimate(corpus, settings)
        typer.echo(estimate.model_dump_json() if as_json else estimate.describe())
    else:
        show_result(out, data.curate(corpus, out, settings), as_json)


def show_result(out: str, summary: "Summary", as_json: bool) -> None:
    """Raises FactoryError if the run accepted nothing."""
    from factory.recipes.run_report import describe_run, why_nothing

    typer.echo(describe_run(out, summary), err=as_json)
    if as_json:
        typer.echo(summary.model_dump_json())
    if not summary.accepted:
        raise FactoryError(why_nothing(summary))
