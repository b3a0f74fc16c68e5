"""Waiting for what another thread or process brings about."""

import time


def wait_for(condition, seconds=120, what=""):
    """The condition's first true value. A long wait asks less often, as asking may be dear."""
    started = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"timed out waiting for {what or condition}"
        time.sleep(min(0.02 + waited / 50, 0.2))
    return result
