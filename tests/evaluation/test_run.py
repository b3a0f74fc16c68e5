import gzip
import json

import pytest

from factory.chat import prompt_messages
from factory.errors import FactoryError
from factory.evaluation import store
from factory.evaluation.display import describe_results
from factory.evaluation.resuming import Agreement
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.recipes.filings.working import Need, Working
from factory.store.folder import Folder
from tests.support.evaluating import (
    OneWorker,
    code_rows,
    predictions,
    prompts,
    read_code,
    run_eval,
    write_rows,
    write_run,
)
from tests.support.scripted_server import Latency, ScriptedServer


@pytest.fixture
def rows(tmp_path):
    return write_rows(tmp_path / "codes.jsonl", code_rows())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def server():
    with ScriptedServer(read_code) as running:
        yield running


def test_a_run_is_asked_with_the_prompt_of_training(tmp_path, out, server):
    test, train = code_rows()[:6], code_rows()[6:]
    results = run_eval([write_run(tmp_path / "run", test, train)], server, out)
    result = results.benchmarks["run"]
    assert (results.average, result.rows, result.contexts) == (100, 6, 3)
    assert result.breakdowns["context tokens"]["1-2K"].rows == 6
    sent = [body["messages"] for _, body in server.requests]
    assert all(prompt_messages(row["context"], row["question"]) in sent for row in test)


def test_the_average_is_unweighted_and_keeps_earlier_benchmarks(rows, tmp_path, out, server):
    run_eval([rows], server, out)
    wrong = write_rows(tmp_path / "w.jsonl", [code_rows()[0] | {"answer": 77}])
    results = run_eval([f"hard={wrong}"], server, out)
    assert {name: r.score for name, r in results.benchmarks.items()} == {
        "codes.jsonl": 100,
        "hard": 0,
    }
    assert results.average == 50


def test_each_context_is_read_once_while_several_are_in_flight(tmp_path, out):
    rows = write_rows(tmp_path / "rows.jsonl", code_rows(contexts=24, questions=5))
    # The cache holds a third of the contexts.
    options = {"latency": Latency(fixed=0.01), "cache_tokens": 10_000}
    with ScriptedServer(read_code, **options) as server:
        result = run_eval([rows], server, out, cache_tokens=6000).benchmarks["rows.jsonl"]
    assert result.score == 100
    assert result.cached_tokens > 0.72 * result.prompt_tokens  # at best, four in five
    assert server.most_present > 5
    assert len({body["prompt_cache_key"] for _, body in server.requests}) == 24


def test_cut_and_failed_rows_are_stored_counted_and_not_tried_again(rows, out):
    faults = {"0x0?": "cut", "0x1?": "reasoning_only", "0x2?": 400}

    def fault(body, times_seen):
        return next((f for key, f in faults.items() if key in str(body)), None)

    with ScriptedServer(read_code, fault) as server:
        results = run_eval([rows], server, out, max_new_tokens=50)
    result = results.benchmarks["codes.jsonl"]
    assert (result.cut, result.failures, result.rows) == (2, {"teacher_refused": 1}, 9)
    assert result.score == pytest.approx(100 * 6 / 9)
    asked = [body for _, body in server.requests if "box" in str(body)]
    assert [(body["max_tokens"], body["temperature"]) for body in asked] == [(50, 0)] * 9
    stored = predictions(out)
    assert stored["0x0"].reply.startswith("I look")
    assert (stored["0x1"].reply, stored["0x1"].output_tokens) == ("", 4)
    assert "Failed rows score 0." in describe_results(results)


@pytest.mark.parametrize("model", [{}, {"window": 2000}])
def test_a_long_context_loses_its_middle_alike_for_its_questions(tmp_path, out, model):
    rows = [row | {"context": row["context"] + "THE END"} for row in code_rows(1, padding=3000)]
    with ScriptedServer(read_code, window=8000 if model else 2000) as server:
        path = write_rows(tmp_path / "r.jsonl", rows)
        result = run_eval([path], server, out, model=model).benchmarks["r.jsonl"]
    assert (result.truncated, result.score) == (3, 100)
    assert list(result.breakdowns["context tokens"]) == ["8-16K"]
    [context] = {prompt.partition("Question:")[0] for prompt in prompts(server)}
    assert 3500 < len(context) < 8000
    assert context.endswith("THE END\n\n")


def test_a_server_that_counts_more_tokens_gets_a_shorter_cut(rows, out):
    def fault(body, times_seen):
        return 400 if len(str(body)) > 3000 else None

    with ScriptedServer(read_code, fault, error_message="prompt is too long") as server:
        result = run_eval([rows], server, out).benchmarks["codes.jsonl"]
    assert (result.truncated, result.failed, result.score) == (9, 0, 100)


