"""A wiki page as a browser saved it, or as the API renders it, to a Page."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from factory.errors import Rejected
from factory.records import Page
from factory.sources.grid import Cell, build_table, span
from factory.sources.html_style import (
    SCRIPT_STYLE,
    STRIKING_STYLE,
    STRIKING_TAGS,
    WORD_LENGTH,
    script_text,
    struck_out,
    tidy_lines,
)
from factory.sources.wiki.markers import CONTROL
from factory.sources.wiki.outline import Outline
from factory.sources.wiki.titles import article_title

MAX_HTML_BYTES = 30_000_000
MAX_HTML_DEPTH = 150

_UNSEEN = """
    script, style, noscript, template, nav, figure, [hidden=""], .reference, .mw-ref, .references,
    .reflist, .sortkey, .sr-only, .noprint, .mw-editsection, .editsection, .mw-jump-link, .toc,
    .navbox, .vertical-navbox, .sidebar, .navbar, .metadata, .ambox, .hatnote, .dablink, .rellink,
    .thumb, .gallery, .printfooter, .catlinks, .geo-nondefault, .geo-multi-punct, #coordinates,
    #toc, .mw-cite-backlink,
    .Inline-Template, sup.nourlexpansion, .mw-empty-elt, .mw-collapsible-toggle,
    [style*="display:none" i], [style*="display: none" i],
    span[style*="visibility:hidden" i], span[style*="visibility: hidden" i]
"""
_STRUCK = ", ".join([*STRIKING_TAGS, f'[style*="{STRIKING_STYLE}"]'])
_SCRIPT_STYLE = re.compile(SCRIPT_STYLE, re.IGNORECASE)
_CONTENT = ("#mw-content-text .mw-parser-output", "#mw-content-text", "#bodyContent", "body")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "section", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "center", "pre"}
_LINES = {*_BLOCKS, *_HEADINGS, "br", "hr", "tr", "caption"}
_ARTICLE_URL = re.compile(r"(?:\./|(?:(?:https?:)?//[\w.-]+\.wikipedia\.org)?/wiki/)([^?]+)")
_MISSING_ARTICLE_URL = re.compile(r"[?&]title=([^&]+)&action=edit&redlink")
_SITE_NAME = re.compile(r" [-–—] Wikip[eé]dia.*")
_TAG_EDGE = re.compile(rb"<(/?)(?:div|table|span|ul|ol|dl|blockquote|section)\b", re.IGNORECASE)
_MOST_OPEN_TAGS = 5000


def parse_rendered(html: bytes, fallback_title: str) -> tuple[Page, str]:
    """The page and its language. Raises Rejected past a limit of size or nesting."""
    _check_limits(html)
    tree = LexborHTMLParser(html, encoding=True)
    content = next(filter(None, map(tree.css_first, _CONTENT)), None)
    if content is None:
        raise Rejected("empty_page", "the HTML has no body")
    language = _language(content)
    for node in content.css(".mwe-math-element"):
        formula = node.css_first("math")
        node.replace_with(f"${formula.attributes.get('alttext') or ''}$" if formula else "")
    for node in reversed(tree.css(_UNSEEN)):  # innermost first
        if node.tag not in ("html", "body"):
            node.decompose()
    heading = tree.css_first("#firstHeading") or tree.css_first("title")
    title = _SITE_NAME.sub("", _text(heading)) if heading else ""
    reader = _Reader(language)
    reader.read(content, 0)
    return reader.outline.page(title or fallback_title, reader.infobox), language


def _check_limits(html: bytes) -> None:
    """Before parsing, since HTML's tree building is quadratic in the number of open elements."""
    if len(html) > MAX_HTML_BYTES:
        raise Rejected("page_too_large", f"{len(html):,} bytes; the limit is {MAX_HTML_BYTES:,}")
    steps = (-1 if closes else 1 for closes in _TAG_EDGE.findall(html))
    if max(accumulate(steps), default=0) > _MOST_OPEN_TAGS:
        raise Rejected("nesting_too_deep", f"over {_MOST_OPEN_TAGS:,} elements are open at once")


def _language(content: LexborNode) -> str:
    node: LexborNode | None = content
    while node and node.is_element_node:
        if code := node.attributes.get("lang"):
            return code.partition("-")[0].lower()
        node = node.parent
    return "en"


def _children(node: LexborNode, depth: int) -> Iterator[LexborNode]:
    if depth > MAX_HTML_DEPTH:
        raise Rejected("nesting_too_deep", f"over {MAX_HTML_DEPTH} elements deep")
    return node.iter(include_text=True)


def _collect(node: LexborNode, pieces: list[str], in_cell: bool, depth: int) -> None:
    tag = node.tag
    if tag == "-text":
        pieces.append((node.text_content or "").replace("\n", " "))
        return
    edge = "\n" if tag in _LINES else " " if tag in ("td", "th") else ""
    script, is_struck = _script_of(node), _is_struck(node)
    inner = [] if script or is_struck else pieces
    if edge:
        pieces.append(edge)
    for child in _children(node, depth):
        _collect(child, inner, in_cell, depth + 1)
    if is_struck:
        pieces.append(struck_out("".join(inner)))
    elif script:
        before = pieces[-1][-WORD_LENGTH:] if pieces else ""
        after = (node.next.text_content or "") if node.next else ""
        pieces.append(script_text(script, before, "".join(inner), after, in_cell))
    if edge:
        pieces.append(edge)


