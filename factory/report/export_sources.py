"""The documents in the exported contexts, and the licence of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import pyarrow as pa
import pyarrow.compute as pc

from factory.records import Context
from factory.report.source_names import is_web_address, public_name
from factory.sources.wiki.dump import WIKIPEDIA_LICENCE
from factory.store.folder import Folder
from factory.store.manifest import MANIFEST, read_manifest
from factory.store.parquet import open_part, part_names
from factory.store.run import Run

UNKNOWN = "unknown"

_LONGEST_TITLE = 300


@dataclass(slots=True)
class Source:
    title: str
    address: str
    licence: str


def sources_in(context: Context) -> Iterator[tuple[str, Source]]:
    """By document id. Only a Wikipedia address tells a licence without the corpus."""
    documents = zip(context.document_ids, context.document_starts, context.sources, strict=False)
    for id_, start, address in documents:
        heading = context.text[start : start + _LONGEST_TITLE].partition("\n")[0]
        host = urlsplit(address).hostname if is_web_address(address) else ""
        licence = WIKIPEDIA_LICENCE if f".{host}".endswith(".wikipedia.org") else UNKNOWN
        yield id_, Source(heading.partition(": ")[2] or heading, public_name(address), licence)


def find_corpus(run: Run, location: str | None) -> Folder | None:
    """The one given, or else the one that the run was made from if it is still there."""
    if location:
        read_manifest(Folder.at(location), "corpus")
        return Folder.at(location)
    path = run.manifest.inputs.get("corpus")
    return corpus if path and (corpus := Folder.at(path)).has(MANIFEST) else None


def add_licences(sources: dict[str, Source], corpus: Folder) -> None:
    wanted, documents = pa.array(sources, pa.string()), corpus / "documents"
    for part in part_names(documents):
        with open_part(documents, part) as file:
            rows = file.read(columns=["id", "licence"])
        for row in rows.filter(pc.is_in(rows["id"], wanted)).to_pylist():
            sources[row["id"]].licence = row["licence"]
