"""Traces that code writes from a planned query's own steps, quoting the evidence."""

import re
from collections.abc import Iterator

from factory.chat import final_line
from factory.errors import Rejected
from factory.recipes.tables.grounding import Grounding
from factory.recipes.tables.subsets import mention
from factory.recipes.tables.working import Read, Step

_QUOTATION = re.compile(r"\bDocument (\d{1,6}) says: (.+)")


def executed_trace(grounding: Grounding, working: list[Step], answer: str) -> str:
    lines: list[str] = []
    widths: dict[int, int] = {}  # of each row, as far as it has been quoted
    for step in working:
        lines += _quote(grounding, step, widths) if isinstance(step, Read) else [step]
    return "\n".join([*lines, final_line(answer)])


def _quote(grounding: Grounding, cell: Read, widths: dict[int, int]) -> Iterator[str]:
    """A row is quoted up to the last cell that matters: the rest would be most of the trace."""
    sheet, numbers = grounding.sheet, grounding.numbers
    shown = (sheet.subject, cell.column, cell.by, cell.also)
    width = 1 + max(column for column in sheet.native if column in shown)
    if width > widths.get(cell.row, 0):
        widths[cell.row] = width
        lead = "" if cell.by is None else f"For {mention(sheet, cell.row, cell.by)}, "
        line = sheet.line(cell.row, width)
        yield f"{lead}Document {numbers[sheet.table.document_id]} says: {line}"
    if source := sheet.sources.get((cell.row, cell.column)):
        for quote in filter(None, [source.quote, source.basis_quote]):
            yield f"Document {numbers[source.document_id]} says: {quote}"


def check_verbatim(trace: str, documents: list[str]) -> None:
    for number, quote in _QUOTATION.findall(trace):
        if not 0 < int(number) <= len(documents) or quote not in documents[int(number) - 1]:
            raise Rejected("trace_quotes", f"Document {number} does not say: {quote}")
