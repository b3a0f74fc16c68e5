"""Questions and their right answers, in both modes. The guided stand-in drops every word it may."""

import pytest

from factory.pai.amounts import in_digits
from factory.pai.library import Library
from factory.pai.volume import Volume
from factory.records import Passage
from tests.support.corpus import make_report
from tests.support.small_library import ALDER, CORVALE, ENGLISH, ask, make_pai

THREE = "Alder Mills, Brant Freight and Corvale"
LOOKUPS = {
    "What was the revenue of Alder Mills in 2031?": "$10 billion",
    "alder mills revenue 2030": "$8 billion",
    "ALDM net income FY29": "$1,650 million",
    "What was Alder's current revenue?": "$10 billion",
    "How much revenue did Alder Mills recognize in 2031?": "$10 billion",
    "How much revenue did Alder Mills rake in during the 2031 financial year?": "$10 billion",
    "What were Alder Mills' sales for the prior year, 2030?": "$8 billion",
    "Imagine you are a credit analyst. What was Alder Mills' revenue in 2031?": "$10 billion",
    "What was Corvale's 2031 revenue? If it isn't reported, please say so.": "$12,100 million",
    "Corvale's 2031 revenue? Use only line items shown in the income statement.": "$12,100 million",
    "Answer by relying on the balance sheet: what was Corvale's cash in 2031?": "$60 million",
    "What was Brant Freight's revenue in 2031?": "$4,500 million",
    "How much did Brant Freight lose in 2031?": "-$300 million",
    "What was Brant Freight's operating loss in 2030?": "-$60 million",
    "What was Alder Mills' income tax expense in 2031?": "$400 million",
    "How much did Alder Mills spend on property and equipment in 2031?": "$800 million",
    "How much cash did Alder Mills generate from operations in 2031?": "$3,100 million",
    "What were Alder Mills' total assets as of December 31, 2030?": "$18 billion",
    "What was Alder Mills' timber revenue in 2031?": "$7 billion",
    "What was Alder Mills' cost of timber sales in 2031?": "$4,900 million",
    "What was Corvale's product revenue in 2031?": "$9,100 million",
    "What was Corvale's product cost of sales in 2031?": "$7,700 million",
    "What was Corvale's Global Services revenue in 2031?": "$5 billion",
    "What was Corvale's global services operating income in 2031?": "$700 million",
    "青禾食品2031年的营业收入是多少？": "5亿元",
    "600222二〇三〇年末的存货是多少？": "600万元",
    "截至2031年底，青禾食品账上的货币资金是多少？": "9,000万元",
    "帮我查一下青禾食品2031年报里的货币资金": "9,000万元",
    "Alder Mills 2031年的净利润是多少？": "20亿美元",
}
CALCULATIONS = {
    "By what percentage did Alder Mills' revenue grow in 2031?": "+25%",
    "How did Corvale's net income change from 2030 to 2031?": "-$200 million (-20%)",
    "What was Corvale's revenue CAGR from 2029 to 2031?": "10%",
    "By what percentage did Corvale's revenue grow over the last two years?": "+21%",
    "By what percentage was Corvale's net income higher in 2030 than in 2031?": "25%",
    "What was the trend in Alder Mills' revenue from 2029 to 2031?": "Fell, then rose",
    "What was Alder Mills' gross margin in 2031?": "40%",
    "What was Alder Mills' gross margin in dollars in 2031?": "$4 billion",
    "What was Alder Mills' return on equity in 2031?": "25%",
    "What was Alder Mills' free cash flow in 2031?": "$2,300 million",
    "What share of Alder Mills' 2031 revenue came from timber?": "70%",
    "Divide Alder Mills' 2031 net income by its revenue, as a percent.": "20%",
    "What was Alder Mills' net income less its revenue in 2031?": "-$8 billion",
    "What was the combined revenue of Alder Mills and Corvale in 2031?": "$22,100 million",
    "How far ahead of Alder Mills was Corvale on revenue in 2031?": "$2,100 million",
    "Was Alder Mills' revenue higher than Corvale's in 2031?": "No",
    "Was Alder Mills' revenue higher in 2029 than in 2030?": "Yes",
    "Did Brant Freight's net loss increase in 2031?": "Yes",
    "Did Brant Freight's net loss narrow in 2031?": "No",
    "Does Corvale have an improving net margin profile as of 2031?": "No",
    "Was Brant Freight profitable in 2031?": "No",
    "青禾食品2031年的净利润同比增长率是多少？": "-20%",
    "青禾食品2030年的净利润比2031年高吗？": "是",
    "青禾食品2031年亏损了吗？": "否",
    "青禾食品2031年的资产负债率是多少？": "50%",
}
SELECTIONS = {
    f"Who led in revenue in 2031 among {THREE}?": "Corvale",
    f"Which of {THREE} had the second highest revenue in 2031?": "Alder Mills",
    f"Which of {THREE} had the biggest net loss in 2031?": "Brant Freight",
    f"Rank {THREE} by cash in 2031, smallest first.": "Corvale, Brant Freight, Alder Mills",
    f"Rank {THREE} by cash in 2031. Start at the least.": "Corvale, Brant Freight, Alder Mills",
    f"Which of {THREE} had revenue above $11 billion in 2031?": "Corvale",
    f"Which of {THREE} had revenue over five billion dollars in 2031?": "Alder Mills, Corvale",
    f"Which of {THREE} had revenue between 5 and 11 billion in 2031?": "Alder Mills",
    f"Which of {THREE} failed to reach $5 billion in revenue in 2031?": "Brant Freight",
    f"Which of {THREE} saw revenue slip in 2031?": "Brant Freight",
    f"Which of {THREE} had revenue fall by less than 20% in 2031?": "Brant Freight",
    f"Which of {THREE} had revenue fall by between 5% and 20% in 2031?": "Brant Freight",
    f"Which of {THREE} had the biggest drop in net income in 2031?": "Brant Freight, Corvale",
    f"Which of {THREE} had the biggest drop in total assets in 2031?": "None",
    f"Whose revenue grew fastest in 2031: {THREE}?": "Alder Mills",
    f"Of {THREE}, what was the cash of the one with the most revenue in 2031?": "$60 million",
    "In which year from 2029 to 2031 was Corvale's net income highest?": "fiscal 2030",
    "青禾食品和远帆航运相比，谁2031年的总资产更大？": "远帆航运",
    "青禾食品和远帆航运中，哪家2031年的营业收入超过三亿元？": "青禾食品",
}
UNANSWERABLE = [
    # A company or period that is absent.
    "What was Zenith's revenue in 2031?",
    "How much revenue did zenith make in 2031?",
    "Compare the revenue of Alder Mills and Zenith in 2031.",
    "How much revenue did zenith make compared with Alder Mills in 2031?",
    "What was the revenue of Alder Airlines in 2031?",
    "What was the revenue of Alder Mills' competitors in 2031?",
    "What was the revenue of Alder Mills' parent company in 2031?",
    "What was Alder Mills' revenue in 2027?",
    "What was Alder Mills' revenue in 2032?",
    "What was Alder Mills' revenue in Q2 2031?",
    "What was Alder Mills' revenue in the 2030s?",
    "What was Alder Mills' revenue the year before 2031?",
    "What were Alder Mills' total assets as of June 30, 2031?",
    "白塔电器2031年的营业收入是多少？",
    "青禾食品2031年下半年的营业收入是多少？",
    # A figure other than the line that is named.
    "What was Alder Mills' revenue in Europe in 2031?",
    "What was Alder Mills' revenue from the 737 in 2031?",
    "What was Alder Mills' revenue in 2031? Use only the European items in the income statement.",
    "What was Alder Mills' revenue in 2031? If timber is not counted, say how much is left.",
    "How much revenue did Alder Mills forgo in 2031?",
    "How much of Alder Mills' 2031 revenue is recurring?",
    "What was Alder Mills' revenue in 2031 online?",
    "What were Alder Mills' sales returns in 2031?",
    "What was Alder Mills' state income tax in 2031?",
    "What was Alder Mills' current long-term debt in 2031?",
    "What was Corvale's cost of service sales in 2031?",
    "How did Alder Mills' revenue grow sequentially in 2031?",
    "How much tax did Alder Mills owe in 2031?",
    "How much cash did Alder Mills return to shareholders in 2031?",
    "青禾食品2031年的收入中有多少来自出口？",
    "青禾食品2031年的数据资产是多少？",
    # No sound calculation.
    "What was Brant Freight's return on equity in 2031?",
    "Did Alder Mills' cost of sales improve in 2031?",
    f"Which of {THREE} had above-average revenue in 2031?",
    f"Which of {THREE} did not have revenue above $5 billion in 2031?",
    f"Which of {THREE} had revenue above 11 in 2031, in billions?",
    f"Which of {THREE} had revenue above $11 billion or net income above $1 billion in 2031?",
    "Which had more revenue in 2031, Alder Mills or 青禾食品?",
]


