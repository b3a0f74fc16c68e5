"""`factory report`: a RUN as one HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass

from factory.errors import FactoryError
from factory.recipes.projection import Prices, billed
from factory.recipes.tables.checks import CAVEATS
from factory.records import content_id
from factory.report import learning
from factory.report.catalogue import Entry, read_catalogue
from factory.report.details import pack_details
from factory.report.distributions import SCALE, distributions
from factory.report.funnel import read_funnel, read_summary
from factory.report.page import pack, render
from factory.report.review.ratings import read_ratings
from factory.report.review.tally import tally
from factory.report.rows import samples_with_ids
from factory.store.run import Run
from factory.teacher.usage import Usage

REPORT = "report.html"
LISTED = 200_000
WHOLE_CONTEXT_TOKENS = 4_000_000
_LISTED_LENGTH = 500  # of a question or answer in the list
_LISTED_FIELDS = ("id", "split", "kind", "topic", "subject", "question", "answer")


@dataclass(frozen=True)
class Written:
    path: str
    bytes: int
    samples: int
    listed: int
    in_full: int
    whole_contexts: int  # of those in full, the samples whose context is not cut to excerpts
    cost: float | None  # of the whole run, if prices were given

    def describe(self) -> str:
        return (
            f"Wrote {self.path} ({self.bytes / 1e6:.1f} MB). Of {self.samples:,} samples, "
            f"{self.listed:,} can be searched, {self.in_full:,} open in full and "
            f"{self.whole_contexts:,} have their whole context."
        ) + ("" if self.cost is None else f" The run cost {self.cost:,.2f}.")


def write_report(
    location: str,
    in_full: int,
    include: Sequence[str] = (),
    trained: Sequence[str] = (),
    evaluated: Sequence[str] = (),
    prices: Prices | None = None,
) -> Written:
    run = Run(location)
    trainings = learning.trainings(run.folder, trained)
    evaluations = learning.evaluations(run.folder, evaluated)
    summary, catalogue = read_summary(run.folder), read_catalogue(run)
    entries = catalogue.entries
    if absent := set(include) - {entry.id for entry in entries}:
        raise FactoryError(f"{run.folder.path} has no sample {min(absent)}")

    samples = samples_with_ids(run, {*include, *_draw(entries, in_full)})
    samples.sort(key=lambda sample: sample.id not in include)  # first for whole contexts
    details = pack_details(run, samples, WHOLE_CONTEXT_TOKENS)
    bundle_of = details.bundle_of
    ordered = sorted(entries, key=lambda entry: bundle_of.get(entry.id, len(details.bundles)))
    listed = ordered[: max(LISTED, len(samples))]
    index = {name: [getattr(e, name)[:_LISTED_LENGTH] for e in listed] for name in _LISTED_FIELDS}

    usage = Usage(calls=summary.teacher_calls, **summary.tokens.model_dump())
    html = render(
        "report",
        name=learning.name_of(run.folder),
        recipe=run.manifest.inputs.get("recipe", ""),
        manifest=run.manifest.model_dump_json(indent=2),
        summary=summary,
        samples=len(entries),
        funnel=read_funnel(run.folder, summary),
        prices=prices.model_dump(exclude_unset=True) if prices else {},
        billed=billed(usage, summary.seconds),
        spread=distributions(entries),
        checks=catalogue.checks.most_common(),
        caveats=CAVEATS,
        scale=SCALE,
        review=tally(read_ratings(run)),
        trainings=trainings,
        evaluations=evaluations,
        held={"listed": len(listed), "in_full": len(samples), "whole": details.whole},
        index=pack(index | {"bundle": [bundle_of.get(entry.id) for entry in listed]}),
        bundles=details.bundles,
    )
    run.folder.write(REPORT, html)
    path = run.folder.file(REPORT)
    cost = prices.of(usage, summary.seconds) if prices else None
    return Written(path, len(html), len(entries), len(listed), len(samples), details.whole, cost)


def _draw(entries: list[Entry], count: int) -> list[str]:
    """Drawn by context, so that each context that is read serves all its samples."""
    ranks = {name: content_id(name) for name in {entry.context_id for entry in entries}}
    return [e.id for e in sorted(entries, key=lambda entry: ranks[entry.context_id])[:count]]
