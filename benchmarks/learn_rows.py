"""The rows that the learning benchmark tests on beside its RUN, and the base model's examples."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from factory.markdown import table_markdown
from factory.recipes.tables.sheet import Sheet
from factory.records import Context, Evidence, Sample, Split, Table
from factory.store.run import Run
from factory.tokens import count_tokens

Row = dict[str, Any]

QUESTIONS_A_TABLE = 4  # of the people's, so that they share a prefill as the RUN's do

_FINDING = re.compile(r"^(?!.*Document \d+ says: ).+ has .+\.$", re.MULTILINE)


def write_rows(path: Path, rows: Iterable[Row]) -> str:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return str(path)


def as_row(sample: Sample, context: str) -> Row:
    fields = ("id", "question", "answer", "ordered", "kind")
    return {name: getattr(sample, name) for name in fields} | {"context": context}


def without_evidence(run: Run) -> Iterator[Row]:
    """The test questions, in contexts that lack every row and line that any of them needs."""
    by_context = defaultdict(list)
    for sample in run.samples("test"):
        by_context[sample.context_id].append(sample)
    for context_id, samples in by_context.items():
        evidence = chain.from_iterable(sample.evidence for sample in samples)
        text = _cut(run.context(context_id).text, evidence)
        yield from (as_row(sample, text) for sample in samples)


def _cut(text: str, evidence: Iterable[Evidence]) -> str:
    pieces, position = [], 0
    for start, end in sorted({(passage.start, passage.end) for passage in evidence}):
        pieces.append(text[position:start])
        position = max(position, end + text.startswith("\n|", end))
    return "".join([*pieces, text[position:]])


def human_questions(
    data: Path, count: int, trained_on: set[str], tokenizer: str, most_tokens: int
) -> list[Row]:
    """From WikiTableQuestions: tables that fit, on pages that no training context holds."""
    with gzip.open(data / "wikipedia/wtq/wtq-sample.jsonl.gz", "rt", encoding="utf-8") as lines:
        pages = [page for page in map(json.loads, lines) if page["title"] not in trained_on]
    random, rows = Random(0), []
    for page in random.sample(pages, len(pages)):
        table = table_markdown(Table(page["header"], page["rows"]))
        context = f"Document 1: {page['title']}\n\n{table}"
        if count_tokens(tokenizer, [context])[0] <= most_tokens:
            asked = random.sample(page["questions"], min(QUESTIONS_A_TABLE, len(page["questions"])))
            rows += [
                {
                    "id": q["id"],
                    "context": context,
                    "question": q["question"],
                    "answer": q["answers"],
                }
                for q in asked
            ]
    return rows[:count]


def _contexts(run: Run) -> list[Context]:
    return list(map(run.context, dict.fromkeys(s.context_id for s in run.samples(None))))


def tables_seen(test: Run, train: Run) -> list[str]:
    """The ids of the test tables that a training context shows, under whatever title."""
    shown = "\n".join(context.text for context in _contexts(train))
    ids = dict.fromkeys(sample.table_id for sample in test.samples("test"))
    return [id_ for id_ in ids if Sheet(test.table(id_)).markdown in shown]


def describe(run: Run, split: Split) -> Row:
    samples, contexts = list(run.samples(split)), _contexts(run)
    return {
        "pages": len({sample.document_id for sample in samples}),
        "tables": len(contexts),
        "context_tokens": round(fmean(context.tokens for context in contexts)),
        "kinds": dict(Counter(sample.kind for sample in samples).most_common()),
    }


def titles_in(run: Run) -> set[str]:
    return {
        context.text[start:].partition("\n")[0].partition(": ")[2]
        for context in _contexts(run)
        for start in context.document_starts
    }


def findings(trace: str) -> set[str]:
    """What a trace says that it has read, as in "Gull has 1975."."""
    return {line.strip() for line in _FINDING.findall(trace)}


def commonest_answers(train: Run, test: Run) -> float:
    """The score for giving, unread, each shape of query its commonest answer in training."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in train.samples():
        answers[sample.shape][sample.answer] += 1
    guesses = {shape: counts.most_common(1)[0][0] for shape, counts in answers.items()}
    return 100 * fmean(guesses.get(s.shape) == s.answer for s in test.samples("test"))


def examples(run: Run, shots: int, traces: bool) -> Iterator[Row]:
    """Short samples of different kinds and tables, each with no text but its own table."""

    def varied() -> Iterator[Sample]:
        seen: set[str] = set()
        for sample in sorted(run.samples(), key=lambda sample: len(sample.trace)):
            if sample.hops == 1 and seen.isdisjoint(marks := (sample.kind, sample.context_id)):
                seen.update(marks)
                yield sample

    for sample in islice(varied(), shots):
        context, table = run.context(sample.context_id), run.table(str(sample.table_id))
        start = context.document_starts[context.document_ids.index(table.document_id)]
        title = context.text[start:].partition("\n")[0]
        section = f"## {table.section[-1]}" if table.section else ""
        text = "\n\n".join(filter(None, [title, section, Sheet(table).markdown]))
        yield as_row(sample, text) | ({"trace": sample.trace} if traces else {})
