import asyncio
import os
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest
import ray.data

from factory.cluster.data import RayCluster
from factory.store.run import Run
from tests.support.ray import ray_cluster  # noqa: F401
from tests.support.scripted_server import ScriptedServer
from tests.support.toy_run import ToyRecipe, run_toy, toy_reply, units

pytestmark = [pytest.mark.ray, pytest.mark.usefixtures("ray_cluster")]


@dataclass
class DiesOnce(ToyRecipe):
    tombstone: str = ""

    async def curate(self, unit, teacher, judge):
        outcome = await super().curate(unit, teacher, judge)
        if unit == "u7" and not Path(self.tombstone).exists():
            Path(self.tombstone).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return outcome


class Slow(ToyRecipe):
    async def curate(self, unit, teacher, judge):
        await asyncio.sleep(2)
        return await super().curate(unit, teacher, judge)


def test_a_run_outlasts_the_time_that_ray_data_waits_for_output(tmp_path, monkeypatch):
    monkeypatch.setattr(ray.data.DataContext.get_current(), "execution_no_progress_timeout_s", 0.5)
    with ScriptedServer(toy_reply) as server:
        summary = run_toy(tmp_path / "run", server, Slow(units(2)), RayCluster())
    assert (summary.status, summary.accepted) == ("complete", 6)


def test_a_killed_worker_changes_nothing(tmp_path):
    recipe = DiesOnce(units(60), tombstone=str(tmp_path / "tombstone"))
    with ScriptedServer(toy_reply) as server:
        options = {"teacher": {"url": server.url, "concurrency": 4}, "workers": 2}
        run_toy(tmp_path / "killed", server, recipe, RayCluster(), **options)
        assert (tmp_path / "tombstone").exists()
        assert server.repeated < 30  # those of the dead worker's last moment, of 180
        run_toy(tmp_path / "calm", server, recipe, **options)
    killed, calm = (list(Run(tmp_path / name).samples()) for name in ("killed", "calm"))
    assert (killed, len(killed)) == (calm, 180)
