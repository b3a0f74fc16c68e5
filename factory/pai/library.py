"""The documents that PAI may read: whose reports they are, and their passages."""

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from typing import Self

from factory.errors import FactoryError
from factory.pai.companies import Companies, Listing
from factory.pai.volume import Volume
from factory.records import Document, Fact, Passage
from factory.retrieval.corpus import Corpus
from factory.retrieval.query import read_plain_question
from factory.retrieval.ranking import rank
from factory.retrieval.rows import read_columns
from factory.store.parquet import part_names

_VOLUMES_KEPT = 64
_LISTED = [field.name for field in fields(Listing)]


class Library:
    """Threads may share one. `reports` lists its filings, and `companies` says whose they are."""

    def __init__(self, corpus: Corpus, documents: Iterable[str] | None = None) -> None:
        self._corpus: Corpus | None = corpus
        self._open(corpus.document)
        if documents is None:
            self._hold_all(corpus)
        else:
            self._hold(documents)

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self:
        """Documents held in memory. They have no tagged facts."""
        held = {document.id: document for document in documents}
        library = cls.__new__(cls)
        library._corpus = None
        library._open(held.__getitem__)
        library._hold(held)
        return library

    def only(self, documents: Iterable[str]) -> Self:
        """Some of its documents. What has been read of them is shared."""
        ids = list(documents)
        if self._ids is not None and (absent := set(ids).difference(self._ids)):
            raise FactoryError(f"there is no document with the id {min(absent)!r}")
        part = copy.copy(self)
        part._hold(ids)
        return part

    def search(self, query: str, top: int) -> list[Passage]:
        """The best passages of all its documents."""
        if self._corpus:
            return self._corpus.search(query, self._ids, top)
        searchables = [(self.volume(i).searchable, 1.0) for i in self._ids or ()]
        return rank(read_plain_question(query), searchables, top)

    def facts_of(self, document_id: str) -> list[Fact]:
        """The tagged facts. Only the final check reads them."""
        return self._facts(document_id)

    def _open(self, document: Callable[[str], Document]) -> None:
        corpus = self._corpus
        self.document = document
        self.volume = lru_cache(_VOLUMES_KEPT if corpus else None)(lambda i: Volume(document(i)))
        self._facts = lru_cache(_VOLUMES_KEPT)(
            lambda i: [fact for fact in corpus.facts_of(i) if fact.concept] if corpus else []
        )
        self.reports: list[Listing] = []

    def _hold(self, ids: Iterable[str]) -> None:
        self._ids: list[str] | None = list(dict.fromkeys(ids))
        known = {report.id: report for report in self.reports}
        self._list(known.get(i) or _listing(self.document(i)) for i in self._ids)

    def _hold_all(self, corpus: Corpus) -> None:
        self._ids = None
        self._list(_listings(corpus))

    def _list(self, listings: Iterable[Listing]) -> None:
        reports = []
        self.has_other_documents = False
        for listing in listings:
            if listing.kind == "filing":
                reports.append(listing)
            self.has_other_documents |= listing.kind != "filing" or not listing.company
        self.reports = sorted(reports, key=lambda report: (report.title, report.id))
        self.companies = Companies([report for report in self.reports if report.company])


def _listing(document: Document) -> Listing:
    return Listing(*(getattr(document, name) for name in _LISTED))


def _listings(corpus: Corpus) -> Iterator[Listing]:
    folder = corpus.folder / "documents"
    for part in part_names(folder):
        yield from map(Listing, *read_columns(folder, part, *_LISTED))
