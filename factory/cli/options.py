"""The arguments and options that several commands share, so that they read alike."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

MODEL = "MODEL|URL"

CorpusPath = Annotated[str, Argument(metavar="CORPUS", help="Made by `factory ingest`.")]
RunPath = Annotated[str, Argument(metavar="RUN", help="Made by `factory curate`.")]

OutFolder = Annotated[str, Option(metavar="DIR", help="Folder or object-store URL.")]
Teacher = Annotated[
    str | None,
    Option(
        metavar=MODEL,
        help="A hub id, a folder or a server. Default: gpt-oss-120b on vLLM where there are GPUs "
        "for it, else SmolLM2-1.7B on the CPU.",
    ),
]
Documents = Annotated[
    list[str] | None, Option(metavar="ID", help="Use only this document. May be repeated.")
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="YAML settings; options override them.")
]
Seed = Annotated[int | None, Option(metavar="N", help="Decides every draw. Default: 0.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
