"""Say in a job's log what the cluster has yet to provide."""

import sys
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any

import ray
from ray.autoscaler.v2.sdk import get_cluster_resource_state
from ray.core.generated.autoscaler_pb2 import DEAD

from factory.periodic import every

NOTICE_SECONDS = 30.0


def notices_of_waiting() -> AbstractContextManager[None]:
    client = ray._private.worker.global_worker.gcs_client
    since = time.monotonic()

    def look() -> None:
        nonlocal since
        with suppress(ray.exceptions.RayError):  # the job itself reports a lost cluster
            if unmet := unmet_demands(get_cluster_resource_state(client)):
                waited = f"{time.monotonic() - since:.0f} s"
                print(f"Waiting for the cluster to provide {unmet} ({waited})", file=sys.stderr)
            else:
                since = time.monotonic()

    return every(NOTICE_SECONDS, look, patience=5)


def unmet_demands(state: Any) -> str:
    """Of all jobs. Tasks that queue for a CPU behind others are at work, not waiting."""
    has_cpus = any(
        node.total_resources.get("CPU") for node in state.node_states if node.status != DEAD
    )
    unmet: Counter[str] = Counter()
    for each in state.pending_resource_requests:
        bundle = each.request.resources_bundle
        if "GPU" in bundle or not has_cpus:
            unmet[_name(bundle)] += each.count
    for gang in state.pending_gang_resource_requests:
        unmet.update(_name(request.resources_bundle) for request in gang.requests)
    return ", ".join(f"{count} × ({name})" for name, count in unmet.items())


def _name(bundle: Mapping[str, float]) -> str:
    return " and ".join(f"{amount:g} {name}" for name, amount in sorted(bundle.items()))
