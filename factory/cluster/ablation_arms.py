"""The settings of an ablation study, and what each of its arms curates, trains and evaluates."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

from pydantic import Field, model_validator

from factory.cluster.job_settings import JobSettings
from factory.errors import FactoryError
from factory.evaluation.settings import BenchmarkConfig, EvalSettings
from factory.recipes.tables.settings import QUESTION_SETTINGS, TablesSettings
from factory.settings import Section, Settings
from factory.training.settings import TrainSettings

QUESTIONS = "questions"  # the RUN that arms share
HELD_OUT = "held_out"  # its test split, as a benchmark
# These chose the shared questions, and are not applied to them again.
_SPENT = (*QUESTION_SETTINGS, "samples", "quotas", "caps", "judge")

Values = dict[str, Any]
Stage = TypeVar("Stage", bound=Settings)


class Arm(Section):
    """`curate`, `train` and `eval` override the study's, setting by setting."""

    name: str = Field(pattern=r"^\w[\w.-]*$", max_length=60)
    trained: bool = Field(default=True, description="False evaluates the student as it is.")
    self_distilled: bool = Field(default=False, description="The student writes the traces.")
    curate: Values = Field(default={})
    train: Values = Field(default={})
    eval: Values = Field(default={})

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.trained and (self.curate or self.train or self.self_distilled):
            raise ValueError(f"{self.name} is not trained, so only `eval` applies to it")
        return self


@dataclass(frozen=True)
class ArmPlan:
    name: str
    run: str | None  # None if it is not trained
    curate: TablesSettings | None
    train: TrainSettings
    eval: EvalSettings


class AblationSettings(JobSettings):
    corpus: str
    model: str = Field(description="The student: a hub id or a folder.")
    benchmarks: list[BenchmarkConfig] = Field(default=[], description="As for `factory eval`.")
    held_out: bool = Field(default=True, description="Also test on the questions' test split.")
    curate: Values = Field(default={}, description="As for `factory curate tables`.")
    train: Values = Field(default={}, description="As for `factory train`.")
    eval: Values = Field(default={}, description="As for `factory eval`.")
    arms: list[Arm] = Field(min_length=2, description="The rest are compared with the first.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [QUESTIONS, *(arm.name.casefold() for arm in self.arms)]
        if len(set(names)) < len(names):
            raise ValueError(f"each arm needs a name of its own, other than {QUESTIONS}")
        if not self.benchmarks and not self.held_out:
            raise ValueError("there is nothing to test on: list `benchmarks` or set `held_out`")
        return self

    @property
    def tests(self) -> list[BenchmarkConfig]:
        own = BenchmarkConfig(name=HELD_OUT, path=self.path("runs", QUESTIONS))
        return [*self.benchmarks, *[own] * self.held_out]

    def questions(self) -> TablesSettings:
        """Verified questions and their contexts, with no trace paid for."""
        return _checked(TablesSettings, "curate", self._curate | {"traces": "answer_only"})

    def plans(self) -> list[ArmPlan]:
        """Every arm's settings, checked before any work. Arms that curate alike share a RUN."""
        plans: list[ArmPlan] = []
        for arm in self.arms:
            curate = self._curation(arm) if arm.trained else None
            alike = (plan.run for plan in plans if plan.curate == curate)
            run = next(alike, self.path("runs", arm.name)) if curate else None
            train = _checked(TrainSettings, f"{arm.name}: train", _merged(self.train, arm.train))
            tested = _checked(EvalSettings, f"{arm.name}: eval", _merged(self.eval, arm.eval))
            plans.append(ArmPlan(arm.name, run, curate, train, tested))
        return plans

    @property
    def _curate(self) -> Values:
        return _merged({"context": {"tokenizer": self.model}}, self.curate)

    def _curation(self, arm: Arm) -> TablesSettings:
        changes = {"split": "train"} | arm.curate
        if arm.self_distilled:
            changes["teacher"] = self.model
        values = _merged(self._curate, changes)
        planned = self.curate.get("proposer") in ("planned", "code")
        if arm.curate.keys().isdisjoint(QUESTION_SETTINGS) and (
            planned or values.get("traces") != "executed"
        ):
            kept = {name: value for name, value in self._curate.items() if name not in _SPENT}
            values = _merged(kept, changes) | {"questions_from": self.path("runs", QUESTIONS)}
        return _checked(TablesSettings, f"{arm.name}: curate", values)


def _merged(values: Values, changes: Values) -> Values:
    """A section is merged, but another model replaces the first whole, with its URL and key."""
    sections = {
        name: values[name] | change
        for name, change in changes.items()
        if name not in ("teacher", "judge", "model")
        and isinstance(change, dict)
        and isinstance(values.get(name), dict)
    }
    return values | changes | sections


def _checked(kind: type[Stage], where: str, values: Values) -> Stage:
    try:
        return kind.load(None, **{str(name): value for name, value in values.items()})
    except FactoryError as error:
        raise FactoryError(f"{where}: {error}") from None
