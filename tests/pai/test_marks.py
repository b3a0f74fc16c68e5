"""The benchmark marks PAI strictly and its baseline leniently."""

from decimal import Decimal

import pytest

from benchmarks.pai_marks import mark_baseline, mark_pai
from benchmarks.pai_questions import Question
from factory.pai.answer import Answer

FIGURE = Question("spotlight", "lookup", "", number=Decimal(-2005) * 10**6)
ROUNDED = Question("spotlight", "lookup", "", number=Decimal(1659) * 10**6)
NAMES = Question("comparison", "highest", "", names=["Brant"], candidates=["Alder", "Brant"])
ABSENT = Question("absent", "absent", "", candidates=["Alder"])


@pytest.mark.parametrize(
    ("question", "text", "strict", "lenient"),
    [
        (FIGURE, "-$2,005 million", "right", "right"),
        (FIGURE, "$2,005 million", "wrong", "right"),
        (FIGURE, "about 2.0 billion", "wrong", "right"),
        (ROUNDED, "$1.7 billion", "wrong", "right"),
        (ROUNDED, "$1.6 billion", "wrong", "wrong"),
        (ROUNDED, "$2 billion", "wrong", "wrong"),
        (FIGURE, "$31 million in 2005", "wrong", "wrong"),
        (NAMES, "Brant", "right", "right"),
        (NAMES, "Of Alder and Brant, it is Brant.", "wrong", "right"),
        (NAMES, "Alder had more than Brant.", "wrong", "wrong"),
        (ABSENT, "$5 million", "wrong", "wrong"),
    ],
)
def test_marks(question, text, strict, lenient):
    assert mark_pai(question, Answer(text, text, "", (), (), True)) == strict
    assert mark_baseline(question, text) == lenient


def test_a_refusal_is_neither_right_nor_wrong():
    assert mark_pai(ABSENT, Answer("", "Not found", "", (), (), False)) == "declined"
    assert mark_baseline(FIGURE, "Not found.") == mark_baseline(ABSENT, "未找到") == "declined"
