"""Ray Train's set-up, changed to open no port beyond loopback, and never to wait in silence."""

import os
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import ray
from ray.train import FailureConfig
from ray.train.torch import TorchConfig, TorchTrainer
from ray.train.torch.config import (
    _set_torch_distributed_env_vars,
    _setup_torch_process_group,
    _TorchBackend,
)
from ray.train.v2._internal.callbacks.placement_group_callback import PlacementGroupCleanerCallback
from ray.train.v2._internal.exceptions import (
    WorkerGroupStartupFailedError,
    WorkerGroupStartupTimeoutError,
)
from ray.train.v2._internal.execution.failure_handling import DefaultFailurePolicy, FailureDecision

from factory.cluster.local import LOOPBACK_INTERFACE


@dataclass
class LoopbackConfig(TorchConfig):
    """Ranks meet in a file: torch's TCP store listens on every interface, whatever its address."""

    folder: str = ""

    @property
    def backend_cls(self) -> type:
        return _LoopbackBackend


class _LoopbackBackend(_TorchBackend):
    def on_start(self, worker_group: Any, backend_config: LoopbackConfig) -> None:
        store, size = f"file://{backend_config.folder}/{uuid4().hex}", len(worker_group)
        ray.get(
            [
                worker_group.execute_single_async(rank, _join, backend_config, rank, size, store)
                for rank in range(size)
            ]
        )


def _join(config: LoopbackConfig, rank: int, size: int, store: str) -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = LOOPBACK_INTERFACE
    _set_torch_distributed_env_vars()
    _setup_torch_process_group(config.backend, rank, size, store, config.timeout_s)


class RestartPolicy(DefaultFailurePolicy):
    """Says when resources are busy, and stops where starting again cannot help.

    Ray's own policy tries for ever, unseen, even if workers crash as they start.
    """

    def __init__(self, config: FailureConfig, desk: Any) -> None:
        super().__init__(config)
        self._desk, self._failed_starts, self._first_step = desk, 0, 0

    def make_decision(self, training_failed_error: Exception) -> FailureDecision:
        if ray.get(self._desk.fault.remote()):
            return FailureDecision.RAISE
        if (step := ray.get(self._desk.first_step.remote())) > self._first_step:
            # Training gets on, so the earlier failures were bad luck, of which days bring much.
            self._first_step, self._failed_starts, self._worker_group_failures = step, 0, 0
        cause = getattr(training_failed_error, "controller_failure", None)
        if isinstance(cause, WorkerGroupStartupTimeoutError):
            self._desk.waiting.remote()
        elif isinstance(cause, WorkerGroupStartupFailedError):
            self._failed_starts += 1
            if self._failed_starts > self.failure_config.max_failures:
                return FailureDecision.RAISE
        return super().make_decision(training_failed_error)


class Trainer(TorchTrainer):
    def __init__(self, *arguments: Any, desk: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._policy = RestartPolicy(self.run_config.failure_config, desk)

    def _initialize_and_run_controller(self, **parts: Any) -> Any:
        return super()._initialize_and_run_controller(**parts | {"failure_policy": self._policy})

    def _create_default_callbacks(self) -> list[Any]:
        """Ray's cleaner asks the dashboard about the job. Where there is none, it only stalls."""
        callbacks: list[Any] = super()._create_default_callbacks()
        if ray._private.worker.get_dashboard_url():
            return callbacks
        return [each for each in callbacks if not isinstance(each, PlacementGroupCleanerCallback)]
