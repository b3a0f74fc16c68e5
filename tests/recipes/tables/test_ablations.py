"""The recipe's options for the ablations, through whole runs on a cluster of threads."""

import asyncio
import json
import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from benchmarks.learn_rows import findings
from factory.chat import final_answer
from factory.cli.main import app
from factory.errors import FactoryError, Rejected
from factory.recipes.run import run_recipe
from factory.recipes.splits import split_of
from factory.recipes.tables.audit import Auditor
from factory.recipes.tables.checks import CAVEATS
from factory.recipes.tables.recipe import TablesRecipe
from factory.recipes.tables.settings import TablesSettings
from factory.records import Table
from factory.store.run import Run
from factory.verify.gate import check_query
from factory.verify.trace import TRACE_CHECKS
from tests.support.generated_wiki import pages
from tests.support.scripted_teacher import DirectTeacher, ScriptedTeacher
from tests.support.toy_run import ThreadCluster
from tests.support.wiki_corpus import SHORT_CONTEXT, curate, wiki_corpus

PAGES = list(pages(16))
LISTS = [title for title, _ in PAGES if title.endswith("Railway")]
BY_CODE = {"proposer": "code", "traces": "executed", "max_candidates": 6}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return wiki_corpus(tmp_path_factory.mktemp("corpus"), PAGES)


def recipe_of(corpus, **options):
    settings = TablesSettings.load(**options).for_teacher(False)
    return TablesRecipe(corpus, settings), settings


def run_without_teacher(corpus, out, **options):
    """The cluster has no way to choose or serve a teacher."""
    settings, made = TablesSettings.load(**options), recipe_of(corpus, **options)
    return run_recipe(corpus, str(out), settings, lambda _: made, ThreadCluster())


