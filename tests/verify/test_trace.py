from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factory.errors import Rejected
from factory.phrases import fold
from factory.verify.trace import Solution, Source, check_trace
from factory.verify.trace_arithmetic import check_arithmetic
from factory.verify.trace_candidates import Candidate

DOCUMENTS = [
    Source("Document 1: Fleet\n\n| Ship |\n| --- |\n| Petrel |\n| Dunlin |\n| Tern |"),
    Source("Document 2: Petrel\n\n- tonnage: 1,480\n\nShe was the first drive-through ferry."),
    Source("Document 3: Dunlin\n\n- tonnage: 290"),
    Source("Document 4: Tern\n\n- tonnage: 375"),
]
CANDIDATES = [
    Candidate(name, {value: cell}, required=[cell], rank_value=value)
    for name, cell in [("Petrel", "1,480"), ("Dunlin", "290"), ("Tern", "375")]
    for value in [Decimal(cell.replace(",", ""))]
]
SOLUTION = Solution("Which ferry of the fleet is the heaviest?", [("Petrel",)], False, CANDIDATES)
SOUND = """Document 1 lists Petrel, Dunlin and Tern.
Document 2 gives the tonnage of Petrel as 1,480. Document 3 gives the tonnage of Dunlin as 290.
Document 4 gives the tonnage of Tern as 375.
The highest of these is 1,480, for Petrel.
Final answer: Petrel"""


def fault(trace):
    try:
        check_trace(trace, SOLUTION, DOCUMENTS)
    except Rejected as rejection:
        return rejection.reason
    return None


def adding(sentence):
    return SOUND.replace("Final answer", f"{sentence}\nFinal answer")


@pytest.mark.parametrize(
    "trace",
    [
        SOUND,
        SOUND.replace("Final answer: Petrel", "**Final answer:** Petrel."),
        SOUND.replace("1,480", "1480"),
        adding("Document 2 calls her “the first drive-through ferry.”"),
        adding("Her lead is 1,480 - 375 = 1,105, and 1,105 is more than 290."),
        adding("So I have Petrel (1,480), Dunlin (290) and Tern (375)."),
        adding("In order: 290 (Dunlin), 375 (Tern), 1,480 (Petrel)."),
        adding("### Step 3: Compare Tonnages\n**Check Results**"),
        adding("Petrel is the largest, ahead of Tern at 375."),
        adding(r"\[ \frac{1{,}480 + 290}{2} = 1770 / 2 \approx 885 \]"),
        adding("Petrel (1,480) + Tern (375)\n= 1,855"),
        SOUND.replace("Final answer: ", "**Final answer:**\n"),
        adding("Tern is the second highest. Documents 2-4 agree with the list."),
    ],
)
def test_a_faithful_trace_passes(trace):
    assert fault(trace) is None


