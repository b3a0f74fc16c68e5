"""What a job settles before its first stage. The cluster is described, and none is started."""

from contextlib import nullcontext

import pytest

from factory.cluster import ablations, capacity, pipeline, serve
from factory.cluster.ablation_arms import AblationSettings
from factory.cluster.capacity import NodeKind
from factory.cluster.pipeline import run_pilot, run_pipeline
from factory.cluster.pipeline_settings import PipelineSettings
from factory.errors import FactoryError
from factory.recipes.summary import Checkpoint, Summary, write_checkpoint
from factory.store.folder import Folder
from factory.store.run_lock import sole_writer
from factory.teacher.config import PAPER_MODEL
from tests.support.chat_models import write_model
from tests.support.wiki_corpus import wiki_corpus

SERVED = "http://127.0.0.1:1/v1"  # never called


class BeganError(Exception):
    pass


@pytest.fixture
def job(monkeypatch, tmp_path):
    def begin(*_):
        raise BeganError

    for module in (ablations, pipeline, serve):
        monkeypatch.setattr(module, "ray_session", nullcontext)
    monkeypatch.setattr(pipeline, "_ingest", begin)
    monkeypatch.setattr(ablations, "_curate", begin)
    monkeypatch.setattr(capacity, "gpu_nodes", list)
    monkeypatch.setattr(capacity, "cpu_nodes", lambda: [NodeKind({"CPU": 2, "memory": 16e9}, 1)])

    def settings(teacher, **sections):
        tables = {"paths": ["dump.xml"], "curate": {"teacher": teacher, "samples": 5}}
        return PipelineSettings.load(out=str(tmp_path / "out"), tables=tables, **sections)

    return settings


@pytest.mark.parametrize("run", [run_pilot, run_pipeline])
def test_a_teacher_that_cannot_fit_ends_the_job_before_ingest_unless_its_work_is_done(job, run):
    settings = job(PAPER_MODEL)
    with pytest.raises(FactoryError, match="65 GB of weights"):
        next(run(settings))
    done = Checkpoint(summary=Summary(accepted=5, units=9))
    write_checkpoint(Folder.at(settings.path("runs", "tables")), done)
    with pytest.raises(BeganError):
        next(run(settings))


def test_training_and_evaluation_that_cannot_fit_end_the_job_before_ingest(job, tmp_path):
    write_model(model := tmp_path / "model")
    judged = {"benchmarks": ["longseal"], "judge": PAPER_MODEL}
    for sections, cause in [
        ({"train": {"workers": 3}}, "asks for 3 workers, and there are at most 2 CPU"),
        ({"eval": {"model": {"form": "vllm"}}}, "never fit on the 0 GPU"),
        ({"eval": judged}, "65 GB of weights"),
    ]:
        with pytest.raises(FactoryError, match=cause):
            next(run_pipeline(job(SERVED, model=str(model), **sections)))
    with pytest.raises(BeganError):
        next(run_pipeline(job(SERVED, model=str(model), train={"workers": 2}, eval={})))


def test_an_arm_that_cannot_fit_ends_a_study_before_its_first_question(job, tmp_path):
    write_model(model := tmp_path / "model")
    corpus = wiki_corpus(tmp_path / "corpus", [("Tern", "A band. " * 99)])

    def study(**last):
        arms = [{"name": "base", "trained": False}, {"name": "last", **last}]
        places = {"corpus": corpus, "out": str(tmp_path / "out"), "model": str(model)}
        return AblationSettings.load(**places, curate={"teacher": SERVED}, arms=arms)

    for arm, cause in [
        ({"curate": {"teacher": PAPER_MODEL}}, "65 GB of weights"),
        ({"train": {"workers": 3}}, "asks for 3 workers"),
        ({"eval": {"model": {"form": "vllm"}}}, "never fit on the 0 GPU"),
    ]:
        with pytest.raises(FactoryError, match=f"(?s)^last: .*{cause}"):
            ablations.run_ablations(study(**arm))
    with pytest.raises(BeganError):
        ablations.run_ablations(study())


def test_output_is_kept_out_of_rays_copy_of_the_checkout(tmp_path, monkeypatch):
    copy = tmp_path / "runtime_resources/working_dir_files/_ray_pkg_1"
    (copy / "begun").mkdir(parents=True)
    monkeypatch.chdir(copy)
    with pytest.raises(FactoryError, match="does not last"):
        PipelineSettings.load(out="runs/new", tables={"corpus": "c"})
    with pytest.raises(FactoryError, match="does not last"), sole_writer(Folder.at("scores")):
        pass
    for out in ("begun", "s3://bucket/out", str(tmp_path / "out")):
        assert PipelineSettings.load(out=out, tables={"corpus": "c"}).path("a") == f"{out}/a"
