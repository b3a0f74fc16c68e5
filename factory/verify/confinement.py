"""The worker's side of `workers.WorkerPool`, and the limits that the kernel holds it to."""

import ctypes
import gc
import os
import pickle
import resource
import signal
import sys
from collections.abc import Callable
from typing import Any

from factory.errors import FactoryError, Rejected

# CPU time, so that a busy machine changes no verdict.
CPU_SECONDS = 3.0
MAX_RESULT_BYTES = 32 << 20

_ALLOW, _REFUSE = 0x7FFF0000, 0x00050001  # SCMP_ACT_ALLOW and SCMP_ACT_ERRNO(EPERM) in seccomp.h
_SYSTEM_CALLS = (b"write", b"brk", b"mmap", b"mremap", b"munmap", b"madvise", b"exit_group")


def serve(start: Callable[[], Callable[..., Any]]) -> None:
    """Answer requests with the function that `start` returns, until stdin closes."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # which `limit_cpu` relies on
    try:
        handle = start()
    except Exception as error:
        _reply(str(error))
        return
    gc.freeze()  # or collections would walk every module, and in a child copy every page
    _reply("")
    while True:
        try:
            _reply(handle(*pickle.load(sys.stdin.buffer)))
        except EOFError:
            return
        except (Rejected, FactoryError) as error:
            _reply(error)


def _reply(value: object) -> None:
    reply = pickle.dumps(value)
    if len(reply) > MAX_RESULT_BYTES:
        raise Rejected("too_costly", "the result is too large")
    sys.stdout.buffer.write(reply)
    sys.stdout.buffer.flush()


def limit_cpu(seconds: float = CPU_SECONDS) -> None:
    """End this process once it has used that much more CPU time. Zero lifts the limit."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def memory_in_use() -> int:
    with open("/proc/self/statm", "rb") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")


def limit_memory(most_bytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))


def system_call_filter() -> Callable[[], bool]:
    """A function that leaves its process only memory, writes to open pipes, and exit.

    It cannot be undone, and returns whether the kernel took the filter.
    """
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_REFUSE))
    for name in _SYSTEM_CALLS:
        if seccomp.seccomp_rule_add(rules, _ALLOW, seccomp.seccomp_syscall_resolve_name(name), 0):
            raise FactoryError(f"libseccomp does not know the system call {name.decode()}")
    return lambda: bool(seccomp.seccomp_load(rules) == 0)
