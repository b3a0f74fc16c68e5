"""A sample as one row of each export format."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from factory.chat import as_text, prompt_messages, sample_messages
from factory.records import Context, Evidence, Sample
from factory.report.source_names import public_name
from factory.store.parquet import arrow_schema

Row = dict[str, Any]

_SPEAKERS = {"user": "human", "assistant": "gpt"}
_TEXT = pa.string()
_MESSAGES = pa.list_(pa.struct({"role": _TEXT, "content": _TEXT}))
_EVIDENCE = pa.list_(pa.struct(list(arrow_schema(Evidence))))
_SCORING = {"answer": _TEXT, "ordered": pa.bool_(), "working": _TEXT}
_STORED = {
    **dict.fromkeys(["recipe", "kind", "question", "trace", "sql", "python", "context_id"], _TEXT),
    **_SCORING,
    "hops": pa.int64(),
    "checks": pa.list_(_TEXT),
}


@dataclass(frozen=True)
class Format:
    columns: dict[str, pa.DataType]
    fields: Callable[[Sample, Context], Row]

    @property
    def schema(self) -> pa.Schema:
        return pa.schema({"id": _TEXT, "split": _TEXT, **self.columns})

    def row(self, sample: Sample, context: Context) -> Row:
        """`split` stays with the row, so that files joined later can still be told apart."""
        return {"id": sample.id, "split": sample.split, **self.fields(sample, context)}


def _messages(sample: Sample, context: Context) -> Row:
    return {"messages": sample_messages(context.text, sample)}


def _sharegpt(sample: Sample, context: Context) -> Row:
    turns = sample_messages(context.text, sample)
    return {"conversations": [{"from": _SPEAKERS[t["role"]], "value": t["content"]} for t in turns]}


def _pi2(sample: Sample, context: Context) -> Row:
    return {
        "context": context.text,
        "question": sample.question,
        "llm_generated_reasoning_traces": sample.trace,
        "final_answer_sql": sample.answer,
    }


def _rlvr(sample: Sample, context: Context) -> Row:
    prompt = prompt_messages(context.text, sample.question)
    shown = prompt[0]["content"]
    unmoved = shown.startswith(context.text)

    def place(offset: int) -> int:  # breaking a control token moves all that follows it
        return offset if unmoved else len(as_text(context.text[:offset]))

    spans = [(e.document_id, place(e.start), place(e.end)) for e in sample.evidence]
    evidence = [Evidence(id_, shown[start:end], start, end) for id_, start, end in spans]
    scoring = {name: getattr(sample, name) for name in _SCORING}
    return {"prompt": prompt, **scoring, "evidence": list(map(asdict, evidence))}


def _hf(sample: Sample, context: Context) -> Row:
    return {
        **{name: getattr(sample, name) for name in _STORED},
        **_messages(sample, context),
        "context": context.text,
        "context_tokens": context.tokens,
        "evidence": list(map(asdict, sample.evidence)),
        "sources": list(map(public_name, context.sources)),
    }


FORMATS = {
    "messages": Format({"messages": _MESSAGES}, _messages),
    "sharegpt": Format(
        {"conversations": pa.list_(pa.struct({"from": _TEXT, "value": _TEXT}))}, _sharegpt
    ),
    "pi2": Format(
        dict.fromkeys(
            ["context", "question", "llm_generated_reasoning_traces", "final_answer_sql"], _TEXT
        ),
        _pi2,
    ),
    "rlvr": Format({"prompt": _MESSAGES, **_SCORING, "evidence": _EVIDENCE}, _rlvr),
    "hf": Format(
        {
            **_STORED,
            "messages": _MESSAGES,
            "context": _TEXT,
            "context_tokens": pa.int64(),
            "evidence": _EVIDENCE,
            "sources": pa.list_(_TEXT),
        },
        _hf,
    ),
}
