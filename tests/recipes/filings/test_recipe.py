import asyncio
import re
from collections import Counter
from dataclasses import replace

import pytest

from factory.chat import language_of, split_trace
from factory.recipes.filings.recipe import FilingsRecipe
from factory.recipes.filings.settings import FilingsSettings
from factory.recipes.filings.slots import KINDS
from factory.recipes.filings.working import Working
from factory.records import Fact
from factory.retrieval.context import document_texts
from factory.store.scratch import SeededOrder
from tests.support.corpus import write_corpus
from tests.support.generated_reports import (
    CHINESE,
    ENGLISH,
    SHORT_CONTEXT,
    YEARS,
    curate_all,
    figure,
    report_records,
    report_text,
    reports_corpus,
)
from tests.support.scripted_examiner import ScriptedExaminer

FROM_FACTS = {"teacher_share": 0, "not_found_share": 0}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    texts = [report_text(company, year) for company in ENGLISH + CHINESE for year in YEARS]
    return reports_corpus(tmp_path_factory.mktemp("corpus"), texts)


@pytest.fixture(scope="module")
def outcomes(corpus):
    return asyncio.run(curate_all(corpus))[0]


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two companies of one split, for one year."""
    texts = [report_text(company, 2032) for company in ENGLISH[:2]]
    return reports_corpus(tmp_path_factory.mktemp("pair"), texts)


def samples_of(outcomes):
    return [sample for outcome in outcomes for sample in outcome.samples]


def reasons(outcomes):
    return Counter(reject.reason for outcome in outcomes for reject in outcome.rejects)


def needs_of(sample):
    return Working.model_validate_json(sample.working).needs


def test_both_languages_get_every_kind_from_one_source_and_from_several(outcomes):
    samples = samples_of(outcomes)
    assert len(samples) >= 0.9 * 8 * len(outcomes), reasons(outcomes)
    met = {(language_of(s.question), s.kind) for s in samples}
    assert met == {(language, kind) for language in ("en", "zh") for kind in KINDS}
    reach = Counter((language_of(s.question), "multi_source" in s.checks) for s in samples)
    assert len(reach) == 4
    assert min(reach.values()) >= 10
    origins = Counter(sample.checks[0] for sample in samples)
    assert origins["question_from_facts"] > origins["question_from_teacher"] >= 10


def test_the_figures_are_those_that_the_reports_were_written_from(outcomes):
    rows = {"revenue": ("Net sales", 1), "assets": ("Total assets", 2)}
    needs = [need for sample in samples_of(outcomes) for need in needs_of(sample)]
    known = [n for n in needs if n.metric in rows and n.value and n.company.isascii()]
    assert len(known) > 10
    for need in known:
        row, share = rows[need.metric]
        assert need.value == figure(need.company, row, need.year, share) * 10**6


def test_questions_share_a_context_that_holds_their_quotes(outcomes):
    for outcome in outcomes:
        [context] = outcome.contexts
        assert len(context.document_ids) > 1
        for sample in outcome.samples:
            assert sample.context_id == context.id
            assert all(context.text[e.start : e.end] == e.quote for e in sample.evidence)
            assert split_trace(sample.trace)[0]
            assert not re.search(r"(?i)\b(chunk|search|agent|page)|检索|第\d+页", sample.trace)


def test_no_one_document_prints_all_that_a_multi_source_sample_needs(outcomes):
    for outcome in outcomes:
        for sample in (sample for sample in outcome.samples if sample.hops > 1):
            power = 6 if language_of(sample.question) == "en" else 4
            printed = [f"{n.value.scaleb(-power).normalize():,f}" for n in needs_of(sample)]
            for text in document_texts(outcome.contexts[0]):
                assert not all(digits in text for digits in printed)


def test_about_one_in_twenty_is_not_found(outcomes):
    absent = [s for s in samples_of(outcomes) if "evidence_absent" in s.checks]
    assert 0.02 < len(absent) / len(samples_of(outcomes)) < 0.09
    assert {s.answer for s in absent} <= {"Not found in the documents", "文档中未找到"}


def test_a_report_stands_only_in_contexts_of_its_own_split(outcomes):
    splits = {}
    for outcome in outcomes:
        [split] = {sample.split for sample in outcome.samples}
        for text in document_texts(outcome.contexts[0]):
            company = re.match(r"Document \d+: (.{4})", text)[1]
            assert splits.setdefault(company, split) == split
    assert set(splits.values()) == {"train", "test"}


def test_questions_across_companies_say_fiscal_year(outcomes):
    english = [s for s in samples_of(outcomes) if language_of(s.question) == "en"]
    across = [s for s in english if len({need.company for need in needs_of(s)}) > 1]
    assert across
    assert all("fiscal year" in sample.question for sample in across)


def test_the_languages_take_turns(corpus):
    order = SeededOrder(FilingsRecipe(corpus, FilingsSettings()).units(), seed=5)
    assert all({order[n][:2], order[n + 1][:2]} == {"en", "zh"} for n in range(0, 12, 2))


async def test_the_same_replies_give_the_same_outcome(pair):
    assert (await curate_all(pair))[0] == (await curate_all(pair))[0]


async def test_pai_reads_the_text_and_wrong_facts_fail_it(tmp_path):
    records = report_records(report_text(ENGLISH[0], 2032))
    off = [replace(r, value=r.value * 1000) if isinstance(r, Fact) else r for r in records]
    corpus = str(write_corpus(tmp_path, {"part": off}))
    outcomes, _ = await curate_all(corpus, attempts=1, **FROM_FACTS)
    assert not samples_of(outcomes)
    assert set(reasons(outcomes)) == {"finding_mismatch"}


async def test_a_restated_figure_is_never_asked_about(tmp_path):
    texts = [report_text(ENGLISH[0], 2031), report_text(ENGLISH[0], 2032, restated=["Net sales"])]
    corpus = reports_corpus(tmp_path, texts)
    outcomes, _ = await curate_all(corpus, questions_per_report=40, **FROM_FACTS)
    asked = {(n.metric, n.year) for sample in samples_of(outcomes) for n in needs_of(sample)}
    assert ("assets", 2031) in asked
    assert not asked & {("revenue", 2030), ("revenue", 2031)}

    teacher = ScriptedExaminer(invent={"question": "What was Quarry Works' revenue in 2031?"})
    outcomes, _ = await curate_all(corpus, teacher, teacher_share=1, not_found_share=0, attempts=1)
    assert not samples_of(outcomes)
    assert reasons(outcomes)["restated"]


async def test_a_figure_restated_where_there_are_no_facts_is_not_asked_about_either(tmp_path):
    summary = "## Selected data\n\n| | 2032 | 2029 |\n| --- | --- | --- |\n| Net sales | 1 | 2 |"
    texts = [report_text(ENGLISH[0], 2031), f"{report_text(ENGLISH[0], 2032)}\n\n{summary}"]
    corpus = reports_corpus(tmp_path, texts)
    outcomes, _ = await curate_all(corpus, questions_per_report=64, **FROM_FACTS)
    asked = {(n.metric, n.year) for sample in samples_of(outcomes) for n in needs_of(sample)}
    assert {("revenue", 2030), ("net_income", 2029)} <= asked
    assert ("revenue", 2029) not in asked


@pytest.mark.parametrize(("later", "are_linked"), [(2032, True), (2033, False)])
async def test_per_share_figures_are_compared_only_if_a_split_would_show(
    tmp_path, later, are_linked
):
    def report(year):
        figures = " | ".join(f"${(y - 2020) * 1.37:.2f}" for y in range(year, year - 3, -1))
        row = f"| Diluted earnings per share | {figures} |"
        text = report_text(ENGLISH[0], year).replace("millions", "millions, except per share")
        return re.sub(r"(?m)^\| (?:Cost of|Research|Operating|Provision).*\n", "", text).replace(
            "| Net income", f"{row}\n| Net income"
        )

    corpus = reports_corpus(tmp_path, [report(2030), report(later)])
    outcomes, _ = await curate_all(corpus, questions_per_report=64, **FROM_FACTS)
    asked = [
        [n.year for n in needs_of(s) if n.metric == "diluted_eps"] for s in samples_of(outcomes)
    ]
    assert any(len(years) > 1 for years in asked)
    assert any(min(years) <= 2030 < max(years) for years in asked if years) == are_linked


async def test_a_name_that_two_rows_share_is_not_asked_about(tmp_path):
    rows = [
        "Current assets: | |",
        "Deposits | $711 | $712",
        "Total current assets | $9,001 | $9,002",
    ]
    rows += ["Non-current assets: | |", "Deposits | $833 | $834"]
    text = re.sub(
        r"\| Total current assets.*",
        "\n".join(f"| {row} |" for row in rows),
        report_text(ENGLISH[0], 2032),
    )
    teacher = ScriptedExaminer(invent={"question": "What were Quarry Works' deposits in 2032?"})
    settings = {"teacher_share": 1, "not_found_share": 0, "attempts": 1}
    outcomes, _ = await curate_all(reports_corpus(tmp_path, [text]), teacher, **settings)
    assert not samples_of(outcomes)
    assert set(reasons(outcomes)) == {"ambiguous_question"}


async def test_a_row_of_a_table_is_no_answer_in_words(pair):
    def conclude(request):
        row = re.search("“(.*)”", request)[1]
        return {"is_answered": True, "conclusion": f"| {row} |", "short_answer": f"| {row} |"}

    question = {"question": "What does Quarry Works say about its dealers in fiscal 2032?"}
    teacher = ScriptedExaminer(invent=question, conclude=conclude)
    outcomes, _ = await curate_all(pair, teacher, teacher_share=1, not_found_share=0, attempts=1)
    assert not samples_of(outcomes)
    assert reasons(outcomes)["trace_answer"]


async def test_a_small_models_closest_sentence_is_no_sample(pair):
    question = {"question": "What does Quarry Works say about its dealers in fiscal 2032?"}
    teacher = ScriptedExaminer(invent=question)
    settings = {"teacher_share": 1, "not_found_share": 0, "attempts": 1, "pai": {"guided": True}}
    outcomes, _ = await curate_all(pair, teacher, **settings)
    assert not samples_of(outcomes)
    assert reasons(outcomes)["closest_text_only"]


async def test_currencies_are_never_compared(tmp_path):
    texts = [report_text(ENGLISH[0], 2032), report_text(ENGLISH[1], 2032).replace("$", "€")]
    outcomes, _ = await curate_all(reports_corpus(tmp_path, texts), **FROM_FACTS)
    units = [{need.unit for need in needs_of(sample)} for sample in samples_of(outcomes)]
    assert {frozenset(each) for each in units} == {frozenset(["USD"]), frozenset(["EUR"])}


async def test_a_report_without_facts_gets_only_the_teachers_questions(tmp_path):
    document = report_records(report_text(ENGLISH[0], 2032))[0]
    corpus = str(write_corpus(tmp_path, {"part": [document]}))
    samples = samples_of((await curate_all(corpus, questions_per_report=20))[0])
    assert any(not needs_of(sample) for sample in samples)  # answered in words
    for sample in samples:
        assert {"question_from_teacher", "quotes_in_context", "judge"} <= set(sample.checks)
        assert not {"findings_match_facts", "answer_matches_facts"} & set(sample.checks)
    assert set(reasons((await curate_all(corpus, teacher_share=0))[0])) == {"no_facts"}


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ({"invent": {"question": "What were net sales in 2032?"}}, "unclear_question"),
        ({"invent": {"question": "What were Quarry Works' net sales?"}}, "unclear_question"),
        ({"judge": {"unambiguous": False, "supported": True}}, "ambiguous_question"),
        ({"judge": {"unambiguous": True, "supported": False}}, "unsupported_answer"),
    ],
)
async def test_a_poor_question_of_the_teachers_is_dropped(pair, replies, reason):
    settings = {"teacher_share": 1, "not_found_share": 0, "attempts": 1}
    outcomes, _ = await curate_all(pair, ScriptedExaminer(**replies), **settings)
    assert not samples_of(outcomes)
    assert reasons(outcomes)[reason]


async def test_what_the_teacher_knows_by_heart_is_dropped(pair):
    outcomes, _ = await curate_all(pair, attempts=1, **FROM_FACTS)
    known = {sample.question: sample.answer for sample in samples_of(outcomes)}
    teacher = ScriptedExaminer(closed_book=lambda asked: f"Final answer: {known.get(asked)}")
    outcomes, _ = await curate_all(pair, teacher, attempts=1, **FROM_FACTS)
    assert reasons(outcomes)["known_without_context"] == len(known) > 8
    assert not samples_of(outcomes)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [({"form": "10-Q"}, "not_annual"), ({"fiscal_year": None}, "unidentified")],
)
async def test_only_annual_reports_of_a_known_year_are_used(tmp_path, changes, reason):
    records = report_records(report_text(ENGLISH[0], 2032), **changes)
    outcomes, prompts = await curate_all(str(write_corpus(tmp_path, {"part": records})))
    assert (reasons(outcomes), prompts) == ({reason: 1}, [])


async def test_a_corpus_too_small_for_the_shortest_context_says_so(pair):
    outcomes, _ = await curate_all(pair, context={})
    assert set(reasons(outcomes)) == {"context_too_short"}


async def test_a_cut_report_keeps_whole_sections(tmp_path):
    texts = [report_text(company, 2032, notes=60) for company in ENGLISH[:2]]
    outcomes, _ = await curate_all(reports_corpus(tmp_path, texts), **FROM_FACTS)
    [context] = outcomes[0].contexts
    assert "[…]" in context.text
    assert abs(context.tokens / SHORT_CONTEXT["median_tokens"] - 1) < 0.11
    notes = re.findall(r"## Note \d+\n\n.+", context.text)
    assert len(notes) > 20
    assert all(any(f"{note}\n" in f"{text}\n" for text in texts) for note in notes)


def test_the_embedded_profile_leaves_what_the_user_set():
    settings = FilingsSettings(teacher_share=0.5, context={"max_tokens": 30_000}).for_teacher(True)
    assert (settings.teacher_share, settings.context.max_tokens) == (0.5, 30_000)
    assert settings.pai.guided
    assert (settings.judge_answers, settings.closed_book) == (False, False)


async def test_a_preview_shows_every_stage(pair):
    recipe = FilingsRecipe(pair, FilingsSettings(context=SHORT_CONTEXT))
    stages = {prompt.stage for prompt in await recipe.preview(next(recipe.units()))}
    assert stages >= {"invent", "extract", "read", "summarise", "judge", "closed_book"}
