"""An actor on the driver's node. It keeps the log, and lends that node's disk to the others."""

import os
import uuid
from functools import partialmethod
from typing import Any

import ray
from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem
from fsspec.spec import AbstractBufferedFile
from pyarrow import fs

from factory.store.folder import Folder
from factory.training.metrics import MetricsLog

_BLOCK_BYTES = 32 << 20


class Desk:
    def __init__(self, out: Folder) -> None:
        self._log = MetricsLog(out)
        self._news: list[dict[str, float] | str] = []
        self._starts = self._first_step = 0
        self._is_waiting = False
        self._fault: str | None = None
        self._result: dict[str, float] = {}

    def waiting(self) -> None:
        if not self._is_waiting:
            self._news.append("Waiting for busy GPUs or CPUs, or for new nodes: see `ray status`.")
        self._is_waiting = True

    def begin(self, step: int) -> None:
        self._is_waiting, self._first_step = False, step
        self._log.begin(step)
        if step or self._starts:
            cause = "A worker failed. " if self._starts else ""
            self._news.append(f"{cause}Going on from step {step}.")
        self._starts += 1
        self._news.append({"step": step})

    def first_step(self) -> int:
        """The checkpoint that the workers last started from."""
        return self._first_step

    def add(self, row: dict[str, float], durable: bool) -> None:
        self._log.add(row, durable)
        self._news.append(row)

    def news(self) -> list[dict[str, float] | str]:
        news, self._news = self._news, []
        return news

    def fault(self, cause: str | None = None) -> str | None:
        """The first fault that starting again would not mend."""
        self._fault = self._fault or cause
        return self._fault

    def result(self, figures: dict[str, float] | None = None) -> dict[str, float]:
        self._result = figures or self._result
        return self._result

    def on_disk(self, method: str, *arguments: Any, **options: Any) -> Any:
        return getattr(LocalFileSystem(), method)(*arguments, **options)

    def append(self, draft: str, data: bytes, name: str | None) -> None:
        """Given its `name`, the draft is whole and takes it."""
        os.makedirs(os.path.dirname(draft), exist_ok=True)
        with open(draft, "ab") as file:
            file.write(data)
            if name:
                file.flush()
                os.fsync(file.fileno())
                os.replace(draft, name)


class DeskLog:
    def __init__(self, desk: Any) -> None:
        self._desk = desk

    def begin(self, step: int) -> None:
        ray.get(self._desk.begin.remote(step))

    def add(self, row: dict[str, float], durable: bool) -> None:
        ray.get(self._desk.add.remote(row, durable))


def through_desk(folder: Folder, desk: Any) -> Folder:
    """A folder of the driver's disk, as a worker on another node reaches it."""
    return Folder(fs.PyFileSystem(fs.FSSpecHandler(_DeskFiles(desk))), folder.path)


class _DeskFiles(AbstractFileSystem):
    cachable = False
    root_marker = "/"

    def __init__(self, desk: Any) -> None:
        super().__init__()
        self.desk = desk

    def _call(self, method: str, *arguments: Any, **options: Any) -> Any:
        return ray.get(self.desk.on_disk.remote(method, *arguments, **options))

    ls = partialmethod(_call, "ls")
    info = partialmethod(_call, "info")
    mkdir = partialmethod(_call, "mkdir")
    rm = partialmethod(_call, "rm")
    mv = partialmethod(_call, "mv")
    cat_file = partialmethod(_call, "cat_file")

    def _open(self, path: str, mode: str = "rb", **options: Any) -> "_DeskFile":
        return _DeskFile(self, path, mode, block_size=_BLOCK_BYTES, cache_type="none")


class _DeskFile(AbstractBufferedFile):
    """Like an object in a store, it appears when it is closed."""

    def _initiate_upload(self) -> None:
        self._draft = f"{os.path.dirname(self.path)}/.{uuid.uuid4().hex}"

    def _upload_chunk(self, final: bool = False) -> None:
        name = self.path if final else None
        ray.get(self.fs.desk.append.remote(self._draft, self.buffer.getvalue(), name))