@pytest.mark.parametrize(
    ("trace", "reason"),
    [
        (SOUND.replace("answer: Petrel", "answer: Tern"), "trace_answer"),
        (SOUND.replace("answer: Petrel", "answer: Petrel or Tern"), "trace_answer"),
        (SOUND + "\nOr it may be Tern.", "trace_answer"),
        (adding('Document 2 calls her "the pride of the line".'), "trace_quotes"),
        (adding('Document 3 says "the first drive-through ferry".'), "trace_citations"),
        (SOUND.replace("Document 4", "Document 3"), "trace_citations"),
        (SOUND.replace("Document 4", "Document 9"), "trace_citations"),
        (SOUND.replace("Document", "Item"), "trace_citations"),
        (SOUND.replace("as 375", "as 357"), "trace_grounded"),
        (adding("So Dunlin has 375 and Tern has 1,480."), "trace_grounded"),
        (adding("She was built in Hamburg."), "trace_grounded"),
        (adding("Her lead is 1,480 - 375 = 1,205."), "trace_arithmetic"),
        (adding("And 290 is greater than 375."), "trace_arithmetic"),
        (SOUND.replace("is 1,480, for Petrel", "is 375, for Tern"), "trace_arithmetic"),
        (adding("1,480 * 2 = 375."), "trace_arithmetic"),
        (adding("The sum of 290 and 375 is 1,480."), "trace_arithmetic"),
        (adding("Tern is larger than Petrel."), "trace_arithmetic"),
        (adding("The tonnage is above 300 for Petrel and Dunlin."), "trace_grounded"),
        (adding("The tonnage is above 375 for Petrel and Dunlin."), "trace_arithmetic"),
        (adding("Tern has the most, according to Document 4."), "trace_arithmetic"),
        (adding("**Tern**\n- Tonnage: 290 (Document 3)"), "trace_grounded"),
        (adding("- Tern - 290"), "trace_grounded"),
        (adding("Document 2 says 'the pride of the line'."), "trace_quotes"),
        (adding("> She sank in a storm"), "trace_quotes"),
        (adding("Tern is the lowest."), "trace_arithmetic"),
        ("Document 2 gives Petrel 1,480, the most.\nFinal answer: Petrel", "trace_candidates"),
        (SOUND.replace("Document 4 gives the tonnage of Tern as 375.", ""), "trace_candidates"),
        (adding("This matches the given answer."), "trace_leak"),
        (adding("The SQL returns the same."), "trace_leak"),
        (adding("As the outline says, that settles it."), "trace_leak"),
    ],
)
def test_an_unfaithful_trace_is_rejected(trace, reason):
    assert fault(trace) == reason


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        ("(10 + 20) / 4 = 7.5", True),
        ("10 + 20 = 30 / 4 = 7.5", True),
        ("100 / 3 = 33.3", True),
        ("100 / 3 = 33.4", False),
        ("$1.2 billion + $300 million = $1.5 billion", True),
        ("1.2 billion + 300 million = 1.6 billion", False),
        ("212.4 km2 − 58.3 km2 = 154.1 km2", True),
        ("1998 minus 1962 is 35", False),
        ("30 / 120 = 25%", True),
        ("5 × 4 = 20 and 3 - 8 = -5", True),
        ("May 9, 1961 is earlier than 2 March 1948", False),
        ("May 9, 1961 is after 1950", True),
        ("I ask whether 3 > 4", True),
        ("The later of 1961 and 1975 is 1975, for Gull.", True),
        ("The later of 1961 and 1975 is 1961, for Gull.", False),
        ("The higher of 12 and 10 (the limit) is 10 (the limit), so drop it.", False),
        ("The earlier of May 9, 1961 and 1970 (the limit) is May 9, 1961.", True),
        ("The earlier of May 9, 1961 and 2 March 1948 is May 9, 1961.", False),
        ("The later of 1961 and 1975 is 14 years on.", True),
        ("The higher of -8 and 3 is 3.", True),
    ],
)
def test_arithmetic(sentence, right):
    try:
        check_arithmetic(fold(sentence))
    except Rejected:
        assert not right
    else:
        assert right


def test_a_computed_answer_needs_its_equation():
    total = Solution("What do the ferries weigh together?", [(2145,)], False, CANDIDATES)
    reading = SOUND.partition("The highest")[0]
    check_trace(f"{reading}1,480 + 290 + 375 = 2,145\nFinal answer: 2145", total, DOCUMENTS)
    with pytest.raises(Rejected, match="no equation"):
        check_trace(f"{reading}That is 2,145 in all.\nFinal answer: 2145", total, DOCUMENTS)


def test_a_date_may_be_spelt_another_way():
    day = date(1948, 3, 2)
    ship = Candidate("Petrel", {day: "March 2, 1948"}, required=["March 2, 1948"])
    solution = Solution("In which year?", [(1948,)], False, [ship])
    documents = [Source("Document 1: Petrel\n\n- launched: March 2, 1948")]
    trace = "Document 1 dates Petrel to {} March 1948.\nFinal answer: 1948"
    check_trace(trace.format(2), solution, documents)
    with pytest.raises(Rejected, match="trace_grounded"):
        check_trace(trace.format(3), solution, documents)


@given(st.lists(st.sampled_from([*'0123456789()+-/=<>".,\n ', "Document ", "Tern", "×"])))
def test_any_text_gets_a_verdict(pieces):
    assert fault("".join(pieces) + "\nFinal answer: Petrel") is not None