@pytest.fixture(scope="module")
def first(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    summary = run_without_teacher(corpus, out, **BY_CODE, samples=6, context=SHORT_CONTEXT)
    assert (summary.accepted, summary.teacher_calls) == (6, 0)
    return Run(out)


async def again(corpus, first, reply=None, window=131_072, **options):
    """The outcome of the first run's table under other settings, and the prompts sent."""
    recipe, _ = recipe_of(corpus, questions_from=first.folder.path, **options)
    teacher = DirectTeacher(reply or ScriptedTeacher(), window)
    outcome = await recipe.curate(next(first.samples(None)).table_id, teacher, teacher)
    for sample in outcome.samples:
        Auditor(outcome.tables[0], outcome.contexts[0]).check(sample)
    return outcome, teacher.prompts


def asked(samples):
    return [(sample.question, sample.answer, sample.context_id) for sample in samples]


async def test_executed_traces_of_every_shape_quote_their_evidence_and_pass_the_checks(corpus):
    outcome, prompts = await curate(corpus, LISTS[0], **BY_CODE, questions_per_table=33)
    assert (len(outcome.samples), prompts) == (33, [])
    assert len({sample.kind for sample in outcome.samples}) >= 6
    assert not [reject for reject in outcome.rejects if reject.stage == "trace"]
    for sample in outcome.samples:
        assert all(e.quote in sample.trace for e in sample.evidence if e.quote.startswith("- "))
        assert {*TRACE_CHECKS, "no_second_program", "no_tie"} <= set(sample.checks)
        assert not {"programs_agree", "altered_tables"} & set(sample.checks)


async def test_an_executed_trace_quotes_a_row_only_as_far_as_it_needs(tmp_path):
    rows = [("1961", "Low Tide", "Ash"), ("1948", "Far Bell", "Elm"), ("1975", "Gull", "Oak")]
    cells = "".join(f"|-\n| {year} || {name} || {label} Records\n" for year, name, label in rows)
    page = f'{{| class="wikitable"\n! Year !! Single !! Label\n{cells}|}}\n\n{"A band. " * 99}'
    corpus = wiki_corpus(tmp_path, [("Tern", page)])
    outcome, _ = await curate(
        corpus, "Tern", **BY_CODE, need_added_column=False, questions_per_table=30
    )
    traces = {sample.question: sample.trace for sample in outcome.samples}
    asked = 'Among the singles listed in the article "Tern", what is the difference between '
    trace = traces[f"{asked}the latest and the earliest year?"]
    assert findings(trace) == {"Low Tide has 1961.", "Far Bell has 1948.", "Gull has 1975."}
    assert trace.splitlines() == [
        "I need the year of each single.",
        "Then I must find the difference.",
        "Document 1 says: | 1961 | Low Tide |",
        "Low Tide has 1961.",
        "Document 1 says: | 1948 | Far Bell |",
        "Far Bell has 1948.",
        "Document 1 says: | 1975 | Gull |",
        "Gull has 1975.",
        "The later of 1961 and 1948 is 1961.",
        "The later of 1961 and 1975 is 1975.",
        "The difference is 1975 - 1948 = 27.",
        "Final answer: 27",
    ]
    by_label = [trace for question, trace in traces.items() if " label " in question]
    assert by_label
    assert all(" Records |" in trace for trace in by_label)


async def test_executed_traces_pass_under_headers_that_need_quoting(tmp_path):
    rows = zip(["Ash", "Elm", "Oak", "Yew"], ["East", "West"] * 2, [410, 95, 230, 770], strict=True)
    cells = "".join(f"|-\n| {name} || {side} || {size}\n" for name, side, size in rows)
    header = "! Ground<br>name !! Div. Name !! Avg. Attendance"
    page = f'{{| class="wikitable"\n{header}\n{cells}|}}\n\n{"A league. " * 99}'
    corpus = wiki_corpus(tmp_path, [("Tern", page)])
    outcome, _ = await curate(
        corpus, "Tern", **BY_CODE, need_added_column=False, questions_per_table=30
    )
    assert not [reject.detail for reject in outcome.rejects if reject.stage == "trace"]
    grouped = next(sample.trace for sample in outcome.samples if sample.kind == "grouping")
    assert 'is "East" for Ash and Oak.\n410 + 230 = 640.' in grouped


async def test_executed_traces_of_worded_questions_keep_their_second_program(corpus):
    outcome, prompts = await curate(corpus, LISTS[0], traces="executed", questions_per_table=2)
    assert "trace" not in {prompt.stage for prompt in prompts}
    assert len(outcome.samples) == 2
    for sample in outcome.samples:
        Auditor(outcome.tables[0], outcome.contexts[0]).check(sample)
        assert "programs_agree" in sample.checks
        assert CAVEATS.keys().isdisjoint(sample.checks)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT name FROM t ORDER BY size LIMIT 1", "established"),
        ("SELECT name FROM t ORDER BY size DESC LIMIT 1", "tie"),
        ("SELECT name FROM t LIMIT 1", "order_dependent"),
        ("SELECT sum(age) FROM t", "unread_cell"),
    ],
)
def test_a_query_alone_still_meets_the_gate(sql, reason):
    table = Table(
        ["name", "size", "age"], [["Ash", "9", "1"], ["Elm", "9", None], ["Oak", "2", "5"]]
    )
    assert check_query(table, sql).reason == reason


def test_verify_says_what_was_not_confirmed(first):
    result = CliRunner().invoke(app, ["verify", first.folder.path, "--json"])
    assert (result.exit_code, json.loads(result.stdout)["caveats"]) == (0, {"no_second_program": 6})
    assert "no second program" in CliRunner().invoke(app, ["verify", first.folder.path]).stdout


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda s: {"checks": [*s.checks, "programs_agree"]}, "wrong_checks"),
        (lambda s: {"checks": s.checks[1:]}, "wrong_checks"),
        (lambda s: {"trace": s.trace.replace(" |\n", " | |\n", 1)}, "trace_quotes"),
    ],
)
def test_the_audit_finds_a_claim_that_is_not_true(first, change, reason):
    sample = next(first.samples(None))
    auditor = Auditor(first.table(sample.table_id), first.context(sample.context_id))
    with pytest.raises(Rejected, match=reason):
        auditor.check(replace(sample, **change(sample)))


def test_answers_alone_are_made_from_an_earlier_run_with_no_teacher(corpus, first, tmp_path):
    run_without_teacher(corpus, tmp_path, questions_from=first.folder.path, traces="answer_only")
    samples = list(Run(tmp_path).samples(None))
    assert asked(samples) == asked(first.samples(None))
    assert all(sample.trace == f"Final answer: {sample.answer}" for sample in samples)
    assert CliRunner().invoke(app, ["verify", str(tmp_path)]).exit_code == 0


