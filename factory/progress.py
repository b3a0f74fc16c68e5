"""The progress display of a long stage."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(stage: str, total: int, unit: str, delay: float = 0, initial: int = 0) -> Any:
    """A bar on stderr, shown after `delay` seconds. In a job's log it is redrawn twice a minute."""
    return tqdm(
        desc=stage,
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        mininterval=0.2 if sys.stderr.isatty() else 30,
        maxinterval=60,
        miniters=1,
        smoothing=0,
        delay=delay,
        initial=initial,
    )