@pytest.mark.parametrize(("question", "short"), (LOOKUPS | CALCULATIONS | SELECTIONS).items())
def test_an_answer_is_right_and_cited(library, guided, question, short):
    answer = ask(make_pai(library, guided=guided), question)
    assert (answer.complete, answer.short) == (True, short)
    assert answer.citations
    for citation in answer.citations:
        assert citation.quote in library.document(citation.document_id).text


@pytest.mark.parametrize("question", UNANSWERABLE)
def test_nothing_is_guessed(library, guided, question):
    answer = ask(make_pai(library, guided=guided), question)
    assert not answer.complete, answer.conclusion
    assert answer.short in ("Not found", "未找到")


@pytest.mark.parametrize("question", ["How much revenue did zenith make?", "Zenith's revenue"])
def test_the_only_company_does_not_stand_in_for_another(guided, question):
    pai = make_pai([ALDER], guided=guided)
    assert ask(pai, "What was the revenue?").short == "$10 billion"
    assert not ask(pai, question).complete


def test_a_small_model_does_not_choose_between_rows_of_one_name(library, monkeypatch):
    north = Passage(CORVALE.id, None, "| Footwear | $2,200 |")
    monkeypatch.setattr(Volume, "search", lambda *_: [north])
    assert not ask(make_pai(library, guided=True), "Corvale's footwear revenue in 2031").complete
    monkeypatch.setattr(Volume, "namesakes", lambda *_: [])
    assert ask(make_pai(library, guided=True), "Corvale's footwear revenue in 2031").complete


