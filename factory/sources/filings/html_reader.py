"""Read the visible text of a filing's HTML into pages of blocks."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from factory.markdown import UNREAD
from factory.sources.filings.blocks import Block, Heading, Pages, Paragraph
from factory.sources.filings.captions import is_scale_line
from factory.sources.filings.html_tables import Shown, TextCell, as_lines, build_figure_table
from factory.sources.filings.html_tree import PLAIN, REMOVED, Style, read_style
from factory.sources.filings.plain import read_plain
from factory.sources.grid import MAX_COLUMNS, span
from factory.sources.html_style import STRIKING_TAGS, raised

LONGEST_HEADING = 140

_HEADING_TAGS = {f"h{level}" for level in range(1, 7)}
_BLOCK_TAGS = {
    *("p", "div", "br", "hr", "pre", "center", "blockquote", "address", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th"),
    *("section", "article", "header", "footer", "main", "aside", "nav", *_HEADING_TAGS),
}
_BOLD_TAGS = {"b", "strong", "th", *_HEADING_TAGS}
_UNSEEN_TAGS = {"-comment", "title", "script", "style", "template", "noscript", "ix:header"}
_FIGURE = "\0"  # stands before a tagged figure; an HTML parser never passes this character on
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\xad\u200b-\u200d\u2060\ufeff]")
_NOTE_MARK = re.compile(r"(?:\(\w{1,2}\)|\[\w{1,2}\]|\d{1,2}\b|[a-z]\b|[*†‡,\s])++")
_EXPONENT = re.compile(r"[-+−–]?\d+")
_ENDS_IN_TEN = re.compile(r"(?<![\d.,$])10$")


@dataclass(slots=True)
class HtmlPages:
    pages: Pages = field(default_factory=lambda: [[]])
    shown: list[Shown] = field(default_factory=list)  # the tagged figures that a reader can see


@dataclass(slots=True)
class _Line:
    text: str
    bold: bool
    shown: list[Shown]


def read_html(tree: LexborHTMLParser) -> HtmlPages:
    reader = _PageReader()
    if tree.body:
        reader.walk(tree.body, bold=False)
    reader.end_line()
    if not reader.result.pages[-1]:
        reader.result.pages.pop()
    return reader.result


class _LineReader:
    """Gathers the text under a node into lines. On its own, it reads table cells."""

    striking_tags: tuple[str, ...] = STRIKING_TAGS

    def __init__(self) -> None:
        self.lines: list[_Line] = []
        self.parts: list[str] = []
        self.shown: list[Shown] = []
        self.all_bold = True
        self.keeps_marks = True  # a mark that opens a row labels a footnote

    def walk(self, root: LexborNode, bold: bool) -> None:
        # A loop, not recursion: old filings leave thousands of <font> tags unclosed.
        stack: list[tuple[LexborNode, bool, bool, Style]] = []
        parts = self.parts
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, bold, is_block, style = stack.pop()
                if is_block:
                    self.close_block(style)
            elif (tag := node.tag) == "-text":
                text = node.text_content or ""
                parts.append(text)
                if not bold and self.all_bold and text.strip(" \n\t\xa0\u200b"):
                    self.all_bold = False
            elif not (style := _style_of(node, tag)).hidden:
                is_block = tag in _BLOCK_TAGS and not style.inline
                if self.open(node, tag, style, is_block):
                    stack.append((node, bold, is_block, style))
                    bold = (bold or tag in _BOLD_TAGS) if style.bold is None else style.bold
                    node = node.first_child
                    continue
            node = node.next

    def open(self, node: LexborNode, tag: str | None, style: Style, is_block: bool) -> bool:
        """Deal with an element's start. False if its children need no visit."""
        if (style.struck or tag in self.striking_tags) and _is_struck_phrase(node):
            self.parts.append(f" {UNREAD} ")
            return False
        if is_block:
            self.end_line()
        elif tag == "ix:nonfraction":
            self.figure(node, node.mem_id)
            return False
        elif style.stands_for and not node.css_first("[contextref], div, p, br"):
            self.figure(node, style.stands_for)
            return False
        elif (tag == "sup" or style.raised) and (shown := self.superscript(node)) is not None:
            self.parts.append(shown)
            return False
        elif style.spaced:
            self.parts.append(" ")
        return True

    def close_block(self, style: Style) -> None:
        self.end_line()

    def figure(self, node: LexborNode, key: int | str) -> None:
        written = node.text()
        if text := _clean(written):
            self.shown.append(Shown(key, text))
            self.parts.append(" " * written[0].isspace() + _FIGURE + written.lstrip())
            self.all_bold = False

    def superscript(self, node: LexborNode) -> str | None:
        """None if it is ordinary text, such as the "th" of "5th"."""
        mark, before = node.text().strip(), "".join(self.parts[-3:])
        is_note = _NOTE_MARK.fullmatch(mark) is not None
        if is_note and _text_after(node).startswith(("/", "⁄")):  # as in "5 7/8"
            return " " + mark
        is_exponent = before[-1:].isdecimal() and _EXPONENT.fullmatch(mark)
        if is_exponent and (not is_note or _ENDS_IN_TEN.search(before)):
            return raised("sup", mark)
        return self.note_mark(mark) if is_note else None

    def note_mark(self, mark: str) -> str:
        opens_row = self.keeps_marks and not self.lines and not any(map(str.strip, self.parts))
        return mark + " " if opens_row else ""

    def end_line(self) -> None:
        if not self.parts:
            return
        text = _clean("".join(self.parts))
        self.parts.clear()
        shown: list[Shown] = []
        if self.shown:
            shown, self.shown = self.shown, []
            pieces = text.split(_FIGURE)
            offset = 0
            for figure, before in zip(shown, pieces, strict=False):
                figure.offset = offset = offset + len(before)
            text = "".join(pieces)
        if text:
            self.add_line(_Line(text, self.all_bold, shown))
        self.all_bold = True

    def add_line(self, line: _Line) -> None:
        self.lines.append(line)


