"""Samples in full, as the pages show them: one bundle for those that share a context."""

from collections import defaultdict
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any

from factory.recipes.tables.checks import CAVEATS
from factory.records import Context, Evidence, Sample, Table
from factory.report.figures_needed import describe_working, read_working
from factory.report.page import pack
from factory.report.rows import sources_of
from factory.report.source_names import public_name
from factory.store.run import Run

TABLE_ROWS = 500
_NEAR = 160  # characters on each side of a quote that are always shown
_REACH = 1500  # how far back a paragraph or table may start and still be shown from its start

Span = tuple[int, int]


@dataclass
class Details:
    bundles: list[str] = field(default_factory=list)  # packed
    bundle_of: dict[str, int] = field(default_factory=dict)
    whole: int = 0  # samples whose context is not cut to excerpts


def pack_details(run: Run, samples: list[Sample], whole_tokens: int) -> Details:
    """Contexts are whole until `whole_tokens` are used, then cut to what is near the evidence."""
    groups: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        groups[sample.context_id].append(sample)
    details = Details()
    for group in groups.values():
        context, tables = sources_of(run, group)
        if is_whole := context.tokens <= whole_tokens:
            whole_tokens -= context.tokens
            details.whole += len(group)
        details.bundle_of |= {sample.id: len(details.bundles) for sample in group}
        details.bundles.append(pack(_bundle(group, context, tables, is_whole)))
    return details


def _bundle(
    samples: list[Sample], context: Context, tables: list[Table], is_whole: bool
) -> dict[str, Any]:
    shown = {sample.id: _sample(sample, context.text) for sample in samples}
    near = _merged([span for sample in shown.values() for span in sample["near"]])
    edges = {edge for s in shown.values() for span in s["near"] + s["marks"] for edge in span}
    return {
        "samples": shown,
        "tables": {table.id: _table(table) for table in tables},
        "tokens": context.tokens,
        "whole": is_whole,
        "documents": _documents(context, edges, [(0, len(context.text))] if is_whole else near),
    }


def _sample(sample: Sample, text: str) -> dict[str, Any]:
    found = [e for e in sample.evidence if e.start >= 0 and text[e.start : e.end] == e.quote]
    spans = {(e.start, e.end, e.quote) for e in found}
    stored = {f.name: getattr(sample, f.name) for f in fields(sample) if f.name != "evidence"}
    working = read_working(sample.working)
    return stored | {
        "working": working and describe_working(working),
        "caveats": [name for name in sample.checks if name in CAVEATS],
        "marks": _merged([(e.start, e.end) for e in found]),
        "near": _merged([_near(text, e) for e in found]),
        "astray": [e.quote for e in sample.evidence if (e.start, e.end, e.quote) not in spans],
    }


def _near(text: str, evidence: Evidence) -> Span:
    """Whole lines around a quote. A row comes with its table's header, if that is within reach."""
    before, after = max(0, evidence.start - _NEAR), evidence.end + _NEAR
    start = before if before > _REACH else 0
    for gap in ("\n", "\n\n"):
        if (found := text.rfind(gap, max(0, before - _REACH), before)) >= 0:
            start = found + len(gap)
    end = text.find("\n", after, after + _REACH)
    return start, end if end >= 0 else min(after, len(text))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _documents(context: Context, edges: set[int], held: list[Span]) -> list[dict[str, Any]]:
    """Cut here into [start, end, text or None], since JavaScript counts characters another way."""
    text, documents = context.text, []
    sources = map(public_name, context.sources)
    for start, end in pairwise([*(context.document_starts or [0]), len(text)]):
        cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
        pieces = [
            (a, b, text[a:b] if any(low <= a < high for low, high in held) else None)
            for a, b in pairwise(cuts)
        ]
        title = text[start : min(end, start + 300)].partition("\n")[0]
        documents.append({"title": title, "source": next(sources, ""), "pieces": pieces})
    return documents


def _table(table: Table) -> dict[str, Any]:
    return {
        "title": " › ".join(filter(None, [*table.section, table.caption])),
        "header": table.header,
        "rows": table.rows[:TABLE_ROWS],
        "row_kinds": table.row_kinds[:TABLE_ROWS],
        "length": len(table.rows),
        "added": sorted({source.column for source in table.sources}),
        "quotes": {f"{s.row},{s.column}": s.quote for s in table.sources if s.row < TABLE_ROWS},
    }
