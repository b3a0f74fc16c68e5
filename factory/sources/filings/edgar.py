"""Full submissions from EDGAR, by ticker or in bulk, saved for the filing reader."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated

from pydantic import AliasPath, BaseModel, Field

from factory.errors import FactoryError, Rejected
from factory.progress import progress_bar
from factory.sources.http import PoliteClient
from factory.sources.paths import InputFile, stored_files
from factory.store.folder import Folder

REQUESTS_PER_SECOND = 8  # the SEC blocks an address that exceeds 10
FIRST_YEAR = 1993

_ACCESSION = r"\d{10}-\d\d-\d{6}"
# CIK|Company Name|Form Type|Date Filed|Filename
_INDEX_LINE = re.compile(rf"^(\d+)\|.*\|(.*)\|[\d-]+\|edgar/data/.*/({_ACCESSION})\.txt", re.M)
_YEARS = re.compile(r"(\d{4})(?:\s*[-–]\s*(\d{4}))?")


class _Company(BaseModel):
    cik: int = Field(alias="cik_str")
    ticker: str


class _Filings(BaseModel):
    """Parallel lists, an entry in each for every filing."""

    accessions: list[Annotated[str, Field(pattern=f"^{_ACCESSION}$")]] = Field(
        alias="accessionNumber"
    )
    dates: list[date] = Field(alias="filingDate")
    forms: list[str] = Field(alias="form")


class _OlderPage(BaseModel):
    name: str = Field(pattern=r"^[\w-]+\.json$")


class _Submissions(BaseModel):
    recent: _Filings = Field(validation_alias=AliasPath("filings", "recent"))
    older: list[_OlderPage] = Field([], validation_alias=AliasPath("filings", "files"))


@dataclass(frozen=True)
class EdgarQuery:
    contact: str | None = None
    tickers: tuple[str, ...] = ()
    forms: tuple[str, ...] = ("10-K",)
    years: tuple[int, ...] = ()  # of filing; with none, a company's latest of each form
    mirror: str | None = None  # one server in place of www.sec.gov and data.sec.gov


@dataclass
class Downloads:
    files: list[InputFile] = field(default_factory=list)
    failed: dict[str, Rejected] = field(default_factory=dict)  # by URL
    warnings: list[str] = field(default_factory=list)


def parse_years(text: str) -> tuple[int, ...]:
    """ "2019-2021,2024" as its years."""
    years: set[int] = set()
    for span in text.split(","):
        match = _YEARS.fullmatch(span.strip())
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not FIRST_YEAR <= first <= last <= date.today().year:
            raise FactoryError(
                f"--years takes years from {FIRST_YEAR} to now, as in 2019-2021,2024, not {span!r}"
            )
        years.update(range(first, last + 1))
    return tuple(sorted(years))


class Edgar:
    def __init__(self, query: EdgarQuery) -> None:
        if not query.tickers and not query.years:
            raise FactoryError("to fetch from EDGAR, give --ticker, or --form with --years")
        self._query = query
        self._forms = {form.strip().upper() for form in query.forms}
        self._client = PoliteClient(query.contact, REQUESTS_PER_SECOND)
        self._archive = (query.mirror or "https://www.sec.gov").rstrip("/")
        self._data = (query.mirror or "https://data.sec.gov").rstrip("/")

    def fetch(self, folder: Folder) -> Downloads:
        """Download the submissions that `folder` lacks. Each is stored whole or not at all."""
        downloads = Downloads()
        listed = (self._of_companies if self._query.tickers else self._of_quarters)(downloads)
        urls = {  # a joint filing is listed under each of its companies
            f"{accession}.txt.gz": f"{self._archive}/Archives/edgar/data/{cik}/{accession}.txt"
            for cik, accession in listed
        }
        if not urls:
            raise FactoryError(self._none_for("this query"))
        wanted = sorted(urls.keys() - stored_files(folder).keys())
        with progress_bar("downloading", len(wanted), "filing") as bar:
            for name in wanted:
                try:
                    folder.write(name, gzip.compress(self._client.get(urls[name]), 3))
                except Rejected as error:
                    downloads.failed[urls[name]] = error
                bar.update()
        saved = stored_files(folder)
        downloads.files = [replace(saved[n], source=urls[n]) for n in sorted(urls) if n in saved]
        return downloads

    def _none_for(self, subject: str) -> str:
        return f"EDGAR lists no {' or '.join(sorted(self._forms))} for {subject}"

    def _of_companies(self, downloads: Downloads) -> Iterator[tuple[int, str]]:
        url = f"{self._archive}/files/company_tickers.json"
        companies = self._client.get_json(url, dict[str, _Company]).values()
        ciks = {company.ticker: company.cik for company in companies}
        # EDGAR writes BRK.B as BRK-B.
        tickers = [ticker.strip().upper().replace(".", "-") for ticker in self._query.tickers]
        if unknown := [ticker for ticker in tickers if ticker not in ciks]:
            raise FactoryError(f"EDGAR knows no ticker {', '.join(map(repr, unknown))}")
        for cik, ticker in {ciks[ticker]: ticker for ticker in tickers}.items():
            if not (accessions := list(self._accessions(cik))):
                downloads.warnings.append(self._none_for(ticker))
            yield from ((cik, accession) for accession in accessions)

    def _accessions(self, cik: int) -> Iterator[str]:
        awaited = set(self._forms)
        for page in self._pages(cik):
            filings = zip(page.dates, page.accessions, page.forms, strict=False)
            for filed, accession, form in sorted(filings, reverse=True):
                if form in awaited and not self._query.years:
                    awaited.remove(form)
                    yield accession
                elif form in awaited and filed.year in self._query.years:
                    yield accession
            oldest = min(page.dates, default=date.max).year
            if not awaited or oldest < min(self._query.years, default=FIRST_YEAR):
                return

    def _pages(self, cik: int) -> Iterator[_Filings]:
        """A company's filings, the latest thousand or so first."""
        folder = f"{self._data}/submissions"
        submissions = self._client.get_json(f"{folder}/CIK{cik:010}.json", _Submissions)
        yield submissions.recent
        for page in submissions.older:
            yield self._client.get_json(f"{folder}/{page.name}", _Filings)

    def _of_quarters(self, downloads: Downloads) -> Iterator[tuple[int, str]]:
        quarters = [
            f"{self._archive}/Archives/edgar/full-index/{year}/QTR{quarter + 1}/master.idx"
            for year in self._query.years
            for quarter in range(4)
            if date(year, 3 * quarter + 1, 1) < date.today()
        ]
        with progress_bar("listing", len(quarters), "quarter") as bar:
            for url in quarters:
                try:
                    lines = _INDEX_LINE.finditer(self._client.get(url).decode("latin-1"))
                    yield from ((int(line[1]), line[3]) for line in lines if line[2] in self._forms)
                except Rejected as error:
                    downloads.failed[url] = error
                bar.update()
