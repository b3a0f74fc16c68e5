"""One curation command from start to end, on whatever cluster it is given."""

import math
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import Protocol

from factory.recipes.dealer import Dealer
from factory.recipes.exclusion import Exclusions
from factory.recipes.ledger import Ledger
from factory.recipes.mail import Mail
from factory.recipes.pace import Pace
from factory.recipes.progress import Progress, say
from factory.recipes.protocol import Recipe
from factory.recipes.pulse import Pulse, beating
from factory.recipes.run_plan import RunPlan
from factory.recipes.settings import RunSettings
from factory.recipes.summary import (
    Checkpoint,
    StageYield,
    Summary,
    finished_summary,
    read_checkpoint,
    write_checkpoint,
)
from factory.recipes.worker import Job
from factory.store.folder import Folder
from factory.store.manifest import Manifest, existing_manifest, read_manifest, write_manifest
from factory.store.run_lock import sole_writer
from factory.teacher.client import discover
from factory.teacher.config import Endpoint, TeacherConfig
from factory.teacher.connection import Patience

# A worker is worth starting for this many units in flight, and for this much of the budget.
UNITS_A_WORKER = 16
TOKENS_A_WORKER = 20_000_000
# Never called. Its concurrency bounds the units in flight.
NO_TEACHER = Endpoint(url="", model="none", window=2**31, concurrency=32, form="url")

# From "is the teacher the embedded one?" to the recipe and the settings it will run with.
MakeRecipe = Callable[[bool], tuple[Recipe, RunSettings]]


class Cluster(Protocol):
    def session(self) -> AbstractContextManager[None]: ...

    def choose(self, config: TeacherConfig) -> TeacherConfig: ...

    def serve(self, config: TeacherConfig) -> AbstractContextManager[Endpoint]: ...

    def spare_cpus(self) -> int: ...

    def publisher(self, run: str) -> Callable[[Pulse], None]: ...

    def workers(self, job: Job) -> AbstractContextManager[Mail]: ...


def run_recipe(
    corpus: str, out: str, settings: RunSettings, make_recipe: MakeRecipe, cluster: Cluster
) -> Summary:
    """Start, resume or extend a run. Whatever can fail without the cluster is tried first."""
    folder = Folder.at(out)
    exclusions = Exclusions(settings.exclude) if settings.exclude else None
    plan_for = cache(lambda embedded: RunPlan(corpus, *make_recipe(embedded), exclusions))
    earlier = existing_manifest(folder, "run")
    if earlier and _has_same_teachers(earlier, settings):
        plan = plan_for(earlier.inputs.get("teacher_form") == "embedded")
        plan.refuse_to_mix(earlier, folder)
        if summary := _finished(folder, settings):
            return summary
    else:
        read_manifest(Folder.at(corpus), "corpus")
    asked, found = _teachers(settings)
    if len(found) == len(asked):
        _name_models(plan_for(False), [endpoint.model for endpoint in found.values()])
        plan_for(False).refuse_to_mix(earlier, folder)
    with ExitStack() as stack:
        check_lock = stack.enter_context(sole_writer(folder))
        earlier = existing_manifest(folder, "run")
        stack.enter_context(cluster.session())
        chosen = [found.get(role) or cluster.choose(config) for role, config in enumerate(asked)]
        plan = plan_for(chosen[0].form == "embedded")
        _name_models(plan, [str(teacher.model) for teacher in chosen])
        plan.refuse_to_mix(earlier, folder)
        if summary := _finished(folder, settings):
            return summary
        progress = Progress(settings)
        stack.enter_context(beating(folder, lambda: progress.pulse, cluster.publisher(folder.path)))
        for role, teacher in zip(("Teacher", "Judge"), chosen, strict=False):
            say(f"{role}: {_describe(teacher)}")
        endpoints = [
            teacher
            if isinstance(teacher, Endpoint)
            else stack.enter_context(cluster.serve(teacher))
            for teacher in chosen
        ]
        plan.manifest.inputs |= {
            "teacher_form": endpoints[0].form,
            "teacher_window": str(endpoints[0].window),
            "teacher_reasoning_tokens": str(endpoints[0].reasoning_tokens),
        }
        plan.refuse_to_mix(earlier, folder)
        ledger = _open_ledger(folder, plan, _describe(chosen[0]), check_lock)
        _work(plan, endpoints, ledger, cluster, progress)
        return ledger.summary


