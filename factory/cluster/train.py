"""Training on Ray Train, which places the workers and starts them again when one dies."""

import math
import os
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

import ray
import torch
from ray._common.network_utils import is_localhost
from ray.train import FailureConfig, RunConfig, ScalingConfig, TrainingFailedError
from ray.train.torch import TorchConfig
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
from tqdm import tqdm

from factory.cluster import capacity
from factory.cluster.local import ray_session, silence_console
from factory.cluster.train_backend import LoopbackConfig, Trainer
from factory.cluster.train_desk import Desk, DeskLog, through_desk
from factory.errors import FactoryError
from factory.training.loop import Job, train
from factory.training.metrics import Progress
from factory.training.parallel import COLLECTIVE_SECONDS, Mesh
from factory.training.plan import Plan
from factory.training.preflight import preflight
from factory.training.prepared import PREPARED
from factory.training.settings import TrainSettings
from factory.training.sizing import Hardware, Placement, place
from factory.training.summary import PreflightSummary, TrainSummary
from factory.training.workspace import Workspace, open_workspace


def train_model(runs: Sequence[str], model: str, out: str, settings: TrainSettings) -> TrainSummary:
    """Start or resume training, and leave the model in `out`."""
    with open_workspace(runs, model, out, settings) as workspace:
        if summary := workspace.finished():
            return summary
        placed, _ = _launch(workspace, settings, checks_only=False)
        return workspace.finish(placed.hardware.device, placed.workers, placed.sequence_parallel)


def preflight_model(
    runs: Sequence[str], model: str, out: str, settings: TrainSettings
) -> PreflightSummary:
    """Check the ring's gradients and the longest step. The tokens stay in `out` for training."""
    with open_workspace(runs, model, out, settings) as workspace:
        placed, figures = _launch(workspace, settings, checks_only=True)
        return PreflightSummary(
            data=workspace.data,
            steps=len(workspace.job.plan.steps),
            workers=placed.workers,
            sequence_parallel=placed.sequence_parallel,
            device=placed.hardware.device,
            **figures,
        )


def hardware_for(
    settings: TrainSettings, gpu_nodes: list[capacity.NodeKind], cpu_nodes: list[capacity.NodeKind]
) -> list[Hardware]:
    """The roomiest first. One job's workers are all of one kind."""
    if settings.device == "cuda" and not gpu_nodes:
        raise FactoryError("this job can never fit on this cluster: it has no GPU")
    if settings.device == "cpu" or not gpu_nodes:
        memory = max(node.memory_bytes or math.inf for node in cpu_nodes)
        per_node = max(1, *(node.cpus for node in cpu_nodes))
        return [Hardware("cpu", per_node, capacity.count_cpus(cpu_nodes), memory)]
    options = []
    for gpu_type in dict.fromkeys(node.gpu_type for node in gpu_nodes):
        nodes = [node for node in gpu_nodes if node.gpu_type == gpu_type]
        memory = (settings.gpu_gigabytes or 0) * 1e9 or nodes[0].gpu_bytes
        per_node = max(node.gpus for node in nodes)
        host = max(node.memory_bytes or math.inf for node in nodes)
        total = capacity.count_gpus(nodes)
        options.append(Hardware("cuda", per_node, total, memory, gpu_type, host))
    return sorted(options, key=lambda hardware: (-hardware.memory, -hardware.per_node))


@dataclass(frozen=True)
class _Task:
    job: Job
    placed: Placement
    checks_only: bool
    desk: Any
    driver_node: str
    marker: str  # a file beside the tokens: a worker that sees it shares that disk
    threads: int