def test_a_company_is_known_by_first_words_that_no_other_has():
    names = ("Tern Bay Ferries Inc.", "Tern Point Foods Inc.")
    companies = Library.of(make_report(name, 2031, ["Text."]) for name in names).companies
    assert companies.named("Tern Bay") is companies.named(names[0]) is not None
    assert companies.named("Tern") is None


def test_a_question_about_these_companies_fans_out(library, guided):
    question, pai = "Which of these companies had the most cash?", make_pai(library, guided=guided)
    answer = ask(pai, question, documents=[report.id for report in ENGLISH])
    assert answer.short == "Alder Mills"
    assert {citation.document_id for citation in answer.citations} == {r.id for r in ENGLISH}


def test_growth_in_two_years_is_two_figures(library, guided):
    answer = ask(
        make_pai(library, guided=guided), "What was Corvale's revenue growth in 2030 and 2031?"
    )
    assert [(value.fiscal_year, value.amount) for value in answer.result] == [
        (2030, 10),
        (2031, 10),
    ]


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("格力股份2031年的存货是多少？", "格力股份"),
        ("What was Acme Group's cash?", "Acme Group"),
        ("What was the cash of Northern Corvale Bank in 2031?", "Northern Corvale Bank"),
    ],
)
def test_an_absent_company_is_named_in_full(library, guided, question, name):
    answer = ask(make_pai(library, guided=guided), question)
    assert (answer.complete, name in answer.conclusion) == (False, True)


@pytest.mark.parametrize("when", ["as of 2031", "in 2031, 2030 and 2029"])
def test_a_question_in_words_is_repeated_without_scraps_of_its_period(library, when):
    answer = ask(make_pai(library, guided=True), f"Why did Corvale buy zeppelins {when}?")
    assert "“Why did the company buy zeppelins?" in answer.conclusion


def test_what_is_missing_is_named_beside_what_was_found(guided):
    pai = make_pai(Library.of(ENGLISH), guided=guided)
    answer = ask(pai, "Which had more inventory in 2031, Alder Mills or Corvale?")
    assert not answer.complete
    assert "did not find the inventory of Corvale for fiscal 2031" in answer.conclusion
    assert "$450 million" in answer.conclusion


@pytest.mark.parametrize(
    ("spelled", "digits"),
    [
        ("a billion or two hundred million", "1 billion or 200 million"),
        ("half a billion", "half a billion"),
        ("十五亿元、三百二十亿、两万元", "15亿元、320亿、2万元"),
        ("一百零五亿、三点五亿、多少亿", "一百零五亿、三点五亿、多少亿"),
    ],
)
def test_a_spelled_count_is_converted_whole_or_not_at_all(spelled, digits):
    assert in_digits(spelled) == digits
