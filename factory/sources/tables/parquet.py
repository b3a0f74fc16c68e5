"""A Parquet file as a sheet."""

import pyarrow as pa
import pyarrow.parquet as pq

from factory.errors import Rejected
from factory.sources.grid import Cell, check_size
from factory.sources.tables.cells import Line, Note, Sheet, is_filled, value_cell
from factory.sources.tables.workbook import MAX_UNPACKED_BYTES

_BATCH_ROWS = 256
_INDEX = "__index_level_"


def read_parquet(data: bytes, note: Note) -> Sheet:
    try:
        with pq.ParquetFile(pa.BufferReader(data)) as file:
            fields = [f for f in file.schema_arrow if not _numbers_rows(f)]
            if unfit := [field.name for field in fields if not _fits_a_cell(field.type)]:
                note(f"columns of lists, records or bytes were left out: {', '.join(unfit)}")
            names = [field.name for field in fields if _fits_a_cell(field.type)]
            check_size(len(names), file.metadata.num_rows)
            rows: list[tuple[Cell, ...]] = []
            size = 0
            for batch in file.iter_batches(_BATCH_ROWS, columns=names):
                if (size := size + batch.nbytes) > MAX_UNPACKED_BYTES:
                    raise Rejected("too_large", f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
                rows += zip(*map(_cells, batch.columns), strict=True)
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise Rejected("damaged_file", f"it is no whole Parquet file: {error}") from error
    lines = [Line(n, list(row)) for n, row in enumerate(rows, 1) if any(map(is_filled, row))]
    return Sheet(lines, header=["" if name.startswith(_INDEX) else name for name in names])


def _numbers_rows(field: pa.Field) -> bool:
    """An unnamed index of pandas may also hold the rows' names or dates."""
    return field.name.startswith(_INDEX) and bool(pa.types.is_integer(field.type))


def _fits_a_cell(kind: pa.DataType) -> bool:
    is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
    return not (is_bytes or pa.types.is_nested(kind))


def _cells(column: pa.Array) -> list[Cell]:
    if pa.types.is_float32(column.type):  # widened, 0.1 would become 0.100000001490116
        column = column.cast(pa.string()).cast(pa.float64())
    return list(map(value_cell, column.to_pylist()))
