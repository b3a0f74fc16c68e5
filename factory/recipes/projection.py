"""What a whole run will yield and cost, from its first samples."""

from pydantic import BaseModel, Field, NonNegativeFloat

from factory.recipes.pulse import duration
from factory.recipes.summary import Checkpoint, StageYield
from factory.settings import Section
from factory.teacher.usage import Usage


class Prices(Section):
    """In any one currency."""

    prompt: NonNegativeFloat = Field(default=0, description="For a million uncached tokens.")
    cached: NonNegativeFloat | None = Field(default=None, description="Default: as `prompt`.")
    generated: NonNegativeFloat = Field(default=0, description="For a million tokens.")
    hour: NonNegativeFloat = Field(default=0, description="For an hour of the cluster.")

    def of(self, usage: Usage, seconds: float) -> float:
        rates = self.model_dump() | ({"cached": self.prompt} if self.cached is None else {})
        return float(sum(rates[name] * used for name, used in billed(usage, seconds).items()))


def billed(usage: Usage, seconds: float) -> dict[str, float]:
    """What each of the `Prices` is multiplied by."""
    return {
        "prompt": (usage.prompt - usage.cached) / 1e6,
        "cached": usage.cached / 1e6,
        "generated": usage.generated / 1e6,
        "hour": seconds / 3600,
    }


class Projection(BaseModel):
    pilot_samples: int
    pilot_units: int
    stages: dict[str, StageYield]
    corpus_gives: int
    wanted: int | None
    samples: int  # the fewer of the two above
    usage: Usage
    seconds: float  # at the pilot's pace
    cost: float | None

    def describe(self) -> str:
        lines = [f"Pilot: {self.pilot_samples:,} samples from {self.pilot_units:,} units"]
        for name, stage in self.stages.items():
            if met := stage.passed + stage.rejected:
                lines.append(f"  {name:<12}{stage.passed:>8,} of {met:,} pass")
        short = f", short of {self.wanted:,}" if self.samples < (self.wanted or 0) else ""
        usage = self.usage
        lines += [
            f"The corpus gives about {self.corpus_gives:,} samples{short}.",
            f"{self.samples:,} samples take about {usage.calls:,} calls, {usage.prompt:,} prompt "
            f"tokens ({usage.cached:,} cached) and {usage.generated:,} generated.",
            f"At the pilot's pace that is {duration(self.seconds)}. A pilot leaves a large "
            "teacher partly idle, so the whole run is likely to be faster.",
            "Set `prices` to see the cost." if self.cost is None else f"Cost: {self.cost:,.2f}",
        ]
        return "\n".join(lines)


def project(checkpoint: Checkpoint, wanted: int | None, prices: Prices | None) -> Projection:
    """Calls of units that were still in flight are left out: they gave no sample yet."""
    summary = checkpoint.summary
    units = summary.units_done + bool(checkpoint.taken)
    corpus_gives = round(summary.accepted * summary.units / units)
    samples = min(wanted or corpus_gives, corpus_gives)
    paid, gave = checkpoint.settled_usage, summary.accepted - checkpoint.taken
    if gave <= 0:  # all came from the one unit that is not finished
        paid, gave = summary.usage, summary.accepted
    usage = sum(paid.values(), Usage()).scaled(samples / gave)
    seconds = summary.seconds * samples / summary.accepted
    return Projection(
        pilot_samples=summary.accepted,
        pilot_units=units,
        stages=summary.stages,
        corpus_gives=corpus_gives,
        wanted=wanted,
        samples=samples,
        usage=usage,
        seconds=round(seconds),
        cost=round(prices.of(usage, seconds), 2) if prices else None,
    )
