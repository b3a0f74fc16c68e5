"""PAI beside plain retrieve-then-read, with the same model and search, and the fact check off.

    python -m benchmarks.pai [--corpus CORPUS] [--teacher MODEL|URL] [--replies FOLDER]
                             [--public | --tuning] [--only pai]

`gain` is the difference in accuracy, in points, on the questions that have an answer. `--public`
asks PAI the FinanceBench and FinGLM questions instead, and prints each answer beside its reference.
"""

import argparse
import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import TypeAdapter

from benchmarks.pai_marks import mark_baseline, mark_pai
from benchmarks.pai_questions import Question, Setter
from benchmarks.search import ingested, read_lines
from factory.chat import language_of, prompt_messages
from factory.cluster.serve import serve_teacher
from factory.pai.agent import Pai
from factory.pai.amounts import digits_in
from factory.pai.library import Library
from factory.pai.settings import PaiSettings
from factory.records import content_id
from factory.retrieval.corpus import Corpus
from factory.teacher import wire
from factory.teacher.client import Client
from factory.teacher.config import Endpoint, TeacherConfig
from factory.teacher.connection import Connection
from factory.teacher.protocol import Prompt
from factory.teacher.usage import Completion, Usage
from factory.tokens import EMBEDDED_MODEL, count_tokens

BASELINE_PASSAGES, BASELINE_REPLY_TOKENS, BASELINE_BATCH = 12, 128, 6
_INSTRUCTIONS = {
    "en": "Answer from the documents above, in a sentence or two, with the figures that you use. "
    'If they do not hold the answer, say "Not found".',
    "zh": "请根据以上文档用一两句话作答，并给出所用的数字。如果文档中没有答案，请回答“未找到”。",
}
_SAVED = TypeAdapter(tuple[Completion, float])


@dataclass
class Meter:
    """Sends requests, keeps their replies in a folder, and counts what they first cost."""

    connection: Connection
    folder: Path
    sharers: int = 1  # requests in flight at once, which share the time
    spared_seconds: float = 0.0

    def __post_init__(self) -> None:
        self.usage, self._started = Usage(), time.perf_counter()

    async def send(self, prompt: Prompt, body: wire.Body) -> Completion:
        path, started = self.folder / f"{content_id(body)}.json", time.perf_counter()
        if path.exists():
            completion, seconds = _SAVED.validate_json(path.read_bytes())
            self.spared_seconds += seconds / self.sharers
        else:
            completion = await self.connection.complete(body)
            draft = path.with_suffix(".draft")
            draft.write_bytes(_SAVED.dump_json((completion, time.perf_counter() - started)))
            draft.rename(path)
        self.usage += completion.usage
        return completion

    def cost(self, questions: int) -> dict[str, float]:
        totals = {
            "calls": self.usage.calls,
            "tokens": self.usage.tokens,
            "generated_tokens": self.usage.generated,
            "seconds": time.perf_counter() - self._started + self.spared_seconds,
        }
        return {f"{name}_a_question": round(n / questions, 1) for name, n in totals.items()}


def make_pai(corpus: Corpus, endpoint: Endpoint, meter: Meter) -> Pai:
    """With no cache, so that no question is cheaper for another."""
    settings = PaiSettings(check_facts=False, cache_size=0).for_teacher(endpoint.form == "embedded")
    return Pai(Library(corpus), Client(endpoint, meter.send), settings, endpoint.model)


async def run_pai(
    questions: list[Question], corpus: Corpus, endpoint: Endpoint, meter: Meter
) -> dict[str, Any]:
    pai, marks = make_pai(corpus, endpoint, meter), []
    for question in questions:
        answer = await pai.answer(question.text)
        marks.append(mark_pai(question, answer))
        show("pai", marks[-1], question.text, question.reference, answer.conclusion)
    return tally(questions, marks) | meter.cost(len(questions))


async def run_baseline(
    questions: list[Question], corpus: Corpus, endpoint: Endpoint, meter: Meter, tokens: int
) -> dict[str, Any]:
    slots = asyncio.Semaphore(BASELINE_BATCH)
    contexts = [retrieved(corpus, q.text, endpoint, tokens) for q in questions]

    async def ask(question: Question, context: str) -> str:
        messages = prompt_messages(
            context, question.text, _INSTRUCTIONS[language_of(question.text)]
        )
        prompt = Prompt("baseline", messages, BASELINE_REPLY_TOKENS + endpoint.reasoning_tokens)
        async with slots:
            reply = await meter.send(
                prompt, wire.request_body(endpoint.model, prompt, prompt.max_tokens, None)
            )
        mark = mark_baseline(question, reply.content)
        show("baseline", mark, question.text, question.reference, reply.content)
        return mark

    marks = await asyncio.gather(*map(ask, questions, contexts))
    shown = [m for q, c, m in zip(questions, contexts, marks, strict=True) if has_figures(q, c)]
    evidence = {"figures_retrieved": len(shown), "right_of_those": shown.count("right")}
    return tally(questions, marks) | evidence | meter.cost(len(questions))


