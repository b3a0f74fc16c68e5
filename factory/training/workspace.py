"""The output folder of a training run: whose it is, its tokens, and its summary."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from factory.errors import FactoryError
from factory.progress import progress_bar
from factory.records import Reject, content_id
from factory.shown import printable
from factory.store.folder import Folder
from factory.store.manifest import Manifest, existing_manifest, write_manifest
from factory.store.parquet import write_records
from factory.store.run_lock import sole_writer
from factory.training.checkpoints import CHECKPOINTS, last_checkpoint
from factory.training.examples import Examples
from factory.training.extension import Documents, extended
from factory.training.grouping import Grouper
from factory.training.loop import Job, train
from factory.training.metrics import MetricsLog, read_metrics
from factory.training.model import Base, read_base
from factory.training.parallel import Mesh
from factory.training.plan import make_plan
from factory.training.prepared import (
    PREPARED,
    Index,
    Unit,
    read_index,
    write_index,
    write_prepared,
)
from factory.training.rendering import ChatFormat
from factory.training.saving import CONFIG
from factory.training.settings import TrainSettings
from factory.training.summary import DataSummary, TrainSummary

SUMMARY = "summary.json"

# These change how a step is computed, and not what it computes.
_FREE = {
    *("device", "workers", "sequence_parallel", "gpu_gigabytes", "share_contexts", "activations"),
    *("micro_batch_tokens", "checkpoint_steps", "validation_steps", "max_restarts"),
}
_TOKENS_DEPEND_ON = {"seed", "max_length", "template_options", "extend", "batch_size"}


def train_here(runs: Sequence[str], model: str, out: str, settings: TrainSettings) -> TrainSummary:
    """`factory train` in this process, on one device, with no Ray."""
    with open_workspace(runs, model, out, settings) as workspace:
        if summary := workspace.finished():
            return summary
        mesh = Mesh.create(device=settings.device)
        train(workspace.job, mesh, MetricsLog(workspace.out))
        return workspace.finish(mesh.device.type, 1, 1)


@contextmanager
def open_workspace(
    runs: Sequence[str], model: str, out: str, settings: TrainSettings
) -> Iterator["Workspace"]:
    """Checks the inputs, and holds `out` for this command alone."""
    inputs, folder = [str(run) for run in runs], Folder.at(out)
    if not inputs or not all([*inputs, str(model), str(out)]):
        raise FactoryError("give at least one RUN, a model and an output folder")
    existing_manifest(folder, "model")
    with tempfile.TemporaryFile() as spool:
        source = (
            Documents(inputs, settings.extend, settings.seed)
            if settings.extend
            else Examples(inputs, settings, spool)
        )
        workspace = Workspace(source, read_base(str(model)), folder, settings)
        with sole_writer(folder):
            workspace.claim()
            yield workspace


class Workspace:
    def __init__(
        self, source: Examples | Documents, base: Base, out: Folder, settings: TrainSettings
    ) -> None:
        self.out, self._source, self._settings = out, source, settings
        self._manifest = Manifest(
            kind="model",
            settings=settings.model_dump(mode="json"),
            models={"model": base.name},
            inputs={"data": source.digest, "model_version": base.version},
        )
        if settings.extend:
            base = replace(base, config=extended(base.config, settings.extend))
        self.base, window = base, base.config.max_position_embeddings
        if (settings.max_length or 0) > window:
            raise FactoryError(
                f"`max_length` is {settings.max_length:,}, and {base.name} reads {window:,} "
                "tokens: extend it first, with --extend-to"
            )

    def claim(self) -> None:
        """Until there is a checkpoint or a model, new settings have nothing to spoil."""
        earlier = existing_manifest(self.out, "model")
        if earlier and (self.out.has(CONFIG) or self.out.has(SUMMARY) or last_checkpoint(self.out)):
            before, now = _fixed(earlier), _fixed(self._manifest)
            changes = [
                f"{name} was {before.get(name)} and is now {now.get(name)}"
                for name in before | now
                if before.get(name) != now.get(name)
            ]
            if changes:
                raise FactoryError(
                    f"{self.out.path} was begun with other settings: {'; '.join(changes)}. "
                    "Restore them or give a new --out"
                )
        if not self.out.has(SUMMARY):  # a finished model may be another run's base
            write_manifest(self.out, self._manifest)

    def finished(self) -> TrainSummary | None:
        if not (self.out.has(SUMMARY) and self.out.has(CONFIG)):
            return None
        self._tidy()
        return TrainSummary.model_validate_json(self.out.read(SUMMARY))

    @cached_property
    def job(self) -> Job:
        return Job(
            self._settings, self.base, make_plan(self._index.units, self._settings), self.out
        )

    @property
    def data(self) -> DataSummary:
        plan = self.job.plan
        return DataSummary(
            samples=sum(unit.samples for unit in plan.train),
            validation_samples=sum(unit.samples for unit in plan.validation),
            tokens=sum(unit.tokens for unit in plan.train),
            unshared_tokens=sum(unit.unshared_tokens for unit in plan.train),
            labels=sum(unit.labels for unit in plan.train),
            longest=plan.longest_pass(self._settings.share_contexts),
            rejected=self._index.rejected,
        )

    def finish(self, device: str, workers: int, sequence_parallel: int) -> TrainSummary:
        """Once the workers have saved the model."""
        rows = [row for row in read_metrics(self.out) if "loss" in row]
        seconds = sum(row["seconds"] for row in rows)
        summary = TrainSummary(
            model=self.base.name,
            data=self.data,
            steps=len(self.job.plan.steps),
            workers=workers,
            sequence_parallel=sequence_parallel,
            device=device,
            first_loss=rows[0]["loss"],
            loss=rows[-1]["loss"],
            validation_loss=rows[-1].get("validation_loss"),
            seconds=seconds,
            samples_per_second=sum(row["samples"] for row in rows) / seconds,
        )
        self.out.write(SUMMARY, summary.model_dump_json(indent=2).encode())
        self._tidy()
        return summary

    def _tidy(self) -> None:
        for name in (CHECKPOINTS, PREPARED):
            (self.out / name).remove()

    @cached_property
    def _index(self) -> Index:
        folder = self.out / PREPARED
        settings = self._settings.model_dump(include=_TOKENS_DEPEND_ON)
        key = content_id(settings, self._manifest.inputs, self.base.name)
        if index := read_index(folder, key):
            return index
        folder.remove()
        index, rejects = write_prepared(folder, self._items())
        write_records(self.out / "rejects", "train", Reject, rejects)
        example = f"{rejects[0].item}: {rejects[0].detail}" if rejects else ""
        left_out = f"{json.dumps(index.rejected)}, such as {printable(example)}"
        if not index.units:
            raise FactoryError(f"nothing is left to train on. Rejected: {left_out}")
        if rejects:
            print(
                f"Left out, and listed in {self.out.file('rejects')}: {left_out}", file=sys.stderr
            )
        write_index(folder, key, index)
        return index

    def _items(self) -> Iterator[Unit | Reject]:
        source, settings, tokenizer = self._source, self._settings, self.base.tokenizer
        if isinstance(source, Documents):
            yield from _counted(source.units(tokenizer), 0)
            return
        chat = ChatFormat(tokenizer, settings.template_options, self.base.name)
        longest = settings.max_length or self.base.config.max_position_embeddings
        yield from source.rejects
        grouper = Grouper(tokenizer, chat, longest, settings.batch_size)
        yield from _counted(grouper.units(source), len(source))


def _counted(items: Iterable[Unit | Reject], total: int) -> Iterator[Unit | Reject]:
    with progress_bar("tokenise", total, " samples", delay=2) as bar:
        for item in items:
            bar.update(item.samples if isinstance(item, Unit) else 1)
            yield item


def _fixed(manifest: Manifest) -> dict[str, Any]:
    settings = {name: value for name, value in manifest.settings.items() if name not in _FREE}
    return {**settings, **manifest.models, **manifest.inputs}
