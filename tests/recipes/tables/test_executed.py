"""The wording of executed traces, and the check of their quotations."""

import re

import pytest

from factory.errors import Rejected
from factory.recipes.tables import executed
from factory.recipes.tables.executed import check_verbatim
from tests.support.wiki_corpus import curate, wiki_corpus

BY_CODE = {"proposer": "code", "traces": "executed", "need_added_column": False}
SINGLES = [
    ("1961", "Low Tide", "Ash", "12"),
    ("1948", "Far Bell", "Elm", "7"),
    ("1975", "Gull", "Ash", "30"),
    ("1980", "Salt Road", "Oak", "21"),
]
ASH = 'Among the singles listed in the article "Tern" with the label "Ash", '
DIFFERENCE = "what is the difference between the latest and the earliest year?"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rows = "".join(f"|-\n| {' || '.join(row)}\n" for row in SINGLES)
    page = f'{{| class="wikitable"\n! Year !! Single !! Label !! Weeks\n{rows}|}}\n\n'
    return wiki_corpus(tmp_path_factory.mktemp("corpus"), [("Tern", page + "A band. " * 99)])


async def traces_of(corpus):
    outcome, _ = await curate(corpus, "Tern", **BY_CODE, questions_per_table=64, attempts=2)
    assert not [reject for reject in outcome.rejects if reject.stage == "trace"]
    return {sample.question: sample.trace for sample in outcome.samples}


async def test_rows_picked_by_a_later_column_are_found_by_going_down_the_table(corpus):
    traces = await traces_of(corpus)
    assert traces[ASH + DIFFERENCE].splitlines() == [
        "I need the year of each.",
        "The label must be Ash ✓.",
        "Document 1 lists:",
        "| Year | Single | Label",
        "| 1961 | Low Tide | Ash ✓",
        "Low Tide has 1961.",
        "| 1948 | Far Bell | Elm",
        "| 1975 | Gull | Ash ✓",
        "Gull has 1975.",
        "| 1980 | Salt Road | Oak",
        "The later of 1961 and 1975 is 1975.",
        "The difference is 1975 - 1961 = 14.",
        "Final answer: 14",
    ]
    for question, trace in traces.items():
        rows = re.findall(r"^\| \d.*", trace, re.MULTILINE)
        if " with the year " in question:
            assert all(row.endswith(" ✓") for row in rows)
        else:
            assert len(rows) == len(SINGLES)

    verdicts = re.findall(
        r"The (\w+) of (\d+) and (\d+) \(the limit\) is (\d+).*, so (keep|drop|the count \w+)",
        "\n".join(traces.values()),
    )
    assert len({verdict for *_, verdict in verdicts}) == 4
    for word, own, limit, chosen, verdict in verdicts:
        assert chosen == (max if word in ("later", "higher") else min)(own, limit, key=int)
        assert (chosen == own) == (verdict in ("keep", "the count is"))


async def test_of_a_long_table_only_the_rows_that_count_are_quoted(corpus, monkeypatch):
    monkeypatch.setattr(executed, "MAX_SCANNED_ROWS", len(SINGLES) - 1)
    trace = (await traces_of(corpus))[ASH + DIFFERENCE]
    assert [name in trace for _, name, *_ in SINGLES] == [True, False, True, False]


DOCUMENTS = ["Document 1: A\n\n| Name | Free |\n| --- | --- |\n| Kite | ✓ |\n| Tern | No |", "Gull"]


@pytest.mark.parametrize(
    "trace",
    [
        "Document 1 lists:\n| Name | Free\n| Kite ✓ | ✓\nKite has it.\n| Tern",
        "Document 1 lists:\n| Kite | ✓ ✓",
        'For "Kite", Document 1 says: | Kite | ✓ |\nDocument 2 says: Gull',
    ],
)
def test_true_quotations_pass_and_a_changed_cell_does_not(trace):
    check_verbatim(trace, DOCUMENTS)
    for false in (trace.replace("Kite", "Kit"), trace.replace("Document 1", "Document 2")):
        with pytest.raises(Rejected, match="does not say"):
            check_verbatim(false, DOCUMENTS)
