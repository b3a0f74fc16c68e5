"""Refuse a job of many stages at its start if the cluster could never run one of them.

A finished stage needs nothing of this cluster.
"""

from factory.cluster import capacity
from factory.cluster.data import RecipeSettings
from factory.cluster.serve import check_fit
from factory.evaluation.benchmark import Benchmark
from factory.evaluation.settings import EvalSettings
from factory.evaluation.store import read_results
from factory.recipes.summary import finished_summary
from factory.store.folder import Folder
from factory.training.settings import TrainSettings


def check_curation(run: str, curation: RecipeSettings) -> None:
    if curation.needs_teacher and not finished_summary(Folder.at(run), curation):
        check_fit(curation.teacher, curation.judge)


def check_training(out: str, model: str, training: TrainSettings) -> None:
    """There are no samples yet, so of the weights and the optimiser alone."""
    from factory.cluster.train import hardware_for  # torch is slow to import
    from factory.training.model import read_base
    from factory.training.plan import Plan
    from factory.training.sizing import place
    from factory.training.workspace import SUMMARY

    if not Folder.at(out).has(SUMMARY):
        options = hardware_for(training, capacity.gpu_nodes(), capacity.cpu_nodes())
        place(read_base(model), training, Plan([], [], []), options)


def check_evaluation(
    out: str, model: str | None, testing: EvalSettings, benchmarks: list[Benchmark]
) -> None:
    earlier = read_results(Folder.at(out))
    if not earlier or any(benchmark.name not in earlier.benchmarks for benchmark in benchmarks):
        check_fit(testing.with_choices([], model).model)
        check_fit(testing.judge if any(benchmark.rubric for benchmark in benchmarks) else None)
