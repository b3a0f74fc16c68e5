"""The reward for rows of the `rlvr` export: what `factory eval` would score."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from factory.chat import Message
from factory.evaluation.matching import is_exact
from factory.evaluation.modes import answer_part


def is_correct(reply: str, answer: str, ordered: bool = False, working: str = "") -> bool:
    """Whether the reply's last line, "Final answer: ...", or else all of it, is the answer."""
    return is_exact(answer_part(reply, "direct"), answer, ordered, working)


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


def _reply(completion: str | Sequence[Message]) -> str:
    if isinstance(completion, str):
        return completion
    return (completion[-1].get("content") or "") if completion else ""


def _as_stored(answer: str | datetime) -> str:
    """Arrow's JSON reader makes timestamps of a column that holds nothing but dates."""
    return str(answer).removesuffix(" 00:00:00") if isinstance(answer, datetime) else answer
