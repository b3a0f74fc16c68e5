"""Work that goes on beside a command, even while the command waits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def every(
    seconds: float, act: Callable[[], None], at_once: bool = False, patience: float | None = None
) -> Iterator[None]:
    """Call `act` on a thread of its own inside the block.

    Leaving the block waits for a call that is under way, for at most `patience` seconds.
    """
    done = threading.Event()

    def repeat() -> None:
        if at_once:
            act()
        while not done.wait(seconds):
            act()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(patience)
