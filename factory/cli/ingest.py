"""`factory ingest`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from factory.cli.checks import check_local_paths
from factory.cli.options import AsJson
from factory.errors import FactoryError
from factory.shown import printable
from factory.sources.tables.options import TABLE_TOKENS, DateOrder, Decimals, TableOptions

if TYPE_CHECKING:
    from factory.store.corpus_summary import IngestSummary

app = typer.Typer(
    help="Read wiki pages, reports or your own tables into a corpus.",
    no_args_is_help=True,
)

_SHOWN = 5
_WARNINGS_SHOWN = 40
_LANGUAGE = re.compile(r"[a-z]{2,8}(-[a-z]{1,9})*")

Paths = Annotated[
    list[str] | None, Argument(metavar="PATH", help="Files, folders, globs or object-store URLs.")
]
Out = Annotated[str, Option(metavar="CORPUS", help="A new folder, or a corpus to add to.")]
Workers = Annotated[int | None, Option(metavar="N", min=1, help="Cores that parse. Default: all.")]
Contact = Annotated[
    str | None,
    Option(
        metavar="TEXT",
        envvar="FACTORY_CONTACT",
        help="Your name and email address, sent with each request.",
    ),
]


@app.command()
def wiki(
    out: Out,
    paths: Paths = None,
    titles: Annotated[
        str | None, Option(metavar="FILE", help="Fetch these pages, one title a line.")
    ] = None,
    follow_links: Annotated[
        bool, Option("--follow-links", help="Also fetch the pages that their tables link to.")
    ] = False,
    api: Annotated[
        str | None, Option(metavar="URL", help="The wiki's api.php, if it is not Wikipedia.")
    ] = None,
    contact: Contact = None,
    language: Annotated[
        str | None,
        Option(metavar="CODE", help="Language of the pages, such as de. Default: the file's."),
    ] = None,
    templates: Annotated[
        str | None, Option(metavar="FILE", help="Templates to add to the built-in table.")
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Read MediaWiki XML dumps, rendered HTML pages, or pages fetched by title."""
    if (follow_links or api) and not titles:
        raise FactoryError("--follow-links and --api need --titles")
    if language and not _LANGUAGE.fullmatch(language := language.lower()):
        raise FactoryError(f"--language takes a code such as de, not {language!r}")
    check_local_paths(paths or [])

    from factory.cluster.ingest import ingest_wiki
    from factory.sources.wiki.api import TitleList

    summary = ingest_wiki(
        paths or [],
        out,
        titles=TitleList(titles, contact, follow_links, api) if titles else None,
        templates=templates,
        language=language,
        workers=workers,
    )
    _show(summary, as_json)


@app.command()
def filings(
    out: Out,
    paths: Paths = None,
    manifest: Annotated[
        str | None, Option(metavar="FILE", help="CSV, JSONL or YAML that overrides identities.")
    ] = None,
    ticker: Annotated[
        list[str] | None, Option(metavar="LIST", help="Companies to fetch from EDGAR: AAPL,MSFT.")
    ] = None,
    form: Annotated[
        list[str] | None, Option(metavar="LIST", help="Forms to fetch. Default: 10-K.")
    ] = None,
    years: Annotated[
        str | None,
        Option(metavar="LIST", help="Years of filing: 2019-2021,2024. Default: the latest filing."),
    ] = None,
    contact: Contact = None,
    edgar_url: Annotated[
        str | None, Option(metavar="URL", help="A mirror to use in place of sec.gov.")
    ] = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", min=1, help="Longest time for one report.")
    ] = 300,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Read financial reports (SEC HTML, PDF, text), or fetch them from EDGAR."""
    check_local_paths(paths or [])

    from factory.cluster.ingest import ingest_filings
    from factory.sources.filings.edgar import EdgarQuery, parse_years

    edgar = None
    if ticker or form or years or edgar_url:
        filed = parse_years(years) if years else ()
        edgar = EdgarQuery(contact, _listed(ticker), _listed(form or ["10-K"]), filed, edgar_url)
    summary = ingest_filings(
        paths or [], out, edgar=edgar, manifest=manifest, timeout=timeout, workers=workers
    )
    _show(summary, as_json)


@app.command()
def tables(
    out: Out,
    paths: Paths = None,
    decimal: Annotated[
        Decimals | None, Option(help="The decimal mark, where 1.234 could be read two ways.")
    ] = None,
    dates: Annotated[
        DateOrder | None, Option(help="The order, where 01/02/2024 could be read two ways.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of text that is not Unicode, such as cp1251.")
    ] = None,
    hidden: Annotated[
        bool, Option("--hidden", help="Also read hidden sheets and columns.")
    ] = False,
    licence: Annotated[
        str, Option(metavar="TEXT", help="Of these files, for an export's card.")
    ] = "unknown",
    table_tokens: Annotated[
        int,
        Option(metavar="N", min=200, help="A longer table is cut into parts of about N tokens."),
    ] = TABLE_TOKENS,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Read CSV, Excel and Parquet files, and documents that their rows name."""
    options = TableOptions(decimal, dates, encoding, hidden, licence, table_tokens)
    check_local_paths(paths or [])

    from factory.cluster.ingest import ingest_tables

    _show(ingest_tables(paths or [], out, options=options, workers=workers), as_json)


def _listed(values: list[str] | None) -> tuple[str, ...]:
    return tuple(item for value in values or [] for item in value.split(",") if item.strip())


def _show(summary: "IngestSummary", as_json: bool) -> None:
    for warning in summary.warnings[:_WARNINGS_SHOWN]:
        typer.echo(printable(f"warning: {warning}"), err=True)
    if more := summary.warnings[_WARNINGS_SHOWN:]:
        typer.echo(f"{len(more):,} more warnings are in the corpus's summary.json", err=True)
    if as_json:
        typer.echo(summary.model_dump_json())
        return
    lines = [
        f"{summary.corpus}: {summary.documents:,} documents ({summary.new_documents:,} new), "
        f"{summary.tables:,} tables, {summary.facts:,} facts, {summary.redirects:,} redirects, "
        f"in {summary.seconds:g} s"
    ]
    examples = {r.reason: f" (such as {r.item}: {r.detail})" for r in summary.reject_examples}
    for reason, count in summary.rejected.items():
        lines.append(f"rejected, {reason}: {count:,}{examples.get(reason, '')}")
    if summary.other_namespaces:
        lines.append(f"pages that are no articles: {summary.other_namespaces:,}")
    if skipped := summary.skipped_files:
        lines.append(f"files skipped: {len(skipped):,} (such as {skipped[0]})")
    if commonest := list(summary.unknown_templates.items())[:_SHOWN]:
        lines.append("unknown templates: " + ", ".join(f"{name} ({n:,})" for name, n in commonest))
    typer.echo("\n".join(map(printable, lines)))
