"""A run through failures of storage and of workers, and what it says meanwhile."""

import threading
import time
from contextlib import contextmanager

import pytest

from factory.errors import FactoryError
from factory.recipes import dealer, pulse, worker
from factory.recipes.mail import Mailbox
from factory.recipes.projection import Prices, project
from factory.recipes.status import run_status
from factory.recipes.summary import read_checkpoint, write_checkpoint
from factory.store import outages
from factory.store.folder import Folder
from factory.store.run import Run
from tests.support.scripted_server import Latency, ScriptedServer
from tests.support.toy_run import ThreadCluster, ToyRecipe, run_toy, toy_reply, units
from tests.support.waiting import wait_for

RECIPE = ToyRecipe(units(20))


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(outages, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(dealer, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(pulse, "PULSE_SECONDS", 0.02)
    return tmp_path / "run"


@pytest.fixture
def server():
    with ScriptedServer(toy_reply) as running:
        yield running


def is_whole(out):
    answers = [sample.answer for sample in Run(out).samples()]
    return sorted(answers) == sorted(f"{unit}-{n}" for unit in RECIPE.names for n in range(3))


@pytest.mark.parametrize("place", ["journal", "samples", "summary.json"])
def test_a_run_outlasts_an_outage_of_storage(out, server, monkeypatch, place):
    write, failures = Folder.write, iter(range(3))

    def flaky(folder, name, data):
        has_begun = server.usage["calls"] and place in (name, folder.path.rpartition("/")[2])
        if has_begun and next(failures, None) is not None:
            raise OSError("Connection refused")
        write(folder, name, data)

    monkeypatch.setattr(Folder, "write", flaky)
    summary = run_toy(out, server, RECIPE)
    assert next(failures, None) is None
    assert is_whole(out)
    assert (summary.teacher_calls, server.repeated) == (60, 0)


def test_a_unit_that_cannot_read_the_corpus_tries_again_and_pays_once(out, server):
    failed = set()

    class Flaky(ToyRecipe):
        async def curate(self, unit, teacher, judge):
            outcome = await super().curate(unit, teacher, judge)
            if unit not in failed:
                failed.add(unit)
                raise ExceptionGroup("tasks", [OSError("Connection refused")])
            return outcome

    summary = run_toy(out, server, Flaky(RECIPE.names))
    assert is_whole(out)
    assert (summary.rejected, server.repeated) == ({}, 0)


def test_the_units_of_a_worker_that_is_never_replaced_go_to_the_others(out, server, monkeypatch):
    class OneVanishes(ThreadCluster):
        @contextmanager
        def workers(self, job):
            mail = Mailbox()
            worker.post.send(mail, worker.post.DRIVER, [worker.post.Present(1, "lost", "")])
            threading.Thread(target=worker.work, args=[job, 0, mail], daemon=True).start()
            yield mail

    monkeypatch.setattr(dealer, "LOST_SECONDS", 2.5)
    run_toy(out, server, RECIPE, OneVanishes(), workers=2)
    assert is_whole(out)


def test_status_says_what_a_stalled_run_waits_for(out, monkeypatch):
    monkeypatch.setattr(dealer, "STALL_SECONDS", 0.1)
    with ScriptedServer(toy_reply, latency=Latency(fixed=1)) as server:
        run = threading.Thread(target=run_toy, args=[out, server, RECIPE], kwargs={"samples": 2})
        run.start()
        wait_for(lambda: server.present)
        wait_for(lambda: "teacher, whose last reply was" in run_status(str(out)).describe(), 10)
        assert run_status(str(out)).state == "running"
        run.join()
    status = run_status(str(out))
    assert (status.state, status.live, status.committed.accepted) == ("complete", None, 2)


def test_status_tells_a_killed_run_from_a_running_one(out, server):
    run_toy(out, server, RECIPE, samples=2)
    folder = Folder.at(out)
    checkpoint = read_checkpoint(folder)
    checkpoint.summary.status = "running"
    write_checkpoint(folder, checkpoint)
    last = pulse.Pulse(written_at=time.time() - 2 * pulse.STALE_SECONDS)
    folder.write(pulse.PULSE, last.model_dump_json().encode())
    assert run_status(str(out)).describe().startswith("stopped. Its command ended")
    with pytest.raises(FactoryError, match="is not a run"):
        run_status(str(out / "nowhere"))


def test_a_pilot_projects_the_run_that_extends_it(out, server):
    run_toy(out, server, RECIPE, samples=12)
    prices = Prices(prompt=1e6, generated=2e6)
    projected = project(read_checkpoint(Folder.at(out)), 1000, prices)
    whole = run_toy(out, server, RECIPE)
    assert (projected.samples, projected.usage.calls) == (whole.accepted, whole.teacher_calls)
    cost = whole.tokens.prompt + 2 * whole.tokens.generated
    assert projected.cost == pytest.approx(cost, rel=0.15)
    assert "short of 1,000" in projected.describe()
    assert server.repeated == 0
