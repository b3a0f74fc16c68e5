"""Find a page's tables and split them into cells of wikitext, by MediaWiki's rules."""

import re
from dataclasses import dataclass, field

from factory.errors import Rejected
from factory.sources.html_style import HIDES, STRIKING_STYLE
from factory.sources.wiki.markers import CELL_START, UNKNOWN

MAX_TABLE_DEPTH = 20

_EDGE = re.compile(r"\n(?:[ \t:\x1f]*+(?:<(?:div|center)[^<>\n]*+> *+)?(\{\|)|[ \t\x1f]*+\|\})")
_TABLE_LINE = re.compile(r"\n[ \t:\x1f]*+(\{\||\|\}|[|!]|==)")
_BREAK = re.compile(r"\n[ \t:\x1f]*+(?:\n|==|\{\|)")
_HTML_TABLE_TAG = re.compile(r"<(/?)(table|t[rdh]|caption|tbody|thead|tfoot)(\s[^<>]*+)?>", re.I)
_HTML_OPENINGS = {"table": "\n{|%s\n", "tr": "\n|-%s\n"} | {
    tag: f"\n{mark} %s{CELL_START}" for tag, mark in [("td", "|"), ("th", "!"), ("caption", "|+")]
}
_ONLY_UNKNOWN = re.compile("(?:\x03\\d++\x04\\s*+)++")


@dataclass(slots=True)
class RawTable:
    """A table's source, from its attributes on, with the tables inside it in their places."""

    parts: list["str | RawTable"] = field(default_factory=list)


@dataclass(slots=True)
class RawCell:
    attributes: str
    content: str
    is_header: bool
    rest: list[str | RawTable] | None = None  # from the first table inside it onwards

    @property
    def parts(self) -> list[str | RawTable]:
        return [self.content, *(self.rest or ())]


@dataclass(slots=True)
class RawRow:
    cells: list[RawCell] = field(default_factory=list)
    hidden: bool = False
    struck: bool = False
    unread: list[str] = field(default_factory=list)  # templates after it that may make rows


def split_tables(text: str) -> list[str | RawTable]:
    """Prose and outermost tables, in order. An unclosed table ends after its last row."""
    text = "\n" + _HTML_TABLE_TAG.sub(_as_wikitext, text)
    page = RawTable()
    open_tables = [page]
    position = 0
    for start, end, opens in _edges(text):
        open_tables[-1].parts.append(text[position:start])
        position = end
        if not opens:
            open_tables.pop()
            continue
        open_tables.append(RawTable())
        open_tables[-2].parts.append(open_tables[-1])
        if len(open_tables) > MAX_TABLE_DEPTH + 1:
            raise Rejected("nesting_too_deep", f"over {MAX_TABLE_DEPTH} tables deep")
    page.parts.append(text[position:])
    return page.parts


def _as_wikitext(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if tag[1]:
        return "\n|}\n" if name == "table" else ""
    attributes = " ".join((tag[3] or "").replace("|", " ").split())
    return _HTML_OPENINGS[name] % attributes if name in _HTML_OPENINGS else ""


def _edges(text: str) -> list[tuple[int, int, bool]]:
    """Where tables open and close, properly paired."""
    edges = []
    unclosed = []
    for mark in _EDGE.finditer(text):
        if mark[1]:
            unclosed.append(mark)
        elif unclosed:
            unclosed.pop()
        else:
            continue
        edges.append((mark.start(), mark.end(), bool(mark[1])))
    limits = [mark.start() for mark in unclosed[1:]] + [len(text)]
    for mark, limit in zip(unclosed, limits, strict=False):
        end = _end_of_unclosed(text, mark.end(), limit)
        edges.append((end, end, False))
    return sorted(edges)


def _end_of_unclosed(text: str, start: int, limit: int) -> int:
    """The first break after the table's own last row in its section."""
    depth = 0
    for line in _TABLE_LINE.finditer(text, start, limit):
        if line[1] in ("{|", "|}"):
            depth += 1 if line[1] == "{|" else -1
        elif not depth:
            if line[1] == "==":
                break
            start = line.end()
    gap = _BREAK.search(text, start, limit)
    return gap.start() if gap else limit


class TableReader:
    """The attributes, caption and rows of one table."""

    def __init__(self, table: RawTable) -> None:
        self.caption = RawCell("", "", False)
        self._rows = [RawRow()]
        self._cell: RawCell | None = None
        self._more: list[str] = []  # further lines of `_cell`
        self.stray: list[RawTable] = []  # tables between rows, which a browser moves out
        first, *rest = table.parts
        self.attributes, _, first = str(first).partition("\n")
        for part in (first, *rest):
            if isinstance(part, str):
                self._read_lines(part)
            else:
                self._add_nested(part)
        self._end_row()
        self.rows = [row for row in self._rows if (row.cells or row.unread) and not row.hidden]

    def _read_lines(self, text: str) -> None:
        for line in text.split("\n"):
            line = line.lstrip()
            mark = line[:1]
            if mark == "|":
                if line[1:2] == "-":
                    self._end_row()
                    hidden = len(line) > 8 and bool(HIDES.search(line))
                    self._rows.append(RawRow(hidden=hidden, struck=STRIKING_STYLE in line))
                elif line[1:2] == "+":
                    self._end_cell()
                    self._cell = self.caption = _cell(line[2:], False)
                else:
                    self._add_cells(line[1:], False)
            elif mark == "!":
                self._add_cells(line[1:].replace("!!", "||"), True)
            elif self._cell:
                self._more.append(line)
            elif UNKNOWN in line:
                self._rows[-1].unread.append(line)

    def _add_cells(self, line: str, is_header: bool) -> None:
        if self._more:
            self._end_cell()
        row = self._rows[-1]
        if row.unread:  # a template gave this row's first cells, or whole rows before it
            row.cells.append(RawCell("", "".join(row.unread), False))
            row.unread = []
        row.cells += [_cell(source, is_header) for source in line.split("||")]
        self._cell = row.cells[-1]

    def _add_nested(self, table: RawTable) -> None:
        if cell := self._cell:
            self._end_cell()
            cell.rest = cell.rest or []
            cell.rest.append(table)
        else:
            self.stray.append(table)

    def _end_cell(self) -> None:
        if self._cell and self._more:
            text = "\n" + "\n".join(self._more)
            if self._cell.rest:
                self._cell.rest.append(text)
            else:
                self._cell.content += text
        self._more = []

    def _end_row(self) -> None:
        """Unknown templates on a row's last lines may be more rows, or more of its last cell."""
        cell, lines = self._cell, self._more
        trailing = []
        while lines and (not lines[-1] or _ONLY_UNKNOWN.fullmatch(lines[-1])):
            if line := lines.pop():
                trailing.append(line)
        if cell and trailing:
            is_empty = not cell.content.strip() and not any(lines)
            if not cell.is_header and cell is not self.caption:
                lines.append(trailing.pop() if is_empty else UNKNOWN)
            self._rows[-1].unread += trailing
        self._end_cell()
        self._cell = None


def _cell(source: str, is_header: bool) -> RawCell:
    attributes, pipe, content = source.partition("|")
    if CELL_START in attributes:
        attributes, pipe, content = source.partition(CELL_START)
    if pipe and "[[" not in attributes:
        return RawCell(attributes, content, is_header)
    return RawCell("", source, is_header)
