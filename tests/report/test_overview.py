import json
import subprocess
import sys
from dataclasses import replace

import pytest

from factory.errors import FactoryError
from factory.records import Context, Sample
from factory.report import learning
from factory.report.catalogue import read_catalogue
from factory.report.distributions import distributions
from factory.report.source_names import public_name, title_of
from factory.report.topics import topic_of
from factory.store.folder import Folder
from factory.store.manifest import Manifest, write_manifest
from factory.store.run import Run
from tests.report.runs import factory, table_records, write_run


def write_model(path, losses):
    write_manifest(Folder.at(path), Manifest(kind="model"))
    rows = (json.dumps({"step": step, "loss": loss}) for step, loss in enumerate(losses, 1))
    (path / "metrics.jsonl").write_text("".join(f"{row}\n" for row in rows) + '{"step": ')
    return path


@pytest.mark.parametrize(
    ("source", "headings", "topic"),
    [
        ("https://en.wikipedia.org/wiki/List_of_cities_in_Peru", "", "Geography and transport"),
        ("a/sport.xml#1972 presidential election", "City", "History, politics and conflict"),
        ("a/dump.xml#Ada Quill", "Filmography Year Role", "Entertainment and media"),
        ("https://zh.wikipedia.org/wiki/%E5%B1%B1", "名称", "Other"),
    ],
)
def test_a_topic_comes_from_the_title_before_the_headings(source, headings, topic):
    assert topic_of(title_of(source), headings) == topic


@pytest.mark.parametrize(
    ("source", "public", "title"),
    [
        ("/home/kim/dump.xml.bz2#AC/DC", "dump.xml.bz2#AC/DC", "AC/DC"),
        ("/home/kim/dump#Orma", "dump#Orma", "Orma"),
        ("/home/c#/kim/towns.xlsx#Sheet1", "towns.xlsx#Sheet1", "towns.xlsx: Sheet1"),
        ("s3://bucket/#1/kim/notes.md", "notes.md", "notes.md"),
        ("https://kim:word@wiki.example/wiki/A_b", "https://wiki.example/wiki/A_b", "A b"),
    ],
)
def test_a_source_is_named_without_its_folders_or_password(source, public, title):
    assert (public_name(source), title_of(source)) == (public, title)


def test_the_command_gives_the_cost_at_the_given_prices(tmp_path):
    run = write_run(tmp_path, table_records())
    assert factory("report", run)["cost"] is None
    assert factory("report", run, "--prompt-price", 1.5, "--hour-price", 6)["cost"] == 7.5


def test_distributions_count_every_sample(tmp_path):
    tokens = {"c0": 1024, "c1": 1025, "c2": 8192}
    records = [
        replace(r, tokens=tokens[r.id]) if isinstance(r, Context) else r for r in table_records()
    ]
    found = distributions(read_catalogue(Run(write_run(tmp_path, records))).entries)
    assert found.context_tokens == [("0–1K", 2), ("1–2K", 2), ("2–4K", 0), ("4–8K", 2)]
    assert found.ratings == {"complexity": {5: 2, 3: 4}, "naturalness": {5: 6}}
    assert found.all_fives == {"train": 1, "test": 1}
    assert found.page_topics == [("Geography and transport", 1)]
    assert (found.lengths[0].median, found.lengths[0].most) == (1025, 8192)


def test_a_long_curve_is_averaged_and_a_diverged_step_is_counted(tmp_path):
    model = write_model(tmp_path / "model", [*[1, 3] * 400, float("nan")])
    (training,) = learning.trainings(Folder.at(tmp_path), [str(model)])
    (curve,) = training.charts[0].curves
    assert (training.steps, training.unplotted, curve.last) == (801, 1, 3)
    assert [value for _, value in curve.points] == [2] * 400


def test_a_run_with_nothing_in_it_has_a_report_but_no_review(tmp_path):
    write_manifest(Folder.at(tmp_path), Manifest(kind="run"))
    assert factory("report", tmp_path)["samples"] == 0
    with pytest.raises(FactoryError, match="has no samples"):
        factory("review", "draw", tmp_path)


def test_wrong_inputs_are_named_and_the_last_report_stays(tmp_path):
    run = write_run(tmp_path / "run", table_records())
    factory("report", run)
    before = (run / "report.html").read_bytes()
    write_manifest(Folder.at(tmp_path / "eval"), Manifest(kind="evaluation"))
    for options, message in [
        (["--include", "s99"], "has no sample s99"),
        (["--train", run], "is a run, not a model"),
        (["--train", write_model(tmp_path / "model", ["high"])], "metrics.jsonl is damaged"),
        (["--eval", tmp_path / "eval"], "is unfinished"),
    ]:
        with pytest.raises(FactoryError, match=message):
            factory("report", run, *options)
    assert (run / "report.html").read_bytes() == before
    bare = write_run(tmp_path / "bare", [r for r in table_records() if isinstance(r, Sample)])
    with pytest.raises(FactoryError, match="lacks the context or table of sample s0"):
        factory("report", bare)


def test_curves_are_drawn_without_torch_or_ray(tmp_path):
    run = write_run(tmp_path, table_records())
    write_model(run / "model", [2, 1])
    code = "from factory.report.overview import *; import sys; write_report(sys.argv[1], 1)"
    listing = [sys.executable, "-c", f"{code}; print(*sys.modules)", run]
    assert not set(subprocess.check_output(listing, text=True).split()) & {"torch", "ray"}
    assert 'points="50.00,0.00 100.00,50.00 "' in (run / "report.html").read_text()
