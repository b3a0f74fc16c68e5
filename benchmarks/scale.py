"""SIMULATED: `factory curate tables` at two sizes, against a scripted server that answers at once.

    python -m benchmarks.scale [--samples N] [--work DIR]

Both runs read one generated wiki, with contexts of about 4K tokens; the small one stops at a tenth.
With no wait for a teacher, the time is that of our own code. `timeline` has rows of seconds,
samples accepted and the driver's resident megabytes. The server counts four characters as a token.
The last line printed is JSON.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.teacher import SHORT_CONTEXT, factory
from factory.recipes.pulse import read_pulse
from factory.store.folder import Folder
from tests.support.generated_wiki import write_dump
from tests.support.scripted_server import ScriptedServer
from tests.support.scripted_teacher import ScriptedTeacher

SAMPLES_A_TABLE = 6  # fewer than it gives, so that the corpus lasts
LOOK_SECONDS = 2
TIMELINE_ROWS = 30
# By a part of the command line. What is left is Ray's own.
ROLES = {"ray::Map": "workers", "factory.verify": "sandboxes", "ray::Mailbox": "mailbox"}


class Meter:
    """What a driver and the processes below it have used, as of the last look at each."""

    def __init__(self, driver: psutil.Process, out: Path) -> None:
        self.timeline: list[tuple[int, int, int]] = []
        self._driver, self._out = driver, Folder.at(out)
        self._started = time.monotonic()
        self._used: dict[psutil.Process, tuple[str, float]] = {}

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def look(self) -> None:
        if pulse := read_pulse(self._out):
            megabytes = self._driver.memory_info().rss >> 20
            self.timeline.append((round(self.seconds), pulse.accepted, megabytes))
        self._used[self._driver] = "driver", sum(self._driver.cpu_times()[:2])
        for process in self._driver.children(recursive=True):
            with suppress(psutil.Error):
                self._look_at(process)

    def cpu_seconds(self) -> dict[str, float]:
        seconds: dict[str, float] = dict.fromkeys(["driver", *ROLES.values(), "ray"], 0)
        for role, used in self._used.values():
            seconds[role] += used
        return seconds

    def _look_at(self, process: psutil.Process) -> None:
        command = " ".join(process.cmdline())
        role = next((role for mark, role in ROLES.items() if mark in command), "ray")
        if role == "ray" and process in self._used:  # a worker's title changes when it is done
            role = self._used[process][0]
        # A sandbox forks for each program, and is charged for the forks once they have ended.
        self._used[process] = role, sum(process.cpu_times()[: 4 if role == "sandboxes" else 2])


def curate(corpus: Path, out: Path, samples: int) -> dict[str, Any]:
    config = out.with_suffix(".yaml")
    config.write_text(json.dumps({"context": SHORT_CONTEXT, "workers": os.cpu_count()}))
    own_cpu = time.process_time() - time.thread_time()
    with ScriptedServer(ScriptedTeacher(), keep_requests=False) as server:
        options = ["--out", out, "--teacher", server.url, "--config", config, "--samples", samples]
        command = [sys.executable, "-m", "factory", "curate", "tables", corpus, *options]
        with psutil.Popen(list(map(str, command)), stdout=sys.stderr) as driver:
            meter = Meter(driver, out)
            while driver.poll() is None:
                with suppress(psutil.Error):
                    meter.look()
                    driver.wait(LOOK_SECONDS)
    if driver.returncode:
        raise subprocess.CalledProcessError(driver.returncode, "factory curate")
    cpu = meter.cpu_seconds() | {"server": time.process_time() - time.thread_time() - own_cpu}
    summary = json.loads((out / "summary.json").read_text())
    accepted, timeline = summary["accepted"], meter.timeline
    if accepted != samples:
        raise SystemExit(f"{out} ended with {accepted:,} of {samples:,} samples")
    return {
        "accepted": accepted,
        "seconds": round(meter.seconds),
        "driver_peak_mb": max(megabytes for *_, megabytes in timeline),
        "cpu_seconds": {role: round(seconds, 1) for role, seconds in cpu.items()},
        "cpu_ms_a_sample": round(1000 * sum(cpu.values()) / accepted, 1),
        "teacher_a_sample": {name: round(n / accepted, 1) for name, n in server.usage.items()},
        "stored_mb": round(sum(file.stat().st_size for file in out.rglob("*.parquet")) / 2**20, 1),
        "timeline": timeline[:: -math.ceil(len(timeline) / TIMELINE_ROWS)][::-1],
    }


def measure(folder: Path, samples: int) -> dict[str, Any]:
    tables = math.ceil(samples / SAMPLES_A_TABLE)
    dump = write_dump(folder / "wiki.xml", tables)
    started = time.monotonic()
    factory("ingest", "wiki", dump, "--out", folder / "corpus")
    ingest = {"tables": tables, "seconds": round(time.monotonic() - started)}
    runs = {}
    for name, size in [("small", samples // 10), ("large", samples)]:
        runs[name] = curate(folder / "corpus", folder / name, size)
        print(json.dumps({name: runs[name]}), flush=True)
    small, large = runs.values()
    return {
        "simulated": True,
        "time_ratio": round(large["seconds"] / small["seconds"], 2),
        "memory_ratio": round(large["driver_peak_mb"] / small["driver_peak_mb"], 2),
        "ingest": ingest,
        **runs,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--samples", type=int, default=100_000)
    parser.add_argument("--work", type=Path, help="a new folder that keeps the corpus and the runs")
    options = parser.parse_args()
    if options.samples < 10:
        parser.error("--samples must be at least 10")
    if options.work and options.work.exists() and any(options.work.iterdir()):
        parser.error(f"{options.work} is not empty, and a resumed run cannot be timed")
    with nullcontext(options.work) if options.work else tempfile.TemporaryDirectory() as work:
        Path(work).mkdir(parents=True, exist_ok=True)
        print(json.dumps(measure(Path(work), options.samples)))


if __name__ == "__main__":
    main()
