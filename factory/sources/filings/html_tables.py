"""Turn the grid that typesets a financial table into the table that a reader sees.

Filers give `$`, `)` and `%` cells of their own and pad with empty columns, so one visible column is
three or four in the source, and not the same ones in every row.
"""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass, field

from factory.markdown import UNREAD
from factory.records import Table
from factory.sources.filings.blocks import Block
from factory.sources.filings.captions import is_scale_line
from factory.sources.filings.fiscal import YEAR
from factory.sources.grid import BLANK, Cell, expand_spans, join_header

MAX_HEADER_ROWS = 8
LONGEST_HEADER_CELL = 200

_PREFIX = re.compile(r"\(?(?:[A-Z]{0,3}\$|[€£¥₹₩]|RMB|CHF|EUR|USD|Rs\.?|Ps\.)\s?\(?|\(")
_SUFFIX = re.compile(r"[)%\s]+|\)?\s?(?:p?pts?\.?|pp|bps?|x)\)?")
_FIGURE = re.compile(
    r"(?:[A-Z]{1,3}\$)?[^A-Za-z\d]*\d[^A-Za-z]*|\$?\s?[-–—−]+\s?%?|N/?[AM]|(?i:nil)"
)
_PERIOD = re.compile(
    r"(?:(?:19|20)\d\d[-–/\s]*){1,2}(?:\d\d)?(?:\s?\(\d\)|\*)*|\d\d?/\d\d?(?:/\d{2,4})?"
    r"|(?:19|20)\d\d-\d\d-\d\d"
)
_LOOSE_SPACE = re.compile(r"(?<=[$€£¥(])\s+|\s+(?=[)%])")
_LIST_MARK = re.compile(r"[^\w\s$%]{1,3}|[o·]|\(?\w{1,2}\)|\d{1,2}\.|(?i:item|note)\s\d+\w?\W?")
_YEAR = re.compile(YEAR)
_TITLE = re.compile(r"statements? of|balance sheet", re.IGNORECASE)
_PAGE = re.compile(r"(?:[A-Z]-)?\d{1,3}")


@dataclass(slots=True)
class Shown:
    """A tagged figure and where it is shown."""

    node: int | str  # the tag's node, or the id of a hidden tag that this text stands for
    text: str
    offset: int = 0  # in its paragraph or cell
    block: Block | None = None
    row: int | None = None  # None outside the body of a table
    column: int = 0


@dataclass(slots=True, eq=False)
class TextCell(Cell):
    text: str
    shown: Sequence[Shown] = field(default=())


@dataclass(slots=True)
class _Entry:
    """A cell with text, and the source columns that it covers."""

    cell: TextCell
    start: int
    end: int
    is_figure: bool


def as_lines(rows: list[list[TextCell]]) -> list[TextCell] | None:
    """The lines of a table that only lays out prose (bullets, footnotes, a footer), else None."""
    filled = [cells for row in rows if (cells := [cell for cell in row if cell.text])]
    if len(filled) == 1:
        is_prose = len(filled[0]) == 1 or not _has_amount(filled[0])
    else:
        is_prose = all(map(_is_prose_row, filled))
    return [_joined(cells) for cells in filled] if is_prose else None


def _has_amount(cells: list[TextCell]) -> bool:
    figures = [cell.text for cell in cells[1:] if _is_figure(cell.text)]
    return len(figures) > 1 or any(not _PAGE.fullmatch(figure) for figure in figures)


def _is_prose_row(cells: list[TextCell]) -> bool:
    return len(cells) == 1 or (
        len(cells) == 2
        and _LIST_MARK.fullmatch(cells[0].text) is not None
        and not _is_figure(cells[1].text)
    )


def _joined(cells: list[TextCell]) -> TextCell:
    line = TextCell("", is_header=all(cell.is_header for cell in cells))
    for cell in cells:
        line.text += " " * bool(line.text)
        for figure in cell.shown:
            figure.offset += len(line.text)
        line.text += cell.text.replace("\n", " ")
    line.shown = [figure for cell in cells for figure in cell.shown]
    return line


def build_figure_table(rows: list[list[TextCell]]) -> Table:
    """Also records the row and column of each tagged figure in its `Shown`."""
    lines = [entries for line in expand_spans(rows) if (entries := _entries(line))]
    label_end = min(entries[0].end for entries in lines)
    height = _header_height(lines, label_end)
    caption, head = _split_titles(lines[:height], label_end)
    body = lines[height:]

    anchors = _anchors(body)
    for entries in reversed(head):
        _anchor_headers(entries, anchors)
    grid = [_spread(entries, anchors, is_header=True) for entries in head]
    grid += [_spread(entries, anchors, is_header=False) for entries in body]
    grid = _merge_split_columns(grid, len(head))

    for row, cells in enumerate(grid[len(head) :]):
        for column, cell in enumerate(cells):
            for figure in cell.shown if isinstance(cell, TextCell) else ():
                if figure.row is None:
                    figure.row, figure.column = row, column
    names = join_header(grid[: len(head)]) or [""] * len(grid[0])
    return Table(
        header=[name.replace("\n", " ") for name in names],
        rows=[[_certain(cell) for cell in cells] for cells in grid[len(head) :]],
        caption="\n".join(caption),
    )


def _certain(cell: Cell) -> str | None:
    """None for a cell with struck-out text, unless a tagged figure has its place there."""
    is_unread = isinstance(cell, TextCell) and UNREAD in cell.text and not cell.shown
    return None if is_unread else cell.text


def _is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None and _PERIOD.fullmatch(text) is None


