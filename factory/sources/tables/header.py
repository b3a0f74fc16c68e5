"""Where a table's header stands among the first lines of a block, none of which is marked."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from factory.sources.grid import BLANK, Cell, join_header
from factory.sources.tables.cells import Line, Typed, is_filled
from factory.sources.tables.dates import read_date
from factory.sources.tables.notation import is_gap
from factory.sources.tables.numbers import read_number
from factory.units import CURRENCIES, UNITS

Figure = Literal["year", "date", "number"]

LOOKED_AT = 30  # lines, of which the header must be one

_MOST_HEADER_LINES = 3
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_LEAD_IN = re.compile(r"# ?\S.* .*|.+[:：]")  # a comment, or the label of "Exported:"
_UNITS_LABEL = re.compile(r"units?:?|einheit|unité|unidad|单位|text|name", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].+[)\]]|in .+")


def figure(cell: Cell) -> Figure | None:
    text = cell.text or ""
    if _YEAR.fullmatch(text):
        return "year"
    if read_date(text):
        return "date"
    return "number" if isinstance(cell, Typed) or read_number(text) else None


def width_of(line: Line) -> int:
    """Its filled cells, a merged one counted once."""
    return len({id(cell) for cell in line.cells if is_filled(cell)})


def header_start(lines: Sequence[Line]) -> int | None:
    """The first line that is about as wide as the table. Titles and details stand above it."""
    widths = [width_of(line) for line in lines[:LOOKED_AT]]
    widest = max(widths, default=0)
    for at, width in enumerate(widths):
        first = next(cell.text or "" for cell in lines[at].cells if is_filled(cell))
        leads_in = bool(_LEAD_IN.fullmatch(first))
        # "# of seats" may start a header, and "Author, Kim" stand over one of three columns.
        is_doubtful = leads_in or width == 2 < widest
        is_detail = is_doubtful and at + 1 < len(widths) and heads(lines[at + 1 :])
        leads_in &= width < widest
        if (width > widest / 2 and width > 1 and not leads_in and not is_detail) or widest == 1:
            return at
    return next((at for at, width in enumerate(widths) if width == widest > 1), None)


def heads(lines: Sequence[Line]) -> bool:
    """Whether the first line has names over all the columns of figures below it."""
    columns = _figure_columns(lines)
    names = [lines[0].cells[at] for at in columns if at]  # the corner is often empty
    return bool(names) and all(map(_is_stated, names)) and not _repeats_kind(lines[0], columns)


def is_data(lines: Sequence[Line]) -> bool:
    """Whether the first line has a figure wherever those below have, and so is no header."""
    columns, first = _figure_columns(lines), lines[0]
    is_marked = is_bold(first) and not (lines[1:] and is_bold(lines[1]))
    named = [at for at in columns if _is_stated(first.cells[at])]
    return bool(named) and not is_marked and _repeats_kind(first, columns) == len(named)


def header_lines(lines: Sequence[Line], start: int) -> range:
    """With a line of groups above the names, and one of further names or of units below."""
    end = start + 1
    while end - start < _MOST_HEADER_LINES and _continues(lines[end - 1], lines[end:]):
        end += 1
    while start and end - start < _MOST_HEADER_LINES and _groups(lines[start - 1], lines[start]):
        start -= 1
    return range(start, end)


def column_names(lines: Sequence[Line]) -> list[str]:
    """Saved as CSV, a merged cell leaves its text in the first of its columns."""
    rows = [[c if not c.text or set(c.text) != {"-"} else BLANK for c in x.cells] for x in lines]
    for above, below in pairwise(rows):
        if len({id(cell) for cell in above if is_filled(cell)}) == sum(map(is_filled, above)):
            for at in range(1, len(above)):
                if not is_filled(above[at]) and is_filled(below[at]) and is_filled(below[at - 1]):
                    above[at] = above[at - 1]
    return [" ".join(name.split()) for name in join_header(rows)]


def is_bold(line: Line) -> bool:
    return all(cell.is_bold for cell in line.cells if is_filled(cell))


def _is_stated(cell: Cell) -> bool:
    return bool(cell.text) and not is_gap(str(cell.text))


def _figure_columns(lines: Sequence[Line]) -> dict[int, Figure]:
    """The columns that mostly hold figures below the first line, with their usual kind."""
    body = [line.cells for line in lines[1:LOOKED_AT] if width_of(line) > 1]
    columns = {}
    for at, cells in enumerate(zip(*body, strict=True)):
        kinds = [figure(cell) for cell in cells if _is_stated(cell)]
        found = [kind for kind in kinds if kind]
        if 2 * len(found) > len(kinds):
            columns[at] = max(sorted(set(found)), key=found.count)
    return columns


def _repeats_kind(line: Line, columns: dict[int, Figure]) -> int:
    """How many of its cells are figures like those below. A year or date may head amounts."""
    kinds = {at: figure(line.cells[at]) for at in columns}
    return sum(kind == "number" or kind == columns[at] for at, kind in kinds.items())


def _continues(above: Line, lines: Sequence[Line]) -> bool:
    if len(lines) < 2 or lines[0].number != above.number + 1:
        return False
    line, columns = lines[0], _figure_columns(lines)
    filled = [at for at, cell in enumerate(line.cells) if is_filled(cell)]
    is_merged = any(line.cells[at] is above.cells[at] for at in filled)
    if _repeats_kind(line, columns) or not (is_merged or columns.keys() & filled):
        return False
    if width_of(line) == 1 and len(filled) > 1 and not is_merged:
        return False  # a section's heading
    texts = [cell.text for cell in above.cells]
    has_groups = any(at and texts[at] in ("", texts[at - 1]) for at in filled)
    units = {at for at in filled if _is_unit(line.cells[at].text or "")}
    words = [line.cells[at] for at in filled if at not in units]
    # With a name before it, a lone "(pending)" is a row's value.
    is_named = any(_is_stated(c) and not _UNITS_LABEL.fullmatch(c.text or "") for c in words)
    has_units = len(units & columns.keys()) > is_named
    is_unlabelled = all(at in columns for at in filled)
    return is_merged or has_units or is_unlabelled or (has_groups and heads(lines))


def _is_unit(text: str) -> bool:
    return text in UNITS or text in CURRENCIES or bool(_UNIT.fullmatch(text))


def _groups(line: Line, below: Line) -> bool:
    """Whether a sparse line names groups of the columns below it, and is no title or detail."""
    filled = [at for at, cell in enumerate(line.cells) if is_filled(cell)]
    if line.number != below.number - 1 or "number" in map(figure, line.cells):
        return False
    if width_of(line) > 1:
        return filled != [0, 1] and not _LEAD_IN.fullmatch(line.cells[filled[0]].text or "")
    names = [cell.text for cell in below.cells if cell.text]
    return filled[0] > 0 and (len(filled) > 1 or len(set(names)) < len(names))
