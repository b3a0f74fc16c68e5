"""Does the data teach? Curate real pages, train SmolLM2-135M, and test it on unseen tables.

python -m benchmarks.learn [--work DIR] [--data ../shared/data] [--samples N]

The same command resumes. `gain` is the trace arm's strict score less the lenient score of the base
model under the better of two prompts. It goes to stderr before the other
arm and the controls are run. A model this small does not test the papers' figures.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import learn_rows
from factory import FactoryError
from factory.cluster.data import curate_tables
from factory.cluster.evaluate import evaluate
from factory.cluster.local import ray_session
from factory.cluster.train import train_model
from factory.evaluation.compare import compare
from factory.evaluation.results import Prediction, Results
from factory.evaluation.settings import EvalSettings
from factory.evaluation.store import read_evaluation
from factory.recipes.tables.settings import TablesSettings
from factory.store.run import Run
from factory.training.settings import TrainSettings

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHOTS = 4
CONTEXT_TOKENS = 1_300
TRACE_TOKENS = 230
REPLY_TOKENS = TRACE_TOKENS + 20  # for every arm
ARMS = ("traces", "answer_only")

QUESTIONS = {
    "seed": 2,  # errors on seeds 0 and 1 guided the traces and the training settings
    "proposer": "code",
    "traces": "executed",
    "need_added_column": False,
    "max_candidates": 4,
    "questions_per_table": 14,  # about half pass, and they share the cost of a context
    "attempts": 1,
    "trace_tokens": TRACE_TOKENS,
    "quotas": {"hops": {}},  # few tables of this corpus link to its other pages
    "caps": {"per_page": 16, "shape_share": 1, "answer_share": 0.05},
    "context": {
        "tokenizer": MODEL,
        "min_tokens": 400,
        "median_tokens": 800,
        "max_tokens": CONTEXT_TOKENS,
        "spread": 0,
    },
    "workers": 2,
}
TRAINING = {
    "learning_rate": 1.5e-4,  # in a short trial, 5e-4 found half as many rows
    "batch_size": 6,
    "warmup": 0.05,
    "schedule": "linear",
    "validation": 0,
}


@dataclass(frozen=True)
class Sizes:
    samples: int = 448  # to train on
    questions: int = 304  # to test on
    controls: int = 100  # questions without their evidence, and questions that people wrote


class Work:
    """The stages, each of which keeps its output in one folder and is skipped once done."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._clock = folder.resolve(), folder / "seconds.json"
        self.seconds = Counter(json.loads(self._clock.read_text()) if self._clock.exists() else {})

    @contextmanager
    def stage(self, name: str) -> Iterator[str]:
        print(f"== {name}", file=sys.stderr)
        started = time.monotonic()
        try:
            yield str(self.folder / name)
        finally:
            self.seconds[name] += round(time.monotonic() - started)
            self._clock.write_text(json.dumps(self.seconds))

    def ingest(self, data: Path) -> str:
        dumps = map(str, sorted(data.glob("wikipedia/enwiki*.xml.bz2")))
        with self.stage("corpus") as out:
            command = [sys.executable, "-m", "factory", "ingest", "wiki", *dumps, "--out", out]
            if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
                raise FactoryError("the pages could not be ingested")
        return out

    def curate(self, name: str, corpus: str, **settings: Any) -> str:
        with self.stage(f"runs/{name}") as out:
            curate_tables(corpus, out, TablesSettings.load(**settings))
        return out

    def train(self, name: str, run: str) -> tuple[str, dict[str, Any]]:
        with self.stage(f"models/{name}") as out:
            summary = train_model([run], MODEL, out, TrainSettings.load(**TRAINING))
        data = summary.data
        return out, {"samples": data.samples, "tokens": data.tokens, "steps": summary.steps}

    def test(self, name: str, model: str, tests: list[str], **settings: Any) -> Results:
        with self.stage(f"evals/{name}") as out:
            testing = EvalSettings.load(
                **settings, max_new_tokens=REPLY_TOKENS, model={"concurrency": 64}
            )
            return evaluate(tests, model, out, testing)

    def base_prompts(self, train: Run) -> dict[str, dict[str, Any]]:
        """Examples that answer at once, and examples that show their trace."""
        return {
            name: {
                "examples": learn_rows.write_rows(
                    self.folder / f"{name}.jsonl", learn_rows.examples(train, SHOTS, traces)
                ),
                "shots": SHOTS,
                "lenient": True,
            }
            for name, traces in (("base_with_answers", False), ("base_with_traces", True))
        }

    def predictions(self, name: str) -> dict[str, list[Prediction]]:
        return read_evaluation(self.folder / "evals" / name)[1]

    def gap(self, a: str, b: str, benchmark: str) -> dict[str, Any]:
        found = compare(self.folder / "evals" / a, self.folder / "evals" / b).benchmarks[benchmark]
        interval = [None if end is None else round(end, 1) for end in (found.low, found.high)]
        return {
            "gain": round(found.difference, 1),
            "interval": interval,
            "p": float(f"{found.p:.2g}"),
        }


def curate_runs(work: Work, corpus: str, sizes: Sizes) -> dict[str, str]:
    runs = {
        name: work.curate(name, corpus, **QUESTIONS, split=split, samples=samples)
        for name, split, samples in (
            ("test", "test", sizes.questions),
            ("traces", "train", sizes.samples),
        )
    }
    test, train = Run(runs["test"]), Run(runs["traces"])
    if (found := len(list(test.samples("test")))) < sizes.questions:
        raise FactoryError(f"only {found} test questions; {sizes.questions} are needed")
    if seen := learn_rows.tables_seen(test, train):
        raise FactoryError(f"{len(seen)} test tables stand in training contexts, such as {seen[0]}")
    again = {"questions_from": runs["traces"], "traces": "answer_only"}
    return runs | {"answer_only": work.curate("answer_only", corpus, **again)}


