"""The one context that all of a table's questions share."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from factory.errors import Rejected
from factory.phrases import words
from factory.recipes.tables.settings import ContextSettings
from factory.recipes.tables.sheet import Sheet, heading
from factory.recipes.tables.source_policy import page_split, policy_of
from factory.records import Context, Document
from factory.retrieval.context import Layout, as_context, document_texts, fit
from factory.retrieval.context_excerpt import GAP, Excerpt
from factory.retrieval.corpus import Corpus
from factory.tokens import count_tokens
from factory.verify.dependence import Cell

TOKENS_PER_RELATED_PAGE = 4_000
FEWEST_RELATED_TOKENS = 300
MAX_RELATED_PAGES = 400
# Room for the teacher's tokenizer to count more than the student's.
WINDOW_SHARE = 0.85


def search_query(sheet: Sheet, page: Document) -> str:
    return " ".join([page.title, heading(sheet.table), *sheet.table.header])


class Surroundings:
    """The source pages, then related ones, shuffled and cut to a drawn length.

    A naive context draws its other pages from `any_pages`, and cuts each page from its start.
    """

    def __init__(
        self,
        sheet: Sheet,
        page: Document,
        corpus: Corpus,
        settings: ContextSettings,
        seed: str,
        any_pages: list[str],
    ) -> None:
        self.sheet, self.page, self.corpus = sheet, page, corpus
        self.settings, self.seed, self.any_pages = settings, seed, any_pages
        self.target = settings.draw(Random(seed))

    def count(self, text: str) -> int:
        return count_tokens(self.settings.tokenizer, [text])[0]

    def check_room(self, window: int) -> None:
        """Refuse a table that no context could hold, before any call is paid for."""
        room = min(self.settings.max_tokens, int(window * WINDOW_SHARE))
        if len(self.sheet.markdown) > room and (tokens := self.count(self.sheet.markdown)) > room:
            raise Rejected("context_too_long", f"the table takes {tokens} tokens; {room} fit")

    async def web_pages(self) -> list[Document]:
        settings = self.settings
        if not settings.web_search_url or settings.style == "naive":
            return []
        from factory.retrieval.web import search_web  # trafilatura is slow to import

        query = search_query(self.sheet, self.page)
        return await search_web(settings.web_search_url, query, settings.web_results)

    def assemble(self, cells: set[Cell], web: list[Document], window: int) -> tuple[Context, str]:
        """The student's context, and the part of it that fits the teacher's `window`."""
        whole = self._layout(cells, web)
        # However long the evidence is, some related text goes with it.
        target = max(self.target, self.count(whole.within(0).text()) + FEWEST_RELATED_TOKENS)
        least = self.settings.min_tokens if policy_of(self.page).needs_min_tokens else 0
        most = self.settings.max_tokens
        layout, tokens = fit(
            lambda size: whole.within(size).renumbered(), target, least, most, self.count
        )
        context = as_context(layout, tokens)
        return context, self._view(context, layout, window)

    def view_of(self, context: Context, cells: set[Cell], window: int) -> str:
        """The part of a stored context that fits the teacher's `window`."""
        quotes, excerpts = self._quotes(cells), {}
        texts = zip(context.document_ids, document_texts(context), strict=True)
        for number, (id_, text) in enumerate(texts, 1):
            title, _, body = text.partition(": ")[2].partition("\n\n")
            shown = replace(self.page, title=title, text=body.replace(f"\n\n{GAP}", ""))
            excerpts[number] = Excerpt.of(shown, quotes[id_], set(), tables=True)
        return self._view(context, Layout(excerpts), window)

    def _view(self, context: Context, layout: Layout, window: int) -> str:
        room = int(window * WINDOW_SHARE)
        if context.tokens <= room:
            return context.text
        return fit(layout.within, room, 0, room, self.count)[0].text()

    def _quotes(self, cells: set[Cell]) -> dict[str, list[str]]:
        quotes: dict[str, list[str]] = defaultdict(list, {self.page.id: [self.sheet.markdown]})
        for cell in sorted(cells):
            if source := self.sheet.sources.get(cell):
                quotes[source.document_id] += filter(None, [source.quote, source.basis_quote])
        return quotes

    def _layout(self, cells: set[Cell], web: list[Document]) -> Layout:
        quotes, query = self._quotes(cells), search_query(self.sheet, self.page)
        topic = {word for word in words(query) if len(word) > 3}
        excerpt = partial(self._excerpt, topic=topic)
        excerpts = [excerpt(self.corpus.document(id_), quotes[id_]) for id_ in list(quotes)]
        excerpts += [excerpt(document, []) for document in web]

        # At least one related page, and more until there is text enough for the drawn length.
        wanted = len(excerpts) + 1 + self.target // TOKENS_PER_RELATED_PAGE
        size = sum(e.size for e in excerpts)
        top = min(MAX_RELATED_PAGES, wanted + self.target // 200)
        for other in self._other_pages(query, top):
            if len(excerpts) >= wanted and size > self.target * 6:
                break
            if other.id not in quotes:
                excerpts.append(excerpt(other, []))
                size += excerpts[-1].size
        numbers = Random(f"{self.seed} order").sample(range(len(excerpts)), len(excerpts))
        return Layout(dict(zip(numbers, excerpts, strict=True)))

    def _other_pages(self, query: str, top: int) -> Iterator[Document]:
        if self.settings.style == "realistic":
            return map(self.corpus.document, self.corpus.related(query, top, self.page.language))
        drawn = Random(self.seed).sample(self.any_pages, min(top, len(self.any_pages)))
        return map(self.corpus.document, drawn)

    def _excerpt(self, document: Document, quotes: list[str], topic: set[str]) -> Excerpt:
        # A page from the web may be a copy of a test page.
        held_out = document.kind == "web" or page_split(document) == "test"
        tables = page_split(self.page) == "test" or not held_out
        excerpt = Excerpt.of(document, quotes, topic, tables)
        if self.settings.style == "realistic":
            return excerpt
        in_order = sorted(excerpt.blocks, key=lambda block: (not block.required, block.position))
        return replace(excerpt, blocks=tuple(in_order))
