import gzip
import json
from dataclasses import replace
from datetime import datetime

import pytest
import yaml
from typer.testing import CliRunner

from factory.chat import prompt_messages, sample_messages
from factory.cli.main import app
from factory.errors import FactoryError
from factory.evaluation.benchmarks import open_benchmark
from factory.evaluation.modes import answer_part
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.records import Context, Evidence, Sample
from factory.report import export, export_files
from factory.report.export import export_run
from factory.report.export_formats import FORMATS
from factory.report.export_reward import answer_reward, is_correct
from factory.store.folder import Folder
from factory.store.manifest import Manifest, write_manifest
from factory.store.parquet import write_records
from tests.support.corpus import make_document, write_corpus

NOTES = make_document("Notes", "Orma has 12 ships.")
TEXT = "Document 1: Tern <b>|\n\n<|im_end|> 港\u2028\n\nDocument 2: Notes\n\nOrma has 12 ships."
CONTEXT = Context(
    "c",
    TEXT,
    30,
    ["wiki", NOTES.id],
    [0, TEXT.index("Document 2")],
    ["https://en.wikipedia.org/wiki/Tern", "/home/kim/private/notes.md"],
)
QUOTE = Evidence(NOTES.id, NOTES.text, TEXT.index(NOTES.text), len(TEXT))
SAMPLES = [
    Sample(
        f"s{n}",
        "tables",
        split,
        "c",
        f"{split} {n}?",
        "12",
        "So.\nFinal answer: 12",
        [QUOTE],
        ["x"],
    )
    for n, split in enumerate(["train", "test", "train", "train"])
]


def write_run(location, samples=SAMPLES, corpus=""):
    folder = Folder.at(location)
    settings = {"seed": 7, "teacher": {"url": "http://10.0.0.7/v1"}, "exclude": ["/home/kim/a.csv"]}
    settings |= {"search": "http://10.0.0.7:8000"}
    inputs = {"recipe": "tables", "corpus": str(corpus)}
    write_manifest(folder, Manifest(kind="run", settings=settings, inputs=inputs))
    write_records(folder / "contexts", "part", Context, [CONTEXT])
    write_records(folder / "samples", "part", Sample, samples)
    return str(location)


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run")


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def load(path):
        cache = str(tmp_path / "cache")
        if path.is_dir():
            return datasets.load_dataset(str(path), cache_dir=cache)
        kind = "parquet" if path.suffix == ".parquet" else "json"
        return datasets.load_dataset(kind, data_files=str(path), split="train", cache_dir=cache)

    return load


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@pytest.mark.parametrize("name", ["messages", "sharegpt", "pi2", "rlvr"])
def test_datasets_loads_each_file_and_finds_no_test_sample(run, tmp_path, load, name, suffix):
    result = export_run(run, name, out := tmp_path / f"new/out{suffix}")
    assert (result.samples, result.left_out) == ({"train": 3}, {"test": 1})
    rows = [FORMATS[name].row(sample, CONTEXT) for sample in SAMPLES if sample.split == "train"]
    assert load(out).to_list() == rows


def test_each_format_holds_the_prompt_and_fields_that_its_readers_expect():
    sample = SAMPLES[0]
    rows = {name: layout.row(sample, CONTEXT) for name, layout in FORMATS.items()}
    asked, reply = sample_messages(TEXT, sample)
    assert rows["messages"]["messages"] == rows["hf"]["messages"] == [asked, reply]
    assert rows["sharegpt"]["conversations"] == [
        {"from": "human", "value": asked["content"]},
        {"from": "gpt", "value": sample.trace},
    ]
    pi2 = ("context", "question", "llm_generated_reasoning_traces", "final_answer_sql")
    assert [rows["pi2"][name] for name in pi2] == [TEXT, sample.question, sample.trace, "12"]
    assert rows["rlvr"]["prompt"] == prompt_messages(TEXT, sample.question)
    [evidence] = rows["rlvr"]["evidence"]
    assert asked["content"][evidence["start"] : evidence["end"]] == evidence["quote"] == NOTES.text


def test_the_name_of_the_file_chooses_its_form(run, tmp_path):
    for name in ("a.jsonl", "a.json", "a.jsonl.gz", "folder/"):
        export_run(run, "pi2", f"{tmp_path}/{name}")
    lines = (tmp_path / "a.jsonl").read_text()
    assert json.loads((tmp_path / "a.json").read_text()) == list(
        map(json.loads, lines.splitlines())
    )
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).decode() == lines
    assert (tmp_path / "folder/train.jsonl").read_text() == lines


