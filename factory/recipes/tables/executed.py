"""Traces that code writes from a planned query's own steps, quoting the evidence."""

import re
from collections.abc import Iterable, Iterator

from factory.chat import final_line
from factory.errors import Rejected
from factory.markdown import table_row
from factory.recipes.tables.grounding import Grounding
from factory.recipes.tables.working import TICK, Detail, Rows, Step

MAX_SCANNED_ROWS = 25

_QUOTATION = re.compile(r"\bDocument (\d{1,6}) says: (.+)")
_LISTING = re.compile(r"^Document (\d{1,6}) lists:$", re.MULTILINE)


def executed_trace(grounding: Grounding, working: list[Step], answer: str) -> str:
    quoter, lines = _Quoter(grounding), list[str]()
    for step in working:
        match step:
            case Rows():
                lines += quoter.rows(step)
            case Detail():
                lines += quoter.detail(step)
            case _:
                lines.append(step)
    return "\n".join([*lines, final_line(answer)])


class _Quoter:
    """A row is quoted up to the last cell that matters: the rest would be most of the trace."""

    def __init__(self, grounding: Grounding) -> None:
        self.sheet, self.numbers = grounding.sheet, grounding.numbers
        self.document = f"Document {self.numbers[self.sheet.table.document_id]}"
        self.width = 0

    def rows(self, step: Rows) -> Iterator[str]:
        """A small model cannot find a row by a cell in its middle, so it goes down the table."""
        sheet, by = self.sheet, step.by
        shown = (sheet.subject, step.measure, by, step.also)
        self.width = 1 + max(column for column in sheet.native if column in shown)
        yield f"{self.document} lists:"
        yield _opening(sheet.table.header[: self.width])
        for row, cells in enumerate(sheet.rows):
            if finding := step.findings.get(row):
                line = _opening(cells[: self.width])
                at = len(_opening(cells[: by + 1]) if by else line)
                yield line if by is None else line[:at] + TICK + line[at:]
                yield from self._sources(row, step.measure)
                yield finding
            elif by and len(sheet.rows) <= MAX_SCANNED_ROWS:
                yield _opening(cells[: by + 1])

    def detail(self, step: Detail) -> Iterator[str]:
        if step.column in self.sheet.native[self.width :]:
            yield f"{self.document} says: {self.sheet.line(step.row, step.column + 1)}"
        yield from self._sources(step.row, step.column)

    def _sources(self, row: int, column: int) -> Iterator[str]:
        if source := self.sheet.sources.get((row, column)):
            for quote in filter(None, [source.quote, source.basis_quote]):
                yield f"Document {self.numbers[source.document_id]} says: {quote}"


def _opening(cells: Iterable[str | None]) -> str:
    return table_row(cells).removesuffix(" |")


def check_verbatim(trace: str, documents: list[str]) -> None:
    def require(number: str, quote: str, readings: list[str]) -> None:
        text = documents[int(number) - 1] if 0 < int(number) <= len(documents) else ""
        if not any(reading in text for reading in readings):
            raise Rejected("trace_quotes", f"Document {number} does not say: {quote}")

    for number, quote in _QUOTATION.findall(trace):
        require(number, quote, [quote])
    parts = _LISTING.split(trace)
    for number, listed in zip(parts[1::2], parts[2::2], strict=True):
        for line in re.findall(r"^\| .*", listed, re.MULTILINE):
            # One tick is the trace's own, and a cell may hold others.
            bare = [line[: at.start()] + line[at.end() :] for at in re.finditer(TICK, line)]
            require(number, line, [f"\n{reading} |" for reading in (line, *bare)])
