"""Curation on Ray Data.

Ray Data places the workers and restarts those that die. Units are dealt to them through a mailbox
actor and not as rows: an async `map` returns a block's rows in order, so one slow unit would
idle its neighbours' slots, and it reads ahead whatever `--samples` needs.
"""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import ray
import ray.data
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from factory.cluster import capacity
from factory.cluster.local import ray_session
from factory.cluster.metrics import publisher
from factory.cluster.serve import choose_teacher, serve_teacher
from factory.errors import FactoryError
from factory.recipes.dry_run import Estimate, estimate_run
from factory.recipes.exclusion import Exclusions
from factory.recipes.filings.recipe import FilingsRecipe
from factory.recipes.filings.settings import FilingsSettings
from factory.recipes.mail import Mail, Mailbox
from factory.recipes.protocol import Recipe
from factory.recipes.run import run_recipe
from factory.recipes.run_plan import RunPlan
from factory.recipes.summary import Summary
from factory.recipes.tables.recipe import TablesRecipe
from factory.recipes.tables.settings import TablesSettings
from factory.recipes.worker import Job, work
from factory.tokens import count_tokens

OBJECTS_A_COLLECTION = 100_000

RecipeSettings = TablesSettings | FilingsSettings


def curate(corpus: str, out: str, settings: RecipeSettings) -> Summary:
    """Start, resume or extend a run of the recipe that the settings are for."""
    corpus, out = str(corpus), str(out)
    return run_recipe(corpus, out, settings, partial(_recipe, corpus, settings), RayCluster())


curate_tables = curate_filings = curate


def estimate(corpus: str, settings: RecipeSettings) -> Estimate:
    """What `curate` would send. No teacher is started or called."""
    exclusions = Exclusions(settings.exclude) if settings.exclude else None
    teacher = choose_teacher(settings.teacher)
    settings = settings.model_copy(update={"teacher": teacher})
    recipe, settings = _recipe(corpus, settings, teacher.form == "embedded")
    plan = RunPlan(corpus, recipe, settings, exclusions)
    return estimate_run(plan, partial(count_tokens, teacher.tokenizer or settings.tokenizer))


def _recipe(corpus: str, settings: RecipeSettings, embedded: bool) -> tuple[Recipe, RecipeSettings]:
    settings = settings.for_teacher(embedded)
    if isinstance(settings, FilingsSettings):
        return FilingsRecipe(corpus, settings), settings
    return TablesRecipe(corpus, settings), settings


class RayCluster:
    session = staticmethod(ray_session)
    choose = staticmethod(choose_teacher)
    serve = staticmethod(serve_teacher)
    publisher = staticmethod(publisher)

    def spare_cpus(self) -> int:
        """A worker's programs run in sandbox processes, which take a second core."""
        return capacity.count_cpus(capacity.cpu_nodes()) // 2

    @contextmanager
    def workers(self, job: Job) -> Iterator[Mail]:
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        actor = ray.remote(num_cpus=0, max_concurrency=2 * job.lanes + 4, scheduling_strategy=here)(
            Mailbox
        ).remote()
        mail = _ActorMail(actor)
        lanes = ray.data.from_items(
            [{"lane": lane} for lane in range(job.lanes)], override_num_blocks=job.lanes
        ).map(
            partial(_run_lane, ray.put(job), actor),
            # A lone worker must fit beside a teacher that shares its machine.
            num_cpus=1 if job.lanes > 1 else 0.25,
        )
        runner = threading.Thread(target=mail.watch, args=[lanes], daemon=True)
        runner.start()
        try:
            yield mail
        finally:
            ray.kill(actor)  # a worker that starts late finds it gone, and leaves
            runner.join(timeout=5)


@dataclass
class _ActorMail:
    actor: Any
    failures: list[Exception] = field(default_factory=list)

    def watch(self, lanes: ray.data.Dataset) -> None:
        try:
            lanes.materialize()
        except Exception as error:
            self.failures.append(error)

    def post(self, address: str, parcel: bytes) -> None:
        self._get(self.actor.post.remote(address, parcel))

    def take(self, address: str, seconds: float) -> list[bytes]:
        return list(self._get(self.actor.take.remote(address, seconds)))

    def _get(self, reply: Any) -> Any:
        try:
            if not self.failures:
                return ray.get(reply)
        except ray.exceptions.RayError as error:
            self.failures.append(error)
        cause = str(self.failures[0]).strip().rpartition("\n")[2]
        raise FactoryError(f"a worker failed ({cause}): the same command resumes")


def _run_lane(job: Any, actor: Any, row: dict[str, int]) -> dict[str, int]:
    # Altered tables are thousands of short-lived tuples, and each full collection that they set
    # off walks every object of the libraries that are loaded.
    gc.set_threshold(OBJECTS_A_COLLECTION)
    try:
        work(ray.get(job), int(row["lane"]), _ActorMail(actor))
    except* FactoryError:
        pass  # the mailbox is gone, so the run is over
    return row
