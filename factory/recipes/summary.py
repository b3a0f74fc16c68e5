"""`summary.json`, and the checkpoint that it is a part of."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from factory.errors import FactoryError
from factory.recipes.balance import QuotaShare
from factory.recipes.settings import RunSettings
from factory.store.folder import Folder
from factory.teacher.usage import Usage

SUMMARY = "summary.json"
CHECKPOINT = "checkpoint.json"

Status = Literal["running", "complete", "corpus_exhausted", "budget_spent", "interrupted", "failed"]


class Tokens(BaseModel):
    prompt: int = 0  # includes `cached`
    cached: int = 0
    generated: int = 0


class StageYield(BaseModel):
    passed: int = 0
    rejected: int = 0
    reasons: dict[str, int] = {}


class Summary(BaseModel):
    """Totals over every command that has worked on the run."""

    status: Status = "running"
    teacher: str = ""
    accepted: int = 0
    rejected: dict[str, int] = {}  # by reason, commonest first
    teacher_calls: int = 0
    tokens: Tokens = Tokens()
    seconds: float = 0.0
    units_done: int = 0  # also the position of the next unit in the seeded order
    units: int = 0
    stages: dict[str, StageYield] = {}
    usage: dict[str, Usage] = {}  # by stage
    quotas: dict[str, dict[str, QuotaShare]] = {}
    examples: dict[str, str] = {}  # the detail of the first reject for each reason


class Checkpoint(BaseModel):
    """Writing this file is what commits a part."""

    summary: Summary = Summary()
    parts: int = 0
    taken: int = 0  # samples already judged of the next unit, if `--samples` cut it short
    settled_usage: dict[str, Usage] = {}  # of the units done; the journal has the rest
    dropped_by_defaults: int = 0
    max_tokens: int | None = None

    def status_under(self, settings: RunSettings) -> Status:
        """Whether a command with these settings has work to do: "running" if so."""
        summary = self.summary
        if settings.samples and summary.accepted >= settings.samples:
            return "complete"
        if summary.units_done >= summary.units:
            return "corpus_exhausted" if settings.samples else "complete"
        is_raised = not settings.max_tokens or settings.max_tokens > (self.max_tokens or 0)
        return "budget_spent" if summary.status == "budget_spent" and not is_raised else "running"


def finished_summary(folder: Folder, settings: RunSettings) -> Summary | None:
    """None if a command with these settings has work to do there."""
    checkpoint = read_checkpoint(folder)
    if checkpoint is None or (status := checkpoint.status_under(settings)) == "running":
        return None
    return checkpoint.summary.model_copy(update={"status": status})


def read_checkpoint(folder: Folder) -> Checkpoint | None:
    if not folder.has(CHECKPOINT):
        if (folder / "samples").names():
            raise FactoryError(f"{folder.path} cannot be resumed: its {CHECKPOINT} is missing")
        return None
    try:
        return Checkpoint.model_validate_json(folder.read(CHECKPOINT))
    except ValidationError:
        raise FactoryError(f"{folder.file(CHECKPOINT)} is damaged") from None


def write_checkpoint(folder: Folder, checkpoint: Checkpoint) -> None:
    # The summary first: a run that is killed between the two resumes, and writes both again.
    folder.write(SUMMARY, checkpoint.summary.model_dump_json(indent=2).encode())
    folder.write(CHECKPOINT, checkpoint.model_dump_json().encode())
