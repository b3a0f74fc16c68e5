"""`factory ask`."""

import json
from typing import Annotated, Any

import typer

from factory.api import HOST, KEY_VARIABLE, PORT
from factory.cli.options import AsJson, Documents
from factory.shown import printable

app = typer.Typer()


@app.command(epilog=f"A server's API key is read from {KEY_VARIABLE}.")
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In English or Chinese.")],
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Where `factory serve` listens.")
    ] = f"http://{HOST}:{PORT}",
    document: Documents = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="pai, longpai (the student), or teacher (that model by itself)."
        ),
    ] = "pai",
    as_json: AsJson = False,
) -> None:
    """Ask a running `factory serve` for an answer with citations."""
    import asyncio

    from factory.api import client

    body = {"question": question, "documents": document or None, "model": model}
    reply = asyncio.run(client.ask(url, body, lambda step: typer.echo(printable(step), err=True)))
    typer.echo(json.dumps(reply) if as_json else printable(_describe(reply)))


def _describe(reply: dict[str, Any]) -> str:
    # PAI's reasoning has gone by as steps.
    parts = [reply["reasoning"]] if reply["reasoning"] and reply["model"] != "pai" else []
    parts.append(reply["answer"])
    cited = [finding for finding in reply["findings"] if finding["quote"]]
    for number, finding in enumerate(cited, 1):
        page = f", page {finding['page']}" if finding["page"] else ""
        lines = [f"[{number}] {finding['title']}{page} (document {finding['document_id']})"]
        lines += finding["quote"].splitlines()
        if (tagged := finding["tagged"]) and not tagged["agrees"]:
            lines.append(
                f"Read as {tagged['read']}, but tagged as {tagged['value']} ({tagged['concept']}). "
                "The tagged value is used."
            )
        parts.append("\n    ".join(lines))
    return "\n\n".join(parts)
