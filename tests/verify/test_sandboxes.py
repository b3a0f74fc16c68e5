import os
import signal
import subprocess
import sys
from datetime import date

import psutil
import pytest

from factory.columns import typed_columns
from factory.errors import Rejected
from factory.records import Table
from factory.verify.python import PythonProgram
from factory.verify.sql import rows_of, run_sql, run_sql_on

COLUMNS = typed_columns(
    Table(
        ["name", "size", "born"],
        [['O\'Hara "Jo"', "1,200", "2 May 1990"], ["Émile; --", "—", "1985-01-31"]],
    )
)
# Reaches the os module without naming it, so that only the kernel is left to refuse.
OS = "import statistics\nos = getattr(statistics, 'sy' + 's').modules['os']\n"


def python(body, prelude=""):
    source = f"{prelude}def answer(rows):\n    {body}"
    return PythonProgram(source).run(COLUMNS, [rows_of(COLUMNS)])[0]


def refusal(function, *arguments):
    with pytest.raises(Rejected) as caught:
        function(*arguments)
    return caught.value.reason


def test_values_reach_both_programs_unchanged():
    expected = [('O\'Hara "Jo"', 1200, date(1990, 5, 2)), ("Émile; --", None, date(1985, 1, 31))]
    assert run_sql(COLUMNS, ["FROM t", "SELECT count(size) FROM t;"]) == [expected, [(1,)]]
    assert python("return rows").rows == expected


@pytest.mark.parametrize("apart", [False, True])
def test_a_query_that_fails_on_one_table_still_runs_on_the_others(apart):
    tables = [[("7", 1, None)], [("x", 2, None)], []]
    results = run_sql_on(
        COLUMNS, tables, ["SELECT name::INT FROM t", "SELECT count(*) FROM t"], apart
    )
    assert results == [[[(7,)], None, []], [[(1,)], [(1,)], [(0,)]]]


@pytest.mark.parametrize("fault", ["SELECT name::INT FROM t", "SELEC 1", "PRAGMA unheard_of"])
def test_a_fault_spoils_no_later_query_on_the_same_table(fault):
    sound = "SELECT max(size) FROM t"
    results = run_sql_on(COLUMNS, [rows_of(COLUMNS)], [sound, fault, sound])
    assert results == [[[(1200,)]], [None], [[(1200,)]]]


def test_a_query_sees_the_table_it_was_given_and_no_earlier_one():
    for size in (1, 2):
        tables = [[("a", size, None)], [("b", -size, None)]]
        for apart in (False, True):
            results = run_sql_on(COLUMNS, tables, ["SELECT size FROM t"], apart)
            assert results == [[[(size,)], [(-size,)]]]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t",
        "SELECT 1; DROP TABLE t",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT count(*) FROM gone",
        "SET threads = 4",
        "SELECT * FROM read_text('{file}')",
        "SELECT * FROM '{file}'",
        "COPY t TO '{file}'",
        "SELECT * FROM query('SELECT ran' || 'dom()')",
        'SELECT "random" /* */ ()',
        "SELECT * FROM t USING SAMPLE 1",
        "SELECT year(current_date) - year(born) FROM t",
        "SELECT now()",
        "SELECT age(born) FROM t",
        "SELECT sleep_ms(100000)",
    ],
)
def test_sql_may_only_read_the_table(query, tmp_path):
    file = tmp_path / "private.csv"
    file.write_text("a\n1\n")
    assert refusal(run_sql, COLUMNS, [query.format(file=file)]) == "forbidden"
    assert run_sql(COLUMNS, ["SELECT count(*) FROM t WHERE name <> 'now()'"]) == [[(2,)]]
    assert file.read_text() == "a\n1\n"


@pytest.mark.parametrize(
    "query",
    [
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
        "SELECT len(range(1000000000))",
        "SELECT * FROM range(100000000)",
    ],
)
def test_runaway_sql_is_stopped(query):
    assert refusal(run_sql, COLUMNS, [query]) == "too_costly"
    assert run_sql(COLUMNS, ["SELECT max(size) FROM t"]) == [[(1200,)]]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("print(rows); return rows[0]['born'].strftime('%B %Y')", "May 1990"),
        ("import datetime as d; return d.datetime.strptime('May', '%B').month", 5),
        ("import decimal; return decimal.Decimal(1) / 4", 0.25),
        ("import collections as c; return c.namedtuple('P', 'x')(3).x", 3),
        ("import dataclasses as d; return d.make_dataclass('P', ['x'])(3).x", 3),
        ("import unicodedata as u; return u.normalize('NFD', 'É')[0]", "E"),
        ("import calendar; return calendar.month_name[5]", "May"),
        ("from typing import List; return float('nan')", None),
    ],
)  # fmt: skip
def test_the_standard_library_works(body, expected):
    assert python(body).rows == [(expected,)]


@pytest.mark.parametrize(
    "body",
    [
        "return open('notes.txt').read()",
        "import os",
        "import random",
        "from time import time",
        "import datetime; return datetime.date.today()",
        "return ().__class__.__base__.__subclasses__()",
    ],
)
def test_python_may_not_name_files_chance_or_the_clock(body):
    assert refusal(python, body) == "forbidden"


@pytest.mark.parametrize(
    "call", ["os.open(FILE, os.O_RDONLY)", "os.unlink(FILE)", "os.fork()", "os.pipe()"]
)
def test_the_kernel_refuses_what_the_source_hides(call, tmp_path):
    file = tmp_path / "private.txt"
    file.write_text("kept")
    outcome = python(f"return {call}", f"{OS}FILE = {str(file)!r}\n")
    assert outcome.error.startswith("PermissionError")
    assert file.read_text() == "kept"


def test_the_users_environment_is_not_there():
    names = {name for (name,) in python("return list(os.environ)", OS).rows}
    assert "PYTHONHASHSEED" in names
    assert not names & {"HOME", "PATH"}


def test_a_forged_reply_is_a_reject():
    assert refusal(python, "os.write(3, b'[[]]'); os._exit(0)", OS) == "python_error"


@pytest.mark.parametrize(
    "body", ["while True: pass", "return 'x' * 10**10", "return ['x' * 10**6] * 50"]
)
def test_runaway_python_is_stopped(body):
    assert refusal(python, body) == "too_costly"
    assert python("return len(rows)").rows == [(2,)]


def test_each_table_gets_a_fresh_program():
    source = (
        "seen = []\ndef answer(rows):\n    seen.append(rows.pop())\n    return len(seen + rows)"
    )
    outcomes = PythonProgram(source).run(COLUMNS, [rows_of(COLUMNS)] * 2)
    assert [outcome.rows for outcome in outcomes] == [[(2,)], [(2,)]]


def test_endless_recursion_is_an_error():
    assert python("return answer(rows)").error.startswith("RecursionError")


def test_workers_end_with_their_parent():
    script = (
        "from factory import Table, check_answer\n"
        "check_answer(Table(['a'], [['1']]), 'FROM t', 'answer = len')\n"
        "print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        os.kill(parent.pid, signal.SIGKILL)
    assert len(workers) == 2
    _, left = psutil.wait_procs(workers, timeout=10)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)
