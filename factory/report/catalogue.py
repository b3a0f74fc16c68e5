"""One short entry for each sample of a RUN. No context's text is read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pyarrow.compute as pc

from factory.report.figures_needed import item_name, read_working
from factory.report.rows import batches, rows
from factory.report.source_names import title_of
from factory.report.topics import OTHER, topic_of
from factory.store.run import Run

_COPIED = ["id", "split", "context_id", "question", "answer", "kind", "hops"]


@dataclass(slots=True)
class Entry:
    id: str
    split: str
    context_id: str
    question: str
    answer: str
    kind: str
    hops: int
    subject: str  # the page or company that it asks about
    topic: str
    context_tokens: int
    trace_length: int
    ratings: dict[str, int]


@dataclass
class Catalogue:
    entries: list[Entry] = field(default_factory=list)
    checks: Counter[str] = field(default_factory=Counter)


def read_catalogue(run: Run) -> Catalogue:
    tokens: dict[str, int] = {}
    sources: dict[str, str] = {}
    for row in rows(run.folder / "contexts", "id", "tokens", "document_ids", "sources"):
        tokens[row["id"]] = row["tokens"]
        sources.update(zip(row["document_ids"], row["sources"], strict=False))
    pages = _pages(run, sources)
    catalogue = Catalogue()
    read = [*_COPIED, "document_id", "ratings", "working"]
    for batch in batches(run.folder / "samples", [*read, "trace", "checks"]):
        counts = pc.value_counts(batch["checks"].flatten()).to_pylist()
        catalogue.checks.update({count["values"]: count["counts"] for count in counts})
        lengths = pc.utf8_length(batch["trace"]).to_pylist()
        for row, length in zip(batch.select(read).to_pylist(), lengths, strict=True):
            subject, topic = pages.get(row["document_id"]) or _line_item(row["working"])
            catalogue.entries.append(
                Entry(
                    **{name: row[name] for name in _COPIED},
                    subject=subject,
                    topic=topic,
                    context_tokens=tokens.get(row["context_id"], 0),
                    trace_length=length,
                    ratings={pair["key"]: pair["value"] for pair in row["ratings"]},
                )
            )
    return catalogue


def _pages(run: Run, sources: dict[str, str]) -> dict[str, tuple[str, str]]:
    """The title and topic of each page that gave a table."""
    headings: dict[str, list[str]] = defaultdict(list)
    for row in rows(run.folder / "tables", "document_id", "caption", "section", "header"):
        headings[row["document_id"]] += [row["caption"], *row["section"], *row["header"]]
    titles = {page: title_of(sources.get(page, "")) for page in headings}
    return {
        page: (title, topic_of(title, " ".join(headings[page]))) for page, title in titles.items()
    }


def _line_item(stored: str) -> tuple[str, str]:
    """The first company and line item that a question about filings needs."""
    working = read_working(stored)
    if not working or not working.needs:
        return "", OTHER
    item = item_name(working.needs[0], working.language) or OTHER
    return working.needs[0].company, item[0].upper() + item[1:]
