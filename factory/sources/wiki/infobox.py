"""The facts in a page's infobox."""

import re

from factory.sources.wiki.call import Call
from factory.sources.wiki.inline import MEDIA_EXTENSIONS, remove_unseen, render_values
from factory.sources.wiki.markers import CONTROL, INFOBOX_CALL, STRUCK, UNKNOWN, unshield

_PRESENTATION = re.compile(
    r"(?:^|[_ -])(?:image|img|caption|alt|logo|signature|pushpin|mapframe|mapsize|upright|style"
    r"|display|bild|imagesize|footnotes?|ref|refs)(?:\d*$|[_ -])"
    r"|(?:flag|map|symbol|coa|coat|seal|shield|photo)\d*[_ ]?(?:width|size|border|caption)"
    r"|^(?:embed|child|background|landscape|module\d*|border|bodyclass|\d+)$",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(rf"\.(?:{MEDIA_EXTENSIONS})$", re.IGNORECASE)
_MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}")
_TREND = re.compile("[▲▼▬] ?")
_SIGNED_BY_ARROW = re.compile("growth|change", re.IGNORECASE)


def read_infobox(box: Call, boxes: list[Call], unread: list[str]) -> dict[str, str]:
    """Values by parameter name. One with an unknown template is added to `unread` instead."""
    fields = _fields(box, boxes, set())
    sources = [remove_unseen(unshield(f"\n{value}"), box.language) for value in fields.values()]
    infobox = {}
    for key, value in zip(fields, render_values(sources, "infobox"), strict=True):
        if UNKNOWN in value:
            unread.append(value)
            continue
        if STRUCK in value:
            continue
        if not _SIGNED_BY_ARROW.search(key):
            value = _TREND.sub("", value).strip()
        if value and not _FILE_NAME.search(value) and not _MARKUP.search(value):
            infobox[key] = value
    if infobox.get("largest_city") == "capital":  # a keyword of {{Infobox country}}, not a name
        del infobox["largest_city"]
    return infobox


def _fields(box: Call, boxes: list[Call], seen: set[int]) -> dict[str, str]:
    """A box's own fields, then those of the boxes embedded in it, which share its subject."""
    fields = {
        key: value
        for key, value in box.arguments.items()
        if value and key and not _PRESENTATION.search(key) and not CONTROL.search(key)
    }
    for number in map(int, INFOBOX_CALL.findall("".join(box.arguments.values()))):
        inner = boxes[number]
        if number not in seen and (inner.is_on("embed") or inner.is_on("child")):
            seen.add(number)
            for key, value in _fields(inner, boxes, seen).items():
                fields.setdefault(key, value)
    return fields
