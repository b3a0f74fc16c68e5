"""Whether a reply's final answer is a RUN's answer, which is stored as text."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from factory.chat import final_answer
from factory.phrases import fold, has_phrase
from factory.values import parse_date, parse_quantity
from factory.verify.equality import decimal_places, same_result, states_answer
from factory.verify.results import Cell, Rows
from factory.verify.stated import TRUTH

if TYPE_CHECKING:
    from factory.recipes.filings.working import Working

STORED_PLACES = 4  # an answer with this many decimals may have been rounded
_SHARED_SIGNS = {"$": ("$",), "¥": ("¥", "JPY", "CNY")}  # each stands for several currencies
_HEDGE = re.compile(
    r"\b(?:or|either|not|no|yes|maybe|perhaps|possibly|unless|except)\b|n't|或|不是|可能|并非"
)


def readings(answer: str | list[str]) -> list[Rows]:
    """The results that may have been written so: "Kite, 4" is one name, two items or a row."""
    if isinstance(answer, list):
        shapes = [[[item] for item in answer]]
    else:
        lines = re.split(r"; |；", answer)
        cells = [re.split(r", |、", line) for line in lines]
        listed = [[cell] for cell in cells[0]] if len(lines) == 1 else cells
        shapes = [[[answer]]] if parse_date(answer) else [listed, [[line] for line in lines]]
    found: list[Rows] = []
    for shape in shapes:
        for typed in (typed_cell, str.strip):
            rows: Rows = [tuple(map(typed, row)) for row in shape]
            found += [] if rows in found else [rows]
    return found


def is_exact(reply: str, answer: str | list[str], ordered: bool = False, working: str = "") -> bool:
    """By its last line, "Final answer: ...", or by being the answer and no more."""
    final, written = final_answer(reply), as_written(answer)
    if _has_another_unit(final or reply, written):
        return False
    if states(final or reply, readings(answer), ordered):
        return True
    return bool(final and working and follows_working(final, working, written, strictly=True))


def as_written(answer: str | list[str]) -> str:
    return answer if isinstance(answer, str) else "; ".join(answer)


def states(text: str, wanted: list[Rows], ordered: bool) -> bool:
    text = re.sub("[、，]" + r"(?!\d{3}(?!\d))", ", ", text.strip().removesuffix("。"))
    return any(states_answer(text, rows, ordered) or _is_same_number(text, rows) for rows in wanted)


def follows_working(text: str, working: str, answer: str, strictly: bool = False) -> bool:
    """By the filings recipe's own rule, which allows rounding and other words, given one guess."""
    from factory.recipes.filings.stated import amounts_in, is_answer, without_names
    from factory.recipes.filings.working import Working

    steps = Working.model_validate_json(working)
    if strictly and _hedges(text, answer, steps):
        return False
    given, wanted = (
        sum(not amount.is_year for amount in amounts_in(without_names(each, steps)))
        for each in (text, answer)
    )
    return not 0 < wanted < given and is_answer(text, steps, answer)


def _has_another_unit(text: str, answer: str) -> bool:
    quantities = (parse_quantity(each.removesuffix(".")) for each in (text, answer))
    units = {quantity.unit for quantity in quantities if quantity and quantity.unit}
    return len(units) > 1 and not any(
        sign in units and all(unit.endswith(kinds) for unit in units)
        for sign, kinds in _SHARED_SIGNS.items()
    )


def _hedges(text: str, answer: str, steps: "Working") -> bool:
    """Answers from filings pass in other words, which leaves room to fit two into one."""
    if set(_HEDGE.findall(fold(text))) - set(_HEDGE.findall(fold(answer))):
        return True
    companies = {*steps.documents, *(need.company for need in steps.needs)}
    years = {str(need.year) for need in steps.needs}
    for candidates in (companies, years):
        wanted, given = ({c for c in candidates if has_phrase(t, c)} for t in (answer, text))
        if wanted and given - wanted:
            return True
    return False


def typed_cell(text: str) -> Cell:
    text = text.strip()
    if (number := _number(text)) is None:
        return TRUTH.get(text.lower(), text)
    return int(number) if number == number.to_integral() else float(number)


def _number(text: str) -> Decimal | None:
    quantity = parse_quantity(text) or parse_quantity(text, "zh")
    return quantity.value if quantity else None


def _is_same_number(text: str, rows: Rows) -> bool:
    """With a Chinese scale, or with more decimals than were stored."""
    gold, given = rows[0][0], _number(text.removesuffix("."))
    if given is None or len(rows) > 1 or len(rows[0]) > 1 or type(gold) not in (int, float):
        return False
    places = decimal_places(gold)
    return same_result([(given,)], rows, decimals=places if places >= STORED_PLACES else None)
