"""The process that forks a confined child for each model-written Python program.

The child has one open pipe, limits on CPU time and memory, and a filter that refuses every system
call for files, sockets, processes and signals. Its reply is read as JSON, never as a pickle.
"""

import builtins
import importlib
import json
import os
import sys
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from itertools import repeat
from types import CodeType, ModuleType
from typing import Any, NoReturn

from factory.errors import FactoryError, Rejected
from factory.verify.confinement import (
    MAX_RESULT_BYTES,
    limit_cpu,
    limit_memory,
    memory_in_use,
    serve,
    system_call_filter,
)
from factory.verify.results import Rows, is_collection, plain_row

MEMORY_BYTES = 256 << 20
MODULES = (
    *("__future__", "bisect", "calendar", "collections", "collections.abc", "copy", "dataclasses"),
    *("datetime", "decimal", "enum", "fractions", "functools", "heapq", "itertools", "json"),
    *("math", "numbers", "operator", "re", "statistics", "string", "typing", "unicodedata"),
)
_LOADED_ON_USE = ("_strptime", "encodings.ascii", "encodings.latin_1")
_UNCONFINED = 77  # exit status of a child that the kernel would not confine
_PIPE = 3


def start() -> Callable[..., Any]:
    for name in (*MODULES, *_LOADED_ON_USE):  # the child cannot open their files
        importlib.import_module(name)
    handle = partial(run, system_call_filter())
    handle("", [], [])  # fail now if children cannot be confined
    return handle


def run(confine: Callable[[], bool], source: str, names: list[str], tables: list[Rows]) -> bytes:
    """A JSON list with the program's outcome on each table."""
    memory = memory_in_use() + MEMORY_BYTES  # here, as the child pays for each page it touches
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        _child(confine, memory, writing, source, names, tables)
    os.close(writing)
    with open(reading, "rb") as pipe:
        reply = pipe.read(MAX_RESULT_BYTES)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == _UNCONFINED and not source:
        raise FactoryError("this kernel does not allow seccomp filters")
    if status:
        raise Rejected("too_costly", "the Python ran out of time or memory")
    return reply


def _child(
    confine: Callable[[], bool],
    memory: int,
    pipe: int,
    source: str,
    names: list[str],
    tables: list[Rows],
) -> NoReturn:
    status = _UNCONFINED
    try:
        limit_cpu()
        limit_memory(memory)
        os.dup2(pipe, _PIPE)
        os.closerange(0, _PIPE)
        os.closerange(_PIPE + 1, pipe + 1)
        if confine():
            status = 1
            sys.stdout = sys.stderr = None  # print() then does nothing
            code = compile(source, "program", "exec")
            outcomes = [_outcome(code, names, table) for table in tables]
            reply = memoryview(json.dumps(outcomes, default=_tagged).encode())
            while reply:
                reply = reply[os.write(_PIPE, reply) :]
            status = 0
    finally:
        os._exit(status)


def _outcome(code: CodeType, names: list[str], table: Rows) -> dict[str, Any]:
    program = sys.modules["program"] = ModuleType("program")
    program.__dict__["__builtins__"] = builtins
    try:
        exec(code, program.__dict__)  # confined: see this module's docstring
        value = program.answer(list(map(dict, map(zip, repeat(names), table))))
        single = not is_collection(value) or _is_row(value, names)
        items = [value] if single else value.items() if isinstance(value, Mapping) else value
        return {
            "rows": list(map(plain_row, items)),
            "single": single or type(value) is tuple,
            "labelled": isinstance(value, Mapping) and not single,
        }
    except MemoryError:
        raise
    except BaseException as error:
        return {"error": f"{type(error).__name__}: {error}"[:300]}


def _is_row(value: object, names: list[str]) -> bool:
    return isinstance(value, Mapping) and bool(value) and set(value) <= set(names)


def _tagged(value: date) -> dict[str, int]:
    return {"day": value.toordinal()}


if __name__ == "__main__":
    serve(start)
