"""What the cluster has, or can get by autoscaling, and how a model fits on it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import ray
import yaml
from pydantic import TypeAdapter, ValidationError

from factory.errors import FactoryError

# For an autoscaler that a job cannot see, such as KubeRay's.
NODE_TYPES = "FACTORY_NODE_TYPES"

# Ray knows a GPU's type and not its memory. Where a type comes in two sizes, the smaller.
_GIGABYTES = {
    **dict.fromkeys(["P100", "V100", "T4"], 16),
    **dict.fromkeys(["A100", "A100-40G"], 40),
    **dict.fromkeys(["A40", "L40", "L40S"], 48),
    **dict.fromkeys(["A100-80G", "H100", "H800"], 80),
    **dict.fromkeys(["H20", "GH200", "RTX-PRO-6000"], 96),
    "H200": 141,
    **dict.fromkeys(["B200", "GB200", "B300", "GB300", "AMD-Instinct-MI300X-OAM"], 180),
}
_OTHER_TYPE_GIGABYTES = 24
# A node that has yet to be started often states no type.
_NO_TYPE_GIGABYTES = 80
# vLLM takes about 90% of a GPU, and needs some of that for keys and values.
_SHARE_FOR_WEIGHTS = 0.82
_DEFAULT_MAX_WORKERS = 2


@dataclass(frozen=True)
class NodeKind:
    resources: Mapping[str, float]
    count: int

    @property
    def cpus(self) -> int:
        return int(self.resources.get("CPU", 0))

    @property
    def gpus(self) -> int:
        return int(self.resources.get("GPU", 0))

    @property
    def gpu_type(self) -> str | None:
        prefix = "accelerator_type:"
        types = (name.removeprefix(prefix) for name in self.resources if name.startswith(prefix))
        return next(types, None)

    @property
    def gpu_bytes(self) -> float:
        if self.gpu_type is None:
            return _NO_TYPE_GIGABYTES * 1e9
        return _GIGABYTES.get(self.gpu_type, _OTHER_TYPE_GIGABYTES) * 1e9

    @property
    def memory_bytes(self) -> float:
        """0 if a node that has yet to be started states none."""
        return self.resources.get("memory", 0) + self.resources.get("object_store_memory", 0)


@dataclass(frozen=True)
class Fit:
    tensor_parallel: int
    replicas: int
    gpu_type: str | None  # set where the cluster also has GPUs that are too small


def live_nodes() -> list[NodeKind]:
    return [NodeKind(node["Resources"], 1) for node in ray.nodes() if node["Alive"]]


def gpu_nodes() -> list[NodeKind]:
    """The GPU nodes of the cluster at its largest."""
    largest = max(_promised_nodes(), live_nodes(), key=count_gpus)
    return [node for node in largest if node.gpus and node.count]


def cpu_nodes() -> list[NodeKind]:
    """The nodes that take CPU work, at their most. No GPU node is started for it, if others can."""
    promised = [node for node in _promised_nodes() if node.cpus and node.count]
    plain = [node for node in promised if not node.gpus]
    largest = max(live_nodes(), plain or promised, key=count_cpus)
    if not count_cpus(largest):
        raise FactoryError(
            "this job can never fit on this cluster: it needs 1 CPU, and the nodes offer 0 with "
            f"none to be started. If an autoscaler will start some, describe them in {NODE_TYPES}"
        )
    return [node for node in largest if node.cpus]


def _promised_nodes() -> list[NodeKind]:
    if described := os.environ.get(NODE_TYPES):
        try:
            return TypeAdapter(list[NodeKind]).validate_json(described)
        except ValidationError:
            example = '[{"count": 2, "resources": {"CPU": 96, "GPU": 8}}]'
            raise FactoryError(f"{NODE_TYPES} must be JSON such as {example}") from None
    path = _autoscaler_file()
    return scalable_nodes(yaml.safe_load(path.read_bytes())) if path else []


def scalable_nodes(cluster: Mapping[str, Any]) -> list[NodeKind]:
    """The nodes that a cluster file allows."""
    most = cluster.get("max_workers", _DEFAULT_MAX_WORKERS)
    kinds = []
    for name, kind in cluster.get("available_node_types", {}).items():
        is_head = name == cluster.get("head_node_type")
        workers = min(most, kind.get("max_workers", 0 if is_head else most))
        kinds.append(NodeKind(kind.get("resources", {}), workers + is_head))
    return kinds


def _autoscaler_file() -> Path | None:
    """Ray tells a job nothing of its autoscaler's limits, but a job runs beside the autoscaler."""
    return _file_of_session(ray._private.worker.global_worker.node.get_logs_dir_path())


@cache
def _file_of_session(logs: str) -> Path | None:
    ours = f"--logs-dir={logs}"
    for process in psutil.process_iter(["cmdline", "cwd"]):
        arguments = process.info["cmdline"] or []
        for argument in arguments if ours in arguments else []:
            option, _, value = argument.partition("=")
            if option == "--autoscaling-config":
                return Path(process.info["cwd"] or "", Path(value).expanduser())
    return None


def count_cpus(nodes: list[NodeKind]) -> int:
    return sum(node.cpus * node.count for node in nodes)


def count_gpus(nodes: list[NodeKind]) -> int:
    return sum(node.gpus * node.count for node in nodes)


def fit_model(
    nodes: list[NodeKind], weight_bytes: int, heads: int, tensor_parallel: int | None
) -> Fit | None:
    """The fewest GPUs of one node that hold the weights. A given number is taken on trust."""
    if tensor_parallel:
        replicas = count_gpus(nodes) // tensor_parallel
        return Fit(tensor_parallel, replicas, None) if replicas else None
    for size in _replica_sizes(heads):
        roomy = [node for node in nodes if node.gpus >= size and _room(node, size) >= weight_bytes]
        if roomy:
            gpu_type = None if roomy == nodes else roomy[0].gpu_type
            usable = [node for node in roomy if gpu_type in (None, node.gpu_type)]
            return Fit(size, sum(node.gpus // size * node.count for node in usable), gpu_type)
    return None


def describe_room(nodes: list[NodeKind], heads: int) -> str:
    """The most weights that one replica could hold."""
    groups = [(node, size) for node in nodes for size in _replica_sizes(heads) if size <= node.gpus]
    if not groups:
        return "no node has a GPU"
    node, size = max(groups, key=lambda group: _room(*group))
    return (
        f"the best node holds {size} × {node.gpu_bytes / 1e9:.0f} GB × {_SHARE_FOR_WEIGHTS:.0%} "
        f"= {_room(node, size) / 1e9:.1f} GB"
    )


def _replica_sizes(heads: int) -> list[int]:
    return [size for size in (1, 2, 4, 8) if heads % size == 0]


def _room(node: NodeKind, gpus: int) -> float:
    return gpus * node.gpu_bytes * _SHARE_FOR_WEIGHTS
