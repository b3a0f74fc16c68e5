"""SIMULATED teacher, real faults: `factory curate` on Ray nodes and SeaweedFS, in namespaces.

    python -m benchmarks.faults [--only NAME,...] [--tables N]

Each fault meets a run of its own, halfway through, and the command is given again if it stops.
A run has survived if it ends with exactly the samples of an undisturbed one, and paid twice only
for calls that ended no more than 5 s before the fault. The last line printed is JSON.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import psutil
from pyarrow import fs

from factory.records import Sample, content_id
from factory.store.folder import Folder
from factory.store.parquet import read_records
from tests.support.generated_wiki import write_dump
from tests.support.network import HUB, isolate
from tests.support.nodes import BUCKET, WEED, Cluster, Store, new_network
from tests.support.scripted_server import Latency, ScriptedServer
from tests.support.scripted_teacher import ScriptedTeacher
from tests.support.waiting import wait_for
from tests.support.wiki_corpus import SHORT_CONTEXT

GRACE_SECONDS = 5
FAULT_SECONDS = 12
MOST_COMMANDS = 8
SETTINGS = {"context": SHORT_CONTEXT, "workers": 2, "request_seconds": 15, "outage_seconds": 60}


@dataclass
class Trial:
    """One run, and what a fault needs to reach it."""

    cluster: Cluster
    store: Store
    name: str
    fault: Callable[[], str | int | None] = lambda: None
    replied_at: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    driver: Any = None

    def __post_init__(self) -> None:
        teacher = ScriptedTeacher(wrong_share=0.2)

        def reply(body: dict[str, Any]) -> str:
            self.replied_at[content_id(body)].append(time.monotonic())
            return str(teacher(body))

        self.server = ScriptedServer(
            reply, lambda *_: self.fault(), slots=8, latency=Latency(fixed=0.4), host=HUB
        )
        self.out, self.folder = f"s3://{BUCKET}/{self.name}", self.store.bucket / self.name
        self.url = ""

    def start(self) -> None:
        options = ["--out", self.out, "--config", "settings.yaml"]
        teacher = ["--teacher", self.url or self.server.url]
        curate = ["python", "-m", "factory", "curate", "tables", f"s3://{BUCKET}/corpus"]
        self.driver = self.cluster.head.start(*curate, *options, *teacher)

    def finish(self) -> int:
        """The number of commands that it took."""
        for commands in range(1, MOST_COMMANDS + 1):
            if self.driver.wait(600) == 0:
                return commands
            time.sleep(31)  # a killed writer's lease
            self.start()
        raise RuntimeError(f"{self.name} did not finish")

    def busiest(self, title: str) -> tuple[Any, psutil.Process]:
        """A worker that has been dealt units has sandboxes as children."""
        found = [(host, process) for host in self.cluster.workers for process in host.titled(title)]
        return max(found, key=lambda pair: len(pair[1].children()))


class Fault:
    def prepare(self, trial: Trial) -> None:
        pass

    def inject(self, trial: Trial) -> None:
        raise NotImplementedError


class DriverKilled(Fault):
    def inject(self, trial: Trial) -> None:
        trial.driver.kill()


class WorkerKilled(Fault):
    def inject(self, trial: Trial) -> None:
        trial.busiest("ray::Map")[1].kill()


class ReplicaKilled(Fault):
    def prepare(self, trial: Trial) -> None:
        trial.cluster.head.run("python", "-m", "tests.support.relay", trial.server.url)
        trial.url = f"http://{trial.cluster.head.address}:8000/v1"

    def inject(self, trial: Trial) -> None:
        trial.busiest("ray::ServeReplica")[1].kill()


class NodeKilled(Fault):
    """The other node has no room for a second worker, and none takes its place."""

    def inject(self, trial: Trial) -> None:
        host = trial.busiest("ray::Map")[0]
        trial.cluster.workers.remove(host)
        host.destroy()


class Storm(Fault):
    def inject(self, trial: Trial) -> None:
        chance = Random(0)
        trial.fault = lambda: chance.choices([429, 500, None], [5, 4, 1])[0]
        time.sleep(FAULT_SECONDS)
        trial.fault = lambda: None


class HungRequest(Fault):
    def inject(self, trial: Trial) -> None:
        hangs = iter(["hang"])
        trial.fault = lambda: next(hangs, None)


class StorageOutage(Fault):
    def inject(self, trial: Trial) -> None:
        trial.store.host.set_link("down")
        time.sleep(2 * FAULT_SECONDS)
        trial.store.host.set_link("up")


class FullDisk(Fault):
    def prepare(self, trial: Trial) -> None:
        head = trial.cluster.head
        head.run("sh", "-c", "mkdir small && mount -t tmpfs -o size=32m small small")
        trial.out, trial.folder = (
            "small/run",
            Folder(fs.LocalFileSystem(), f"{head.disk}/small/run"),
        )

    def inject(self, trial: Trial) -> None:
        ballast = trial.cluster.head.disk / "small/ballast"
        with suppress(OSError):
            ballast.write_bytes(bytes(32 << 20))
        time.sleep(FAULT_SECONDS)
        ballast.unlink()


FAULTS = {
    "driver_killed": DriverKilled(),
    "worker_killed": WorkerKilled(),
    "replica_killed": ReplicaKilled(),
    "storm": Storm(),
    "hung_request": HungRequest(),
    "storage_outage": StorageOutage(),
    "full_disk": FullDisk(),
    "node_killed": NodeKilled(),  # last, as it leaves one node
}


def samples_of(trial: Trial) -> list[str]:
    return [content_id(sample) for sample in read_records(trial.folder / "samples", Sample)]


def disturb(trial: Trial, fault: Fault, calm: Trial) -> dict[str, Any]:
    with trial.server:
        fault.prepare(trial)
        trial.start()
        wait_for(lambda: len(trial.replied_at) >= len(calm.replied_at) / 2, 300, "half the calls")
        injected_at = time.monotonic()
        fault.inject(trial)
        commands = trial.finish()
    found, wanted = samples_of(trial), samples_of(calm)
    repeated = [times for times in trial.replied_at.values() if len(times) > 1]
    too_old = sum(times[0] < injected_at - GRACE_SECONDS for times in repeated)
    return {
        "survived": found == wanted and not too_old,
        "lost": (Counter(wanted) - Counter(found)).total(),
        "duplicated": (Counter(found) - Counter(wanted)).total(),
        "repeated_calls": sum(len(times) - 1 for times in repeated),
        "repeated_old_calls": too_old,
        "commands": commands,
    }


def measure(names: list[str], tables: int, scratch: Path) -> dict[str, Any]:
    with new_network(scratch) as network:
        store, results = Store(network), {}
        cluster = Cluster(network, "--include-dashboard=false")
        for _ in range(2):
            cluster.add_worker(cpus=1)
        (cluster.head.disk / "settings.yaml").write_text(json.dumps(SETTINGS))
        dump = store.put("dump", write_dump(scratch / "wiki.xml", tables))
        ingest = ["ingest", "wiki", dump, "--out", f"s3://{BUCKET}/corpus"]
        cluster.head.run("python", "-m", "factory", *ingest)
        calm = Trial(cluster, store, "calm")
        with calm.server:
            calm.start()
            calm.finish()
        for name in names:
            results[name] = disturb(Trial(cluster, store, name), FAULTS[name], calm)
            print(name, json.dumps(results[name]), file=sys.stderr, flush=True)
        totals = ("survived", "lost", "duplicated", "repeated_calls")
        return {
            "simulated": True,
            "injected": len(results),
            **{total: sum(result[total] for result in results.values()) for total in totals},
            "samples": len(samples_of(calm)),
            "calls": len(calm.replied_at),
            "faults": results,
        }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", default=",".join(FAULTS))
    parser.add_argument("--tables", type=int, default=8)
    parser.add_argument("--logs", type=Path, help="keep each host's log in this folder")
    options = parser.parse_args()
    if unknown := set(options.only.split(",")) - set(FAULTS):
        parser.error(f"no such fault: {', '.join(unknown)}")
    if not WEED:
        sys.exit("SeaweedFS is missing: run `make tools`")
    isolate()
    names = [name for name in FAULTS if name in options.only.split(",")]
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(measure(names, options.tables, options.logs or Path(scratch))))


if __name__ == "__main__":
    main()
