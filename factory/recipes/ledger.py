"""The books of a run: outcomes come in seeded order, and leave as samples or rejects."""

import time
from collections.abc import Callable, Iterable

from factory.recipes.balance import STAGE, Balance
from factory.recipes.duplicates import Duplicates
from factory.recipes.protocol import Outcome
from factory.recipes.settings import RunSettings
from factory.recipes.summary import Checkpoint, StageYield, Status, Tokens, write_checkpoint
from factory.records import Context, Reject, Sample
from factory.store.folder import Folder
from factory.store.parquet import read_records
from factory.store.run import stored_column
from factory.store.run_writer import RunWriter
from factory.store.scratch import Scratch
from factory.teacher.journal import Call, Journal
from factory.teacher.usage import Usage

PART_WEIGHT = 32 << 20  # of output held for the next commit; all else that grows is on disk
COMMIT_SECONDS = 600


class Ledger:
    def __init__(
        self,
        folder: Folder,
        checkpoint: Checkpoint,
        settings: RunSettings,
        check_lock: Callable[[], None],
    ) -> None:
        self.summary = checkpoint.summary
        self.journal = Journal(folder / "journal", self.summary.units_done)
        self._folder, self._checkpoint, self._settings = folder, checkpoint, settings
        self._check_lock = check_lock
        self._writer = RunWriter(folder, checkpoint.parts)
        self._duplicates = Duplicates()
        self._balance = Balance(settings.quotas, settings.caps, checkpoint.dropped_by_defaults)
        self._committed_at = time.monotonic()
        self._recall_samples()
        self.spent = sum(self._usage().values(), Usage())

    @property
    def position(self) -> int:
        """Of the next unit to settle."""
        return self.summary.units_done

    @property
    def is_full(self) -> bool:
        return (
            self._settings.samples is not None and self.summary.accepted >= self._settings.samples
        )

    @property
    def commit_is_due(self) -> bool:
        is_old = time.monotonic() - self._committed_at > COMMIT_SECONDS
        return is_old or self._writer.pending_weight > PART_WEIGHT

    def record(self, call: Call) -> None:
        self.spent += call.completion.usage
        if call.position < self.position:  # its unit gave up waiting for it
            self._charge([call])
        else:
            self.journal.record(call)

    def settle(self, outcome: Outcome) -> None:
        """Take the outcome of the unit at `position`, or as much of it as the run has room for."""
        checkpoint = self._checkpoint
        if not checkpoint.taken:
            self._reject(outcome.rejects)
            for stage, count in outcome.passed.items():
                self._stage(stage).passed += count
        contexts = {context.id: context for context in outcome.contexts}
        for sample in outcome.samples[checkpoint.taken :]:
            if self.is_full:
                return  # the journal keeps the rest for a run that is extended
            checkpoint.taken += 1
            self._select(sample, contexts[sample.context_id], outcome)
        self._charge(self.journal.release(self.position))
        checkpoint.taken = 0
        self.summary.units_done += 1

    def commit(self, status: Status) -> None:
        """May be tried again after a failure of storage."""
        checkpoint, summary, now = self._checkpoint, self.summary, time.monotonic()
        self._check_lock()
        self.journal.flush()
        self._writer.write_part()
        summary.status = status
        summary.seconds = round(summary.seconds + now - self._committed_at, 2)
        self._committed_at = now
        summary.rejected = dict(sorted(summary.rejected.items(), key=lambda p: (-p[1], p[0])))
        summary.teacher_calls, summary.usage = self.spent.calls, self._usage()
        summary.tokens = Tokens.model_validate(self.spent, from_attributes=True)
        summary.quotas = self._balance.report()
        checkpoint.parts = self._writer.parts
        checkpoint.dropped_by_defaults = self._balance.dropped_by_defaults
        checkpoint.max_tokens = self._settings.max_tokens
        write_checkpoint(self._folder, checkpoint)
        self.journal.forget_before(self.position)

    def _select(self, sample: Sample, context: Context, outcome: Outcome) -> None:
        if original := self._duplicates.original_of(sample):
            detail = f"repeats sample {original}: {sample.question}"
            self._reject([Reject(sample.id, STAGE, "near_duplicate", detail)])
        elif objection := self._balance.objection(sample, context.tokens):
            self._reject([objection])
        else:
            self._remember(sample, context.tokens)
            self.summary.accepted += 1
            self._stage(STAGE).passed += 1
            self._writer.add([sample, context])
            self._writer.add(table for table in outcome.tables if table.id == sample.table_id)
            self._writer.add(f for f in outcome.facts if f.document_id in context.document_ids)

    def _remember(self, sample: Sample, tokens: int) -> None:
        self._duplicates.remember(sample)
        self._balance.remember(sample, tokens)

    def _recall_samples(self) -> None:
        lengths = Scratch()
        for context_id, tokens in stored_column(self._folder / "contexts", "tokens"):
            lengths.append(context_id, str(tokens))
        for sample in read_records(self._folder / "samples", Sample):
            self._remember(sample, int(lengths.latest(sample.context_id, 1)[0]))

    def _reject(self, rejects: list[Reject]) -> None:
        self._writer.add(rejects)
        for reject in rejects:
            stage = self._stage(reject.stage)
            stage.rejected += 1
            for counts in (stage.reasons, self.summary.rejected):
                counts[reject.reason] = counts.get(reject.reason, 0) + 1
            self.summary.examples.setdefault(reject.reason, reject.detail[:300])

    def _stage(self, name: str) -> StageYield:
        return self.summary.stages.setdefault(name, StageYield())

    def _charge(self, calls: Iterable[Call]) -> None:
        settled = self._checkpoint.settled_usage
        for call in calls:
            settled[call.stage] = settled.get(call.stage, Usage()) + call.completion.usage

    def _usage(self) -> dict[str, Usage]:
        settled, pending = self._checkpoint.settled_usage, self.journal.usage()
        return {
            stage: settled.get(stage, Usage()) + pending.get(stage, Usage())
            for stage in sorted({*settled, *pending})
        }
