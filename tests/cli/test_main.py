import json
import re
import sys
from contextlib import nullcontext

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from factory.cli import main
from factory.errors import FactoryError
from factory.recipes.summary import Checkpoint, Summary, write_checkpoint
from factory.store.folder import Folder
from factory.store.manifest import Manifest, write_manifest


def test_an_error_is_one_harmless_line(monkeypatch):
    def fail(**_):
        raise FactoryError("s3://key:secret@bucket/a holds\n\x1b[2Jnothing")

    monkeypatch.setattr(main, "app", fail)
    with pytest.raises(SystemExit) as caught:
        main.main()
    assert caught.value.code == "error: s3://bucket/a holds [2Jnothing"


def commands(command=None, words=()):
    command = command or get_command(main.app)
    yield list(words), command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


def test_every_command_has_json_and_whole_help():
    for words, command in commands():
        if hasattr(command, "commands"):
            listing = CliRunner().invoke(main.app, [*words, "-h"]).stdout.partition("Commands:")[2]
            assert listing, words
            assert "..." not in listing, words
        else:
            assert ["--json"] in [parameter.opts for parameter in command.params], words
            assert all(parameter.help for parameter in command.params), words


def test_version():
    printed = CliRunner().invoke(main.app, ["--version"]).stdout
    assert re.fullmatch(r"reasoning-factory \d+\.\d+\S*\n", printed)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ingest wiki absent --out new", "absent does not exist"),
        ("ingest filings absent --out new", "absent does not exist"),
        ("ingest tables absent --out new", "absent does not exist"),
        ("train absent --model m --out new", "absent does not exist"),
        ("curate tables run --out new", "is a run, not a corpus"),
        ("curate tables corpus --out corpus", "is a corpus, not a run"),
        ("curate tables corpus --out new --config bad.yaml", "sampels"),
        ("curate tables corpus --out new --teacher ./absent", "no such folder"),
        ("curate filings corpus --out new --judge ./absent", "no such folder"),
        ("demo --out corpus", "is a corpus, not a run"),
        ("demo --out new --teacher ./absent", "no such folder"),
        ("demo --out new --teacher URL", "cannot reach the teacher"),
        ("serve run", "is a run, not a corpus"),
        ("serve corpus --student ./absent", "no such folder"),
        ("serve corpus --teacher URL", "cannot reach the teacher"),
    ],
)
def test_a_usual_mistake_is_named_without_ray(line, cause, tmp_path, monkeypatch, closed_port):
    monkeypatch.chdir(tmp_path)
    for kind in ("corpus", "run"):
        write_manifest(Folder.at(kind), Manifest(kind=kind))
    (tmp_path / "bad.yaml").write_text("sampels: 3")
    for name in ("data", "ingest", "local", "serve_pai", "train"):
        monkeypatch.setitem(sys.modules, f"factory.cluster.{name}", None)  # its import would fail
    words = line.replace("URL", f"http://127.0.0.1:{closed_port}/v1").split()
    with pytest.raises(FactoryError, match=cause):
        CliRunner().invoke(main.app, words, catch_exceptions=False)
    assert {path.name for path in tmp_path.iterdir()} == {"corpus", "run", "bad.yaml"}


@pytest.mark.parametrize(
    ("recipe", "kind", "cause"),
    [("filings", "wiki", "no financial reports"), ("tables", "filing", "only financial reports")],
)
def test_the_other_recipes_corpus_is_refused(recipe, kind, cause, tmp_path, monkeypatch):
    corpus = Folder.at(tmp_path / "corpus")
    write_manifest(corpus, Manifest(kind="corpus"))
    (tmp_path / "corpus/documents").mkdir()
    pq.write_table(pa.table({"id": ["a"], "kind": [kind]}), corpus.file("documents/0.parquet"))
    monkeypatch.setitem(sys.modules, "factory.cluster.data", None)
    words = ["curate", recipe, corpus.path, "--out", str(tmp_path / "run")]
    with pytest.raises(FactoryError, match=cause):
        CliRunner().invoke(main.app, words, catch_exceptions=False)


def test_a_job_prints_only_its_stages_results_as_json(tmp_path, monkeypatch):
    stored = {
        "runs/tables": ("summary.json", {"accepted": 5}),
        "model": ("summary.json", {"steps": 2}),
        "evals/base": ("results.json", {"average": 10}),
        "evals/trained": ("results.json", {"average": 20}),
    }

    def run_pipeline(settings):
        for stage, (name, result) in stored.items():
            Folder.at(settings.path(stage)).write(name, json.dumps(result).encode())
            yield f"{stage} is done"

    monkeypatch.setattr("factory.cluster.pipeline.run_pipeline", run_pipeline)
    (tmp_path / "job.yaml").write_text("{tables: {corpus: c}, model: m, train: {}, eval: {}}")
    words = ["run", "--config", str(tmp_path / "job.yaml"), "--out", str(tmp_path), "--json"]
    result = CliRunner().invoke(main.app, words, catch_exceptions=False)
    assert json.loads(result.stdout) == {stage: found for stage, (_, found) in stored.items()}
    assert "model is done" in result.stderr


def test_a_pilot_prints_its_projection_as_json(tmp_path, monkeypatch):
    summary = Summary(accepted=4, units=100, units_done=10)
    write_checkpoint(Folder.at(tmp_path / "runs/tables"), Checkpoint(summary=summary))
    monkeypatch.setattr("factory.cluster.pipeline.ray_session", nullcontext)
    for stage in ("check_curation", "_curate"):
        monkeypatch.setattr(f"factory.cluster.pipeline.{stage}", lambda *_: None)
    (tmp_path / "job.yaml").write_text(f"{{tables: {{corpus: c}}, out: {tmp_path}}}")
    words = ["run", "--config", str(tmp_path / "job.yaml"), "--pilot", "--json"]
    result = CliRunner().invoke(main.app, words, catch_exceptions=False)
    assert json.loads(result.stdout)["runs/tables"]["corpus_gives"] == 40