def _launch(
    workspace: Workspace, settings: TrainSettings, checks_only: bool
) -> tuple[Placement, dict[str, Any]]:
    with ray_session(), ExitStack() as stack:
        options = hardware_for(settings, capacity.gpu_nodes(), capacity.cpu_nodes())
        place(workspace.base, settings, Plan([], [], []), options)  # before hours of tokenising
        job = workspace.job
        placed = place(job.base, settings, job.plan, options)
        _say(workspace.data.describe())
        _say(
            f"{len(job.plan.steps):,} steps on {placed.workers} {placed.hardware.device} "
            f"worker(s), {placed.sequence_parallel} to a sequence. Starting them."
        )
        node = ray.get_runtime_context().get_node_id()
        here = NodeAffinitySchedulingStrategy(node, soft=False)
        desk = ray.remote(num_cpus=0, scheduling_strategy=here)(Desk).remote(job.out)
        stack.callback(ray.kill, desk)
        marker = uuid4().hex
        (job.out / PREPARED).write(marker, b"")
        per_node = placed.hardware.per_node
        threads = int(
            os.environ.get("OMP_NUM_THREADS") or per_node // min(placed.workers, per_node)
        )
        task = _Task(job, placed, checks_only, desk, node, marker, threads)
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        _follow(_trainer(task, scratch, mixed=len(options) > 1), desk, len(job.plan.steps))
        return placed, ray.get(desk.result.remote())


def _trainer(task: _Task, scratch: str, mixed: bool) -> Trainer:
    silence_console("ray.train")
    hardware = task.placed.hardware
    has_gpus = hardware.device == "cuda"
    group = {"backend": "nccl" if has_gpus else "gloo", "timeout_s": COLLECTIVE_SECONDS}
    is_local = is_localhost(ray.util.get_node_ip_address())
    return Trainer(
        _work,
        desk=task.desk,
        train_loop_config={"task": ray.put(task)},
        torch_config=LoopbackConfig(**group, folder=scratch) if is_local else TorchConfig(**group),
        scaling_config=ScalingConfig(
            num_workers=task.placed.workers,
            use_gpu=has_gpus,
            accelerator_type=hardware.gpu_type if mixed else None,
        ),
        run_config=RunConfig(
            storage_path=scratch,  # for Ray's own notes: checkpoints go to the output folder
            failure_config=FailureConfig(0 if task.checks_only else task.job.settings.max_restarts),
        ),
    )


def _follow(trainer: Trainer, desk: Any, steps: int) -> None:
    """`fit` runs in a thread: in the main one it would turn Ctrl-C into a successful exit."""
    outcome: Future[Any] = Future()

    def fit() -> None:
        try:
            outcome.set_result(trainer.fit())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=fit, daemon=True).start()
    try:
        with closing(Progress(steps)) as progress:
            ended = False
            while not ended:
                ended = bool(wait([outcome], timeout=0.5).done)
                for item in ray.get(desk.news.remote()):
                    _say(item) if isinstance(item, str) else progress.show(item)
        if fault := ray.get(desk.fault.remote()):
            raise FactoryError(fault)
        outcome.result()
    except (TrainingFailedError, ray.exceptions.RayError) as error:
        failures = list(getattr(error, "worker_failures", {}).values())
        cause = str(failures[0] if failures else error).strip().rpartition("\n")[2]
        raise FactoryError(f"a worker failed ({cause}): the same command resumes") from error


def _say(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


def _work(config: dict[str, Any]) -> None:
    task: _Task = ray.get(config["task"])
    job, device = _reachable(task), task.placed.hardware.device
    if device == "cpu":
        torch.set_num_threads(task.threads)
    try:
        mesh = Mesh.create(task.placed.sequence_parallel, device)
        if task.checks_only:
            ray.get(task.desk.result.remote(preflight(job, mesh)))
        else:
            train(job, mesh, DeskLog(task.desk))
    except FactoryError as error:
        ray.get(task.desk.fault.remote(str(error)))
        raise  # other ranks may be waiting for this one, and only Ray can stop them


def _reachable(task: _Task) -> Job:
    """The job, with the driver's own folders as this worker can reach them."""
    job, model = task.job, task.job.base.folder
    if ray.get_runtime_context().get_node_id() == task.driver_node:
        return job
    if job.out.is_local and not (job.out / PREPARED).has(task.marker):
        job = replace(job, out=through_desk(job.out, task.desk))
    if model and model.is_local:
        job = replace(job, base=replace(job.base, folder=through_desk(model, task.desk)))
    return job
