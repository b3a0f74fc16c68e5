"""From expanded wikitext to the characters that a reader sees."""

import re
from collections.abc import Sequence
from functools import partial
from html import unescape
from typing import Literal

from mwparserfromhell.definitions import URI_SCHEMES

from factory.sources.html_style import (
    HIDING_ATTRIBUTE,
    SCRIPT_STYLE,
    STRIKING_STYLE,
    STRIKING_TAGS,
    WORD_LENGTH,
    is_footnote_mark,
    script_text,
    struck_out,
    tidy_lines,
)
from factory.sources.wiki.markers import BOUNDARY, CELL_START, CONTROL, GAP, INFOBOX_CALL, STRUCK
from factory.sources.wiki.titles import CATEGORY_NAMESPACES, FILE_NAMESPACES, article_title

Place = Literal["prose", "cell", "infobox"]

# Every repeat below is possessive and stops at the character that starts its pattern,
# so unclosed markup costs linear time.
MEDIA_EXTENSIONS = "jpe?g|png|svg|gif|tiff?|webp|og[gva]|webm|mp3|wav|flac|mid"
_MEDIA = re.compile(
    rf"\[\[(?=[^\[\]|:\n]{{1,20}}+:)(?i: *+(?:{FILE_NAMESPACES}|{CATEGORY_NAMESPACES}) *+:"
    rf"|(?! *Media:)[^\[\]|\n]{{1,255}}?\.(?:{MEDIA_EXTENSIONS}) *+(?=[|\]]))"
    r"(?:[^\[\]]++|\[\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]\]|\[[^\[\]]*+\]|\[(?!\[)|\](?!\]))*+\]\]"
)
_OTHER_LANGUAGE = re.compile(r"\n\[\[(?:[a-z]{2,3}(?:-[a-z]++)*+|simple):[^\[\]|\n]++\]\]")
_SWITCH = re.compile(r"__[A-Z]{3,}+(?:_[A-Z]++)*+__")
_HIDDEN = re.compile(
    rf"<(span|div|su[pb]|small|font|[bips])\s(?=[^<>]*?(?:{HIDING_ATTRIBUTE}))[^<>]*+(?<!/)>",
    re.IGNORECASE,
)
_TAG_OR_CELL = re.compile(r"<(/?)(\w++)[^<>]*+(?<!/)>|\n[|!\n]|\|\||!!")
_VARIANTS = re.compile(r"-\{([^{}]*+)\}-")
_VARIANT = re.compile(r"zh(?:-\w++)?\s*+:([^;]*+)")

_LINK = re.compile(
    r"\[\[(?!\[)(?:[^\[\]|\n\x06]*+\||:)?((?:[^\[\]\x06]++|\[(?!\[)|\](?!\]))*+)\]\]"
)
_LINK_TARGET = re.compile(r"\[\[([^\[\]|\n]++)(?:\||\]\])")
_SCHEMES = "|".join(f"{name}:{'//' * slashes}" for name, slashes in URI_SCHEMES.items())
_EXTERNAL_LINK = re.compile(
    rf"\[(?:(?i:{_SCHEMES}|//)[^\s\[\]<>\"\x06]++|\x03\d++\x04(?= ))"  # or a template's address
    r" *+((?:[^\[\]\n\x06]++|\[[^\[\]/\n\x06]*+\])*+)\]"
)
_QUOTED = re.compile("''[^\n\x06]*+")
_QUOTES = re.compile("(''+)")
_CONTENT = r"[^<>\x06]*+(?<!/)>((?:[^<\x06]++|<(?!/\1\s*+>))*+)(?:</\1\s*+>)?"  # may be left open
_STRUCK = re.compile(
    rf"<(?=(?:{'|'.join(STRIKING_TAGS)})[\s>]|\w++\s[^<>]*?{STRIKING_STYLE})(\w++){_CONTENT}",
    re.IGNORECASE,
)
_STYLED_SCRIPT = re.compile(rf"<(span|font|small)\s(?=[^<>]*?{SCRIPT_STYLE}){_CONTENT}", re.I)
# It ends at the next tag, so one that is left open or holds another still leaves its base.
_SCRIPT = re.compile(r"<(su[pb])\b[^<>]*+>([^<>\x06\n]*+)(?:</\1>)?", re.IGNORECASE)
_SCRIPT_TAG = re.compile(r"</?su[pb](?=[\s/>])[^<>\x06]*+>", re.IGNORECASE)
_BREAK = re.compile(
    r"</?(?:br|hr|p|div|li|[uod]l|d[dt]|h[1-6]|blockquote|center|poem|t[dhr])\b[^<>\x06]*+>",
    re.IGNORECASE,
)
# MediaWiki shows any other tag as text, as in "List<T>".
_TAG = re.compile(
    r"</?(?:span|small|[bisuq]|big|code|tt|font|em|strong|strike|del|ins|abbr|cite|var|kbd"
    r"|samp|dfn|bd[io]|mark|time|data|wbr|ruby|r[bpt]|noinclude|onlyinclude|nowiki|ref|maplink"
    r"|table)(?=[\s/>])[^<>\x06]*+>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}+|#[0-9]{1,7}+|#[xX][0-9a-fA-F]{1,6}+);")