def _teachers(settings: RunSettings) -> tuple[list[TeacherConfig], dict[int, Endpoint]]:
    """The teacher and any judge, and by their place those that need no starting."""
    if not settings.needs_teacher:
        return [settings.teacher], {0: NO_TEACHER}
    asked = [settings.teacher, *([settings.judge] if settings.judge else [])]
    return asked, {
        role: discover(config, beside=settings.teacher)
        for role, config in enumerate(asked)
        if config.url
    }


def _has_same_teachers(earlier: Manifest, settings: RunSettings) -> bool:
    now = settings.model_dump(mode="json")
    return all(earlier.settings.get(role) == now[role] for role in ("teacher", "judge"))


def _name_models(plan: RunPlan, names: list[str]) -> None:
    plan.manifest.models = {"teacher": names[0], "judge": names[-1]}


def _describe(teacher: TeacherConfig | Endpoint) -> str:
    if teacher is NO_TEACHER:
        return "none, as code does every step"
    where = {"url": f"at {teacher.url}", "vllm": "on vLLM", "embedded": "on the embedded engine"}
    return f"{teacher.model} {where[str(teacher.form)]}"


def _finished(folder: Folder, settings: RunSettings) -> Summary | None:
    if summary := finished_summary(folder, settings):
        say(f"{folder.path} is finished; its teacher was {summary.teacher}")
    return summary


def _open_ledger(
    folder: Folder, plan: RunPlan, teacher: str, check_lock: Callable[[], None]
) -> Ledger:
    write_manifest(folder, plan.manifest)
    stages = {name: StageYield() for name in plan.recipe.stages}
    checkpoint = read_checkpoint(folder) or Checkpoint(
        summary=Summary(units=len(plan.order), stages=stages)
    )
    checkpoint.summary.status, checkpoint.summary.teacher = "running", teacher
    write_checkpoint(folder, checkpoint)
    ledger = Ledger(folder, checkpoint, plan.settings, check_lock)
    if ledger.spent.calls:
        say(f"Resuming with {ledger.summary.accepted:,} samples and {ledger.spent.calls:,} calls")
    return ledger


def _work(
    plan: RunPlan, endpoints: list[Endpoint], ledger: Ledger, cluster: Cluster, progress: Progress
) -> None:
    settings = plan.settings
    pace = Pace(settings, plan.recipe.samples_per_unit, endpoints[0].concurrency)
    units = min(pace.units_wanted(ledger.summary.accepted, 0, 0), len(plan.order) - ledger.position)
    budget = (settings.max_tokens or math.inf) - ledger.spent.tokens
    cpus = cluster.spare_cpus()  # raises if no worker could ever start
    lanes = settings.workers or min(cpus, units / UNITS_A_WORKER, budget / TOKENS_A_WORKER)
    lanes = min(lanes, *(endpoint.concurrency for endpoint in endpoints))
    patience = Patience(settings.request_seconds, settings.outage_seconds)
    job = Job(plan.recipe, endpoints, patience, plan.exclusions, max(1, int(lanes)))
    with (
        cluster.workers(job) as mail,
        _deferred_signals() as signalled,
        progress.shown(),
    ):
        Dealer(job, plan.order, ledger, pace, mail, progress, signalled.is_set).run()
    if ledger.summary.status == "interrupted":
        say(f"Interrupted with {ledger.summary.accepted:,} samples kept: the same command resumes")
        raise KeyboardInterrupt


@contextmanager
def _deferred_signals() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM set an event, so the books are whole when the run stops."""
    signalled = threading.Event()
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                before = signal.signal(number, lambda *_: signalled.set())
                stack.callback(signal.signal, number, before)
        yield signalled