def test_an_outage_stops_the_run_and_only_the_rest_is_asked_for_again(rows, out):
    with ScriptedServer(read_code) as server:
        server.fault = lambda body, seen: 503 if server.usage["calls"] >= 4 else None
        options = {"outage_seconds": 0.2, "model": {"concurrency": 1}}
        with pytest.raises(FactoryError, match="not answering"):
            run_eval([rows], server, out, **options)
        assert not (out / "results.json").exists()
        partial = run_eval([rows], None, out).benchmarks["codes.jsonl"]
        assert (partial.score, partial.missing, partial.failed) == (100, 5, 0)
        server.fault = lambda body, seen: None
        assert run_eval([rows], server, out, **options).benchmarks["codes.jsonl"].missing == 0
    assert (server.usage["calls"], server.repeated) == (9, 0)
    assert run_eval([rows], server, out, **options).average == 100  # the server is gone


def test_the_rows_of_a_worker_that_died_are_dealt_again(rows, out, server):
    class Forgetful(OneWorker):
        def answer(self, *job):
            for replies in super().answer(*job):
                yield replies[:5]

    result = run_eval([rows], server, out, Forgetful()).benchmarks["codes.jsonl"]
    assert (result.score, result.missing) == (100, 0)


def test_a_larger_limit_adds_rows(rows, out, server):
    run_eval([rows], server, out, limit=3)
    first = set(predictions(out))
    run_eval([rows], server, out, limit=7)
    assert first < set(predictions(out))
    assert len(server.requests) == 7


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"mode": "prompting"}, "mode"),
        ({"max_new_tokens": 9}, "max_new_tokens"),
        ({"seed": 1}, "seed"),
        ({"model": {"window": 999}}, "model.window"),
        ({"model": {"model": "other"}}, "model"),
    ],
)
def test_changed_settings_are_refused_by_name(rows, out, server, options, name):
    run_eval([rows], server, out, limit=1)
    before = (out / "results.json").read_bytes()
    with pytest.raises(FactoryError, match=f"made with another `{name}`"):
        run_eval([rows], server, out, **options)
    assert (out / "results.json").read_bytes() == before


def test_changed_rows_and_other_peoples_folders_are_refused(rows, tmp_path, out, server):
    run_eval([rows], server, out)
    write_rows(tmp_path / "codes.jsonl", code_rows(padding=1))
    with pytest.raises(FactoryError, match="has changed since it was answered"):
        run_eval([rows], server, out)
    with pytest.raises(FactoryError, match="holds other files"):
        run_eval([rows], server, tmp_path)


def test_a_checkpoint_is_known_by_its_weights(tmp_path, out):
    def hold(name, weights):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "model.safetensors").write_bytes(weights)
        agreement = Agreement(Folder.at(out))
        agreement.hold_settings(EvalSettings.load(model=str(tmp_path / name)))
        agreement.write()
        (out / "replies").mkdir(exist_ok=True)

    hold("model", b"first")
    hold("moved", b"first")
    with pytest.raises(FactoryError, match="`model`"):
        hold("model", b"again")


def test_examples_come_first_and_are_the_same_for_every_row(tmp_path, out, server):
    rows = code_rows(contexts=6, questions=1, padding=1)
    run = write_run(tmp_path / "run", rows[:2], rows[2:])
    assert run_eval([run], server, out, examples=run).average == 100
    first, second = (body["messages"] for _, body in server.requests)
    assert first[:4] == second[:4]
    assert [turn["role"] for turn in first] == ["user", "assistant"] * 2 + ["user"]
    with pytest.raises(FactoryError, match=r"`run\.examples`"):
        run_eval([run], server, out, examples=run, shots=1)
    with pytest.raises(FactoryError, match="is one of the worked examples"):
        run_eval([run], server, tmp_path / "b", examples=write_rows(tmp_path / "e.jsonl", rows))


def test_stored_replies_can_be_scored_leniently(rows, out):
    def chat(body):
        return f"It must be {read_code(body).rpartition(' ')[2]}, I think."

    with ScriptedServer(chat) as server:
        assert run_eval([rows], server, out, mode="prompting").average == 0
    results = run_eval([rows], None, out, lenient=True)
    assert (results.average, results.mode) == (100, "prompting")
    assert results.benchmarks["codes.jsonl"].metrics == {"strict": 0}