def write_controls(work: Work, test: Run, train: Run, data: Path, count: int) -> list[str]:
    titles = learn_rows.titles_in(train)
    controls: dict[str, Iterable[learn_rows.Row]] = {
        "no_evidence": islice(learn_rows.without_evidence(test), count),
        "wtq": learn_rows.human_questions(data, count, titles, MODEL, CONTEXT_TOKENS),
    }
    return [
        f"{name}={learn_rows.write_rows(work.folder / f'{name}.jsonl', rows)}"
        for name, rows in controls.items()
    ]


def scores(results: Results) -> dict[str, Any]:
    tests = results.benchmarks
    kinds = tests["test"].breakdowns["kind"]
    return {name: round(result.score or 0, 1) for name, result in tests.items()} | {
        "by_kind": {kind: round(part.score or 0, 1) for kind, part in kinds.items()},
        "cut": {name: result.cut for name, result in tests.items()},
        "truncated": sum(result.truncated for result in tests.values()),
        "failed": sum(result.failed for result in tests.values()),
    }


def evidence_effect(predictions: dict[str, list[Prediction]]) -> dict[str, float]:
    """An arm's scores on the same questions, with their evidence and without."""
    without = {row.id: row.score or 0 for row in predictions["no_evidence"]}
    given = [row.score or 0 for row in predictions["test"] if row.id in without]
    return {
        "with": round(100 * fmean(given), 1),
        "without": round(100 * fmean(without.values()), 1),
    }


def reading(test: Run, predictions: list[Prediction]) -> dict[str, int]:
    """How many replies find just the reference's rows and values, and which end rightly."""
    wanted = {sample.id: learn_rows.findings(sample.trace) for sample in test.samples("test")}
    counts = dict.fromkeys(["read", "right_by_reading", "right_otherwise"], 0)
    for row in predictions:
        is_read = learn_rows.findings(row.reply) == wanted[row.id]
        counts["read"] += is_read
        counts["right_by_reading" if is_read else "right_otherwise"] += bool(row.score)
    return counts


def measure(work: Work, corpus: str, data: Path, sizes: Sizes) -> dict[str, Any]:
    runs = curate_runs(work, corpus, sizes)
    test, train = Run(runs["test"]), Run(runs["traces"])
    unseen = [f"test={runs['test']}"]
    everything = [*unseen, *write_controls(work, test, train, data, sizes.controls)]
    training: dict[str, dict[str, Any]] = {}

    def trained(name: str, tests: list[str]) -> Results:
        model, training[name] = work.train(name, runs[name])
        return work.test(name, model, tests)

    print(f"== traces: {json.dumps(scores(trained('traces', unseen)))}", file=sys.stderr)
    prompts = work.base_prompts(train)
    results = {name: work.test(name, MODEL, unseen, **prompts[name]) for name in prompts}
    # The choice looks at the test questions only to make the baseline as strong as it can be.
    base = max(prompts, key=lambda name: results[name].benchmarks["test"].score or 0)
    gain = work.gap(base, "traces", "test")
    print(f"== traces over {base}: {json.dumps(gain)}", file=sys.stderr)

    results[base] = work.test(base, MODEL, everything, **prompts[base])
    results |= {name: trained(name, everything) for name in ARMS}
    tested = results["traces"].benchmarks
    return gain | {
        "model": MODEL,
        "base": base,
        "questions": {name: result.rows for name, result in tested.items()},
        "test_set": learn_rows.describe(test, "test"),
        "training_set": learn_rows.describe(train, "train"),
        "scores": {name: scores(result) for name, result in results.items()},
        "answer_only_over_base": work.gap(base, "answer_only", "test"),
        "traces_over_answer_only": work.gap("answer_only", "traces", "test"),
        "evidence": {name: evidence_effect(work.predictions(name)) for name in (base, *ARMS)},
        "reading": reading(test, work.predictions("traces")["test"]),
        "commonest_answers": round(learn_rows.commonest_answers(train, test), 1),
        "wtq": work.gap(base, "traces", "wtq"),
        "training": training,
        "seconds": dict(work.seconds),
        "minutes": round(work.seconds.total() / 60, 1),
        "note": "A model this small does not test the papers' figures.",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/bench-learn"))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--corpus", help="default: ingest the English dumps in --data")
    parser.add_argument("--samples", type=int, default=Sizes.samples, help="to train on")
    parser.add_argument("--questions", type=int, default=Sizes.questions, help="to test on")
    parser.add_argument("--controls", type=int, default=Sizes.controls, help="rows in each control")
    arguments = parser.parse_args()
    if not (arguments.data / "wikipedia/wtq").is_dir():
        sys.exit(f"{arguments.data} has no wikipedia/wtq folder")
    work = Work(arguments.work)
    sizes = Sizes(arguments.samples, arguments.questions, arguments.controls)
    try:
        corpus = arguments.corpus or work.ingest(arguments.data)
        with ray_session():
            result = measure(work, corpus, arguments.data, sizes)
    except FactoryError as error:
        sys.exit(f"error: {error}")
    print(json.dumps(result))


if __name__ == "__main__":
    main()
