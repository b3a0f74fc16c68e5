"""How a browser shows text: what it hides or strikes out, its spaces and its superscripts."""

import re

HIDING_ATTRIBUTE = (
    r"display\s*+:\s*+none|visibility\s*+:\s*+hidden"
    r"|class\s*+=\s*+[\"']?(?:[\w-]++ ++){0,8}?(?:sortkey|reference|sr-only|navbox)(?![\w-])"
)
HIDES = re.compile(HIDING_ATTRIBUTE, re.IGNORECASE)
STRIKING_TAGS = ("s", "strike", "del")
STRIKING_STYLE = "line-through"
SCRIPT_STYLE = r"vertical-align\s*+:\s*+(su[pb])"

_ODD_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_SPACES = re.compile("  +")
_BREAKS = re.compile("\n[ \n]+")
_SCRIPTS = {
    "sup": str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"),
    "sub": str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋"),
}
WORD_LENGTH = 4  # how much of the text before a superscript is looked at
_FOOTNOTE_MARK = re.compile(r"[a-z]|[*†‡§]+|\[[^\[\]]{1,8}\]")
_ENDS_IN_NUMBER = re.compile(r"\d[\s.,]?$")
_SIGNED_DIGITS = re.compile(r"[-+−–]?([0-9]+)")
_ENDS_IN_BASE = re.compile(r"(?<![\d.,:A-WYZa-wyz])(?<![A-Za-z]-)(?:10|\d)\s?$")  # not "OF-10"
_STARTS_NUMBER = re.compile(r"\s?[.,]?\d")


def tidy_lines(text: str) -> str:
    """Single plain spaces, no characters of zero width, and no blank lines or padded breaks."""
    if not text.isascii():
        text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))
    text = _SPACES.sub(" ", text.replace("\t", " "))
    return _BREAKS.sub("\n", text.replace(" \n", "\n"))


def raised(tag: str, text: str) -> str:
    """Digits and signs in the Unicode form of a <sup> or <sub>."""
    return text.translate(_SCRIPTS[tag])


def struck_out(text: str) -> str:
    """As Markdown, so that a withdrawn figure does not join the one that replaces it."""
    return f"~~{text}~~" if text.strip() else text


def is_footnote_mark(before: str, superscript: str) -> bool:
    """A raised letter or symbol, or a raised number after a word too long to be a unit."""
    if superscript.isdecimal():
        return len(before) == WORD_LENGTH and before.isalpha() and before[1:].islower()
    return bool(_FOOTNOTE_MARK.fullmatch(superscript))


def script_text(tag: str, before: str, text: str, after: str, in_cell: bool) -> str:
    """The text of a <sup> or <sub>, kept apart from the digits around it: 10³ is not 103.

    One digit after a longer figure or a code is a note's mark. A cell keeps that as MediaWiki's
    own text has it, after a space.
    """
    digits = _SIGNED_DIGITS.match(text.lstrip())
    if digits and text[-1].isdigit() and _STARTS_NUMBER.match(after) and not before[-1:].isalpha():
        return raised(tag, text)
    if digits and _ENDS_IN_NUMBER.search(before):
        is_mark = len(text) == 1 and before[-1] not in ".," and not _ENDS_IN_BASE.search(before)
        return f" {text}" if in_cell and is_mark else raised(tag, text)
    return f" {text}" if tag == "sup" and is_footnote_mark(before, text) else text
