from itertools import islice
from random import Random

import pytest

from factory import Corpus
from factory.errors import Rejected
from factory.recipes.tables.expansion import add_columns, find_links
from factory.recipes.tables.planner import plans
from factory.recipes.tables.proposers import KINDS
from factory.recipes.tables.sheet import Sheet
from factory.recipes.tables.wording import check_wording
from factory.records import Table
from factory.verify.gate import check_answer
from tests.support.draft_reader import python_for
from tests.support.generated_wiki import pages
from tests.support.wiki_corpus import wiki_corpus


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    corpus = Corpus(wiki_corpus(tmp_path_factory.mktemp("corpus"), pages(1)))
    table = corpus.table(next(corpus.table_ids()))
    links = find_links(table, corpus)
    return Sheet(add_columns(table, links, links.offered))


def drawn(sheet, count, seed=0):
    return list(islice(plans(sheet, 'in the article "Line"', 6, Random(seed)), count))


def test_every_draft_asks_what_its_sql_computes(sheet):
    found = drawn(sheet, 44)
    assert {plan.kind for plan, _ in found} == set(KINDS)
    assert len({plan.sql for plan, _ in found}) == 44
    for plan, query in found:
        verdict = check_answer(sheet.table, plan.sql, python_for(plan.draft))
        assert verdict.accepted, (plan, verdict)
        assert len(query.needs.candidates) <= 6
        assert "Farthing Halt" not in map(sheet.name, query.needs.candidates)


def test_chart_positions_are_not_added_and_a_date_names_no_row():
    def drafts(header, rows):
        return [plan.draft for plan, _ in drawn(Sheet(Table(header, rows)), 40)]

    singles = [["Gull", "12", "40"], ["Far Bell", "7", "31"], ["Low Tide", "30", "9"]]
    asked = drafts(["Single", "Chart Positions / US", "Sales"], singles)
    assert [draft.split()[-2:] for draft in asked if "total" in draft] == [["sales", "figure?"]]
    terms = [["1971", "May 2, 1974"], ["1974", "June 9, 1979"], ["1979", "Incumbent"]]
    assert drafts(["Year", "Term ended"], terms) == []


def test_plans_follow_from_the_seed(sheet):
    first, again, other = ([plan for plan, _ in drawn(sheet, 4, seed)] for seed in (1, 1, 2))
    assert first == again != other


DRAFT = 'Among the "Fleet" ships with the year 1998, how many have a lower tonnage than Tern?'


def test_a_rewording_may_move_clauses_and_swap_synonyms():
    question = "How many “Fleet” ships with the year 1998 have a smaller tonnage than Tern?"
    assert check_wording(DRAFT, question) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("lower", "higher"),
        ("1998", "1999"),
        (" with the year 1998", ""),
        ("ships", "sunken ships"),
        ("have a", "do not have a"),
        ("how many", "which"),
        ("Tern?", "Tern? Answer: 2"),
        ("year 1998, how many have a lower tonnage", "tonnage 1998, how many have a lower year"),
    ],
)
def test_a_rewording_may_not_change_the_meaning(old, new):
    with pytest.raises(Rejected, match="wording_drift"):
        check_wording(DRAFT, DRAFT.replace(old, new))