class _PageReader(_LineReader):
    striking_tags = ("strike", "del")  # EDGAR's <S> marks a column, and is never closed

    def __init__(self) -> None:
        super().__init__()
        self.result = HtmlPages()
        self.cells = _LineReader()

    def open(self, node: LexborNode, tag: str | None, style: Style, is_block: bool) -> bool:
        if style.break_before:
            self.end_page()
        if tag == "table" and len(node.css("table")) == 1:  # one that holds others is a frame
            self.end_line()
            self.table(node, bool(style.bold))
            self.close_block(style)
            return False
        if tag == "pre" and not node.css_first("table, [contextref]"):
            self.preformatted(node.text())
            return False
        return super().open(node, tag, style, is_block or style.break_after)

    def close_block(self, style: Style) -> None:
        self.end_line()
        if style.break_after:
            self.end_page()

    def preformatted(self, text: str) -> None:
        self.end_line()
        for number, page in enumerate(read_plain(text)):
            if number:
                self.end_page()
            self.result.pages[-1] += page

    def end_page(self) -> None:
        self.end_line()
        if self.result.pages[-1]:
            self.result.pages.append([])

    def note_mark(self, mark: str) -> str:
        return f"^{mark} " if mark[0].isalnum() else mark + " "

    def add_line(self, line: _Line) -> None:
        if len(line.text) > 2 and not line.text.strip("_—–-= "):
            return  # a rule drawn with characters
        is_heading = line.bold and _reads_as_heading(line.text)
        self.add(Heading(line.text) if is_heading else Paragraph(line.text), line.shown)

    def add(self, block: Block, shown: list[Shown]) -> None:
        self.result.pages[-1].append(block)
        for figure in shown:
            figure.block = block
        self.result.shown += shown

    def table(self, node: LexborNode, bold: bool) -> None:
        row_nodes = []
        for part in node.iter():
            if part.tag == "caption":
                self.walk(part, bold=True)
                self.end_line()
            elif not _style_of(part, part.tag).hidden:
                row_nodes += [row for row in part.iter() if row.tag == "tr"]
        rows = [self.row(row, bold) for row in row_nodes]
        if (lines := as_lines(rows)) is not None:
            for cell in lines:
                self.add_line(_Line(cell.text, cell.is_header, [*cell.shown]))
            return
        shown = [figure for row in rows for cell in row for figure in cell.shown]
        self.add(build_figure_table(rows), shown)

    def row(self, node: LexborNode, bold: bool) -> list[TextCell]:
        row_style = _style_of(node, "tr")
        cells: list[TextCell] = []
        reader = self.cells
        reader.keeps_marks = True
        for cell in () if row_style.hidden else node.iter():
            attributes = cell.attributes
            style = _style_from(attributes)
            if style.removed or (tag := cell.tag) not in ("td", "th"):
                continue
            if cell.first_child is not None and not style.hidden:
                inherited = bold or tag == "th" or bool(row_style.bold)
                reader.walk(cell, inherited if style.bold is None else style.bold)
                reader.end_line()
            made = _blank(attributes.get("rowspan"), attributes.get("colspan"))
            if reader.lines:
                is_struck = style.struck or row_style.struck
                made = _filled(made, [_Line(UNREAD, False, [])] if is_struck else reader.lines)
                reader.lines.clear()
                reader.keeps_marks = False
            cells.append(made)
        return cells


@lru_cache(maxsize=256)
def _blank(rowspan: str | None, colspan: str | None) -> TextCell:
    """Shared, since most cells are empty padding."""
    return TextCell("", rowspan=span(rowspan) or 1, colspan=min(span(colspan), MAX_COLUMNS) or 1)


def _filled(blank: TextCell, lines: list[_Line]) -> TextCell:
    text, shown = lines[0].text, lines[0].shown
    for line in lines[1:]:
        is_wrapped = text[-1] in ",$(" or line.text[0].islower() or line.text[0] in ")%"
        text += " " if is_wrapped else "\n"
        for figure in line.shown:
            figure.offset += len(text)
        shown += line.shown
        text += line.text
    return TextCell(
        text, rowspan=blank.rowspan, colspan=blank.colspan, is_header=lines[0].bold, shown=shown
    )


def _is_struck_phrase(node: LexborNode) -> bool:
    """A tag left open may hold a whole table, and a tagged figure stands whatever its style."""
    if node.css_first("c, table, pre, [contextref]"):
        return False
    text = node.text().strip()
    return len(text) > 1 or text.isdecimal()  # one letter is an editing slip inside a word


def _text_after(node: LexborNode) -> str:
    after = node.next or (node.parent.next if node.parent else None)
    return after.text().lstrip() if after and after.tag not in _BLOCK_TAGS else ""


def _style_of(node: LexborNode, tag: str | None) -> Style:
    return REMOVED if tag in _UNSEEN_TAGS else _style_from(node.attributes)


def _style_from(attributes: dict[str, str | None]) -> Style:
    if "hidden" in attributes:
        return REMOVED
    css = attributes.get("style")
    return read_style(css) if css else PLAIN


def _clean(text: str) -> str:
    return " ".join(
        (text if text.isascii() and text.isprintable() else _INVISIBLE.sub("", text)).split()
    )


def _reads_as_heading(text: str) -> bool:
    return (
        len(text) <= LONGEST_HEADING
        and not text.startswith("(")
        and any(map(str.isalpha, text))
        and not is_scale_line(text)
    )
