"""Each step's figures, in metrics.jsonl and for TensorBoard, and on a progress bar."""

import io
import json
import os
import time
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from factory.progress import progress_bar
from factory.store.folder import Folder

METRICS = "metrics.jsonl"
TENSORBOARD = "tensorboard"

_UPLOAD_SECONDS = 60


def read_metrics(out: Folder) -> list[dict[str, float]]:
    """A line that a crash left unfinished is not one."""
    lines = out.read(METRICS).split(b"\n")[:-1] if out.has(METRICS) else []
    return [json.loads(line) for line in lines]


class MetricsLog:
    def __init__(self, out: Folder) -> None:
        self._out = out
        self._files: list[_GrowingFile] = []

    def begin(self, step: int) -> None:
        rows = [row for row in read_metrics(self._out) if step and row["step"] <= step]
        (self._out / TENSORBOARD).remove()
        opening = _record(Event(wall_time=time.time(), file_version="brain.Event:2"))
        self._files = [
            _GrowingFile(self._out, METRICS, b"".join(map(_line, rows))),
            _GrowingFile(
                self._out / TENSORBOARD,
                f"events.out.tfevents.{time.time_ns()}",
                opening + b"".join(map(_event, rows)),
            ),
        ]

    def add(self, row: dict[str, float], durable: bool) -> None:
        row = {**row, "time": round(time.time(), 3)}
        for file, encode in zip(self._files, (_line, _event), strict=True):
            file.append(encode(row), durable)


class _GrowingFile:
    """An object store cannot append, so there the file is sent again from time to time."""

    def __init__(self, folder: Folder, name: str, content: bytes) -> None:
        self._folder, self._name, self._content = folder, name, bytearray(content)
        self._send()

    def append(self, data: bytes, durable: bool) -> None:
        if self._folder.is_local:
            with open(self._folder.file(self._name), "ab", buffering=0) as file:
                file.write(data)
                if durable:
                    os.fsync(file.fileno())
            return
        self._content += data
        if durable or time.monotonic() > self._sent + _UPLOAD_SECONDS:
            self._send()

    def _send(self) -> None:
        self._folder.write(self._name, bytes(self._content))
        self._sent = time.monotonic()


def _line(row: dict[str, float]) -> bytes:
    return json.dumps(row).encode() + b"\n"


def _event(row: dict[str, float]) -> bytes:
    names = row.keys() - {"step", "time"}
    values = [Summary.Value(tag=name, simple_value=row[name]) for name in sorted(names)]
    return _record(Event(wall_time=row["time"], step=row["step"], summary=Summary(value=values)))


def _record(event: Any) -> bytes:
    stream = io.BytesIO()
    RecordWriter(stream).write(event.SerializeToString())
    return stream.getvalue()


class Progress:
    """The bar appears with the first row, so that loading does not count against its pace."""

    def __init__(self, steps: int) -> None:
        self._steps, self._bar = steps, None
        self._shown: dict[str, str] = {}

    def show(self, row: dict[str, float]) -> None:
        step = int(row["step"])
        losses = (name for name in ("loss", "validation_loss") if name in row)
        self._shown |= {name: f"{row[name]:.3f}" for name in losses}
        if self._bar is None:
            self._bar = progress_bar("train", self._steps, "step", initial=step)
        self._bar.set_postfix(self._shown, refresh=False)
        self._bar.update(step - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
