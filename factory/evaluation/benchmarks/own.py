"""The test split of a RUN, and a user's own rows. Both get the prompt of training."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from factory.chat import Message, final_line, language_of, prompt_messages
from factory.errors import FactoryError
from factory.evaluation.benchmark import (
    CONTEXT,
    Benchmark,
    Grade,
    Row,
    as_text,
    document,
    groups_of,
)
from factory.evaluation.files import FILE, Record, data_files, read_rows
from factory.evaluation.lenient import claim_of, finds_answer, rivals_in, with_short_names
from factory.evaluation.matching import as_written, follows_working, is_exact, readings
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.records import Document, Split, content_id
from factory.store.folder import Folder
from factory.store.manifest import MANIFEST
from factory.store.run import Run
from factory.verify.results import Rows

_DOCUMENT_START = re.compile(r"^(?=Document \d+: )", re.MULTILINE)


@dataclass(frozen=True)
class Expected:
    answer: str | list[str]  # a list needs every item
    ordered: bool
    working: str = ""  # of a sample from filings
    # For lenient matching: what passes for the answer, and what the context offers in its place.
    loose: list[Rows] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return as_written(self.answer)

    def follows(self, text: str | None) -> bool:
        return bool(text and self.working and follows_working(text, self.working, str(self)))


class OwnRows(Benchmark):
    def __init__(self, config: BenchmarkConfig, settings: EvalSettings) -> None:
        super().__init__(config, settings)
        self.metric = "lenient accuracy" if settings.lenient else "accuracy"

    def row(self, record: Record) -> Row:
        gold = self.gold(record)
        answer = list(map(as_text, gold)) if isinstance(gold, list) else as_text(gold)
        context = as_text(record.get("context"))
        loose = with_short_names(context, readings(answer)) if self.settings.lenient else []
        rivals = rivals_in(context, loose) if loose else []
        ordered = as_text(record.get("ordered")).lower() in ("true", "1")
        return self.inline(
            record,
            self.needed(record, "question"),
            Expected(answer, ordered, as_text(record.get("working")), loose, rivals),
            tokens=int(record.get("context_tokens") or 0),
            groups=groups_of(record, "kind", "hops"),
        )

    def documents(self, record: Record) -> list[Document]:
        return numbered_documents(self.needed(record, "context"))

    def messages(self, row: Row) -> list[Message]:
        asked = super().messages(row) if self.prompts else prompt_messages(CONTEXT, row.question)
        if (row.context_id, row.question) in self.examples:
            raise FactoryError(f"{self.name}: row {row.id} is one of the worked examples")
        return [*(turn for turns in self.examples.values() for turn in turns), *asked]

    def grade(self, row: Row, answer: str) -> Grade:
        expected: Expected = row.label
        exact = is_exact(answer, expected.answer, expected.ordered, expected.working)
        if not self.settings.lenient:
            return Grade(exact)
        found = (
            exact
            or finds_answer(answer, expected.loose, expected.ordered, row.question, expected.rivals)
            or expected.follows(claim_of(answer, row.question))
        )
        return Grade(found, {"strict": exact})

    @cached_property
    def examples(self) -> dict[tuple[str, str], list[Message]]:
        path, shots = self.settings.examples, self.settings.shots
        if not path:
            return {}
        examples = {}
        for record in _run_examples(path, self.settings) if is_run(path) else _file_examples(path):
            context, question = as_text(record["context"]), as_text(record["question"])
            reply = as_text(record.get("trace")) or final_line(
                str(Expected(record["answer"], False)), language_of(question)
            )
            turns = [*prompt_messages(context, question), {"role": "assistant", "content": reply}]
            examples[content_id(context), question] = turns
            if len(examples) == shots:
                break
        if not examples:
            raise FactoryError(f"{path} holds no examples")
        return examples


class RunSplit(OwnRows):
    subsets = ("test", "train")

    def records(self) -> Iterator[Record]:
        split: Split = "train" if self.chosen == ["train"] else "test"
        run = Run(self.config.path or "")
        if not next(run.samples(split), None):
            raise FactoryError(f"{self.config.path} has no samples in its {split} split")
        return _run_records(run, split)


def is_run(path: str) -> bool:
    return Folder.at(path).has(MANIFEST)


def numbered_documents(context: str) -> list[Document]:
    texts = [text for text in _DOCUMENT_START.split(context) if text]
    return [
        document(text.partition("\n")[0].partition(": ")[2], text)
        if _DOCUMENT_START.match(text)
        else document("", text)
        for text in texts
    ]


def _run_records(run: Run, split: Split) -> Iterator[Record]:
    for sample in run.samples(split):
        try:
            context = run.context(sample.context_id)
        except KeyError:
            raise FactoryError(f"{run.folder.path} lacks the context of {sample.id}") from None
        fields = ("id", "question", "answer", "trace", "ordered", "working", "kind", "hops")
        yield {name: getattr(sample, name) for name in fields} | {
            "context": context.text,
            "context_tokens": context.tokens,
            FILE: run.folder.path,
        }


def _run_examples(path: str, settings: EvalSettings) -> Iterator[Record]:
    """A seeded draw from the shorter half of the train split's contexts, one question each."""
    run = Run(path)
    firsts: dict[str, tuple[int, str]] = {}
    for record in _run_records(run, "train"):
        firsts.setdefault(content_id(record["context"]), (record["context_tokens"], record["id"]))
    shorter = sorted(firsts.values())[: max(settings.shots, len(firsts) // 2)]
    ids = sorted((sample for _, sample in shorter), key=lambda id_: content_id(settings.seed, id_))
    chosen = set(ids[: settings.shots])
    return (record for record in _run_records(run, "train") if record["id"] in chosen)


def _file_examples(path: str) -> Iterator[Record]:
    for file in data_files(path):
        for record in read_rows(file):
            if None in map(record.get, ("context", "question", "answer")):
                raise FactoryError(f"an example in {path} lacks `context`, `question` or `answer`")
            gold = record["answer"]
            answer = list(map(as_text, gold)) if isinstance(gold, list) else as_text(gold)
            yield record | {"answer": answer}
