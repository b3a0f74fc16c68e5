"""Curate, train, evaluate and compare a list of arms. Every stage resumes by itself."""

from pydantic import BaseModel

from factory.cluster.ablation_arms import HELD_OUT, QUESTIONS, AblationSettings, ArmPlan
from factory.cluster.data import curate_tables
from factory.cluster.evaluate import evaluate
from factory.cluster.job_fit import check_curation, check_evaluation, check_training
from factory.cluster.local import ray_session
from factory.cluster.train import train_model
from factory.errors import FactoryError
from factory.evaluation.benchmark import Benchmark
from factory.evaluation.benchmarks import open_benchmark
from factory.evaluation.compare import Comparison, compare
from factory.evaluation.results import Results
from factory.evaluation.store import read_results
from factory.markdown import table_markdown
from factory.recipes.progress import say
from factory.recipes.run_report import why_nothing
from factory.recipes.tables.settings import TablesSettings
from factory.records import Table
from factory.store.folder import Folder
from factory.store.manifest import read_manifest

_NOT_SCORED = ("failed", "cut", "unjudged", "missing")


class ArmResult(BaseModel):
    name: str
    samples: int | None  # trained on; None if it was not trained
    results: Results
    comparison: Comparison | None  # with the first arm


class Study(BaseModel):
    arms: list[ArmResult]

    def table(self) -> str:
        """The π² paper's table, with each arm's distance from the first."""
        first = self.arms[0]
        names = list(first.results.benchmarks)
        header = ["Arm", "Samples", *names, "Avg.", f"Against {first.name}", "p"]
        rows = [_row(arm, names) for arm in self.arms]
        notes = [
            f"- {arm.name}, {name}: {getattr(result, count):,} of {result.rows:,} rows {count}"
            for arm in self.arms
            for name, result in arm.results.benchmarks.items()
            for count in _NOT_SCORED
            if getattr(result, count)
        ]
        return "\n".join([table_markdown(Table(header, rows)), "", *notes]).strip()


def _row(arm: ArmResult, names: list[str]) -> list[str | None]:
    scores = [*(arm.results.benchmarks[name].score for name in names), arm.results.average]
    cells = [arm.name, "" if arm.samples is None else f"{arm.samples:,}"]
    cells += ["n/a" if score is None else f"{score:.2f}" for score in scores]
    if not arm.comparison:
        return [*cells, "", ""]
    gap = arm.comparison.average
    interval = "" if gap.low is None else f" ({gap.low:+.2f} to {gap.high:+.2f})"
    return [*cells, f"{gap.difference:+.2f}{interval}", f"{gap.p:.2g}"]


def run_ablations(settings: AblationSettings) -> Study:
    """Leaves runs/, models/, evals/, ablations.md and ablations.json in `settings.out`."""
    questions, plans = settings.questions(), settings.plans()
    read_manifest(Folder.at(settings.corpus), "corpus")
    opened = [open_benchmark(config, plans[0].eval) for config in settings.benchmarks]
    _check_benchmarks(settings, plans, opened)
    arms: list[ArmResult] = []
    with ray_session():
        check_curation(settings.path("runs", QUESTIONS), questions)
        for plan in plans:
            _check_fit(settings, plan, opened)
        _curate(settings, settings.path("runs", QUESTIONS), questions)
        for plan in plans:
            model, samples = _student(settings, plan)
            say(f"{plan.name}: evaluating")
            out, first = (settings.path("evals", arm.name) for arm in (plan, plans[0]))
            results = evaluate(settings.tests, model, out, plan.eval)
            comparable = arms and _scored(arms[0].results) & _scored(results)
            gap = compare(first, out) if comparable else None
            arms.append(ArmResult(name=plan.name, samples=samples, results=results, comparison=gap))
    study, folder = Study(arms=arms), Folder.at(settings.out)
    folder.write("ablations.json", study.model_dump_json(indent=2).encode())
    folder.write("ablations.md", f"{study.table()}\n".encode())
    return study


def _check_fit(settings: AblationSettings, plan: ArmPlan, opened: list[Benchmark]) -> None:
    try:
        if plan.run and plan.curate:
            check_curation(plan.run, plan.curate)
            check_training(settings.path("models", plan.name), settings.model, plan.train)
        check_evaluation(settings.path("evals", plan.name), settings.model, plan.eval, opened)
    except FactoryError as error:
        raise FactoryError(f"{plan.name}: {error}") from None


def _check_benchmarks(
    settings: AblationSettings, plans: list[ArmPlan], opened: list[Benchmark]
) -> None:
    """Before hours of curation. An arm's average would hold a benchmark that others lack."""
    names = {benchmark.name for benchmark in opened}
    names |= {HELD_OUT} if settings.held_out else set()
    for plan in plans:
        earlier = read_results(Folder.at(settings.path("evals", plan.name)))
        if dropped := sorted(earlier.benchmarks.keys() - names) if earlier else []:
            raise FactoryError(
                f"{plan.name} was tested on {dropped[0]}: list it again, or give a new `out`"
            )


def _scored(results: Results) -> set[str]:
    return {name for name, result in results.benchmarks.items() if result.score is not None}


def _student(settings: AblationSettings, plan: ArmPlan) -> tuple[str, int | None]:
    if not (plan.run and plan.curate):
        return settings.model, None
    _curate(settings, plan.run, plan.curate)
    say(f"{plan.name}: training")
    model = settings.path("models", plan.name)
    return model, train_model([plan.run], settings.model, model, plan.train).data.samples


def _curate(settings: AblationSettings, run: str, curation: TablesSettings) -> None:
    say(f"Curating {run}")
    summary = curate_tables(settings.corpus, run, curation)
    if not summary.accepted:
        raise FactoryError(f"{run}: {why_nothing(summary)}")
