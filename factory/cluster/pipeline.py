"""Ingest, curate, train and evaluate on one cluster.

Each stage resumes by itself, and takes down its models before the next begins.
"""

from collections.abc import Iterator

from factory.cluster.data import RecipeSettings, curate
from factory.cluster.evaluate import evaluate
from factory.cluster.ingest import ingest_filings, ingest_wiki
from factory.cluster.job_fit import check_curation, check_evaluation, check_training
from factory.cluster.local import ray_session
from factory.cluster.pipeline_settings import Filings, PipelineSettings, Tables
from factory.errors import FactoryError
from factory.evaluation.benchmarks import open_benchmark
from factory.evaluation.compare import compare
from factory.evaluation.display import describe_comparison, describe_results
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.recipes.progress import say
from factory.recipes.projection import Projection, project
from factory.recipes.run_report import describe_run, why_nothing
from factory.recipes.summary import Summary, read_checkpoint
from factory.shown import without_passwords
from factory.store.folder import Folder
from factory.teacher.model_card import read_model_card


def run_pipeline(settings: PipelineSettings) -> Iterator[str]:
    """Yields what each stage has to say."""
    if settings.model:  # a wrong name fails before days of curation
        read_model_card(settings.model)
    testing = settings.eval
    opened = [open_benchmark(config, testing) for config in testing.benchmarks] if testing else []
    runs = {name: settings.path("runs", name) for name in settings.sources}
    with ray_session():
        for name, source in settings.sources.items():
            check_curation(runs[name], source.curate)
        if settings.train:
            check_training(settings.path("model"), str(settings.model), settings.train)
        if testing:
            check_evaluation(settings.path("evals", "base"), settings.model, testing, opened)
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


def run_pilot(settings: PipelineSettings) -> Iterator[tuple[str, Projection]]:
    """The pilot's samples are the first of the whole run, which extends them."""
    with ray_session():
        for name, source in settings.sources.items():
            run, wanted = settings.path("runs", name), source.curate.samples
            samples = min(wanted or settings.pilot_samples, settings.pilot_samples)
            curation = source.curate.model_copy(update={"samples": samples})
            check_curation(run, curation)
            _curate(settings, name, curation)
            if checkpoint := read_checkpoint(Folder.at(run)):
                yield name, project(checkpoint, wanted, settings.prices)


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
