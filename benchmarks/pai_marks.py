"""Mark an answer right, wrong or declined: PAI's strictly, and the baseline's leniently."""

import re
from decimal import Decimal
from itertools import groupby

from benchmarks.pai_questions import Question
from factory.chat import final_answer
from factory.pai.amounts import AMOUNT, digits_in, read_quantity
from factory.pai.answer import Answer
from factory.phrases import sentences

STRICT, LENIENT = Decimal("0.006"), Decimal("0.01")  # absolute, for rounding; and relative
_POWERS = (0, 3, 4, 6, 8, 9)
_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![\d]|[,.]\d| ?[mb]illion|[万亿])")
_DECLINES = re.compile(
    r"(?i)not (?:be )?(?:found|find|provided|available|given|mentioned|stated|included|contain)"
    r"|no (?:information|data)|cannot|unable|未找到|没有提供|无法|未提供"
)
_WAYS = re.compile(
    r"(?i)(?P<up>\b(?:ros|ris|increas|grew|grow|upward)|上升|增[加长])"
    r"|(?P<down>\b(?:fell|fall|decreas|declin|drop|downward)|下降|减少)"
)


def mark_pai(question: Question, answer: Answer) -> str:
    """Its bare answer must have the figure's sign and scale, or exactly the right names."""
    if not answer.complete:
        return "declined"
    if question.number is not None:
        written = AMOUNT.search(answer.short)
        given = written and read_quantity(written[0])
        is_right = bool(given and abs(given.value - question.number) <= STRICT)
    else:
        is_right = _has_words(question, answer.short)
    return "right" if is_right else "wrong"


def mark_baseline(question: Question, reply: str) -> str:
    """A figure may stand anywhere, in any scale and sign; names, in any of three places."""
    if question.number is not None:
        size = abs(question.number)
        shown = (n.scaleb(power) for n in digits_in(_YEAR.sub(" ", reply)) for power in _POWERS)
        is_right = any(_is_near(number, size) for number in shown)
    else:
        parts = sentences(reply.strip())
        places = [final_answer(reply) or reply, parts[0], parts[-1]]
        # "Of A, B and C, it is B" names them all before it answers.
        places += [_after_the_list(question, place) for place in places]
        is_right = any(_has_words(question, place) for place in places)
    return "right" if is_right else "declined" if _DECLINES.search(reply) else "wrong"


def _is_near(number: Decimal, size: Decimal) -> bool:
    """Within 1%, or a right rounding to two digits or more: "$1.7 billion" for 1,659 million."""
    _, digits, exponent = number.as_tuple()
    rounding = Decimal("0.5").scaleb(int(exponent)) * (len(digits) > 1)
    return abs(number - size) <= max(size * LENIENT, rounding)


def _has_words(question: Question, text: str) -> bool:
    if question.trend:
        ways = [way for way, _ in groupby(found.lastgroup for found in _WAYS.finditer(text))]
        return ways == question.trend
    named = list(dict.fromkeys(name for _, name in _mentions(question, text)))
    if question.shape == "ranking":
        return named == question.names
    if question.shape in ("highest", "lowest", "fastest") and re.search(r"than|compared|比", text):
        named = named[:1]
    return bool(named) and sorted(named) == sorted(question.names)


def _mentions(question: Question, text: str) -> list[tuple[int, str]]:
    return sorted(
        (found.end(), name)
        for name in question.candidates
        for found in re.finditer(re.escape(name.removesuffix(" Group")), text, re.IGNORECASE)
    )


def _after_the_list(question: Question, text: str) -> str:
    mentions, size = _mentions(question, text), len(question.candidates)
    return text[mentions[size - 1][0] :] if len(mentions) > size else text
