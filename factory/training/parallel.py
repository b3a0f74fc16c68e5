"""Lays a model over the ranks: a ring along the sequence, copies of it along the data."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard, register_fsdp_forward_method

from factory.errors import FactoryError
from factory.training.architectures import check_architecture
from factory.training.decoder import layer_forward, model_loss
from factory.training.kernels import check_kernels
from factory.training.memory import MemoryPlanner
from factory.training.options import Options as Options
from factory.training.ring import ProcessRing, Ring

_CONTAINER_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]

# The others wait this long while the first rank downloads or saves the weights.
COLLECTIVE_SECONDS = 4 * 3600


@dataclass(frozen=True)
class Mesh:
    """`data_size` rings of `sequence_size` consecutive ranks. A ring's ranks get the same data."""

    device: torch.device
    rank: int = 0
    size: int = 1
    sequence_size: int = 1
    ring_group: dist.ProcessGroup | None = None

    @classmethod
    def create(cls, sequence_size: int = 1, device: torch.device | str | None = None) -> "Mesh":
        """Over the initialised process group, on all of its ranks; without one, this process.

        The default device is the current GPU, or the CPU if there is none.
        """
        chosen = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        if chosen.type == "cuda" and chosen.index is None:
            chosen = torch.device("cuda", torch.cuda.current_device())
        rank, size = (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)
        if sequence_size < 1 or size % sequence_size:
            raise FactoryError(f"{size} ranks cannot be divided into rings of {sequence_size}.")
        timeout = timedelta(seconds=COLLECTIVE_SECONDS)  # a subgroup does not inherit it
        group = dist.new_subgroups(sequence_size, timeout=timeout)[0] if sequence_size > 1 else None
        return cls(chosen, rank, size, sequence_size, group)

    @property
    def data_rank(self) -> int:
        return self.rank // self.sequence_size

    @property
    def data_size(self) -> int:
        return self.size // self.sequence_size

    @property
    def sequence_rank(self) -> int:
        return self.rank % self.sequence_size

    @property
    def ring(self) -> Ring:
        return ProcessRing(self.sequence_rank, self.sequence_size, self.ring_group)

    def reduce(self, value: float, operation: dist.ReduceOp = dist.ReduceOp.SUM) -> float:
        """The sum, or another reduction, of a number over all ranks."""
        if self.size == 1:
            return value
        total = torch.tensor(value, dtype=torch.float64, device=self.device)
        dist.all_reduce(total, operation)
        return float(total)


def causal_model(model: nn.Module) -> nn.Module:
    """The transformers model, out of its PEFT wrapper if it has one."""
    return model.get_base_model() if hasattr(model, "peft_config") else model


def prepare(model: nn.Module, mesh: Mesh, options: Options | None = None) -> nn.Module:
    """Readies a transformers or PEFT model for `accumulate`, in place, and returns it.

    Add adapters before, and make the optimiser after: on several ranks the parameters become
    DTensors, sharded over all ranks. Their names and the model's own `forward` stay as they are.
    A model on the meta device stays there, to be loaded once it is sharded.
    """
    options = options or Options()
    root = causal_model(model)
    check_architecture(root.config)
    if not all(parameter.is_floating_point() for parameter in root.parameters()):
        raise FactoryError("Cannot train quantised weights: load the model dequantised.")
    dtype = options.dtype or root.dtype
    check_kernels(mesh.device, dtype, root.model.layers[0].self_attn.head_dim)

    # Recomputing attention passes keys round the ring, so all ranks must plan alike.
    capacity = mesh.reduce(_capacity(mesh), dist.ReduceOp.MIN)
    planner = MemoryPlanner(root, options, dtype, mesh.device, mesh.size, capacity)
    root.packed_forward = partial(model_loss, root, options, dtype, planner)
    for layer in root.model.layers:
        layer.packed_forward = partial(layer_forward, layer)

    if mesh.size > 1:
        _shard(root, mesh, dtype)
    elif root.device.type != "meta":
        root.to(mesh.device)
    return model


def _capacity(mesh: Mesh) -> int:
    """The bytes one rank may plan on. They ignore the load, so a resumed run plans the same."""
    if mesh.device.type == "cuda":
        return int(0.85 * torch.cuda.get_device_properties(mesh.device).total_memory)
    neighbours = int(os.environ.get("LOCAL_WORLD_SIZE", mesh.size))
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(Path(path).read_text()))
    return min(limits) // (2 * neighbours)


def _shard(root: nn.Module, mesh: Mesh, dtype: torch.dtype) -> None:
    ranks = init_device_mesh(mesh.device.type, (mesh.size,))
    precision = MixedPrecisionPolicy(dtype, reduce_dtype=torch.float32, cast_forward_inputs=False)
    for module in [*root.model.layers, root]:
        fully_shard(module, mesh=ranks, mp_policy=precision)
        register_fsdp_forward_method(module, "packed_forward")
