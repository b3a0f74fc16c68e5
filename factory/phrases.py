"""Find one piece of text in another, whatever the case, spacing or typography."""

import re
import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans("‘’“”„–—−‑", '\'\'"""----', "*")
# NFKC alone would make 103 of 10³, and 11⁄2 of 1½.
_PART_OF_NUMBER = re.compile(r"([⁺⁻⁰¹²³⁴-⁹¼-¾⅐-⅞](?<=\d.)[⁰¹²³⁴-⁹]*)")
_WORD = re.compile(r"[^\W_]+")
# Chinese and Japanese put no space between words, so only other letters continue one.
_LETTER = re.compile(r"[^\W_\u2e80-\u9fff]")
_SENTENCE_END = re.compile(
    r"\n+|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Jr|Sr|St|Mr|Dr|No)\.)[ ]+(?=[A-Z])"
)
_REMARK = re.compile(r" ?\([^()]*\)$")
QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”')


def fold(text: str) -> str:
    if not text.isascii() or "*" in text:
        parts = _PART_OF_NUMBER.split(text)
        parts[::2] = (unicodedata.normalize("NFKC", part) for part in parts[::2])
        text = "".join(parts).translate(_PLAIN)
    return " ".join(text.casefold().split())


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def without_remark(text: str) -> str:
    """ "Tern (ferry)" as "Tern"."""
    return _REMARK.sub("", text)


def unquote(text: str) -> str:
    return text[1:-1] if QUOTED.fullmatch(text) else text


def find_phrase(folded_text: str, phrase: str) -> list[tuple[int, int]]:
    """The spans at which `phrase` stands as whole words in text that is already folded."""
    phrase = _folded_phrase(phrase)
    spans = []
    start = folded_text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        if not (_joined(folded_text, start) or _joined(folded_text, end)):
            spans.append((start, end))
        start = folded_text.find(phrase, start + 1)
    return spans


def has_phrase(text: str, phrase: str) -> bool:
    return bool(find_phrase(fold(text), phrase))


@lru_cache(maxsize=4096)
def _folded_phrase(phrase: str) -> str:
    return fold(unquote(phrase))


def _joined(text: str, at: int) -> bool:
    return 0 < at < len(text) and bool(_LETTER.match(text, at - 1) and _LETTER.match(text, at))


def listing(items: list[str], conjunction: str = "and") -> str:
    """ "A, B and C"."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
