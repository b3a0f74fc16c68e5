"""An evaluation's folder: replies and verdicts as they came, and what is worked out from them."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, Self

import tenacity
from pydantic import ValidationError

from factory.errors import FactoryError
from factory.evaluation.results import Prediction, Results
from factory.store.folder import Folder
from factory.store.manifest import read_manifest
from factory.store.outages import through_outage
from factory.store.parquet import Record, part_names, read_part, read_records, write_records

RESULTS = "results.json"
FLUSH_SECONDS = 5.0


@dataclass(slots=True)
class Reply:
    benchmark: str
    id: str
    asked: str  # a hash of the row's context and question
    text: str = ""
    failure: str = ""  # "reason: detail"
    cut: bool = False
    truncated: bool = False
    context_tokens: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


@dataclass(slots=True)
class Verdict:
    asked: str  # a hash of the judge's prompt
    text: str


class Log(Generic[Record]):
    """Records that are only ever added. Inside `with`, at most a few seconds' worth can be lost."""

    def __init__(
        self, folder: Folder, kind: type[Record], check: Callable[[], None], outage_seconds: float
    ) -> None:
        self._retrying = tenacity.Retrying(**through_outage(outage_seconds))
        self._folder, self._kind, self._check = folder, kind, check
        self._unwritten: list[Record] = []
        self._parts = max(map(int, filter(str.isdigit, part_names(folder))), default=0)
        self._flushed_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()

    def __iter__(self) -> Iterator[Record]:
        return read_records(self._folder, self._kind)

    def add(self, *records: Record) -> None:
        self._unwritten += records
        if time.monotonic() - self._flushed_at > FLUSH_SECONDS:
            self._flush()

    def _flush(self) -> None:
        if self._unwritten:
            self._retrying(self._write, f"{self._parts + 1:06}")
            self._parts += 1
            self._unwritten, self._flushed_at = [], time.monotonic()

    def _write(self, part: str) -> None:
        self._check()
        write_records(self._folder, part, self._kind, self._unwritten)


def read_results(folder: Folder) -> Results | None:
    if not folder.has(RESULTS):
        return None
    try:
        return Results.model_validate_json(folder.read(RESULTS))
    except ValidationError:
        raise FactoryError(f"{folder.file(RESULTS)} is damaged: delete it") from None


def write_results(folder: Folder, results: Results, rows: dict[str, list[Prediction]]) -> None:
    for name, predictions in rows.items():
        write_records(folder / "predictions", name, Prediction, predictions)
    folder.write(RESULTS, results.model_dump_json(indent=2).encode())


def read_evaluation(
    location: str | os.PathLike[str],
) -> tuple[Results, dict[str, list[Prediction]]]:
    """Its results, and its predictions by benchmark."""
    folder = Folder.at(location)
    read_manifest(folder, "evaluation")
    if not (results := read_results(folder)):
        raise FactoryError(f"{location} is unfinished: run its `factory eval` again")
    stored = folder / "predictions"
    return results, {name: list(read_part(stored, name, Prediction)) for name in results.benchmarks}
