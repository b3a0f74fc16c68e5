"""`factory search`."""

import json
import re
from dataclasses import asdict
from typing import Annotated

import typer

from factory.cli.options import AsJson, CorpusPath, Documents

app = typer.Typer()

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a document must not drive the terminal


@app.command()
def search(
    corpus: CorpusPath,
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="A question or keywords, as plain text.")
    ],
    document: Documents = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Passages to show.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Find the passages of a corpus that best match a query."""
    from factory.retrieval.corpus import Corpus

    passages = Corpus(corpus).search(query, document or None, top)
    if as_json:
        typer.echo(json.dumps([asdict(passage) for passage in passages]))
        return
    if not passages:
        typer.echo("No passage matches.", err=True)
    for rank, passage in enumerate(passages, 1):
        page = f", page {passage.page}" if passage.page else ""
        heading = f"{rank}. {passage.title}{page} (document {passage.document_id})"
        typer.echo(_CONTROL.sub("\ufffd", f"{heading}\n\n{passage.text}\n"))
