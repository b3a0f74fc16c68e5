"""Pages by title from the MediaWiki Action API, saved as small dumps for the dump reader."""

import gzip
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote
from xml.sax.saxutils import escape, quoteattr

from pydantic import AliasPath, BaseModel, Field

from factory.errors import FactoryError, Rejected
from factory.progress import progress_bar
from factory.records import content_id
from factory.sources.http import PoliteClient
from factory.sources.jobs import batches
from factory.sources.paths import InputFile, read_user_text, stored_files, unpack
from factory.sources.wiki.dump import Revision, Site, read_revision, split_pages
from factory.sources.wiki.dump_jobs import WikiReader
from factory.sources.wiki.titles import normalise_title
from factory.store.folder import Folder

REQUESTS_PER_SECOND = 3
TITLES_PER_REQUEST = 50  # the API's limit for a client that is no bot
MAX_TITLE_BYTES = 255

_QUERY_BYTES = 5000  # of encoded titles, to stay within the 8 KB that servers allow a URL
_COMMON = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_LATEST = {"prop": "revisions", "rvprop": "content|timestamp", "rvslots": "main", "redirects": "1"}
_PAGE_URL = re.compile(r"https?://[^/]+/wiki/([^?]+).*")
_ILLEGAL = re.compile(r"[|<>\[\]{}\x00-\x1f\x7f]")


class _Version(BaseModel):
    timestamp: str = ""
    text: str | None = Field(None, validation_alias=AliasPath("slots", "main", "content"))


class _Page(BaseModel):
    title: str
    ns: int = 0
    revisions: list[_Version] = []


class _Renaming(BaseModel):
    title: str = Field(alias="from")
    target: str = Field(alias="to")


class _Query(BaseModel):
    pages: list[_Page] = []
    normalized: list[_Renaming] = []
    redirects: list[_Renaming] = []
    language: str = Field("", validation_alias=AliasPath("general", "lang"))
    main_page: str = Field("", validation_alias=AliasPath("general", "base"))


class _Reply(BaseModel):
    query: _Query | None = None
    error: str = Field("", validation_alias=AliasPath("error", "info"))
    continuation: dict[str, str | int] = Field({}, alias="continue")


@dataclass(frozen=True)
class TitleList:
    """Pages to fetch: a file with a title or page URL on each line."""

    path: str
    contact: str | None = None
    follow_links: bool = False  # also fetch the pages that their tables' cells link to
    api: str | None = None  # the URL of api.php, if it is not Wikipedia's


