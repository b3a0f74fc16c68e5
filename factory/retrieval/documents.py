"""The corpus-wide lexical index: which documents are about a query."""

import tantivy
from tantivy import Occur, Query

from factory.records import Document
from factory.retrieval.query import Question
from factory.retrieval.reports import Wanted, company_keys
from factory.retrieval.segments import WORDS
from factory.retrieval.terms import ideographs, spaced, terms

MAX_TERMS = 24  # the rarest; common words cost the most time and say the least
# Documents whose chunks are ranked: one for each passage wanted, within these bounds.
CANDIDATES, MAX_CANDIDATES = 8, 64
_FIELDS = ("title", "text")
_TIE = 1e-5  # scores are 32-bit sums whose last digits depend on the layout of segments

Hit = tuple[float, tantivy.DocAddress]


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("id", "kind", "year", "form", "language", "company"):
        builder.add_text_field(name, stored=True, tokenizer_name="raw", index_option="basic")
    for name in _FIELDS:
        builder.add_text_field(name, tokenizer_name=WORDS, index_option="freq")
    return builder.build()


SCHEMA = _schema()


def document_entry(document: Document) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_text("id", document.id)
    entry.add_text("kind", document.kind)
    entry.add_text("language", document.language)
    entry.add_text("title", spaced(document.title))
    entry.add_text("text", spaced(document.text))
    entry.add_text("text", " ".join(ideographs(document.text)))
    if document.kind == "filing":
        entry.add_text("year", str(document.fiscal_year or ""))
        entry.add_text("form", document.form)
        for key in company_keys(document):
            entry.add_text("company", key)
    return entry


class DocumentIndex:
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher

    def related(self, text: str, top: int, language: str | None) -> list[str]:
        query = self._about(terms(text))
        # A filter stops tantivy from skipping low scores, so use none that keeps everything.
        if language and self._searcher.doc_freq("language", language) < self._searcher.num_docs:
            query = _all_of(query, _having("language", [language]))
        return [entry["id"][0] for _, entry in self._best(query, top)]

    def has(self, field: str, value: str, among: list[str] | None) -> bool:
        """Whether any document, or any of those `among`, has this "company" key or "kind"."""
        if not self._searcher.doc_freq(field, value):
            return False
        if among is None:
            return True
        theirs = _all_of(_having(field, [value]), _having("id", among))
        return bool(self._searcher.search(theirs, 1, count=False).hits)

    def candidates(
        self, question: Question, wanted: Wanted, among: list[str] | None, top: int
    ) -> dict[str, float]:
        """Ids of the documents to look in, each with a factor for its passages' scores."""
        if among and len(among) == 1:
            return {among[0]: 1.0}
        wordings = [word for group in question.wordings for name in group for word in name.split()]
        about = self._about(question.words, wordings)
        # Each tier is searched only if those before it leave room.
        tiers = [about]
        if wanted.companies:
            theirs = _having("company", wanted.companies)
            tiers.insert(0, _all_of(_any_of(about, theirs), theirs))
        if wanted.years:
            dated = (wanted.years, wanted.later_years)
            tiers[:0] = [_all_of(tiers[0], _having("year", years)) for years in dated]
        room = max(CANDIDATES, min(top, MAX_CANDIDATES))
        factors: dict[str, float] = {}
        for tier in tiers:
            hits = self._best(_all_of(tier, _having("id", among)) if among else tier, room)
            for score, entry in hits:
                if entry["kind"] == ["filing"]:
                    fit = wanted.fit(entry["company"], entry["year"][0], entry["form"][0])
                else:  # a page about the subject beats one that mentions it
                    fit = 0.5 + round(score / hits[0][0], 2) / 2
                factors.setdefault(entry["id"][0], fit)
                if len(factors) == room:
                    return factors
        return factors

    def _about(self, words: list[str], other_words: list[str] | None = None) -> Query:
        """The rarest of `words` that occur, then of `other_words` if there is room."""
        chosen: dict[str, None] = {}
        for group in (words, other_words or []):
            counts = {w: max(self._searcher.doc_freq(f, w) for f in _FIELDS) for w in set(group)}
            chosen |= {
                word: None for count, word in sorted((n, w) for w, n in counts.items()) if count
            }
        return _any_of(
            *(
                Query.term_query(SCHEMA, field, word, "freq")
                for word in list(chosen)[:MAX_TERMS]
                for field in _FIELDS
            )
        )

    def _best(self, query: Query, top: int) -> list[tuple[float, tantivy.Document]]:
        """Entries by falling score, and by id where scores tie."""
        top = min(top, self._searcher.num_docs)
        if top < 1:
            return []
        for limit in (top + 8, 8 * (top + 8)):
            hits = self._searcher.search(query, limit, count=False).hits
            ranks = _shared_ranks([score for score, _ in hits])
            if len(hits) < limit or ranks[-1] >= top:
                break
        else:  # the cut falls inside a large tie
            cut = ranks[-1]
            tied = self._least_tied(query, hits[:cut], hits[cut][0], top - cut)
            hits[cut:], ranks[cut:] = [(hits[cut][0], at) for at in tied], [cut] * len(tied)
        found = [
            (rank, self._searcher.doc(address))
            for rank, (_, address) in zip(ranks, hits, strict=True)
            if rank < top
        ]
        found.sort(key=lambda hit: (hit[0], hit[1]["id"]))
        return [(hits[rank][0], entry) for rank, entry in found[:top]]

    def _least_tied(
        self, query: Query, better: list[Hit], score: float, wanted: int
    ) -> list[tantivy.DocAddress]:
        """Some entries that tie at `score`, among them the `wanted` with the least ids.

        Pages made from one template tie by the thousand. Ids are hexadecimal hashes, so the least
        start with zeros, and the others need not be read.
        """
        above = {(address.segment_ord, address.doc) for _, address in better}
        for zeros in ("000", "00", "0", ""):
            least = Query.const_score_query(Query.regex_query(SCHEMA, "id", f"{zeros}.*"), 0.0)
            hits = self._down_to(_all_of(query, least) if zeros else query, score)
            tied = [at for _, at in hits if (at.segment_ord, at.doc) not in above]
            if len(tied) >= wanted:
                break
        return tied

    def _down_to(self, query: Query, score: float) -> list[Hit]:
        limit = 256
        while True:
            hits = self._searcher.search(query, limit, count=False).hits
            if len(hits) < limit or not _reaches(hits[-1][0], score):
                return [hit for hit in hits if _reaches(hit[0], score)]
            limit *= 8


def _having(field: str, values: list[str]) -> Query:
    return Query.const_score_query(Query.term_set_query(SCHEMA, field, values), 0.0)


def _all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def _any_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _reaches(score: float, other: float) -> bool:
    return other - score <= _TIE * score


def _shared_ranks(scores: list[float]) -> list[int]:
    ranks: list[int] = []
    for position, score in enumerate(scores):
        tied = position and _reaches(score, scores[ranks[-1]])
        ranks.append(ranks[-1] if tied else position)
    return ranks
