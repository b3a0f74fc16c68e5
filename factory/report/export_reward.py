"""The reward for rows of the `rlvr` export: what `factory eval` would score, less hedges."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from factory.chat import Message, final_answer
from factory.evaluation.matching import follows_working, gives_answer, readings
from factory.evaluation.modes import answer_part
from factory.phrases import fold, has_phrase
from factory.recipes.filings.working import Working
from factory.values import parse_quantity

_SHARED_SIGNS = {"$": ("$",), "¥": ("¥", "JPY", "CNY")}  # each stands for several currencies
_HEDGE = re.compile(
    r"\b(?:or|either|not|no|yes|maybe|perhaps|possibly|unless|except)\b|n't|或|不是|可能|并非"
)


def is_correct(reply: str, answer: str, ordered: bool = False, working: str = "") -> bool:
    """Whether the reply's last line, "Final answer: ...", or else all of it, is the answer."""
    said = answer_part(reply, "direct")
    final = final_answer(said)
    if _has_another_unit(final or said, answer):
        return False
    if gives_answer(said, readings(answer), ordered):
        return True
    if not final or not working or _hedges(final, answer, working):
        return False
    return follows_working(final, working, answer)


def answer_reward(
    completions: Sequence[str | Sequence[Message]],
    answer: Sequence[str | datetime],
    ordered: Sequence[bool] | None = None,
    working: Sequence[str | None] | None = None,
    **_: Any,
) -> list[float]:
    """1 or 0 for each completion. TRL passes the rows' columns under these names."""
    count = len(completions)
    rows = zip(
        completions, answer, ordered or [False] * count, working or [""] * count, strict=True
    )
    return [
        float(is_correct(_reply(completion), _as_stored(gold), bool(in_order), steps or ""))
        for completion, gold, in_order, steps in rows
    ]


def _has_another_unit(text: str, answer: str) -> bool:
    quantities = (parse_quantity(each.removesuffix(".")) for each in (text, answer))
    units = {quantity.unit for quantity in quantities if quantity and quantity.unit}
    return len(units) > 1 and not any(
        sign in units and all(unit.endswith(kinds) for unit in units)
        for sign, kinds in _SHARED_SIGNS.items()
    )


def _hedges(text: str, answer: str, working: str) -> bool:
    """Answers from filings pass in other words, and training would learn to fit two into one."""
    if set(_HEDGE.findall(fold(text))) - set(_HEDGE.findall(fold(answer))):
        return True
    steps = Working.model_validate_json(working)
    companies = {*steps.documents, *(need.company for need in steps.needs)}
    years = {str(need.year) for need in steps.needs}
    for candidates in (companies, years):
        wanted, given = ({c for c in candidates if has_phrase(t, c)} for t in (answer, text))
        if wanted and given - wanted:
            return True
    return False


def _reply(completion: str | Sequence[Message]) -> str:
    if isinstance(completion, str):
        return completion
    return (completion[-1].get("content") or "") if completion else ""


def _as_stored(answer: str | datetime) -> str:
    """Arrow's JSON reader makes timestamps of a column that holds nothing but dates."""
    return str(answer).removesuffix(" 00:00:00") if isinstance(answer, datetime) else answer
