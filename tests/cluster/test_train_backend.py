from types import SimpleNamespace

import pytest
from ray.train import ControllerError, FailureConfig, WorkerGroupError
from ray.train.v2._internal.exceptions import (
    WorkerGroupStartupFailedError,
    WorkerGroupStartupTimeoutError,
)

from factory.cluster.train_backend import RestartPolicy
from factory.cluster.train_desk import Desk
from factory.store.folder import Folder


@pytest.fixture
def desk(tmp_path):
    return Desk(Folder.at(tmp_path))


@pytest.fixture
def decisions(desk, monkeypatch):
    monkeypatch.setattr("ray.get", lambda value: value)
    names = ("waiting", "fault", "first_step")
    methods = {name: SimpleNamespace(remote=getattr(desk, name)) for name in names}
    policy = RestartPolicy(FailureConfig(max_failures=2), SimpleNamespace(**methods))
    return lambda error, count: [policy.make_decision(error).name for _ in range(count)]


def test_busy_resources_are_waited_for_with_one_notice(desk, decisions):
    assert decisions(ControllerError(WorkerGroupStartupTimeoutError(8)), 9) == ["RETRY"] * 9
    [notice] = desk.news()
    assert notice.startswith("Waiting for busy GPUs")


def test_workers_that_crash_as_they_start_are_not_tried_for_ever(decisions):
    crash = ControllerError(WorkerGroupStartupFailedError("crash"))
    assert decisions(crash, 3) == ["RETRY", "RETRY", "RAISE"]


def test_only_failures_with_no_checkpoint_between_them_add_up(desk, decisions):
    failure = WorkerGroupError("failed", {0: RuntimeError()})
    for step in range(0, 50, 10):
        desk.begin(step)
        assert decisions(failure, 2) == ["RETRY", "RETRY"]
    assert decisions(failure, 1) == ["RAISE"]


def test_a_fault_of_the_job_is_not_tried_again(desk, decisions):
    failure = WorkerGroupError("failed", {0: RuntimeError()})
    assert decisions(failure, 1) == ["RETRY"]
    desk.fault("training diverged")
    assert decisions(failure, 1) == ["RAISE"]