async def test_an_earlier_runs_plans_are_found_again(corpus, first):
    outcome, prompts = await again(corpus, first, traces="executed")
    assert (outcome.samples, prompts) == (list(first.samples(None)), [])


async def test_another_teacher_is_paid_only_for_traces_and_within_its_window(corpus, first):
    outcome, prompts = await again(corpus, first, window=3_400, trace_tokens=1_000)
    assert asked(outcome.samples) == asked(first.samples(None))
    assert [prompt.stage for prompt in prompts] == ["trace"] * 6
    seen, context = prompts[0].messages[-1]["content"], outcome.contexts[0]
    assert context.text not in seen
    assert all(e.quote in seen for sample in outcome.samples for e in sample.evidence)
    assert set(re.findall(r"(?m)^Document \d+: .+", seen)) <= set(context.text.splitlines())


@pytest.mark.parametrize("rejection", ["with", "without"])
async def test_sampled_traces_are_blind_and_never_called_checked(corpus, first, rejection):
    lucky = next(first.samples(None))

    def guess(body):
        knows = body["seed"] == 1 and lucky.question in body["messages"][0]["content"]
        return f"Document 99 has it.\nFinal answer: {lucky.answer if knows else 'Nowhere'}"

    outcome, prompts = await again(corpus, first, guess, traces=f"sampled_{rejection}_rejection")
    assert not any("Outline" in p.messages[-1]["content"] or not p.temperature for p in prompts)
    told = [
        (final_answer(s.trace), set(s.checks) & {*TRACE_CHECKS, *CAVEATS}) for s in outcome.samples
    ]
    always = {"no_second_program", "unchecked_reasoning"}
    if rejection == "with":
        assert told == [(lucky.answer, {*always, "trace_answer"})]
    else:
        assert told == [("Nowhere", {*always, "wrong_final_answer"})] * 6


async def test_a_checked_trace_cannot_be_passed_off_as_a_sampled_one(corpus, first):
    guessed, _ = await again(
        corpus, first, lambda _: "Final answer: Nowhere", traces="sampled_without_rejection"
    )
    forged = replace(guessed.samples[0], id=next(first.samples(None)).id)
    with pytest.raises(Rejected, match="altered"):
        Auditor(guessed.tables[0], guessed.contexts[0]).check(forged)


async def test_a_naive_context_has_the_same_questions_among_other_pages(corpus, first):
    outcome, _ = await again(corpus, first, traces="executed", context={"style": "naive"})
    before = list(first.samples(None))
    assert [s.question for s in outcome.samples] == [s.question for s in before]
    naive, realistic = outcome.contexts[0], first.context(before[0].context_id)
    assert set(naive.document_ids) != set(realistic.document_ids)
    assert naive.tokens == pytest.approx(realistic.tokens, rel=0.25)


async def test_one_split_can_be_curated_alone(corpus):
    title = next(title for title in LISTS if split_of("en", title) == "train")
    outcome, prompts = await curate(corpus, title, split="test")
    assert ([reject.reason for reject in outcome.rejects], prompts) == (["other_split"], [])


def test_a_preview_shows_only_the_calls_that_an_arm_makes(corpus, first):
    recipe, _ = recipe_of(corpus, questions_from=first.folder.path, traces="sampled_with_rejection")
    assert [p.stage for p in asyncio.run(recipe.preview(next(recipe.units())))] == ["trace"] * 6
    with pytest.raises(FactoryError, match="no teacher"):
        asyncio.run(recipe_of(corpus, **BY_CODE)[0].preview("any"))


def test_settings_that_cannot_work_are_refused(corpus, first):
    faults = {
        "follow a plan": {"traces": "executed", "proposer": "teacher"},
        "prose_attributes": {"proposer": "code", "prose_attributes": True},
        "seed was 0": {"questions_from": first.folder.path, "seed": 1},
        "not a run": {"questions_from": corpus},
    }
    for message, options in faults.items():
        with pytest.raises(FactoryError, match=message):
            recipe_of(corpus, **options)