def retrieved(corpus: Corpus, question: str, endpoint: Endpoint, tokens: int) -> str:
    """As many of the best passages as fit. The best comes last, next to the question."""
    texts = [f"From {p.title}:\n{p.text}" for p in corpus.search(question, top=BASELINE_PASSAGES)]
    kept = []
    for text, size in zip(
        texts, count_tokens(endpoint.tokenizer or EMBEDDED_MODEL, texts), strict=True
    ):
        if size <= tokens:
            kept.append(text)
            tokens -= size
    return "\n\n".join(reversed(kept))


def has_figures(question: Question, context: str) -> bool:
    shown = {number.scaleb(power) for number in digits_in(context) for power in (0, 3, 6)}
    return bool(question.needed) and all(abs(value) in shown for value in question.needed)


def tally(questions: list[Question], marks: list[str]) -> dict[str, Any]:
    """A question about an absent company or year is wrong unless it is declined."""
    groups: dict[str, Counter[str]] = {}
    for question, mark in zip(questions, marks, strict=True):
        names = [question.kind]
        if question.kind != "absent":
            names += ["answerable", language_of(question.text)]
        for name in ("all", *names):
            groups.setdefault(name, Counter(right=0, wrong=0, declined=0))[mark] += 1
    return {
        "accuracy": round(100 * groups["answerable"]["right"] / groups["answerable"].total(), 1),
        "wrong_percent": round(100 * groups["all"]["wrong"] / len(marks), 1),
        **groups,
    }


def public_questions(
    library: Library, filings: Path
) -> Iterator[tuple[str, str, str, list[str] | None]]:
    """FinanceBench names each question's report. FinGLM's questions name their own."""
    reports = {Path(library.document(r.id).source).name: r.id for r in library.reports}
    names = json.loads((filings / "pdf-en/doc-name-to-file.json").read_text())
    for row in read_lines(filings / "pdf-en/financebench-questions.jsonl"):
        yield "financebench", row["question"], row["answer"], [reports[names[row["doc_name"]]]]
    for row in read_lines(filings / "zh/finglm-questions.jsonl"):
        yield "finglm", row["question"], row["answer"][0], None


async def run_public(
    corpus: Corpus, endpoint: Endpoint, meter: Meter, filings: Path
) -> dict[str, Any]:
    """Most references are sentences, so a reader must judge the answers that are printed."""
    pai, counts = make_pai(corpus, endpoint, meter), dict[str, Counter[str]]()
    for name, question, reference, documents in public_questions(pai.library, filings):
        answer = await pai.answer(question, documents)
        outcome = "answered" if answer.complete else "declined"
        counts.setdefault(name, Counter())[outcome] += 1
        show(name, outcome, question, reference, answer.conclusion)
    return counts | meter.cost(sum(count.total() for count in counts.values()))


def show(system: str, mark: str, question: str, reference: str, answer: str) -> None:
    lines = (" ".join(text.split()) for text in (question, reference, answer))
    print("[{} {}] {}\n    reference: {}\n    answer: {}".format(system, mark, *lines), flush=True)


async def measure(
    arguments: argparse.Namespace, corpus: Corpus, endpoint: Endpoint, folder: Path
) -> dict[str, Any]:
    connection = Connection(endpoint)
    try:
        if arguments.public:
            return await run_public(
                corpus, endpoint, Meter(connection, folder), arguments.data / "filings"
            )
        setters = (
            Setter(corpus, language, arguments.tuning, arguments.seed) for language in ("en", "zh")
        )
        questions = [question for setter in setters for question in setter.questions()]
        pai = await run_pai(questions, corpus, endpoint, Meter(connection, folder))
        print("pai", json.dumps(pai), file=sys.stderr, flush=True)
        if arguments.only:
            return {"questions": len(questions), "pai": pai}
        meter = Meter(connection, folder, BASELINE_BATCH)
        asked = [question for question in questions if question.kind != "absent"]
        baseline = await run_baseline(asked, corpus, endpoint, meter, arguments.baseline_tokens)
    finally:
        await connection.close()
    gain = round(pai["accuracy"] - baseline["accuracy"], 1)
    return {"gain": gain, "questions": len(questions), "pai": pai, "baseline": baseline}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--corpus", help="the filings of --data, already ingested")
    parser.add_argument("--teacher", default=EMBEDDED_MODEL)
    parser.add_argument("--replies", type=Path, help="keep replies here, and reuse those that are")
    parser.add_argument("--baseline-tokens", type=int, default=3000, help="of retrieved text")
    parser.add_argument("--public", action="store_true")
    parser.add_argument("--tuning", action="store_true", help="ask about the other companies")
    parser.add_argument("--only", choices=["pai"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        corpus = Corpus(
            arguments.corpus or ingested(arguments.data / "filings", scratch / "corpus")
        )
        folder = arguments.replies or scratch
        folder.mkdir(parents=True, exist_ok=True)
        endpoint = stack.enter_context(
            serve_teacher(TeacherConfig.model_validate(arguments.teacher))
        )
        results = asyncio.run(measure(arguments, corpus, endpoint, folder))
    print(json.dumps(results | {"model": endpoint.model}, ensure_ascii=False))


if __name__ == "__main__":
    main()
