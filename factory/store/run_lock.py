"""One writer at a time for an output folder."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from factory.errors import FactoryError
from factory.periodic import every
from factory.store.folder import Folder

LOCK = ".writer"
LEASE_SECONDS = 30.0
_UPLOADS = "working_dir_files"  # where Ray unpacks the `--working-dir` of a job


@contextmanager
def sole_writer(folder: Folder) -> Iterator[Callable[[], None]]:
    """Yields a check to call before each commit, which raises if the folder has been taken."""
    if not folder.is_local:
        with _lease(folder) as check:
            yield check
        return
    os.makedirs(lasting(folder.path), exist_ok=True)
    lock = filelock.FileLock(folder.file(LOCK))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise FactoryError(f"another command is writing {folder.path}") from None
    try:
        yield lambda: None
    finally:
        lock.release()


def lasting(out: str) -> str:
    """Ray deletes its copy of a checkout, and makes another after any edit: nothing resumes."""
    if "://" not in out:
        folder = Path(out).expanduser().resolve()
        if _UPLOADS in folder.parts and not folder.exists():
            raise FactoryError(
                f"{out} would be in Ray's copy of --working-dir, which does not last: "
                "give --out an object-store URL or an absolute path"
            )
    return out


@contextmanager
def _lease(folder: Folder) -> Iterator[Callable[[], None]]:
    """Object stores have no locks: the writer renews a file that holds its name and the time."""
    name = uuid.uuid4().hex

    def holder() -> tuple[str, float]:
        owner, renewed = folder.read(LOCK).decode().split() if folder.has(LOCK) else ("", "0")
        return owner, float(renewed)

    def check() -> None:
        if holder()[0] != name:
            raise FactoryError(f"another command is writing {folder.path}")

    def sign() -> None:
        folder.write(LOCK, f"{name} {time.time()}".encode())

    def renew() -> None:
        with suppress(OSError, FactoryError):  # the next commit reports either
            check()
            sign()

    if (left := holder()[1] + LEASE_SECONDS - time.time()) > 0:
        raise FactoryError(
            f"another command is writing {folder.path}; if it was killed, wait {left:.0f} s"
        )
    sign()
    time.sleep(LEASE_SECONDS / 30)  # of two that start together, the later signature wins
    check()
    try:
        with every(LEASE_SECONDS / 6, renew):
            yield check
    finally:
        with suppress(OSError, FactoryError):
            check()
            folder.delete(LOCK)
