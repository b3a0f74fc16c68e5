import json
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from factory.cluster import ablations, data
from factory.cluster.ablation_arms import AblationSettings
from factory.errors import FactoryError
from factory.recipes.splits import split_of
from factory.store.run import Run
from tests.support.evaluating import run_eval
from tests.support.generated_wiki import pages
from tests.support.scripted_server import ScriptedServer
from tests.support.toy_run import ThreadCluster
from tests.support.wiki_corpus import SHORT_CONTEXT, wiki_corpus

PAPER = Path(__file__).parents[2] / "jobs/ablations.yaml"
BASE = {"name": "base", "trained": False}


def study(*arms, **settings):
    return AblationSettings.load(corpus="c", out="o", model="small", arms=[BASE, *arms], **settings)


def test_the_papers_arms_share_one_set_of_questions():
    settings = AblationSettings.load(PAPER, out="o")
    plans = {plan.name: plan for plan in settings.plans()}
    sources = {name: p.curate.questions_from for name, p in plans.items() if p.curate}
    assert sources.pop("executed") is None
    assert set(sources.values()) == {"o/runs/questions"}
    assert settings.questions().traces == "answer_only"
    assert plans["subset_100"].run == plans["back_translation"].run != plans["qa_only"].run
    assert plans["self_distillation"].curate.teacher.model == settings.model
    assert plans["naive_context"].curate.context.max_tokens == 98_304
    assert (plans["prompting"].run, plans["prompting"].eval.mode) == (None, "prompting")


def test_the_student_does_not_inherit_the_teachers_server():
    teacher = {"url": "http://127.0.0.1:1/v1", "api_key_env": "KEY"}
    _, own = study({"name": "own", "self_distilled": True}, curate={"teacher": teacher}).plans()
    assert (own.curate.teacher.model, own.curate.teacher.url) == ("small", None)


@pytest.mark.parametrize(
    ("arm", "message"),
    [
        ({"name": "Base"}, "a name of its own"),
        ({"name": "../up"}, "arms.1.name"),
        ({"name": "a", "curate": {"traces": "best"}}, "a: curate: .*traces"),
        ({"name": "a", "train": {"path": 1}}, "a: train: .*path"),
        ({"name": "a", "trained": False, "train": {"epochs": 2}}, "not trained"),
    ],
)
def test_a_bad_arm_is_named_before_any_work(arm, message):
    with pytest.raises(FactoryError, match=message):
        study(arm).plans()


def test_a_study_ends_on_the_table_of_its_arms(tmp_path, monkeypatch):
    """Curation and scoring are real. The "trained" model is a server that knows the answers."""
    wiki = list(pages(16))
    by_split = {split_of("en", page[0]): page for page in wiki if "Railway" in page[0]}
    corpus = wiki_corpus(tmp_path / "c", [*wiki[:-16], *by_split.values()])
    out, trained = tmp_path / "out", {}

    def train(runs, model, out, settings):
        trained[out] = list(Run(runs[0]).samples(None))
        return SimpleNamespace(data=SimpleNamespace(samples=len(trained[out])))

    def evaluate(benchmarks, model, out, settings):
        known = list(Run(benchmarks[0].path).samples("test")) if model in trained else []

        def reply(body):
            asked = (s for s in known if s.question in body["messages"][-1]["content"])
            return next((sample.trace for sample in asked), "Final answer: nothing")

        with ScriptedServer(reply) as server:
            return run_eval(benchmarks, server, out)

    monkeypatch.setattr(data, "RayCluster", ThreadCluster)
    for name, value in {
        "ray_session": nullcontext,
        "_check_fit": lambda *_: None,
        "train_model": train,
        "evaluate": evaluate,
    }.items():
        monkeypatch.setattr(ablations, name, value)
    context = SHORT_CONTEXT | {"tokenizer": "HuggingFaceTB/SmolLM2-135M-Instruct"}
    curate = {"proposer": "code", "questions_per_table": 3, "context": context}
    settings = study({"name": "executed", "curate": {"traces": "executed"}}, curate=curate)
    settings = settings.model_copy(update={"corpus": corpus, "out": str(out)})
    result = ablations.run_ablations(settings)

    [samples] = trained.values()
    assert [(s.split, "trace_verbatim" in s.checks) for s in samples] == [("train", True)] * 3
    assert result.table().splitlines()[2:] == [
        "| base |  | 0.00 | 0.00 |  |  |",
        "| executed | 3 | 100.00 | 100.00 | +100.00 | 1 |",
    ]
    assert json.loads((out / "ablations.json").read_text())["arms"][1]["name"] == "executed"
    with pytest.raises(FactoryError, match="base was tested on held_out"):
        ablations.run_ablations(settings.model_copy(update={"held_out": False}))
