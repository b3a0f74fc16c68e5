"""The words of a question that are no company, metric, period, cue or filler.

They may name a company that the library lacks, or narrow a metric to a product or region. To ignore
either would give a wrong answer, so only words that stand well apart from both are `loose`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from factory.pai.cues import patterns
from factory.pai.skeleton import COMPANY, NUMBER, Skeleton
from factory.pai.words import HAN
from factory.retrieval.terms import terms
from factory.retrieval.vocabulary import finance_vocabulary

_WORD = re.compile(rf"{NUMBER}|[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:[-&.][^\W\u3400-\u9fff]+)*")
_POSSESSIVE = re.compile(r"(?i)\.?['’]s?(?!\w)|,? (?:inc|corp|corporation|co|ltd|plc|llc)\b")
_JOINED = r"(?:['’]s)?(?:,? (?:and|or|vs\.?|versus|than|&) |, | ?[和与及跟、,比] ?|还是)"
_AFTER_COMPANY = re.compile(rf"{COMPANY}{_JOINED}$")
_AFTER_HAN_COMPANY = re.compile(rf"{COMPANY}[和与及、]([\u3400-\u9fff]{{1,2}})$")
_BEFORE_COMPANY = re.compile(rf"{_JOINED}{COMPANY}")
_CAPITALISED = r"(?!FY|Q\d|I\b|Fiscal|Inc|Corp|Co\b|Company|Ltd|Group|Holdings|Form)[A-Z][\w&-]*"
_LONGER_NAME = re.compile(
    rf"{COMPANY}(?: {_CAPITALISED})+(?![\w&-]| (?:\w+ )?Ⓜ| segment| division)"
)
_NAME_ENDING = re.compile(r"(?<=股)份| (?:Group|Holdings)\b")  # filler anywhere else
_IN_NAME = re.compile(r"(?<=[^.?!:] )[A-Z][a-z]+ [A-Z][a-z]|global [a-z]{4}")  # Global Services
_BEFORE_METRIC = re.compile(r"[-的 ]*(?:Ⓨ ?)?的?Ⓜ")
_ATTACHING = re.compile(
    r"(?i)(?:Ⓜ[- ]?\(?|\b(?:from|in|for|of|on|by|at|to|with|via|within|outside|through|under"
    r"|than|versus|vs\.?|against|did|does|has|is|are|was|were) (?:the |its |their |an? )?"
    r"|Ⓒ(?:['’]s?)? ?的?|[在从向对自]|\()$"
)


@dataclass(frozen=True, slots=True)
class Leftover:
    text: str
    start: int  # in the skeleton
    end: int
    role: Literal["company", "owner", "qualifier", "loose"]  # an owner may be a company


def leftovers(skeleton: Skeleton) -> list[Leftover]:
    names = [name.span() for name in _LONGER_NAME.finditer(skeleton.text)]
    if _is_title_case(skeleton.text):
        names = [span for span in names if _POSSESSIVE.match(skeleton.text, span[1])]
    found = [Leftover(skeleton.written(*span), *span, "owner") for span in names]
    for start, end in _runs(skeleton):
        if not any(first <= start < last for first, last in names):
            found.append(_leftover(skeleton, start, end))
    return _joined(skeleton, sorted(found, key=lambda leftover: leftover.start))


def _joined(skeleton: Skeleton, found: list[Leftover]) -> list[Leftover]:
    """A longer name may have words on both sides of a known one."""
    joined: list[Leftover] = []
    for word in found:
        if joined and word.start < joined[-1].end and word.role == joined[-1].role == "owner":
            span = joined.pop().start, word.end
            word = Leftover(skeleton.written(*span), *span, "owner")
        joined.append(word)
    return joined


def _leftover(skeleton: Skeleton, start: int, end: int) -> Leftover:
    if joint := _AFTER_HAN_COMPANY.search(skeleton.text, 0, start):
        start = joint.start(1)  # a name may begin with a character that is filler elsewhere
    if ending := _NAME_ENDING.match(skeleton.text, end):
        end = ending.end()
    before, words, after = skeleton.text[:start], skeleton.text[start:end], skeleton.text[end:]
    is_first = not before.strip() or before.rstrip()[-1] in ".?!:"
    has_capital = not words[is_first:].islower() and any(map(str.isupper, words[is_first:]))
    is_name = has_capital or words[0].isupper() or bool(HAN.search(words))
    if is_name and words.isascii() and after.startswith(f" {COMPANY}") and has_capital:
        return Leftover(skeleton.written(start, end + 2), start, end + 2, "owner")
    is_listed = bool(_AFTER_COMPANY.search(before) or _BEFORE_COMPANY.match(after))
    is_listed = is_listed and not re.match(r", | ?,", after if is_first else "")
    text = skeleton.written(start, end)
    if is_listed and (is_name or not (before.endswith(", ") and re.match(" (?!and |or )", after))):
        return Leftover(text, start, end, "company")
    if _POSSESSIVE.match(after):
        return Leftover(text, start, end, "owner")
    is_attached = (
        has_capital
        or patterns().obscure.search(words)
        or patterns().telling.search(words)
        or _BEFORE_METRIC.match(after)
        or _ATTACHING.search(before)
        or (is_name and not skeleton.companies)
        or (HAN.search(words) and re.search("[ⒸⓂ]", before))
        or (re.search("Ⓜ[^.?!:,]*$", before) and not after.strip(".?! "))
        or (words[0].isupper() and after.startswith(f" {COMPANY}") and not _is_verb(after))
    )
    return Leftover(text, start, end, "qualifier" if is_attached else "loose")


def _is_verb(after: str) -> bool:
    """Whether the first word of "Contrast Acme and Zenith" is no part of the name after it."""
    return re.match(rf" {COMPANY}{_JOINED}", after) is not None


def _runs(skeleton: Skeleton) -> Iterator[tuple[int, int]]:
    run: tuple[int, int] | None = None
    for start, end in _words(skeleton.rest, _is_title_case(skeleton.text)):
        if run and re.fullmatch(
            r"[ &]*|[\u3400-\u9fff](?<![和与及跟比的])", skeleton.text[run[1] : start]
        ):
            run = run[0], end
            continue
        if run:
            yield run
        run = start, end
    if run:
        yield run


def _words(rest: str, is_title_case: bool) -> Iterator[tuple[int, int]]:
    known = patterns()
    telling = {at for word in known.telling.finditer(rest) for at in range(*word.span())}
    filler = {at for word in known.unspaced_filler.finditer(rest) for at in range(*word.span())}
    long = (word for word in known.unspaced_filler.finditer(rest) if len(word[0]) > 1)
    telling -= {at for word in long if word[0] != "公司" for at in range(*word.span())}
    for word in _WORD.finditer(rest):
        at = word.start()
        is_in_name = _IN_NAME.match(rest, at) and not is_title_case
        if (
            at in telling
            or is_in_name
            or not (at in filler or _is_filler(word[0], is_shouted=rest.isupper()))
        ):
            yield word.span()


def _is_filler(word: str, is_shouted: bool) -> bool:
    if len(word) > 1 and word.isupper() and not is_shouted and word not in ("FY", "INC", "OK"):
        return False  # US, IT
    known = finance_vocabulary().filler
    is_known = word.isascii() and known.issuperset(terms(word))
    return is_known or patterns().filler.issuperset(re.split("[-.]", word.lower()))


def _is_title_case(text: str) -> bool:
    return not re.search(r"\b(?!(?:in|of|to|on|and|the|for)\b)[a-z]{2}", text)