def test_predictions_are_joined_to_their_rows_by_id(rows, tmp_path, out):
    given = [{"id": "1x2", "prediction": "102"}, {"id": "0x1", "prediction": "7"}]
    path = write_rows(tmp_path / "p.jsonl", [*given, {"id": "zz", "prediction": ""}])
    config = BenchmarkConfig(name="codes", path=rows, predictions=path)
    result = run_eval([config], None, out).benchmarks["codes"]
    assert (result.score, result.missing, result.output_tokens) == (50, 7, None)
    assert result.notes == ["1 predictions match no row that is run."]
    write_rows(tmp_path / "p.jsonl", given[:1])
    with pytest.raises(FactoryError, match=r"`codes\.predictions`"):
        run_eval([config], None, out)


ROW = {
    "Context": "The code of box a is 7.",
    "Question": "What is the code of box a?",
    "ANSWER": "7",
}
LINE = json.dumps(ROW)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", f"\ufeff\r\n{LINE}\r\n\r\n{LINE}".encode()),
        ("a.JSON", json.dumps([ROW, ROW], indent=1).encode()),
        ("a.jsonl.gz", gzip.compress(f"{LINE}\n{LINE}\n".encode(), mtime=0)),
        ("a.csv", "\r\n;;\r\n".join([";".join(ROW), *[";".join(ROW.values())] * 2]).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(tmp_path, out, server, name, data):
    (tmp_path / name).write_bytes(data)
    result = run_eval([tmp_path / name], server, out).benchmarks[name]
    assert (result.rows, result.score) == (2, 100)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no rows"),
        (f"{LINE}\n{LINE[:-3]}".encode(), "line 2 is not one row of JSON"),
        (LINE.encode("utf-16"), "save it as UTF-8"),
        (b"[1]", "row 1 is not an object"),
        (b'{"question": "q", "answer": "a"}', "lacks 'context'"),
        (b'{"context": "c", "question": "q", "answer": ""}', "lacks 'answer'"),
    ],
)
def test_bad_files_get_one_line_and_leave_nothing(tmp_path, out, server, data, message):
    (tmp_path / "a.jsonl").write_bytes(data)
    with pytest.raises(FactoryError, match=message):
        run_eval([tmp_path / "a.jsonl"], server, out)
    assert not out.exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [("lonng", "the benchmarks are"), ("oolong:fake", "no subset fake"), ("loong", "loong=PATH")],
)
def test_wrong_names(out, name, message):
    with pytest.raises(FactoryError, match=message):
        run_eval([name], None, out)


def test_a_sample_from_filings_may_be_rounded_but_not_guessed_twice(tmp_path, out):
    need = Need(company="Kite", metric="revenue", year=2023, value=391_035_000_000, unit="USD")
    working = Working(language="en", operation="value", needs=[need], documents={"Kite": ["d"]})
    row = {"context": "Text", "question": "Revenue?", "answer": "$391,035 million"}
    stated = {"$391 billion in 2023": 1, "$391 billion or $383 billion": 0, "$391 million": 0}
    run = write_run(
        tmp_path / "run",
        [row | {"id": id_, "working": working.model_dump_json()} for id_ in stated],
    )
    given = [{"id": text, "prediction": f"Final answer: {text}"} for text in stated]
    path = write_rows(tmp_path / "p.jsonl", given)
    run_eval([BenchmarkConfig(name="run", path=run, predictions=path)], None, out)
    assert {id_: row.score for id_, row in predictions(out).items()} == stated


class Unlucky(OneWorker):
    """Its worker dies before any reply, in the first rounds."""

    def __init__(self, deaths):
        self.deaths = deaths

    def answer(self, *arguments):
        self.deaths -= 1
        if self.deaths < 0:
            yield from super().answer(*arguments)


def test_lost_workers_and_a_storage_outage_are_ridden_out_but_not_for_ever(tmp_path, monkeypatch):
    rows, faults = [write_rows(tmp_path / "r.jsonl", code_rows())], [OSError("storage is down")]
    write = store.write_records

    def unsteady(*arguments):
        if faults:
            raise faults.pop()
        write(*arguments)

    monkeypatch.setattr(store, "write_records", unsteady)
    with ScriptedServer(read_code) as server:
        with pytest.raises(FactoryError, match="9 rows got no reply"):
            run_eval(rows, server, tmp_path / "out", Unlucky(3))
        results = run_eval(rows, server, tmp_path / "out", Unlucky(2), outage_seconds=0.2)
    assert (results.average, faults, server.usage["calls"]) == (100, [], 9)
