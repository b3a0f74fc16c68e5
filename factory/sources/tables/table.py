"""From a region of a sheet to a Table, and what the user should know about its columns."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from factory.columns import Column, typed_columns
from factory.records import Table
from factory.sources.tables.cells import ColumnSum, Line, Note, Typed, is_filled, listed
from factory.sources.tables.header import width_of
from factory.sources.tables.layout import Region, follows_gap
from factory.sources.tables.notation import MOST, is_gap, plain_rows
from factory.sources.tables.options import TableOptions
from factory.values import parse_date, parse_quantity

_LONGEST_CAPTION = 120
_SHORT_YEAR = re.compile(r"\d{1,2}([-/.])(?:\d{1,2}|[A-Za-z]{3})\1\d\d")
_DATED = re.compile(
    r"\b(?:date|datum|fecha|day|born|died|due|deadline|since|until|start|end|expiry|(?:found|open"
    r"|clos|start|end|creat|updat|launch|releas|hir|join|issu|publish|establish)ed)\b"
    r"|_at\b|_on\b|_date|date_|日期",
    re.IGNORECASE,
)
_SERIAL_DAYS = range(3_000, 60_000)  # above any year, and up to 2064
_STATISTIC = re.compile(
    r"(?:total|sum|count|average|avg|mean|median|(?:min|max)(?:imum)?"
    r"|st(?:an)?d(?:ard)?\.? ?dev\w*)\W*",
    re.IGNORECASE,
)


def build_table(region: Region, separator: str, options: TableOptions, note: Note) -> Table:
    body = [line for line in region.body if line_texts(line) != region.header]  # as on each page
    rows = plain_rows(region.header, body, separator, options, note)
    for row, line in zip(rows, body, strict=True):
        if len(row) > 2 and width_of(line) == 1 and line.cells[0].is_bold:
            row[:] = [row[0]] * len(row)  # a heading, as if it were merged
    table = Table(region.header, rows, caption=_caption(region.above))
    for position in _summaries(body):
        table.row_kinds[position] = "total"
    numbers = [body[position].number for position in table.data_rows]
    if len(region.header_rows) > 1 or any(width_of(line) > 1 for line in region.above):
        note(f"the header was taken from row {listed(region.header_rows)}")
    others = [body[at].number for at, kind in enumerate(table.row_kinds) if kind != "data"]
    if others := others + [line.number for line in region.below]:
        note(f"rows taken for totals, headings or notes, not data: {listed(others)}")
    for merged in _merge_doubts(table.header, [body[position] for position in table.data_rows]):
        note(merged)
    columns = typed_columns(table)
    if twice := _counted_twice(table, columns):
        note(f'"{twice}" adds up to twice its total: take out the rows that sum up a group')
    for column in columns:
        if doubt := _doubt(column, numbers):
            note(f'"{column.header}" {doubt}')
    return table


def line_texts(line: Line) -> list[str]:
    """Those of its filled cells, a merged one once."""
    return [cell.text or "" for cell in dict.fromkeys(line.cells) if is_filled(cell)]


def _summaries(body: list[Line]) -> set[int]:
    """Totals that only a sheet gives away: by their formulas, or as statistics at the foot."""
    sums = {at for at, x in enumerate(body) if any(isinstance(c, ColumnSum) for c in x.cells)}
    if 2 * len(sums) > len(body):  # each row computes something, such as a running total
        sums = set()
    first = len(body)
    while first > 1 and _STATISTIC.fullmatch(line_texts(body[first - 1])[0]):
        first -= 1
    # Alone under the last row, "Max" may be a name.
    is_apart = 1 < first < len(body) and follows_gap(body, first) > follows_gap(body, first - 1)
    return sums | set(range(first, len(body)) if is_apart or len(body) - first > 1 else ())


def _merge_doubts(header: list[str], lines: list[Line]) -> Iterator[str]:
    """A cell that stands for several rows reads either too often or too seldom."""
    for at, name in enumerate(header):
        cells = [line.cells[at] for line in lines]
        if any(a is b and isinstance(a, Typed) for a, b in pairwise(cells)):
            yield f'"{name}" has a figure merged over several rows: a sum counts it in each'
    labels = [line.cells[0].text for line in lines]
    filled = list(filter(None, labels))
    if labels and labels[0] and "" in labels and len(set(filled)) == len(filled):
        rows = listed([line.number for line in lines if line.cells[0].text == ""])
        yield f'"{header[0]}" is empty in row {rows}: if the cell above is meant, fill it down'


def _counted_twice(table: Table, columns: list[Column]) -> str | None:
    """A pivot table lists each group's sum among its items, with nothing to mark it."""
    if table.row_kinds[-1:] != ["total"]:
        return None
    for column, cell in zip(columns, table.rows[-1], strict=True):
        figures = [value for value in column.values if isinstance(value, int | float)]
        total = parse_quantity(cell or "")
        # The mean of two rows is also half their sum.
        if figures[2:] and total and total.value and math.isclose(sum(figures), 2 * total.value):
            return column.header
    return None


def _caption(above: list[Line]) -> str:
    """The titles, which often give the unit. "Exported: 2024" is left to the text."""
    lone = [" ".join(texts[0].split()) for texts in map(line_texts, above) if len(texts) == 1]
    caption = ""
    for title in (text for text in lone if text and not re.match(r"#|[^:]{1,20}: ", text)):
        longer = f"{caption} / {title}" if caption else title
        caption = longer if len(longer) <= _LONGEST_CAPTION else caption
    return caption.replace('"', "'")


def _doubt(column: Column, row_numbers: list[int]) -> str | None:
    """Why a column that looks like figures will not be compared or added up as the user expects."""
    if column.unread:
        rows = listed([row_numbers[at] for at in sorted(column.unread)])
        return f"is unread, for an error or a missing result, in row {rows}"
    is_dated = column.type == "integer" and _DATED.search(column.header)
    if is_dated and max(int(str(value or 0)) for value in column.values) in _SERIAL_DAYS:
        return "was read as numbers, but looks like serial days: save it formatted as dates"
    if column.type != "text":
        return None
    cells = {
        str(v): n
        for v, n in zip(column.values, row_numbers, strict=True)
        if v and not is_gap(str(v))
    }
    if cells and all(map(_SHORT_YEAR.fullmatch, cells)):
        return f"stays text, since {next(iter(cells))} has no century: write years in full"
    forms = {text: _form(text) for text in cells}
    figures = [form for form in forms.values() if form is not None]
    if not figures or len(figures) < MOST * len(forms):
        return None
    usual = max(dict.fromkeys(figures), key=figures.count)
    odd = next((text for text, form in forms.items() if form != usual), None)
    return odd and f'stays text, because of "{odd[:40]}" in row {cells[odd]}'


def _form(text: str) -> str | None:
    if parse_date(text):
        return "date"
    return quantity.unit if (quantity := parse_quantity(text)) else None
