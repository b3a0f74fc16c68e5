import pytest

from factory.evaluation.lenient import finds_answer, rivals_in, with_short_names
from factory.evaluation.matching import is_exact, readings

CONTEXT = """Document 1: Ports

| Port | Ships |
| --- | --- |
| Alwick | 12 |
| Esmere | 40 |
| New Esmere | 7 |
| Falmere (town) | 31 |
"""
MOST = "Which port has the most ships, among those founded after 1900?"
EITHER = "Which port has more ships, Alwick or Esmere?"
COUNT = "How many ports have more than 10 ships?"


@pytest.mark.parametrize(
    ("gold", "stated", "is_right"),
    [
        ("1074", "1,074 ships", True),
        ("1074", "1,075", False),
        ("106.3333", "106.33", True),
        ("106.3333", "106.333333", True),
        ("2.5", "2.54", False),
        ("1969-07-20", "July 20, 1969", True),
        ("July 20, 1969", "20 July 1969", True),
        ("Esmere, Falmere", "Falmere and Esmere", True),
        ("Esmere, Falmere", "Esmere", False),
        ("Esmere", "Esmere or Alwick", False),
        ("Kite, 4; Arbor, 2", "Arbor (2), Kite (4)", True),
        ("Kite, 4; Arbor, 2", "Kite, 2; Arbor, 4", False),
        ("Kite, Inc.; Arbor", "Arbor and Kite, Inc.", True),
        (["Paris, Texas", "4"], "four; Paris, Texas", True),
        ("$1,577 million", "1.577 billion", True),
        ("$1,577 million", "$1,577", False),
        ("12.5亿元", "125,000万元。", True),
        ("万科、平安银行", "平安银行，万科", True),
        ("yes", "Yes.", True),
        ("007", "7", False),
        ("5 km", "5 kilometres", True),
        ("5 km", "5 mi", False),
        ("$5", "€5", False),
        ("103", "10³", False),
        ("10³", "103", False),
        ("10³", "10³", True),
        ("1.5", "1½", True),
        ("12", "12M", False),
        ("12", "12 m", True),
    ],
)
def test_a_final_answer(gold, stated, is_right):
    assert is_exact(f"Thinking.\nFinal answer: {stated}", gold) is is_right


def test_order_counts_only_where_the_question_asks_for_it():
    assert not is_exact("Final answer: B, A", "A, B", ordered=True)
    assert is_exact("A, B", "A, B", ordered=True)


@pytest.mark.parametrize(
    ("question", "gold", "reply", "is_right"),
    [
        (MOST, "Esmere", "The port with the most ships is Esmere, with 40 ships.", True),
        (MOST, "Esmere", "Based on the table, Esmere has the most ships.", True),
        (MOST, "Esmere", "Among those founded after 1900, Esmere has the most ships.", True),
        (MOST, "Esmere", 'The answer is "Esmere". Alwick has fewer.', True),
        (MOST, "Esmere", "Final answer: Esmere\n\nDocument 2: Alwick", True),
        (MOST, "Esmere", "Alwick has 12. Esmere has 40. So Esmere wins.", True),
        (MOST, "Esmere", "Esmere has the most, followed by Falmere.", True),
        (MOST, "Esmere", "Esmere. It has many more of them than Alwick does.", True),
        (
            MOST,
            "Esmere",
            "Esmere is the port with the most ships.\n- Alwick: 12\n- Esmere: 40",
            True,
        ),
        (MOST, "Esmere", "The port with the most ships is:\n\n- Esmere", True),
        (MOST, "Esmere", "The port is New Esmere.", False),
        (MOST, "Esmere", "It is not Esmere.", False),
        (MOST, "Esmere", "Esmere has 40. Alwick has 12. Falmere has 31.", False),
        (MOST, "Esmere", "Esmere has 40. So the port is Alwick.", False),
        (MOST, "Esmere", "Final answer: Esmere\nFinal answer: Alwick", False),
        (MOST, "Esmere", "", False),
        (MOST, "Esmere, Falmere", "They are Falmere and Esmere.", True),
        (MOST, "Esmere, Falmere", "They are Falmere, Alwick and Esmere.", False),
        (EITHER, "Esmere", "Esmere has more ships than Alwick.", True),
        (EITHER, "Esmere", "Alwick has more ships than Esmere.", False),
        (EITHER, "Esmere", EITHER, False),
        (COUNT, "3", "Document 1 shows three ports with more than 10 ships.", True),
        (COUNT, "3", "There are 3 ports: Alwick (12), Esmere (40) and Falmere (31).", True),
        (COUNT, "3", "There are 13 ports.", False),
        (COUNT, "3", "It is -3.", False),
        (COUNT, "3", "Perhaps 1, 2, 3 or 4.", False),
        (COUNT, "3", "1. Alwick\n2. Esmere\n3. Falmere", False),
        (COUNT, "10", COUNT, False),
        ("When did it open?", "1969-07-20", "It opened on July 20, 1969.", True),
        ("Which song?", '"Not Home Yet"', 'It is "Not Home Yet".', True),
        ("How many ran in the 3rd ward?", "2", "In the 3rd ward, 2 ran.", True),
        ("Is it larger?", "no", "No, it is smaller.", True),
        ("Is it larger?", "no", "Yes or no.", False),
    ],
)
def test_a_free_reply(question, gold, reply, is_right):
    wanted = readings(gold)
    assert finds_answer(reply, wanted, False, question, rivals_in(CONTEXT, wanted)) is is_right


@pytest.mark.parametrize("gold", ["Alwick", "Esmere", "Falmere"])
@pytest.mark.parametrize("context", [CONTEXT, ""], ids=["table", "no table"])
@pytest.mark.parametrize(
    "reply",
    [
        "Alwick, Esmere, Falmere",
        "The ports are Alwick, Esmere and Falmere.",
        "Final answer: Alwick or Esmere or Falmere",
        "The answer is:\n- Alwick\n- Esmere\n- Falmere",
        "Answer: Alwick\nEsmere\nFalmere",
        "1. Alwick: 12\n2. Esmere: 40\n3. Falmere: 31",
        "Alwick (12), Esmere (40), Falmere (31)",
        "Alwick\nEsmere\nFalmere",
        CONTEXT,
    ],
    ids=lambda reply: reply[:20],
)
def test_listing_the_candidates_earns_nothing(reply, context, gold):
    wanted = readings(gold)
    assert not finds_answer(reply, wanted, False, MOST, rivals_in(context, wanted))


@pytest.mark.parametrize(
    ("more_rows", "reply", "is_right"),
    [
        ("", "It is Falmere.", True),
        ("", "Falmere (town) leads, and Alwick is as large.", False),
        ("| Falmere (bay) | 2 |", "It is Falmere.", False),
        ("| Falmere (bay) | 2 |", "It is Falmere (town).", True),
    ],
)
def test_a_name_may_lose_its_remark_unless_it_has_a_namesake(more_rows, reply, is_right):
    context = CONTEXT + more_rows
    wanted = with_short_names(context, readings("Falmere (town)"))
    assert finds_answer(reply, wanted, False, MOST, rivals_in(context, wanted)) is is_right
