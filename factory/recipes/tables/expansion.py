"""Add columns to a table from the pages that its rows link to. The teacher chooses; code copies."""

import asyncio
import re
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, create_model

from factory.errors import Rejected
from factory.phrases import fold, has_phrase, unquote, without_remark
from factory.recipes.tables.attributes import (
    MIN_SUBJECTS,
    Attribute,
    Reading,
    as_attribute,
    infobox_attributes,
)
from factory.recipes.tables.prompting import build_prompt
from factory.recipes.tables.source_policy import policy_of
from factory.records import CellSource, Document, Table, content_id
from factory.retrieval.corpus import Corpus
from factory.teacher.protocol import Prompt, Teacher
from factory.verify.conflicts import topic

MAX_ADDED = 3
MAX_OFFERED = 8  # of each sort
MAX_LINKED = 200
MAX_PROSE_PAGES = 30
PROSE_CHARACTERS = 2_000

# What makes a figure a bound, one end of a range, or of another size or era.
_QUALIFIED_BEFORE = re.compile(
    r"(?:\d[.,]?|[−–~<>]|\d ?(?:-|to) ?|\s-|\b(?:than|over|under|about|around|nearly|almost|some"
    r"|least|most|up to|between|approximately|roughly|circa|c\.) )$",
    re.IGNORECASE,
)
_QUALIFIED_AFTER = re.compile(
    r"[., ]?\d|\+| ?(?:[-–]|to|or|and) ?\d"
    r"| ?(?:hundred|thousand|[mb]illion|trillion|bn|mn|k|bce?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Links:
    column: int
    pages: dict[str, Document]  # by the cell that names each
    offered: list[Attribute]


class Extract(BaseModel):
    quote: str = Field(max_length=400)
    value: str = Field(max_length=80)
    basis: str = Field(max_length=60)


def find_links(table: Table, corpus: Corpus) -> Links | None:
    """The column whose cells name the most pages of the corpus, and what those can add."""
    rows = table.data_rows if table.links else []
    targets = [
        {(cell, link) for r in rows if (cell := table.rows[r][c]) and (link := table.links[r][c])}
        for c in range(len(table.header))
    ]
    targets = [pairs if len(pairs) >= MIN_SUBJECTS else set() for pairs in targets]
    titles = sorted({link for pairs in targets for _, link in sorted(pairs)[: MAX_LINKED * 5]})
    found = corpus.pages(titles, table.language) if titles else {}
    by_column = [_named_pages(pairs, found, table.document_id) for pairs in targets]
    column = max(range(len(by_column)), key=lambda c: len(by_column[c]))
    pages = by_column[column]
    if len(pages) < MIN_SUBJECTS:
        return None
    # An attribute that the table already has would give one thing two values.
    present = [topic(header) for header in table.header]
    new = [a for a in infobox_attributes(pages) if topic(a.label) not in present]
    offered = [a for a in new if a.comparable][:MAX_OFFERED]
    return Links(column, pages, offered + [a for a in new if not a.comparable][:MAX_OFFERED])


def _named_pages(
    pairs: set[tuple[str, str]], found: dict[str, Document], own_id: str
) -> dict[str, Document]:
    """A reader sees no links, so a cell counts only if its text is its page's name."""
    targets: dict[str, set[str]] = {}
    for cell, link in sorted(pairs):
        targets.setdefault(cell, set()).add(found[link].title if link in found else link)
    pages = {
        cell: page
        for cell, link in sorted(pairs)
        if (page := found.get(link))
        and page.id != own_id
        and len(targets[cell]) == 1
        and _is_name_of(page, cell)
    }
    return dict(list(pages.items())[:MAX_LINKED])


def _is_name_of(page: Document, cell: str) -> bool:
    names = (fold(page.title), fold(without_remark(page.title)))
    return not policy_of(page).linked_by_title or fold(unquote(cell)) in names


def choice_prompt(table: Table, title: str, links: Links, prose: bool) -> Prompt:
    def menu(comparable: bool) -> str:
        lines = [
            f"- {a.label} ({len(a.readings)} pages; e.g. {next(iter(a.readings.values())).value})"
            for a in links.offered
            if a.comparable == comparable
        ]
        return "\n".join(lines) or "(none)"

    return build_prompt(
        "choose_prose" if prose else "choose",
        max_tokens=120,
        title=title,
        header=", ".join(table.header),
        subjects=", ".join(list(links.pages)[:6]),
        measures=menu(True),
        descriptions=menu(False),
    )


def best_covered(links: Links) -> list[Attribute]:
    """The choice that code makes. Descriptions alone give a plan nothing to compare."""
    measures = [a for a in links.offered if a.comparable][: MAX_ADDED - 1]
    return measures and measures + [a for a in links.offered if not a.comparable][:1]


def are_worth_adding(chosen: list[Attribute], page: Document) -> bool:
    return any(a.comparable or not policy_of(page).needs_measure for a in chosen)


@lru_cache(maxsize=64)  # tables of one sort offer the same labels, and a model is slow to build
def _choice_schema(
    measures: tuple[str, ...], descriptions: tuple[str, ...], prose: bool
) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, labels, least, most in (
        ("measures", measures, 1, 2),
        ("descriptions", descriptions, 0, 1),
    ):
        if labels:
            options = Enum(name, {label: label for label in labels})  # type: ignore[misc]
            fields[name] = (list[options], Field(min_length=least, max_length=most))
    if prose:
        fields["from_prose"] = (str, Field(max_length=40))
    return create_model("Choice", **fields)


async def choose_attributes(
    table: Table, title: str, links: Links, teacher: Teacher, prose: bool
) -> list[Attribute]:
    if not links.offered and not prose:
        return []
    measures = tuple(a.label for a in links.offered if a.comparable)
    descriptions = tuple(a.label for a in links.offered if not a.comparable)
    schema = _choice_schema(measures, descriptions, prose)
    reply = await teacher.json(choice_prompt(table, title, links, prose), schema)
    choice = reply.model_dump(mode="json")
    wanted = [*choice.get("measures", []), *choice.get("descriptions", [])]
    chosen = [attribute for attribute in links.offered if attribute.label in wanted]
    label = " ".join(choice.get("from_prose", "").split())
    known = [*table.header, *(attribute.label for attribute in links.offered)]
    if label and len(chosen) < MAX_ADDED and topic(label) not in map(topic, known):
        chosen += filter(None, [await _prose_attribute(label, links, teacher)])
    return chosen


async def _prose_attribute(label: str, links: Links, teacher: Teacher) -> Attribute | None:
    async def read(subject: str, page: Document) -> Reading | None:
        blocks = [b for b in page.text.split("\n\n") if not re.match(r"#|Infobox:|Table:|\|", b)]
        text = "\n\n".join(blocks)[:PROSE_CHARACTERS]
        prompt = build_prompt("extract", max_tokens=200, text=text, subject=subject, label=label)
        try:
            found = await teacher.json(prompt, Extract)
        except Rejected:
            return None
        quote, value, basis = found.quote.strip(), found.value.strip(), found.basis.strip()
        stands = any(quote in block for block in blocks) and stands_in(value, quote)
        dated = not basis or has_phrase(quote, basis)
        return Reading(value, page, quote, basis) if stands and dated else None

    pages = list(links.pages.items())[:MAX_PROSE_PAGES]
    readings = await asyncio.gather(*(read(subject, page) for subject, page in pages))
    return as_attribute(label, {s: r for (s, _), r in zip(pages, readings, strict=True) if r})


def stands_in(value: str, quote: str) -> bool:
    """Whether `quote` states `value` whole: "1,200" is not "1,200 million" or "over 1,200"."""
    return has_phrase(quote, value) and any(
        not _QUALIFIED_BEFORE.search(quote[: found.start()])
        and not _QUALIFIED_AFTER.match(quote, found.end())
        for found in re.finditer(re.escape(value), quote)
    )


def add_columns(table: Table, links: Links, attributes: list[Attribute]) -> Table:
    rows = [list(row) for row in table.rows]
    sources = []
    data_rows = set(table.data_rows)
    for column, attribute in enumerate(attributes, len(table.header)):
        for position, row in enumerate(rows):
            subject = row[links.column] or ""
            reading = attribute.readings.get(subject) if position in data_rows else None
            row.append(reading.value if reading else "")
            if reading:
                start = reading.document.text.index(reading.quote)
                span = (start, start + len(reading.quote))
                basis = (reading.basis, reading.basis_quote)
                sources.append(
                    CellSource(
                        position, column, reading.document.id, *span, reading.quote, subject, *basis
                    )
                )
    header = [*table.header, *(attribute.label for attribute in attributes)]
    return replace(
        table,
        id=content_id(table.id, header, rows),
        header=header,
        rows=rows,
        links=[[*row, *[None] * len(attributes)] for row in table.links],
        sources=sources,
    )
