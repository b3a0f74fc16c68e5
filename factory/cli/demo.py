"""`factory demo`."""

from pathlib import Path
from typing import Annotated

import typer

from factory.cli.checks import check_models, check_server
from factory.cli.curate import show_result
from factory.cli.options import MODEL, AsJson

app = typer.Typer()

DEMO_WIKI = Path(__file__).with_name("demo_wiki.xml")


@app.command()
def demo(
    out: Annotated[
        str, typer.Option(metavar="RUN", help="Where the samples go. The corpus is RUN-corpus.")
    ] = "runs/demo",
    teacher: Annotated[
        str | None,
        typer.Option(
            metavar=MODEL,
            help="A hub id, a folder or a server. Default: SmolLM2-1.7B on the CPU, which is a "
            "download of 3.4 GB.",
        ),
    ] = None,
    samples: Annotated[int, typer.Option(metavar="N", help="Stop at N samples.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Make a few verified samples from a small bundled wiki. The same command resumes."""
    from factory.recipes.tables.settings import TablesSettings
    from factory.store.folder import Folder
    from factory.store.manifest import existing_manifest

    settings = TablesSettings.load(teacher=teacher or {"form": "embedded"}, samples=samples)
    # The wiki is too small to fill the long contexts that other teachers get.
    settings.context = settings.for_teacher(embedded=True).context
    corpus = f"{out.rstrip('/')}-corpus"
    if not existing_manifest(Folder.at(out), "run"):
        check_models(settings.teacher)
        check_server(settings.teacher)

    from factory.cluster.data import curate_tables
    from factory.cluster.ingest import ingest_wiki
    from factory.cluster.local import ray_session

    with ray_session():
        ingest_wiki([str(DEMO_WIKI)], corpus)
        summary = curate_tables(corpus, out, settings)
    show_result(out, summary, as_json)
