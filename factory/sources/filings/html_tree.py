"""Parse a filing's HTML or XHTML, and say what an element's inline style does to its text."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from factory.errors import Rejected
from factory.sources.html_style import STRIKING_STYLE

MAX_UNCLOSED = 5_000  # the parser's time grows with the square of the nesting

_SELF_CLOSED = re.compile(r"<(?!(?:td|br|hr|img|col|meta)\b)([A-Za-z][\w:.-]*)")
_NESTING_TAGS = ("div", "table", "span", "ul", "blockquote")
_HIDING_RULE = re.compile(r"(?:^|(?<=\}))([\w\s.#,-]+)\{([^{}]*)\}")
_SIMPLE_SELECTOR = re.compile(r"(?:[A-Za-z]\w*)?[.#][A-Za-z_][\w-]*")
_AT_RULE = re.compile(r"@media[^{}@]*\{(?:[^{}]*\{[^{}]*\})*\s*\}")

_HIDDEN = re.compile(r"(?:^|;)(?:visibility:(?:hidden|collapse)|opacity:0(?:\.0+)?(?![.\d]))")
_BOLD = re.compile(r"font(?:-weight)?:(?:bold|[6-9]00)")
_NOT_BOLD = re.compile(r"font-weight:(?:normal|[1-5]00)")
_RAISED = re.compile(r"vertical-align:super|position:relative;(?:.*;)?top:-")
_SPACED = re.compile(r"(?:padding|margin)-left:0*\.?0*[1-9]|display:inline-block")
_STANDS_FOR = re.compile(r"-sec-ix-hidden\s*:\s*([^\s;]+)")
_BREAK = re.compile(r"break-(before|after):(?:always|page)")


class Style(NamedTuple):
    removed: bool = False  # takes no room, so a cell gives up its column
    hidden: bool = False
    bold: bool | None = None  # None inherits
    raised: bool = False
    struck: bool = False
    spaced: bool = False  # set off from the text before it without a space character
    inline: bool = False
    break_before: bool = False
    break_after: bool = False
    stands_for: str = ""  # the id of a hidden XBRL tag whose value this text shows


PLAIN = Style()
REMOVED = Style(removed=True, hidden=True)


@lru_cache(maxsize=8192)
def read_style(css: str) -> Style:
    hidden_tag = _STANDS_FOR.search(css)
    css = "".join(css.lower().split())
    if "display:none" in css:
        return REMOVED
    breaks = _BREAK.findall(css)
    return Style(
        hidden=bool(_HIDDEN.search(css)),
        bold=True if _BOLD.search(css) else False if _NOT_BOLD.search(css) else None,
        raised=bool(_RAISED.search(css)),
        struck=STRIKING_STYLE in css,
        spaced=bool(_SPACED.search(css)),
        inline="display:inline" in css,
        break_before="before" in breaks,
        break_after="after" in breaks,
        stands_for=hidden_tag[1] if hidden_tag else "",
    )


def parse_html(markup: str) -> LexborHTMLParser:
    pieces = markup.split("/>")
    _close_empty_elements(pieces)
    markup = "".join(pieces)
    if markup.count("<") - 2 * markup.count("</") - len(pieces) > MAX_UNCLOSED:
        _refuse_deep_nesting(markup.lower())
    tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    _apply_hiding_rules(tree)
    return tree


def _close_empty_elements(pieces: list[str]) -> None:
    """Inline XBRL is XML, where `<div/>` is empty. To an HTML parser it holds all that follows."""
    for position, piece in enumerate(pieces[:-1]):
        opening = piece.rfind("<")
        tag = _SELF_CLOSED.match(piece, opening) if opening > piece.rfind(">") else None
        pieces[position] += f"></{tag[1]}>" if tag else "/>"


def _refuse_deep_nesting(lower: str) -> None:
    unclosed = sum(lower.count(f"<{tag}") - lower.count(f"</{tag}") for tag in _NESTING_TAGS)
    if unclosed > MAX_UNCLOSED:
        raise Rejected("too_deep", f"{unclosed:,} unclosed elements; the limit is {MAX_UNCLOSED:,}")


def _apply_hiding_rules(tree: LexborHTMLParser) -> None:
    """Copy `.name {display: none}` from style sheets onto the elements that it hides."""
    sheet = _AT_RULE.sub("", "".join(node.text() for node in tree.tags("style")))
    selectors = [
        selector
        for names, rule in _HIDING_RULE.findall(sheet)
        if read_style(rule).hidden
        for selector in map(str.strip, names.split(","))
        if _SIMPLE_SELECTOR.fullmatch(selector)
    ]
    for node in tree.css(",".join(selectors)) if selectors else ():
        node.attrs["style"] = "display:none"