def _entries(line: list[Cell]) -> list[_Entry]:
    """A row's cells with text, each figure with its currency sign and closing bracket."""
    entries: list[_Entry] = []
    last: Cell = BLANK
    for column, cell in enumerate(line):
        if cell is last or not cell.text or not isinstance(cell, TextCell):
            continue
        last, text = cell, cell.text
        before = entries[-1] if entries else None
        if before and before.is_figure and len(text) < 7 and _SUFFIX.fullmatch(text):
            before.cell.text += text.replace(" ", "") if text[-1] in ")%" else " " + text
            continue
        has_prefix = before and len(before.cell.text) < 6 and _PREFIX.fullmatch(before.cell.text)
        is_figure = _is_figure(text) or bool(has_prefix and text.isdecimal())
        if is_figure:
            cell.text = (entries.pop().cell.text if has_prefix else "") + text
            if " " in cell.text:
                cell.text = _LOOSE_SPACE.sub("", cell.text)
                for figure in cell.shown:
                    figure.offset = 0
        entries.append(_Entry(cell, column, column + cell.colspan, is_figure))
    return entries


def _header_height(lines: list[list[_Entry]], label_end: int) -> int:
    """Header rows come before the first figure; a label alone below them starts the body."""
    height = 0
    for position, entries in enumerate(lines[: MAX_HEADER_ROWS + 1]):
        values = [entry for entry in entries if entry.start >= label_end]
        if any(entry.is_figure or entry.cell.shown for entry in values):
            return height
        if any(len(entry.cell.text) > LONGEST_HEADER_CELL for entry in values):
            break
        if values and _is_text_row(entries, lines[:position], label_end):
            return height
        if values or is_scale_line(entries[0].cell.text):
            height = position + 1
    return int(len(lines) > 1 and all(entry.cell.is_header for entry in lines[0]))


def _is_text_row(entries: list[_Entry], above: list[list[_Entry]], label_end: int) -> bool:
    """Whether a row with a label and no year follows a header that names every column."""
    label = entries[0]
    return (
        label.start < label_end
        and not label.cell.is_header
        and any(row[0].start < label_end and len(row) >= len(entries) for row in above)
        and not any(_YEAR.search(e.cell.text) or is_scale_line(e.cell.text) for e in entries)
    )


def _split_titles(head: list[list[_Entry]], label_end: int) -> tuple[list[str], list[list[_Entry]]]:
    """Titles and scale lines written inside the table, and the header rows that remain."""
    caption: list[str] = []
    kept: list[list[_Entry]] = []
    for entries in head:
        texts = [entry.cell.text for entry in entries]
        is_title = not kept and (entries[0].start < label_end or _TITLE.search(texts[0]))
        if len(set(texts)) == 1 and (is_title or is_scale_line(texts[0])):
            caption += texts[0].split("\n")
        else:
            caption += [texts[0].replace("\n", " ")] if is_scale_line(texts[0]) else []
            kept.append(entries)
    return list(dict.fromkeys(caption)), kept


def _anchors(body: list[list[_Entry]]) -> list[int]:
    """The fewest source columns such that every cell covers one: the columns that a reader sees."""
    anchors: list[int] = []
    for end, start in sorted({(entry.end, entry.start) for entries in body for entry in entries}):
        if not anchors or anchors[-1] < start:
            anchors.append(end - 1)
    return anchors


def _anchor_headers(entries: list[_Entry], anchors: list[int]) -> None:
    """A header that covers no anchor stands over a `$` or `)`, or else over an empty column."""
    for position, entry in enumerate(entries):
        found = bisect_left(anchors, entry.start)
        right = anchors[found] if found < len(anchors) else None
        if right is not None and right < entry.end:
            continue
        if right == entry.end and all(e.start > right for e in entries[position + 1 :][:1]):
            entry.end += 1
        elif (
            found > 1
            and anchors[found - 1] == entry.start - 1
            and (not position or entries[position - 1].end < entry.start)
        ):
            entry.start -= 1
        else:
            insort(anchors, entry.end - 1)


def _spread(entries: list[_Entry], anchors: list[int], *, is_header: bool) -> list[Cell]:
    """A spanning header repeats over its columns. A figure or a row's label is written once."""
    cells = [BLANK] * len(anchors)
    for entry in entries:
        first, last = bisect_left(anchors, entry.start), bisect_left(anchors, entry.end)
        if last - first > 1 and not is_header:
            if entry.is_figure and first:
                first = last - 1
            elif not first:
                last = 1
        cells[first:last] = [entry.cell] * (last - first)
    return cells


def _merge_split_columns(grid: list[list[Cell]], header_rows: int) -> list[list[Cell]]:
    """Join neighbours that no row fills both of: indented labels, or figures under one header."""
    columns: list[Sequence[Cell]] = []
    for column in zip(*grid, strict=True):
        if columns and _are_one(columns[-1], column, header_rows):
            columns[-1] = [b if a is BLANK else a for a, b in zip(columns[-1], column, strict=True)]
        else:
            columns.append(column)
    return [list(cells) for cells in zip(*columns, strict=True)]


def _are_one(left: Sequence[Cell], right: Sequence[Cell], header_rows: int) -> bool:
    pairs = list(zip(left, right, strict=True))
    if any(a is not b and a is not BLANK and b is not BLANK for a, b in pairs):
        return False
    heads = pairs[:header_rows]
    if any(a is not BLANK for a, _ in heads) and all(a is b for a, b in heads):
        return True
    return all(b is BLANK for _, b in heads) and not any(
        _is_figure(cell.text or "") for cell in (*left[header_rows:], *right[header_rows:])
    )
