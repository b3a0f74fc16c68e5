"""Settings of the tables recipe, and its profile for the embedded model."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from factory.errors import FactoryError
from factory.recipes.context_length import ContextLength
from factory.recipes.settings import Caps, Quotas, RunSettings, Section
from factory.recipes.tables.source_policy import policy_of
from factory.records import Document

MAX_ROWS = 5_000
MAX_COLUMNS = 40

Traces = Literal[
    "back_translated",
    "sampled_with_rejection",
    "sampled_without_rejection",
    "answer_only",
    "executed",
]


class ContextSettings(ContextLength):
    style: Literal["realistic", "naive"] = Field(
        default="realistic", description="naive fills the length with unrelated pages."
    )
    web_search_url: str | None = Field(
        default=None, description="A SearXNG-compatible search service."
    )
    web_results: PositiveInt = 5


class Thresholds(Section):
    """The lowest ratings, from 1 to 5, that the judge lets pass."""

    complexity: int = Field(default=3, ge=1, le=5)
    self_containedness: int = Field(default=4, ge=1, le=5)
    naturalness: int = Field(default=4, ge=1, le=5)


class TablesSettings(RunSettings):
    proposer: Literal["teacher", "planned", "code"] = Field(
        default="teacher", description="code keeps a plan's wording and has no second program."
    )
    traces: Traces = "back_translated"
    questions_from: str | None = Field(
        default=None, description="A RUN whose verified questions get new traces or contexts."
    )
    split: Literal["train", "test"] | None = Field(default=None, description="Default: both.")
    questions_per_table: int = Field(default=8, ge=1, le=64)
    attempts: int = Field(
        default=3, ge=1, le=10, description="Tries for each question and each trace."
    )
    need_added_column: bool = Field(
        default=True,
        description="Ask only what needs a linked page; false also uses wiki tables with none.",
    )
    prose_attributes: bool = Field(
        default=True, description="Also add a column from the pages' prose."
    )
    max_candidates: int = Field(
        default=40, ge=2, description="Most rows that a trace must go through."
    )
    rate_questions: bool = Field(default=True, description="Have the judge rate each question.")
    thresholds: Thresholds = Thresholds()
    closed_book: bool = Field(
        default=True, description="Drop what the teacher answers with no context."
    )
    trace_tokens: PositiveInt = Field(default=4_096, description="Longest trace.")
    context: ContextSettings = ContextSettings()

    @model_validator(mode="before")
    @classmethod
    def _implied(cls, values: Any) -> Any:
        if not isinstance(values, dict) or values.get("questions_from"):
            return values
        if values.get("proposer") == "code":
            rate = bool(values.get("judge"))
            return {
                "rate_questions": rate,
                "closed_book": False,
                "prose_attributes": False,
            } | values
        return {"proposer": "planned"} | values if values.get("traces") == "executed" else values

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.questions_from:
            return self
        if self.traces == "executed" and self.proposer == "teacher":
            raise ValueError("executed traces follow a plan: set proposer to planned or code")
        if self.proposer == "code" and self.prose_attributes:
            raise ValueError("only a teacher can read prose_attributes, and proposer code has none")
        return self

    def must_expand(self, page: Document) -> bool:
        return self.need_added_column and policy_of(page).needs_links

    @property
    def tokenizer(self) -> str:
        return self.context.tokenizer

    @property
    def teacher_writes_traces(self) -> bool:
        return self.traces not in ("executed", "answer_only")

    @property
    def needs_teacher(self) -> bool:
        asks = self.proposer != "code" or self.rate_questions or self.closed_book
        return self.teacher_writes_traces or (asks and not self.questions_from)

    def for_teacher(self, embedded: bool) -> Self:
        """These settings, with an earlier run's and the embedded profile for what is unset."""
        settings = self._inheriting(self.questions_from) if self.questions_from else self
        return settings._embedded() if embedded else settings

    def _inheriting(self, run: str) -> Self:
        from factory.store.folder import Folder  # pyarrow is slow to import
        from factory.store.manifest import read_manifest

        manifest = read_manifest(Folder.at(run), "run")
        if manifest.inputs.get("recipe") != "tables":
            raise FactoryError(f"questions_from: {run} is not a run of the tables recipe")
        earlier = TablesSettings.model_validate(manifest.settings)
        fixed = {name: getattr(earlier, name) for name in QUESTION_SETTINGS}
        for name in QUESTION_SETTINGS:
            if name in self.model_fields_set and getattr(self, name) != fixed[name]:
                raise FactoryError(f"{name} was {fixed[name]} for the questions of {run}: unset it")
        if self.traces == "executed" and earlier.proposer == "teacher":
            raise FactoryError(f"executed traces follow a plan, and a teacher proposed for {run}")
        context = earlier.context.model_dump() | self.context.model_dump(exclude_unset=True)
        if context["min_tokens"] > context["max_tokens"]:
            raise FactoryError(f"min_tokens is above max_tokens, with the context of {run}")
        # The questions have been through the default limits once, and must not be thinned again.
        quotas: dict[str, Any] = {"kind": {}, "hops": {}}
        quotas |= self.quotas.model_dump(exclude_none=True)
        caps = _NO_CAPS | self.caps.model_dump(exclude_none=True)
        limits = {"quotas": Quotas.model_validate(quotas), "caps": Caps.model_validate(caps)}
        return self.model_copy(update=fixed | limits | {"context": ContextSettings(**context)})

    def _embedded(self) -> Self:
        context = _EMBEDDED_CONTEXT | self.context.model_dump(exclude_unset=True)
        if "max_tokens" not in self.context.model_fields_set:
            context["max_tokens"] = max(context["max_tokens"], 2 * context["min_tokens"])
        unset = {k: v for k, v in _EMBEDDED.items() if k not in self.model_fields_set}
        if self.judge:  # naming a judge asks for one
            unset.pop("rate_questions", None)
        return self.model_copy(
            update=unset | {"context": ContextSettings.model_construct(**context)}
        )


# What decided the questions of a run, and so holds for every run that takes them.
QUESTION_SETTINGS = (
    "seed",
    "proposer",
    "questions_per_table",
    "need_added_column",
    "prose_attributes",
    "max_candidates",
    "rate_questions",
    "thresholds",
    "closed_book",
)
_NO_CAPS = {"per_page": 2**31, "shape_share": 1, "answer_share": 1}
_EMBEDDED: dict[str, Any] = {
    "proposer": "planned",
    "attempts": 2,
    "prose_attributes": False,
    "max_candidates": 5,
    "rate_questions": False,
    "closed_book": False,
    "trace_tokens": 512,
}
_EMBEDDED_CONTEXT: dict[str, Any] = {"min_tokens": 512, "median_tokens": 768, "max_tokens": 4_096}
