"""The process in which DuckDB runs model-written queries."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import duckdb

from factory.errors import Rejected
from factory.verify.confinement import limit_cpu, limit_memory, memory_in_use, serve
from factory.verify.results import Rows, plain_row

MEMORY_BYTES = 1 << 30
MAX_RESULT_ROWS = 200_000

# The order matters: the temporary directory cannot be set once external access is off.
_SETTINGS = """
    SET temp_directory = ''; SET enable_external_access = false;
    SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
    SET allow_community_extensions = false; SET python_enable_replacements = false;
    SET enable_progress_bar = false; SET lock_configuration = true
"""
_TYPES = {"integer": "BIGINT", "float": "DOUBLE", "date": "DATE", "text": "VARCHAR"}
# Table functions read files or the engine's state, and volatile ones differ from run to run.
_BARRED_FUNCTIONS = """
    SELECT DISTINCT function_name FROM duckdb_functions()
    WHERE (function_type IN ('table', 'table_macro') OR stability = 'VOLATILE')
    AND function_name NOT IN ('range', 'generate_series', 'unnest', 'repeat', 'histogram')
"""
_CLOCK = re.compile(
    r"(get_)?current_(local)?(date|time|timestamp)\(?|localtime(stamp)?"
    r"|(now|today|ago|transaction_timestamp)\(|tablesample\(?"
)
_SAMPLE = ("using", "sample")
Schema = list[tuple[str, str]]  # each column's name and type
_WORD = re.compile(rb'"?(\w+|.)', re.DOTALL)
_ISO_DATE = lru_cache(4096)(str)  # copies repeat most of their dates


class Database:
    """One table `t`, and the read-only transaction in which queries see it."""

    def __init__(self, *session_settings: str) -> None:
        config: dict[str, Any] = {"threads": 1, "memory_limit": f"{MEMORY_BYTES // 2}B"}
        self._reader = duckdb.connect(config=config)
        for setting in session_settings:
            self._reader.execute(f"SET SESSION {setting}")
        self._loader = self._reader.cursor()
        self._loader.execute("PRAGMA disable_optimizer")  # it takes as long as the load
        self._reader.execute(_SETTINGS)
        self._loaded: tuple[Schema, Rows] | None = None
        self._is_reading = False

    def load(self, schema: Schema, rows: Rows) -> None:
        if self._loaded == (schema, rows):
            return
        self._end_reading()
        # One JSON text a column is far quicker than a parameter for each value.
        fields = [
            f"""unnest(from_json(?, '["{_TYPES[kind]}"]')) AS {_quoted(column)}"""
            for column, kind in schema
        ]
        values = list(zip(*rows, strict=True)) or [()] * len(schema)
        with _as_rejection():
            self._loader.execute(
                f"CREATE OR REPLACE TABLE t AS SELECT {', '.join(fields)}",
                [json.dumps(column, default=_ISO_DATE) for column in values],
            )
        self._loaded = schema, rows

    def attempt(self, query: str) -> Rows | None:
        try:
            return self.fetch(query)
        except Rejected:
            return None

    def fetch(self, query: str) -> Rows:
        with _as_rejection():
            try:
                return self._select(query)
            except Exception:
                self._end_reading()  # a fault may have spoilt the transaction for the next query
                raise

    def _select(self, query: str) -> Rows:
        statements = self._reader.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise Rejected("forbidden", "the SQL must be one SELECT statement")
        _check_words(query)
        if not self._is_reading:  # WITH ... DELETE parses as a SELECT
            self._reader.execute("BEGIN TRANSACTION READ ONLY")
            self._is_reading = True
        rows = self._reader.execute(statements[0]).fetchmany(MAX_RESULT_ROWS + 1)
        if len(rows) > MAX_RESULT_ROWS:
            raise Rejected("too_costly", f"the SQL gives over {MAX_RESULT_ROWS:,} rows")
        return rows

    def _end_reading(self) -> None:
        if self._is_reading:
            self._reader.rollback()
            self._is_reading = False


class Runner:
    def __init__(self) -> None:
        self._single = Database()
        # In a join of all copies, one whose subquery gives two rows must not fail the others.
        self._joined = Database("scalar_subquery_error_on_multiple_rows = false")
        _barred_calls()
        limit_memory(memory_in_use() + MEMORY_BYTES)

    def __call__(self, method: str, *arguments: object) -> Any:
        limit_cpu()
        try:
            return getattr(self, method)(*arguments)
        finally:
            limit_cpu(0)

    def run(self, schema: Schema, table: Rows, queries: list[str]) -> list[Rows]:
        self._single.load(schema, table)
        results = []
        for query in queries:
            limit_cpu()
            results.append(_answer(self._single.fetch(query)))
        return results

    def run_apart(self, schema: Schema, tables: list[Rows], queries: list[str]) -> list[list[Any]]:
        results: list[list[Rows | None]] = [[] for _ in queries]
        for table in tables:
            self._single.load(schema, table)
            for query, found in zip(queries, results, strict=True):
                rows = self._single.attempt(query)
                found.append(None if rows is None else _answer(rows))
        return results

    def run_together(
        self, schema: Schema, tables: list[Rows], queries: list[str]
    ) -> list[list[Any]]:
        """Planning is most of a small query's cost, so one lateral join covers every table."""
        numbered = [(number, *row) for number, table in enumerate(tables) for row in table]
        self._joined.load([("copy number", "integer"), *schema], numbered)
        joined = [self._joined.attempt(_on_every_copy(query, len(tables))) for query in queries]
        return [
            self.run_apart(schema, tables, [query])[0]
            if rows is None
            else _split(rows, len(tables))
            for query, rows in zip(queries, joined, strict=True)
        ]


