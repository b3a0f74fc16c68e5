"""Ingest, curate, train and evaluate on one cluster.

Each stage resumes by itself, and takes down its models before the next begins.
"""

from collections.abc import Iterator

from factory.cluster import capacity
from factory.cluster.data import RecipeSettings, curate
from factory.cluster.evaluate import evaluate
from factory.cluster.ingest import ingest_filings, ingest_wiki
from factory.cluster.local import ray_session
from factory.cluster.pipeline_settings import Filings, PipelineSettings, Tables
from factory.cluster.serve import check_fit
from factory.errors import FactoryError
from factory.evaluation.benchmarks import open_benchmark
from factory.evaluation.compare import compare
from factory.evaluation.display import describe_comparison, describe_results
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.evaluation.store import read_results
from factory.recipes.progress import say
from factory.recipes.projection import project
from factory.recipes.run_report import describe_run, why_nothing
from factory.recipes.summary import Summary, read_checkpoint
from factory.shown import without_passwords
from factory.store.folder import Folder
from factory.teacher.model_card import read_model_card
from factory.training.settings import TrainSettings


def run_pipeline(settings: PipelineSettings) -> Iterator[str]:
    """Yields what each stage has to say."""
    if settings.model:  # a wrong name fails before days of curation
        read_model_card(settings.model)
    testing = settings.eval
    opened = [open_benchmark(config, testing) for config in testing.benchmarks] if testing else []
    runs = {name: settings.path("runs", name) for name in settings.sources}
    with ray_session():
        for name, source in settings.sources.items():
            _check_teachers(runs[name], source.curate)
        if settings.train:
            _check_training(settings, settings.train)
        if testing and not read_results(Folder.at(settings.path("evals", "base"))):
            check_fit(testing.with_choices([], settings.model).model)
            check_fit(testing.judge if any(benchmark.rubric for benchmark in opened) else None)
        for name, source in settings.sources.items():
            yield describe_run(runs[name], _curate(settings, name, source.curate))
        models = {"base": str(settings.model)}
        if settings.train:
            from factory.cluster.train import train_model  # torch is slow to import

            say("== Training")
            out = models["trained"] = settings.path("model")
            summary = train_model(list(runs.values()), models["base"], out, settings.train)
            yield summary.describe(without_passwords(out))
        if testing:
            yield from _evaluate(settings, testing, runs, models)


def run_pilot(settings: PipelineSettings) -> Iterator[str]:
    """The pilot's samples are the first of the whole run, which extends them."""
    with ray_session():
        for name, source in settings.sources.items():
            run, wanted = settings.path("runs", name), source.curate.samples
            samples = min(wanted or settings.pilot_samples, settings.pilot_samples)
            curation = source.curate.model_copy(update={"samples": samples})
            _check_teachers(run, curation)
            _curate(settings, name, curation)
            if checkpoint := read_checkpoint(Folder.at(run)):
                yield f"{name}\n{project(checkpoint, wanted, settings.prices).describe()}"


def _check_teachers(run: str, curation: RecipeSettings) -> None:
    """Before hours of ingest. A finished stage needs nothing of this cluster."""
    checkpoint = read_checkpoint(Folder.at(run))
    is_finished = checkpoint and checkpoint.status_under(curation) != "running"
    if curation.needs_teacher and not is_finished:
        check_fit(curation.teacher, curation.judge)


def _check_training(settings: PipelineSettings, training: TrainSettings) -> None:
    """Before days of curation, so of the weights and the optimiser alone."""
    from factory.cluster.train import hardware_for  # torch is slow to import
    from factory.training.model import read_base
    from factory.training.plan import Plan
    from factory.training.sizing import place
    from factory.training.workspace import SUMMARY

    if not Folder.at(settings.path("model")).has(SUMMARY):
        options = hardware_for(training, capacity.gpu_nodes(), capacity.cpu_nodes())
        place(read_base(str(settings.model)), training, Plan([], [], []), options)


def _curate(settings: PipelineSettings, name: str, curation: RecipeSettings) -> Summary:
    source = settings.sources[name]
    corpus = source.corpus or settings.path("corpora", name)
    if source.paths:
        say(f"== Ingesting {name}")
        _ingest(source, corpus)
    say(f"== Curating {name}")
    summary = curate(corpus, settings.path("runs", name), curation)
    if not summary.accepted:
        raise FactoryError(f"{name}: {why_nothing(summary)}")
    return summary


def _ingest(source: Tables | Filings, corpus: str) -> None:
    if isinstance(source, Tables):
        summary = ingest_wiki(
            source.paths, corpus, templates=source.templates, language=source.language
        )
    else:
        summary = ingest_filings(source.paths, corpus, manifest=source.manifest)
    for warning in summary.warnings:
        say(f"warning: {warning}")
    rejected = sum(summary.rejected.values())
    say(f"{summary.documents:,} documents ({summary.new_documents:,} new), {rejected:,} rejected")


def _evaluate(
    settings: PipelineSettings, testing: EvalSettings, runs: dict[str, str], models: dict[str, str]
) -> Iterator[str]:
    held_out = [BenchmarkConfig(name=name, path=run) for name, run in runs.items()]
    outs = [settings.path("evals", name) for name in models]
    scored = True
    for (name, model), out in zip(models.items(), outs, strict=True):
        say(f"== Evaluating the {name} model")
        results = evaluate(testing.benchmarks or held_out, model, out, testing)
        scored &= any(result.score is not None for result in results.benchmarks.values())
        yield f"{name}\n{describe_results(results)}"
    if len(outs) == 2 and scored:
        yield describe_comparison(compare(outs[0], outs[1]))
