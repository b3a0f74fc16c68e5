"""Control characters that carry meaning between the passes over a page.

They are removed from the page first, so its text cannot forge one.
"""

import re

GAP = "\x1f"  # something invisible, which keeps "|" and "-" apart; `str.strip` removes it
CELL_START = "\x05"  # ends a cell's attributes where the pipe came from a template or a tag
BOUNDARY = "\x06"  # between values that are rendered in one pass
INDENT = "\x07"  # one level of a nested list, safe from the tidying of spaces
STRUCK = "\x08"  # stands for struck-out text in a cell or an infobox value
UNKNOWN = "\x03"  # opens the number of a template that could not be expanded
UNKNOWN_CALL = re.compile("\x03(\\d+)\x04")
INFOBOX_CALL = re.compile("\x0e(\\d+)\x0f")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")

PIPE = "\x01"
_SHIELDS = (("|", PIPE), ("=", "\x02"), ("{", "\x10"), ("}", "\x11"))
_MARKUP = re.compile(r"[\[\]{}|=<>'*#:;!_\-]|&(?!#?\w+;)|(&#?\w+;)")


def unknown_marker(number: int) -> str:
    return f"\x03{number}\x04"


def infobox_marker(number: int) -> str:
    return f"\x0e{number}\x0f"


def shield(text: str) -> str:
    """Hide the characters that would split the arguments of an enclosing template."""
    for plain, hidden in _SHIELDS:
        text = text.replace(plain, hidden)
    return text


def unshield(text: str) -> str:
    for plain, hidden in _SHIELDS:
        text = text.replace(hidden, plain)
    return text


def literal(text: str) -> str:
    """Wikitext that shows `text` as it is, like <nowiki>."""
    return _MARKUP.sub(lambda found: found[1] or f"&#{ord(found[0])};", text)
