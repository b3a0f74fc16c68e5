"""`factory serve`."""

import json
from typing import Annotated

import typer

from factory.api import HOST, KEY_VARIABLE, PORT
from factory.cli.checks import check_models, check_server
from factory.cli.options import Config, CorpusPath, Teacher

app = typer.Typer()


@app.command()
def serve(
    corpus: CorpusPath,
    teacher: Teacher = None,
    student: Annotated[
        str | None, typer.Option(metavar="DIR|URL", help="A trained model, served as `longpai`.")
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help=f"Where to listen. Beyond loopback, set {KEY_VARIABLE}. Default: {HOST}.",
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help=f"0 takes a free port. Default: {PORT}."),
    ] = None,
    config: Config = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the URL as JSON when ready.")
    ] = False,
) -> None:
    """Answer questions about a corpus over HTTP. Ctrl-C stops it."""
    from factory.api.access import check_address, key_digest
    from factory.api.settings import ServeSettings
    from factory.store.folder import Folder
    from factory.store.manifest import read_manifest

    check_address(HOST if host is None else host, key_digest())
    settings = ServeSettings.load(config, corpus=corpus, teacher=teacher, student=student)
    read_manifest(Folder.at(corpus), "corpus")
    check_models(settings.teacher, settings.student)
    check_server(settings.teacher)

    from factory.cluster.serve_pai import serve_pai

    with serve_pai(settings, host, port) as server:
        typer.echo(f"Ready at {server.url} (Ctrl-C stops it)", err=True)
        if as_json:
            typer.echo(json.dumps({"url": server.url}))
        server.wait()
