"""CSV and its relatives, with whatever separator they were saved."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from statistics import mode

from factory.errors import Rejected
from factory.sources.grid import check_size
from factory.sources.tables.cells import (
    Line,
    Note,
    Sheet,
    equally_long,
    is_filled,
    listed,
    text_cell,
)
from factory.sources.tables.header import LOOKED_AT, figure, header_lines, header_start
from factory.sources.tables.layout import follows_gap

_SEPARATORS = "\t;,|"  # on a tie the earlier wins: commas also stand in decimals
_SNIFFED_ROWS = 200
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*(?=[\r\n])', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*(?=[\r\n]|\Z)", re.MULTILINE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exporters stop Excel from dropping zeros


def read_delimited(text: str, note: Note) -> Sheet:
    if text.lstrip().startswith("```"):
        text = _FENCE.sub("", text)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _even_share(text, candidate))
    reader = csv.reader(_stream(text), delimiter=separator, skipinitialspace=True, strict=True)
    lines: list[Line] = []
    lengths: list[int] = []
    start, width = 1, 0
    try:
        for number, fields in enumerate(reader, 1):
            cells = [text_cell(_unwrapped(field)) for field in fields]
            if any(map(is_filled, cells)):
                lengths.append(len(cells))
                while not is_filled(cells[-1]):
                    cells.pop()
                lines.append(Line(number, cells))
                check_size(width := max(width, len(cells)), len(lines))
            start = reader.line_num + 1
    except csv.Error as error:
        detail = f"the row on line {start} has a stray or unclosed quote, or a huge cell ({error})"
        raise Rejected("damaged_file", detail) from None
    _check_lengths(equally_long(lines), lengths, separator, note)
    return Sheet(lines, separator=separator)


def is_tabbed(text: str) -> bool:
    """Whether a .txt file is a spreadsheet saved as text."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    return len(lines) > 2 and sum("\t" in line.strip() for line in lines) >= 0.8 * len(lines)


def _stream(text: str) -> io.StringIO:
    return io.StringIO(text, newline="")


def _even_share(text: str, separator: str) -> float:
    """How many of the first rows it cuts into the same number of fields.

    `csv.Sniffer` gives up on a title above the header, and takes a decimal comma for a separator.
    """
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(_stream(text[: 1 << 20]), delimiter=separator, skipinitialspace=True)
        for row in islice(filter(None, rows), _SNIFFED_ROWS):
            widths[len(row)] += 1
    most = max((count for width, count in widths.items() if width > 1), default=0)
    split = widths.total() - widths[1]
    return (most + split) / max(1, widths.total())


def _unwrapped(field: str) -> str:
    wrapped = _KEPT_AS_TEXT.fullmatch(field) if field.startswith("=") else None
    return wrapped[1] if wrapped else field


def _check_lengths(lines: list[Line], lengths: list[int], separator: str, note: Note) -> None:
    """A separator too many or too few in a row moves every cell after it."""
    if (start := header_start(lines)) is None:
        return
    header = header_lines(lines[: start + LOOKED_AT], start)
    named, short, long = max(lengths[at] for at in header), [], []
    usual = max(named, mode(lengths[header.stop :] or [0]))  # every row may end on a separator
    for at in range(header.stop, len(lines)):
        line = lines[at]
        if follows_gap(lines, at) and "number" not in map(figure, line.cells):
            break  # another table may start here
        if any(map(is_filled, line.cells[named:])):
            raise Rejected(
                "ragged_rows",
                f"row {line.number} has {lengths[at]} fields and the header has {named}: "
                f"put quotes around a cell that holds {separator!r}, or name every column",
            )
        short += [line.number] * (1 < lengths[at] < sum(map(is_filled, lines[start].cells)))
        long += [line.number] * (lengths[at] > usual and is_filled(line.cells[:named][-1]))
    if long:
        note(f"rows with a {separator!r} too many, whose cells may have moved: {listed(long)}")
    if short:
        note(f"rows with too few fields, filled up with empty cells: {listed(short)}")
