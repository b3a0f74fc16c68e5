"""Rows to a file, one at a time. A file that could not be finished is not left behind."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic_core import to_json

from factory.report.export_formats import Row
from factory.store.folder import Folder

GROUP_BYTES = 16 << 20  # of a Parquet row group, which is held in memory

_ROWS_AT_ONCE = 8
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
# JSON lets these stand as they are, but Python's `splitlines` would cut a row at them.
_LINE_ENDS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}


def write_rows(folder: Folder, name: str, rows: Iterator[Row], schema: pa.Schema) -> None:
    """As Parquet or a JSON array if `name` says so, and else as JSONL."""
    stem, suffix = os.path.splitext(name.lower())
    if suffix == ".parquet":
        write_parquet(folder, name, rows, schema)
        return
    is_array = ".json" in (suffix, os.path.splitext(stem)[1] if suffix in _COMPRESSIONS else "")
    with _export_file(folder, name, _COMPRESSIONS.get(suffix)) as stream:
        for piece in _array(rows) if is_array else (_json(row) + b"\n" for row in rows):
            stream.write(piece)


def write_parquet(
    folder: Folder, name: str, rows: Iterator[Row], schema: pa.Schema, limit: int | None = None
) -> None:
    """Takes rows until none is left, or until they have come to `limit` bytes unpacked."""
    with (
        _export_file(folder, name) as stream,
        pq.ParquetWriter(stream, schema, compression="zstd") as writer,
    ):
        written = 0
        while (limit is None or written < limit) and (group := _row_group(rows, schema)):
            writer.write_table(group)
            written += group.nbytes


def _row_group(rows: Iterator[Row], schema: pa.Schema) -> pa.Table:
    batches, size = [], 0
    while size < GROUP_BYTES and (some := list(islice(rows, _ROWS_AT_ONCE))):
        batches.append(pa.RecordBatch.from_pylist(some, schema))
        size += batches[-1].nbytes
    return pa.Table.from_batches(batches, schema)


def _json(row: Row) -> bytes:
    data = to_json(row)
    for end, escaped in _LINE_ENDS.items():
        data = data.replace(end, escaped)
    return data


def _array(rows: Iterator[Row]) -> Iterable[bytes]:
    items = ((b",\n" if number else b"") + _json(row) for number, row in enumerate(rows))
    return chain([b"[\n"], items, [b"\n]\n"])


@contextmanager
def _export_file(
    folder: Folder, name: str, compression: str | None = None
) -> Iterator[pa.NativeFile]:
    is_published = False
    try:
        with folder.writing(name) as file, pa.output_stream(file, compression) as stream:
            is_published = not folder.is_local
            yield stream
    except BaseException:
        if is_published:
            with suppress(OSError):
                folder.delete(name)
        raise