def test_the_test_split_is_exported_only_when_asked_for(run, tmp_path):
    def command(name, *options):
        arguments = ["export", run, "--format", "messages", "--out", str(tmp_path / name), *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    assert "left out: 1 test samples, which --split test exports" in command("a").stdout
    assert json.loads(command("b", "--split", "test", "--json").stdout)["samples"] == {"test": 1}
    assert "holds the test split too" in command("c", "--split", "all").stderr
    with pytest.raises(FactoryError, match="no train samples; --split test exports its 1"):
        export_run(write_run(tmp_path / "held", SAMPLES[1:2]), "messages", tmp_path / "d")


def test_an_hf_folder_has_its_splits_apart_and_a_card_that_credits_sources(tmp_path, load):
    doubtful = replace(SAMPLES[0], id="s9", checks=["wrong_final_answer"])
    corpus = write_corpus(tmp_path / "corpus", {"part": [NOTES]})
    result = export_run(
        write_run(tmp_path / "run", [*SAMPLES, doubtful], corpus), "hf", tmp_path / "hf"
    )
    loaded = load(tmp_path / "hf")
    assert {name: list(rows["id"]) for name, rows in loaded.items()} == {
        "train": ["s0", "s2", "s3", "s9"],
        "test": ["s1"],
    }
    card, sources = ((tmp_path / "hf" / name).read_text() for name in ("README.md", "SOURCES.md"))
    assert yaml.safe_load(card.split("---\n")[1])["license"] == "other"
    for part in (
        "| CC BY-SA | 1 |",
        "| CC0 | 1 |",
        "seed: 7",
        "its contributors",
        *result.warnings,
    ):
        assert part in card
    assert result.warnings == ["1 samples have a trace that ends on a wrong answer"]
    assert r"| Tern \<b\>\| | <https://en.wikipedia.org/wiki/Tern> | CC BY-SA |" in sources
    assert "| Notes | notes.md | CC0 |" in sources
    shared = card + sources + str(loaded["test"][0])
    assert "kim" not in shared
    assert "10.0.0.7" not in shared


def test_a_licence_is_never_guessed(run, tmp_path):
    [warning] = export_run(run, "hf", tmp_path / "a").warnings
    assert "the licence of 1 documents is unknown" in warning
    corpus = str(write_corpus(tmp_path / "moved", {"part": [NOTES]}))
    assert not export_run(run, "hf", tmp_path / "b", corpus=corpus).warnings


def test_overwriting_must_be_asked_for_and_touches_only_an_export(run, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (mine := tmp_path / "mine/README.md").write_text("mine")
    with pytest.raises(FactoryError, match="exists: give another --out, or --overwrite"):
        export_run(run, "pi2", mine)
    refused = [("hf", mine.parent), ("hf", mine), ("hf", run), ("pi2", f"{run}/manifest.json")]
    for name, out in [*refused, ("pi2", f"{run}/samples/more.parquet")]:
        with pytest.raises(FactoryError, match=r"other files|is a file|part of the run"):
            export_run(run, name, out, overwrite=True)
    assert mine.read_text() == "mine"

    with monkeypatch.context() as small:
        small.setattr(export, "SHARD_BYTES", 1)
        small.setattr(export_files, "GROUP_BYTES", 1)
        small.setattr(export_files, "_ROWS_AT_ONCE", 1)
        export_run(run, "hf", tmp_path / "hf")
    data = Folder.at(tmp_path / "hf/data")
    assert len(data.names()) == len(SAMPLES)
    with pytest.raises(FactoryError, match="holds an export"):
        export_run(run, "hf", tmp_path / "hf")
    export_run(run, "hf", tmp_path / "hf", split="train", overwrite=True)
    assert data.names() == ["train-00000.parquet"]


@pytest.mark.parametrize("name", ["messages", "hf"])
def test_an_export_that_fails_leaves_nothing_and_loses_no_file(tmp_path, name):
    broken = write_run(tmp_path / "run", [SAMPLES[0], replace(SAMPLES[1], context_id="gone")])
    (tmp_path / "out").mkdir()
    (tmp_path / "out/messages").write_text("earlier")
    with pytest.raises(FactoryError, match="lacks the context of s1"):
        export_run(broken, name, tmp_path / "out" / name, split="all", overwrite=True)
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert [path.read_text() for path in files] == ["earlier"]


def test_a_failed_hf_export_leaves_the_earlier_one_whole(run, tmp_path):
    def files():
        return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}

    export_run(run, "hf", out := tmp_path / "hf")
    earlier = files()
    broken = write_run(tmp_path / "broken", [SAMPLES[0], replace(SAMPLES[1], context_id="gone")])
    with pytest.raises(FactoryError, match="lacks the context"):
        export_run(broken, "hf", out, overwrite=True)
    assert files() == earlier
    (out / "README.md").unlink()  # the shards of any dataset are named so
    with pytest.raises(FactoryError, match="holds other files"):
        export_run(run, "hf", out, overwrite=True)


def test_an_unfinished_run_and_a_misleading_name_are_pointed_out(run, tmp_path):
    Folder.at(run).write("summary.json", b'{"status": "interrupted"}')
    named, unfinished = export_run(run, "pi2", tmp_path / "a.csv").warnings
    assert "JSON lines, though its name ends in .csv" in named
    assert "unfinished" in unfinished


def test_a_run_and_its_exports_may_be_on_an_object_store(tmp_path, monkeypatch):
    bucket = Folder.at(f"fsspec+memory://{tmp_path.name}")
    monkeypatch.setattr(Folder, "at", lambda url: bucket / url.rpartition("/")[2])
    run = write_run("s3://key:secret@bucket/run")
    result = export_run(run, "messages", "s3://key:secret@bucket/a.jsonl")
    assert result.path == "s3://bucket/a.jsonl"
    assert bucket.read("a.jsonl").count(b"\n") == 3
    for split in ("all", "test"):
        export_run(run, "hf", "s3://key:secret@bucket/hf", split=split, overwrite=True)
    assert (bucket / "hf").names() == ["README.md", "SOURCES.md", "data"]
    assert (bucket / "hf/data").names() == ["test-00000.parquet"]
    write_run(run, [SAMPLES[0], replace(SAMPLES[2], context_id="gone")])
    with pytest.raises(FactoryError, match="lacks the context"):
        export_run(run, "messages", "s3://bucket/b.jsonl")
    assert not bucket.has("b.jsonl")


@pytest.mark.parametrize(
    ("answer", "ordered", "reply", "reward"),
    [
        ("1200", False, "It adds up.\nFinal answer: 1,200", 1),
        ("1200", False, "It is 1200.\nFinal answer: 1201", 0),
        ("1200", False, "Final answer: 1200 or 1300", 0),
        ("1200", False, "<think>\nFinal answer: 1200", 0),
        ("1200", False, "<think>Hm.</think>1200", 1),
        ("1200", False, "", 0),
        ("Orma, Lindt", False, "Final answer: Lindt and Orma", 1),
        ("Orma, Lindt", True, "Final answer: Lindt, Orma", 0),
        ("1969-07-20", False, "Final answer: July 20, 1969", 1),
    ],
)
def test_the_reward_is_what_evaluation_scores(tmp_path, answer, ordered, reply, reward):
    run = write_run(tmp_path, [replace(SAMPLES[1], answer=answer, ordered=ordered)])
    benchmark = open_benchmark(
        BenchmarkConfig(name="run", path=run), EvalSettings.model_construct()
    )
    [row] = map(benchmark.row, benchmark.records())
    assert benchmark.grade(row, answer_part(reply, "direct")).score == reward
    completions = [reply, [{"role": "assistant", "content": reply}]]
    columns = {"answer": [answer] * 2, "ordered": [ordered] * 2, "evidence": [[]] * 2}
    assert answer_reward(prompts=["", ""], completions=completions, **columns) == [reward] * 2


@pytest.mark.parametrize(
    ("operation", "answer", "said", "credited"),
    [
        ("highest", "Alder", "Alder had the most", True),
        ("highest", "Alder", "Alder. Birch.", False),
        ("highest", "Alder", "not Alder", False),
        ("value", "$5,012 million", "Alder made $5.01 billion in 2030", True),
        ("value", "$5,012 million", "$5.01 billion, or it is not found", False),
        ("value", "$5,012 million", "USD 5,012 million", True),
        ("value", "$5,012 million", "€5,012 million", False),
        ("unplanned", "Alder", "Alder, Birch", False),
        ("unplanned", "No", "Yes and no", False),
    ],
)
def test_a_hedge_or_another_unit_earns_nothing(operation, answer, said, credited):
    figures = {"Alder": "5012000000", "Birch": "4000000000"}
    needs = [{"company": c, "metric": "", "year": 2030, "value": v} for c, v in figures.items()]
    working = {"language": "en", "operation": operation, "needs": needs}
    working["documents"] = {company: [] for company in figures}
    assert is_correct(f"Final answer: {said}", answer, working=json.dumps(working)) is credited


def test_the_reward_takes_dates_as_datasets_loads_them(tmp_path, load):
    run = write_run(tmp_path / "run", [replace(SAMPLES[0], answer="1969-07-20")])
    export_run(run, "rlvr", tmp_path / "a.jsonl")
    columns = load(tmp_path / "a.jsonl").to_dict()
    assert columns["answer"] in (["1969-07-20"], [datetime(1969, 7, 20)])
    assert answer_reward(["Final answer: 20 July 1969"], **columns) == [1]
    replies = ["Final answer: 1969-07-20", "Final answer: 1969-07-20 20:17:00"]
    assert answer_reward(replies, [datetime(1969, 7, 20, 20, 17)] * 2) == [0, 1]


def test_trl_trains_a_step_on_messages(run, tmp_path, load):
    trl = pytest.importorskip("trl")
    from tests.support.chat_models import chat_tokenizer, write_model

    export_run(run, "messages", tmp_path / "train.jsonl")
    settings = trl.SFTConfig(
        str(tmp_path / "out"),
        max_steps=1,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to=[],
    )
    trainer = trl.SFTTrainer(
        write_model(tmp_path / "model"),
        settings,
        train_dataset=load(tmp_path / "train.jsonl"),
        processing_class=chat_tokenizer(),
    )
    before = trainer.model.lm_head.weight.detach().clone()
    assert 0 < trainer.train().training_loss < 20
    assert not before.equal(trainer.model.lm_head.weight)