_LINE_MARKUP = re.compile(r"\n[ \x1f]*+(?:[*#:;]++|-{4,}+|=++([^=\n\x06]++)=++)")


def remove_unseen(text: str, language: str) -> str:
    """Drop images, categories, links to other languages and hidden elements."""
    text = _SWITCH.sub("", _OTHER_LANGUAGE.sub("", _MEDIA.sub(GAP, text)))
    if language == "zh":
        text = _VARIANTS.sub(_first_variant, text)
    kept = []
    position = 0
    while hidden := _HIDDEN.search(text, position):
        kept.append(text[position : hidden.start()])
        position = _element_end(text, hidden.end(), hidden[1].lower())
    kept.append(text[position:])
    return GAP.join(kept)


def _first_variant(rule: re.Match[str]) -> str:
    flags, _, text = rule[1].rpartition("|")
    if flags.strip() in ("H", "T", "-"):  # these set a rule and show nothing
        return ""
    variant = _VARIANT.search(text)
    return variant[1].strip() if variant else text


def _element_end(text: str, start: int, name: str) -> int:
    """An inline element that is left open ends with its cell or paragraph."""
    depth = 1
    for token in _TAG_OR_CELL.finditer(text, start):
        if token[2] is None:
            if name != "div":
                return token.start()
        elif token[2].lower() == name:
            depth += -1 if token[1] else 1
            if not depth:
                return token.end()
    return len(text)


def first_link(wikitext: str) -> str | None:
    for link in _LINK_TARGET.finditer(wikitext):
        if title := article_title(link[1]):
            return title
    return None


def render(text: str, place: Place = "prose") -> str:
    """Remove inline markup. Markers of unknown templates and boundaries stay."""
    text = _QUOTED.sub(_without_emphasis, text)
    text = "".join(_LINK.split(text))
    text = "".join(_EXTERNAL_LINK.split(text))
    text = INFOBOX_CALL.sub("", text).replace(GAP, "").replace(CELL_START, "")
    text = text.replace("&nbsp;", " ")
    if "<" in text:
        text = _STRUCK.sub(partial(_struck, place), text)
        text = _STYLED_SCRIPT.sub(r"<\2>\3</\2>", text)
        text = _TAG.sub("", _BREAK.sub("\n", text))  # first, so that scripts see their neighbours
        text = _SCRIPT_TAG.sub("", _SCRIPT.sub(partial(_script, place), text))
    return _ENTITY.sub(_character, text)


def render_values(values: Sequence[str], place: Place) -> list[str]:
    """Cells or infobox values, with a line for each list item. One pass serves them all."""
    if not values:
        return []
    text = _LINE_MARKUP.sub(lambda line: f"\n{line[1] or ''}", BOUNDARY.join(values))
    return [value.strip() for value in tidy_lines(render(text, place)).split(BOUNDARY)]


def _character(entity: re.Match[str]) -> str:
    return CONTROL.sub("", unescape(entity[0]))


def _struck(place: Place, element: re.Match[str]) -> str:
    return struck_out(element[2]) if place == "prose" or not element[2].strip() else STRUCK


def _script(place: Place, element: re.Match[str]) -> str:
    tag, text = element[1].lower(), _ENTITY.sub(_digit_or_sign, element[2])
    before = element.string[max(element.start() - WORD_LENGTH, 0) : element.start()]
    if place == "infobox" and tag == "sup" and is_footnote_mark(before, text):
        return ""
    after = element.string[element.end() : element.end() + WORD_LENGTH]
    return script_text(tag, before, text, after, place == "cell")


def _digit_or_sign(entity: re.Match[str]) -> str:
    """Other entities wait for the last pass, or they would be decoded twice."""
    character = unescape(entity[0])
    return character if character in set("0123456789+-−–") else entity[0]


def _without_emphasis(quoted: re.Match[str]) -> str:
    line = quoted[0]
    if "'''" not in line:
        return line.replace("''", "")
    pieces = _QUOTES.split(line)
    runs = [len(run) for run in pieces[1::2]]
    apostrophes = [1 if run == 4 else max(run - 5, 0) for run in runs]
    italics = sum(run == 2 or run >= 5 for run in runs)
    bolds = sum(run >= 3 for run in runs)
    if italics % 2 and bolds % 2 and 3 in runs:  # as in ''Titanic'''s
        apostrophes[runs.index(3)] = 1
    pieces[1::2] = ["'" * count for count in apostrophes]
    return "".join(pieces)