class PageFetcher:
    def __init__(self, request: TitleList, reader: WikiReader) -> None:
        self._titles = read_titles(request.path)
        self._follow_links = request.follow_links
        self._reader = reader
        self._api = request.api or f"https://{reader.language or 'en'}.wikipedia.org/w/api.php"
        self._client = PoliteClient(request.contact, REQUESTS_PER_SECOND)

    def fetch(self, downloads: Folder) -> list[InputFile]:
        """Download what `downloads` lacks, and return all that it holds from this wiki."""
        folder = downloads / content_id(self._api)
        self._fetch_new("fetching pages", self._titles, folder)
        if self._follow_links:
            self._fetch_new("fetching linked pages", self._linked_titles(folder), folder)
        return list(stored_files(folder).values())

    def _fetch_new(self, stage: str, titles: Iterable[str], folder: Folder) -> None:
        held = {revision.title for revision in _saved_pages(folder)}
        wanted = [title for title in dict.fromkeys(titles) if title not in held]
        with progress_bar(stage, len(wanted), "page") as bar:
            for batch, _ in batches(wanted, _query_bytes, _QUERY_BYTES):
                # A page that an earlier batch reached through a redirect is not saved again.
                if new := [page for page in self._latest(batch) if page.title not in held]:
                    dump = gzip.compress(self._dump(new).encode(), mtime=0)
                    folder.write(f"{content_id(batch)}.xml.gz", dump)
                    held.update(page.title for page in new)
                bar.update(len(batch))

    def _linked_titles(self, folder: Folder) -> list[str]:
        targets = {page.title: page.redirect for page in _saved_pages(folder) if page.redirect}
        listed = set(self._titles)
        while reached := {targets[title] for title in listed & targets.keys()} - listed:
            listed |= reached
        links: set[str] = set()
        for revision in _saved_pages(folder):
            if revision.title in listed:
                with suppress(Rejected):  # it is recorded when the page is ingested
                    for table in self._reader.parse(revision, self._reader.language or "en").tables:
                        links.update(link for row in table.links for link in row if link)
        return sorted(filter(_is_legal, links))

    def _latest(self, titles: list[str]) -> list[Revision]:
        # A title that the reply says nothing of stays without text, and becomes a reject.
        found = {title: Revision(title, None) for title in titles}
        for query in self._query(_LATEST | {"titles": "|".join(titles)}):
            for page in query.pages:
                found.setdefault(page.title, Revision(page.title, None))
                for version in page.revisions:
                    found[page.title] = Revision(
                        page.title, version.text, version.timestamp, is_article=page.ns == 0
                    )
            for renaming in (*query.normalized, *query.redirects):
                found[renaming.title] = Revision(renaming.title, "", redirect=renaming.target)
        return list(found.values())

    def _query(self, params: dict[str, str]) -> Iterator[_Query]:
        continuation: dict[str, str] = {}
        while True:
            reply = self._client.get_json(self._api, _Reply, _COMMON | params | continuation)
            if reply.error:
                raise FactoryError(f"{self._api} refused the query: {reply.error!r}")
            if reply.query is None:
                raise FactoryError(f"{self._api} did not answer as its API is documented to")
            yield reply.query
            if not reply.continuation:
                return
            previous, continuation = (
                continuation,
                {k: str(v) for k, v in reply.continuation.items()},
            )
            if continuation == previous:
                raise FactoryError(f"{self._api} repeats one reply without end")

    @cached_property
    def _site(self) -> _Query:
        return next(self._query({"meta": "siteinfo"}))

    def _dump(self, pages: list[Revision]) -> str:
        return (
            f"<mediawiki xml:lang={quoteattr(self._site.language)}>"
            f"<siteinfo><base>{escape(self._site.main_page)}</base></siteinfo>\n"
            f"{''.join(map(_page_xml, pages))}</mediawiki>"
        )


def read_titles(path: str) -> list[str]:
    file, text = read_user_text(path)
    titles = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        url = _PAGE_URL.fullmatch(line)
        title = normalise_title(unquote(url[1]) if url else line)
        if not title or line.startswith("#"):
            continue
        if not _is_legal(title):
            raise FactoryError(f"{file.source}, line {number}: {line[:80]!r} is no page title")
        titles.append(title)
    if not titles:
        raise FactoryError(f"{file.source} lists no title")
    return titles


def _is_legal(title: str) -> bool:
    return len(title.encode()) <= MAX_TITLE_BYTES and not _ILLEGAL.search(title)


def _query_bytes(title: str) -> int:
    return max(len(quote(title)), _QUERY_BYTES // TITLES_PER_REQUEST)


def _page_xml(page: Revision) -> str:
    redirect = f"<redirect title={quoteattr(page.redirect)}/>" if page.redirect else ""
    text = "" if page.text is None else f"<text>{escape(page.text)}</text>"
    return (
        f"<page><title>{escape(page.title)}</title><ns>{0 if page.is_article else -1}</ns>"
        f"{redirect}<revision><timestamp>{escape(page.timestamp)}</timestamp>{text}</revision>"
        "</page>\n"
    )


def _saved_pages(folder: Folder) -> Iterator[Revision]:
    for file in stored_files(folder).values():
        with file.open() as stream:
            for entry in split_pages(unpack(stream)):
                if isinstance(page := read_revision(entry, Site("", "")), Revision):
                    yield page