def _script_of(node: LexborNode) -> str | None:
    """Whether it is raised or lowered, as the tag that would do so."""
    if node.tag in ("sup", "sub"):
        return node.tag
    styled = node.tag in ("span", "font", "small") and _SCRIPT_STYLE.search(_style(node))
    return styled[1].lower() if styled else None


def _is_struck(node: LexborNode | None) -> bool:
    return node is not None and (node.tag in STRIKING_TAGS or STRIKING_STYLE in _style(node))


def _style(node: LexborNode) -> str:
    return (node.attributes.get("style") or "") if node.is_element_node else ""


def _has_struck_text(cell: LexborNode) -> bool:
    parts = [cell] if _is_struck(cell.parent) else cell.css(_STRUCK)
    return any(part.text(strip=True) for part in parts)


def _text(*nodes: LexborNode, in_cell: bool = False) -> str:
    pieces: list[str] = []
    for node in nodes:
        _collect(node, pieces, in_cell, 0)
    return tidy_lines(CONTROL.sub("", "".join(pieces))).strip()


def _first_link(cell: LexborNode) -> str | None:
    """Flags are links too, but have no text."""
    for anchor in cell.css("a[href]"):
        address = anchor.attributes["href"] or ""
        target = _ARTICLE_URL.match(address) or _MISSING_ARTICLE_URL.search(address)
        if target and anchor.text(strip=True) and (title := article_title(target[1])):
            return title
    return None


def _rows(table: LexborNode) -> list[list[LexborNode]]:
    """The table's own cells, not those of tables inside it."""
    groups = sorted(table.iter(), key=lambda group: group.tag == "tfoot")
    rows = [row for group in groups for row in group.iter() if row.tag == "tr"]
    return [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def _cell(node: LexborNode, in_first_row: bool) -> Cell:
    attributes = node.attributes
    text = _text(node, in_cell=True)
    is_header = node.tag == "th" and (in_first_row or attributes.get("scope") != "row")
    is_bold = in_first_row and text == _text(*node.css("b"), in_cell=True)
    spans = span(attributes.get("rowspan")), span(attributes.get("colspan")) or 1
    if _has_struck_text(node):
        return Cell(None, None, *spans, is_header, is_bold)
    return Cell(text, _first_link(node), *spans, is_header, is_bold)


class _Reader:
    def __init__(self, language: str) -> None:
        self.language = language
        self.outline = Outline()
        self.infobox: dict[str, str] = {}

    def read(self, node: LexborNode, depth: int) -> None:
        inline: list[LexborNode] = []
        for child in _children(node, depth):
            if child.tag in _BLOCKS or child.tag in _HEADINGS or child.tag == "table":
                self._add_text(_text(*inline))
                inline = []
                self._read_block(child, depth + 1)
            else:
                inline.append(child)
        self._add_text(_text(*inline))

    def _add_text(self, text: str) -> None:
        if text:
            self.outline.add_block(text)

    def _read_block(self, node: LexborNode, depth: int) -> None:
        if node.tag in _HEADINGS:
            if node.tag != "h1":
                self.outline.add_heading(_HEADINGS[node.tag], _text(node).replace("\n", " "))
        elif node.tag == "table":
            self._read_table(node, depth)
        elif node.tag in ("ul", "ol") and not node.css_first("table"):
            bullet = "- " if node.tag == "ul" else "1. "
            items = filter(None, map(_text, node.iter()))
            self._add_text("\n".join(bullet + item.replace("\n", "\n  ") for item in items))
        else:
            self.read(node, depth)

    def _read_table(self, table: LexborNode, depth: int) -> None:
        rows = _rows(table)
        if "infobox" in (table.attributes.get("class") or "").split() and not self.outline.section:
            self.infobox = self.infobox or _infobox(rows)
            return
        holders = [cell for row in rows for cell in row if cell.css_first("table, h2, h3")]
        has_columns = any(len(row) > 1 and row[1].tag == "th" for row in rows)
        if sum(map(len, rows)) == 1 or (holders and not has_columns):  # only there for layout
            for row in rows:
                for cell in row:
                    self.read(cell, depth)
            return
        self._add_table(table, rows)
        for cell in holders:
            self._read_nested(cell, depth)

    def _read_nested(self, node: LexborNode, depth: int) -> None:
        for child in _children(node, depth):
            read = self._read_table if child.tag == "table" else self._read_nested
            read(child, depth + 1)

    def _add_table(self, table: LexborNode, rows: list[list[LexborNode]]) -> None:
        cells = [[_cell(node, number == 0) for node in row] for number, row in enumerate(rows)]
        if any(cell.text != "" for row in cells for cell in row):
            caption = _text(*(child for child in table.iter() if child.tag == "caption"))
            self.outline.add_table(
                build_table(
                    cells, language=self.language, caption=caption, section=self.outline.section
                )
            )


def _infobox(rows: list[list[LexborNode]]) -> dict[str, str]:
    """Values by their labels. A bulleted label, such as "• Total", takes its heading's name."""
    pairs: list[tuple[str, str]] = []
    heading = ""
    for row in rows:
        label = " ".join(_text(row[0]).split()).removesuffix(":") if row else ""
        if label[:1] in ("•", "-"):
            label = f"{heading} / {label[1:].strip()}"
        elif row and row[0].tag == "th":
            heading = label
        if len(row) == 2 and label and (value := _text(row[1])) and not _has_struck_text(row[1]):
            pairs.append((label, value))
    counts = Counter(label for label, _ in pairs)
    return {label: value for label, value in pairs if counts[label] == 1}
