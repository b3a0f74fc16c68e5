"""What a running command is doing, left in its RUN for `factory status`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from pydantic import BaseModel, Field

from factory.periodic import every
from factory.store.folder import Folder
from factory.teacher.usage import Usage

PULSE = ".pulse"
PULSE_SECONDS = 5.0
STALE_SECONDS = 6 * PULSE_SECONDS


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


class Pulse(BaseModel):
    activity: str = "waiting for the teacher to start"
    accepted: int = 0
    wanted: int | None = None
    rejected: int = 0
    units_done: int = 0
    units: int = 0
    spent: Usage = Field(default_factory=Usage)
    seconds_left: float | None = None
    written_at: float = 0.0

    def describe(self) -> str:
        goal = f" of {self.wanted:,}" if self.wanted else ""
        left = "unknown" if self.seconds_left is None else duration(self.seconds_left)
        return (
            f"accepted {self.accepted:,}{goal}, rejected {self.rejected:,}, "
            f"{self.spent.tokens:,} tokens, time left {left} ({self.activity})"
        )


def read_pulse(folder: Folder) -> Pulse | None:
    """None unless a command is at work."""
    try:
        pulse = Pulse.model_validate_json(folder.read(PULSE))
    except FileNotFoundError:
        return None
    return pulse if time.time() - pulse.written_at < STALE_SECONDS else None


@contextmanager
def beating(
    folder: Folder, latest: Callable[[], Pulse], publish: Callable[[Pulse], None]
) -> Iterator[None]:

    def beat() -> None:
        pulse = latest().model_copy(update={"written_at": time.time()})
        publish(pulse)
        with suppress(OSError):  # the run itself reports a failure of storage
            folder.write(PULSE, pulse.model_dump_json().encode())

    try:
        with every(PULSE_SECONDS, beat, at_once=True):
            yield
    finally:
        with suppress(OSError):
            folder.delete(PULSE)
