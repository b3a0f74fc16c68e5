"""`factory run`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factory.cli.options import AsJson

if TYPE_CHECKING:
    from factory.cluster.pipeline_settings import PipelineSettings

app = typer.Typer()


@app.command()
def run(
    config: Annotated[
        Path, typer.Option(metavar="FILE", help="YAML settings, such as jobs/pi2.yaml.")
    ],
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Folder or object-store URL. Default: the file's `out`."),
    ] = None,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Only make 200 samples, and project the yield and cost.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Ingest, curate, train and evaluate in turn. The same command resumes."""
    from factory.cluster.pipeline_settings import PipelineSettings

    settings = PipelineSettings.load(config, out=out)

    from factory.cluster.pipeline import run_pilot, run_pipeline

    if pilot:
        projections = {}
        for name, projection in run_pilot(settings):
            typer.echo(f"{name}\n{projection.describe()}\n", err=as_json)
            projections[f"runs/{name}"] = projection.model_dump()
    else:
        for result in run_pipeline(settings):
            typer.echo(f"{result}\n", err=as_json)
    if as_json:
        typer.echo(json.dumps(projections if pilot else _stored_results(settings)))


def _stored_results(settings: "PipelineSettings") -> dict[str, Any]:
    """What each stage's own command would print, by its folder under `out`."""
    from factory.store.folder import Folder

    files = {f"runs/{name}": "summary.json" for name in settings.sources}
    files |= {"model": "summary.json"} if settings.train else {}
    models = ["base", "trained"] if settings.train else ["base"]
    files |= {f"evals/{name}": "results.json" for name in models if settings.eval}
    return {
        stage: json.loads(Folder.at(settings.path(stage)).read(name))
        for stage, name in files.items()
    }
