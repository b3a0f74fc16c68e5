"""From the cells of a wikitext table to a Table."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from factory.records import Table
from factory.sources.grid import BLANK, Cell, check_size, expand_spans, span, table_from_grid
from factory.sources.html_style import HIDES, STRIKING_STYLE
from factory.sources.wiki.inline import first_link, render_values
from factory.sources.wiki.markers import STRUCK, UNKNOWN
from factory.sources.wiki.table_syntax import RawCell, RawRow, TableReader

_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+))""")
_BOLD = re.compile(r"\s*+(?:<\w++[^<>]*+>\s*+)*+(?:'''|<b>)|\s*+<b>")


def is_layout(reader: TableReader) -> bool:
    """Whether a table only places its content on the page."""
    cells = [cell for row in reader.rows for cell in row.cells]
    if len(cells) == 1 and not any(row.unread for row in reader.rows):
        return not cells[0].is_header or bool(cells[0].rest)
    if any(cell.rest or "\n==" in cell.content for cell in cells):
        return all(len(row.cells) < 2 or not row.cells[1].is_header for row in reader.rows)
    return False


def read_table(
    reader: TableReader, language: str, section: list[str], unread: list[str]
) -> Table | None:
    """None if the table shows nothing. Text with unknown templates is added to `unread`."""
    written = [row for row in reader.rows if row.cells]
    sources = [
        _flattened(cell) if cell.rest else cell.content for row in written for cell in row.cells
    ]
    caption, *texts = render_values([reader.caption.content, *sources], "cell")
    unread += [text for text in (caption, *texts) if UNKNOWN in text]
    unread += [marker for row in reader.rows for marker in row.unread]
    shown = iter(texts)
    rows = [_cells(row, shown, number == 0) for number, row in enumerate(written)]
    grid = expand_spans(rows)
    if not any(rows) or not any(texts):
        return None
    if any(UNKNOWN in text for text in texts):
        _blank_shifted_cells(grid)
    return table_from_grid(
        _shown_rows(grid, rows, reader.rows),
        language=language,
        caption="" if UNKNOWN in caption or STRUCK in caption else caption,
        section=section,
    )


def _flattened(cell: RawCell) -> str:
    """A table inside a cell gives a line for each of its rows."""
    lines = []
    for part in cell.parts:
        if isinstance(part, str):
            lines.append(part)
        elif not HIDES.search((reader := TableReader(part)).attributes):
            lines.append(reader.caption.content)
            lines += [" ".join([*map(_flattened, row.cells), *row.unread]) for row in reader.rows]
    return "<br>".join(lines)


def _cells(row: RawRow, texts: Iterator[str], is_first: bool) -> list[Cell]:
    cells = []
    for raw, text in zip(row.cells, texts, strict=False):
        link = first_link(raw.content) if "[[" in raw.content else None
        cell = Cell(text, link, 1, 1, raw.is_header)
        is_struck = STRUCK in text or (text and (row.struck or STRIKING_STYLE in raw.attributes))
        if UNKNOWN in text or is_struck:
            cell.text = cell.link = None
        if raw.attributes:
            cell.rowspan, cell.colspan, heads_row, hidden = _layout(raw.attributes)
            if hidden:
                continue
            if heads_row and not is_first:
                cell.is_header = False
        cells.append(cell)
    if is_first and all(_BOLD.match(raw.content) or not raw.content.strip() for raw in row.cells):
        for cell in cells:
            cell.is_bold = True
    return cells


@lru_cache(maxsize=4096)
def _layout(attributes: str) -> tuple[int, int, bool, bool]:
    """Rowspan, colspan, whether the cell heads its row, and whether it takes no place."""
    values = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(attributes)}
    return (
        span(values.get("rowspan")),
        span(values.get("colspan")) or 1,
        values.get("scope") == "row",
        "display:none" in values.get("style", "").replace(" ", ""),
    )


def _blank_shifted_cells(grid: list[list[Cell]]) -> None:
    """In a row of the wrong length, an unknown template stands for several cells or for none.

    The cells after it are then out of place, as are those of the rows that they span.
    """
    lengths = [len(line) - line.count(BLANK) for line in grid]
    shown = [[cell.text for cell in line] for line in grid]
    sound = Counter(n for n, texts in zip(lengths, shown, strict=True) if None not in texts)
    width = max(sound, key=lambda length: (sound[length], length), default=max(lengths))
    moved: dict[Cell, int] = {}
    for line, length, texts in zip(grid, lengths, shown, strict=True):
        doubts = [moved[cell] for cell in line if cell in moved]
        if length not in (width, lengths[0]) and None in texts:
            doubts.append(texts.index(None))
        if doubts:
            start = min(doubts)
            moved |= {cell: start for cell in line[start:] if cell.rowspan != 1}
            unread = [Cell(None, is_header=line[start].is_header) for _ in range(start, width)]
            line[start:] = unread + [BLANK] * (len(line) - max(width, start))


def _shown_rows(
    grid: list[list[Cell]], cells: list[list[Cell]], rows: list[RawRow]
) -> list[list[Cell]]:
    """Adds a row of unread cells for each template that may make rows, so none is lost unseen."""
    lines = zip(grid, cells, strict=True)
    width = max(len(line) - line.count(BLANK) for line in grid)
    shown = []
    for row in rows:
        if row.cells:
            line, visible = next(lines)
            if visible:
                shown.append(line)
        if row.unread:
            check_size(len(grid[0]), len(shown) + len(row.unread))
            padding = [BLANK] * (len(grid[0]) - width)
            shown += [[Cell(None) for _ in range(width)] + padding for _ in row.unread]
    return shown