@cache
def _barred_calls() -> set[str]:
    with duckdb.connect(config={"threads": 1}) as db:
        return {f"{name}(" for (name,) in db.execute(_BARRED_FUNCTIONS).fetchall()}


def _check_words(query: str) -> None:
    text = query.encode()  # token offsets count bytes
    starts = [at for at, kind in duckdb.tokenize(query) if kind != duckdb.token_type.comment]
    words = [match[1].decode().lower() for at in starts if (match := _WORD.match(text, at))]
    for at, (word, following) in enumerate(pairwise([*words, ""])):
        use = word + "(" * (following == "(")
        clock = _CLOCK.fullmatch(use) or (use == "age(" and _has_one_argument(words[at + 1 :]))
        if clock or use in _barred_calls() or (word, following) == _SAMPLE:
            raise Rejected("forbidden", f"the SQL may use the table alone, not {word}")


def _has_one_argument(words: list[str]) -> bool:
    """With one date, age() counts to today. `words` starts at the call's bracket."""
    depth = 0
    for word in words:
        depth += (word == "(") - (word == ")")
        if depth == 0 or (depth == 1 and word == ","):
            break
    return depth == 0


@contextmanager
def _as_rejection() -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.FatalException, duckdb.InternalException):
        raise SystemExit from None  # the next query gets a fresh process
    except (duckdb.Error, TypeError, ValueError, OverflowError) as error:
        barred = isinstance(error, (duckdb.PermissionException, duckdb.TransactionException))
        message = " ".join(str(error).partition("\n\n")[0].split())[:300]
        raise Rejected("forbidden" if barred else "sql_error", message) from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _on_every_copy(query: str, copies: int) -> str:
    return f"""
        SELECT "copy wanted", result.* FROM range({copies}) numbers("copy wanted"), LATERAL (
            WITH t AS NOT MATERIALIZED (
                SELECT * EXCLUDE ("copy number") FROM main.t
                WHERE "copy number" = "copy wanted"
            ) FROM ({query.strip().rstrip(";")}\n)
        ) result
    """


def _split(numbered: Rows, copies: int) -> list[Rows]:
    results: list[Rows] = [[] for _ in range(copies)]
    for row in numbered:
        results[row[0]].append(row[1:])
    return list(map(_answer, results))


def _answer(result: list[Any]) -> Rows:
    """A result that is one list or struct stands for its items."""
    if len(result) == 1 and len(result[0]) == 1 and isinstance(result[0][0], (list, dict)):
        only = result[0][0]
        result = only if isinstance(only, list) else [only]
    try:
        return list(map(plain_row, result))
    except TypeError as error:
        raise Rejected("sql_error", str(error)) from None


if __name__ == "__main__":
    serve(Runner)
