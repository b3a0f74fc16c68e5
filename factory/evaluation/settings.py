"""What to evaluate, and how."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from factory.pai.settings import PaiSettings
from factory.settings import Section, Settings
from factory.teacher.config import TeacherConfig, with_teacher

Mode = Literal["direct", "prompting", "pai"]

_NAMED = re.compile(r"(?P<name>\w[\w.-]*)(?::(?P<subset>[\w,-]+))?(?:=(?P<path>.+))?")


class BenchmarkConfig(Section):
    """A bare string is NAME[:SUBSET][=PATH], a RUN, a file of rows, or LABEL=either."""

    name: str = Field(
        pattern=r"^[^./\\][^/\\]*$",
        description="A published benchmark, or any other label for the RUN or file in `path`.",
    )
    subset: str = Field(default="", description="Tasks or parts, with commas between.")
    path: str | None = Field(default=None, description="File, folder, RUN or hub id.")
    revision: str | None = Field(default=None, description="Of the dataset on the hub.")
    documents: str | None = Field(default=None, description="Folder of documents kept apart.")
    prompt: str | None = Field(default=None, description="File with a prompt to use instead.")
    judge_prompt: str | None = Field(default=None, description="The same, for the judge.")
    predictions: str | None = Field(default=None, description="File of replies to score.")
    tolerance: float = Field(default=0, ge=0, le=1, description="OfficeQA's relative tolerance.")
    lengths: tuple[NonNegativeInt, PositiveInt] = Field(
        default=(1024, 131_072), description="Oolong runs contexts above one and up to the other."
    )

    @model_validator(mode="before")
    @classmethod
    def _read_bare_string(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if named := _NAMED.fullmatch(value):
            return named.groupdict() | {"subset": named["subset"] or ""}
        name = re.sub(r"^\W+|[^\w.-]", "", PurePosixPath(value).name)
        return {"name": name or "rows", "path": value}


Named = str | os.PathLike[str] | BenchmarkConfig


class EvalSettings(Settings):
    benchmarks: list[BenchmarkConfig] = Field(default=[], description="Used if none is named.")
    model: TeacherConfig | None = Field(default=None, description="Unset: score what is stored.")
    judge: TeacherConfig | None = Field(default=None, description="Unset: rows stay unjudged.")
    mode: Mode = "direct"
    limit: PositiveInt | None = Field(default=None, description="Rows drawn from each benchmark.")
    seed: int = 0
    max_new_tokens: PositiveInt | None = Field(
        default=None,
        description="Of a reply and its reasoning. Default: the benchmark's, and room to think.",
    )
    temperature: float | None = Field(default=None, ge=0, description="Default: the benchmark's.")
    lenient: bool = Field(
        default=False, description="For a RUN or your own rows: find the answer in free text."
    )
    examples: str | None = Field(
        default=None,
        description="Worked examples: a RUN's train split, or rows that may have a `trace`.",
    )
    shots: PositiveInt = Field(default=2, description="How many of `examples` are shown.")
    pai: PaiSettings = Field(default_factory=PaiSettings)
    workers: PositiveInt | None = Field(default=None, description="Default: from the concurrency.")
    cache_tokens: PositiveInt | None = Field(
        default=None,
        description="Tokens of the contexts in flight together. Default: 4,096 for each request.",
    )
    request_seconds: PositiveFloat = Field(default=900, description="Longest wait for one reply.")
    outage_seconds: PositiveFloat = Field(
        default=120, description="Longest wait for a server or for storage."
    )

    def with_choices(
        self, benchmarks: Sequence[Named], model: str | os.PathLike[str] | None
    ) -> Self:
        """These settings, for the benchmarks and the model that a call names."""
        values = self.model_dump(exclude_unset=True)
        named = [b if isinstance(b, BenchmarkConfig) else os.fspath(b) for b in benchmarks]
        values["benchmarks"] = named or self.benchmarks
        if model:
            values["model"] = with_teacher(values.get("model"), os.fspath(model))
        return self.load(**values)

    @classmethod
    def overridden(cls, name: str, configured: Any, option: Any) -> Any:
        is_model = name in ("model", "judge") and isinstance(option, str)
        return with_teacher(configured, option) if is_model else option
