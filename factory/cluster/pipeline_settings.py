"""The settings of a job that runs several commands in turn."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from factory.cluster.job_settings import JobSettings
from factory.evaluation.settings import EvalSettings
from factory.recipes.filings.settings import FilingsSettings
from factory.recipes.projection import Prices
from factory.recipes.tables.settings import TablesSettings
from factory.settings import Section
from factory.training.settings import TrainSettings


class Source(Section):
    paths: list[str] = Field(default=[], description="To ingest: files, folders, globs or URLs.")
    corpus: str | None = Field(default=None, description="Default: OUT/corpora/RECIPE.")

    @model_validator(mode="after")
    def _has_input(self) -> Self:
        if not (self.paths or self.corpus):
            raise ValueError("give `paths` to ingest, or a `corpus` that exists")
        return self


class Tables(Source):
    language: str | None = None
    templates: str | None = None
    curate: TablesSettings = Field(default_factory=TablesSettings)


class Filings(Source):
    manifest: str | None = None
    curate: FilingsSettings = Field(default_factory=FilingsSettings)


class PipelineSettings(JobSettings):
    """A section that is left out is not run."""

    tables: Tables | None = None
    filings: Filings | None = None
    model: str | None = Field(default=None, description="The student, for `train` and `eval`.")
    train: TrainSettings | None = None
    eval: EvalSettings | None = Field(
        default=None, description="With no `benchmarks`, the test split of each run."
    )
    pilot_samples: PositiveInt = 200
    prices: Prices | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.sources:
            raise ValueError("there is nothing to curate: give `tables`, `filings` or both")
        if (self.train or self.eval) and not self.model:
            raise ValueError("`train` and `eval` need a `model`")
        if self.eval and self.eval.model and (self.eval.model.model or self.eval.model.url):
            raise ValueError("`eval.model` may tune the engine, but `model` names the student")
        return self

    @property
    def sources(self) -> dict[str, Tables | Filings]:
        named = {"tables": self.tables, "filings": self.filings}
        return {name: source for name, source in named.items() if source}
