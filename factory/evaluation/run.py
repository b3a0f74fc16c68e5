"""An evaluation from start to end: draw the rows, answer them, judge them, and sum up."""

import asyncio
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from factory.errors import FactoryError
from factory.evaluation.benchmarks import open_benchmark
from factory.evaluation.benchmarks.own import OwnRows
from factory.evaluation.grading import Grader, judge
from factory.evaluation.requests import Batch
from factory.evaluation.results import Results, average, summarise
from factory.evaluation.resuming import Agreement
from factory.evaluation.settings import EvalSettings, Named
from factory.evaluation.sheet import Sheet
from factory.evaluation.store import Log, Reply, Verdict, read_results, write_results
from factory.progress import progress_bar
from factory.store.folder import Folder
from factory.store.run_lock import sole_writer
from factory.teacher.client import discover
from factory.teacher.config import Endpoint, TeacherConfig
from factory.teacher.model_card import read_model_card

FRUITLESS_ROUNDS = 3  # in a row: one may only have lost its worker


class Cluster(Protocol):
    def serve(self, model: TeacherConfig) -> AbstractContextManager[Endpoint]: ...

    def answer(
        self, batches: Iterator[Batch], endpoint: Endpoint, settings: EvalSettings
    ) -> Generator[list[Reply], None, None]:
        """Replies as they come, and none each second that there are none."""


def run_evaluation(
    benchmarks: Sequence[Named],
    model: str | os.PathLike[str] | None,
    out: str | os.PathLike[str],
    settings: EvalSettings,
    cluster: Cluster,
) -> Results:
    settings = settings.with_choices(benchmarks, model)
    folder = Folder.at(out)
    earlier = Agreement(folder)
    if not settings.model:
        settings = earlier.inherit(settings)
    sheets = _open_sheets(settings)
    with sole_writer(folder) as check:
        agreement = Agreement(folder)
        agreement.hold_settings(settings)
        for sheet in sheets:
            agreement.hold_sheet(sheet)
        replies = Log(folder / "replies", Reply, check, settings.outage_seconds)
        verdicts = Log(folder / "verdicts", Verdict, check, settings.outage_seconds)
        run = _Run(folder, settings, sheets, agreement, cluster)
        return run.finish(replies, verdicts)


def _open_sheets(settings: EvalSettings) -> list[Sheet]:
    benchmarks = [open_benchmark(config, settings) for config in settings.benchmarks]
    names = [benchmark.name.lower() for benchmark in benchmarks]
    if not names:
        raise FactoryError("name a benchmark, a RUN or a file of rows")
    for benchmark in benchmarks:
        if names.count(benchmark.name.lower()) > 1:
            raise FactoryError(
                f"{benchmark.name} is named twice: list subsets as NAME:A,B, "
                "and label a RUN or a file as LABEL=PATH"
            )
        if benchmark.config.predictions and settings.model:
            raise FactoryError("give a model or predictions to score, not both")
        if settings.examples and not isinstance(benchmark, OwnRows):
            raise FactoryError(f"{benchmark.name} has a prompt of its own, and takes no examples")
    if settings.examples and settings.mode == "pai":
        raise FactoryError("the mode pai takes no examples")
    return list(map(Sheet, benchmarks))


@dataclass
class _Run:
    folder: Folder
    settings: EvalSettings
    sheets: list[Sheet]
    agreement: Agreement
    cluster: Cluster

    def finish(self, replies: Log[Reply], verdicts: Log[Verdict]) -> Results:
        said = {verdict.asked: verdict.text for verdict in verdicts}
        graders = [Grader(sheet, said) for sheet in self.sheets]
        for sheet in self.sheets:
            sheet.resume(replies)
            if not (sheet.replies or self.settings.model):
                raise FactoryError(
                    f"{sheet.name} has no replies yet: give --model or --predictions"
                )
        self._check_judge()
        if self.settings.model:
            self._answer(self.settings.model, replies)
        self.agreement.write()
        prompts = list(dict.fromkeys(chain.from_iterable(g.unjudged() for g in graders)))
        if self.settings.judge and prompts:
            with self._serve(self.settings.judge) as endpoint, verdicts:
                asyncio.run(judge(prompts, endpoint, self.settings, verdicts))
            said |= {verdict.asked: verdict.text for verdict in verdicts}
        return self._sum_up(graders)

    def _check_judge(self) -> None:
        """Before hours are spent on the replies."""
        config = self.settings.judge
        if not config or not any(sheet.benchmark.rubric for sheet in self.sheets):
            return
        if config.url:
            name = discover(config, self.settings.model).model
        elif name := config.model or "":
            read_model_card(name)
        self.agreement.hold(self.agreement.manifest.models, {"judge": name})

    def _serve(self, config: TeacherConfig) -> AbstractContextManager[Endpoint]:
        if config.url:
            return nullcontext(discover(config, beside=self.settings.model))
        return self.cluster.serve(config)

    def _answer(self, model: TeacherConfig, log: Log[Reply]) -> None:
        pending = {sheet.name: sheet.pending() for sheet in self.sheets}
        sheets = {sheet.name: sheet for sheet in self.sheets}
        if not any(pending.values()):
            return
        for name, rows in pending.items():
            sheets[name].check(rows)
        left = {(name, row.id) for name, rows in pending.items() for row in rows}
        total = sum(len(sheet.rows) for sheet in self.sheets)
        bar = progress_bar("answering", total, " rows", initial=total - len(left))
        with self._serve(model) as endpoint, log, bar:
            self._hold_endpoint(endpoint)
            fruitless = 0
            while left:  # a worker that dies takes its rows with it
                before = len(left)
                batches = chain.from_iterable(
                    sheets[name].batches(todo)
                    for name, rows in pending.items()
                    if (todo := [row for row in rows if (name, row.id) in left])
                )
                with closing(self.cluster.answer(batches, endpoint, self.settings)) as answers:
                    for replies in answers:
                        log.add(*replies)
                        bar.update(len(replies))
                        for reply in replies:
                            sheets[reply.benchmark].replies[reply.id] = reply
                            left.discard((reply.benchmark, reply.id))
                fruitless = fruitless + 1 if len(left) == before else 0
                if fruitless == FRUITLESS_ROUNDS:
                    raise FactoryError(f"{before:,} rows got no reply: the same command resumes")

    def _hold_endpoint(self, endpoint: Endpoint) -> None:
        manifest = self.agreement.manifest
        served = {"window": endpoint.window, "reasoning_tokens": endpoint.reasoning_tokens}
        named = {"served model": endpoint.model} if endpoint.form == "url" else {}
        self.agreement.hold(manifest.settings, served | named)
        manifest.models["model"] = endpoint.model
        self.agreement.write()

    def _sum_up(self, graders: list[Grader]) -> Results:
        manifest = self.agreement.manifest
        rows = {
            s.name: grader.predictions() for s, grader in zip(self.sheets, graders, strict=True)
        }
        earlier = read_results(self.folder)
        benchmarks = (earlier.benchmarks if earlier else {}) | {
            sheet.name: summarise(rows[sheet.name], sheet.benchmark.metric, sheet.benchmark.notes)
            for sheet in self.sheets
        }
        results = Results(
            model=manifest.models.get("model", manifest.settings.get("model", "")),
            mode=self.settings.mode,
            window=manifest.settings.get("window"),
            judge=manifest.models.get("judge"),
            benchmarks=benchmarks,
            average=average(benchmarks.values()),
        )
        write_results(self.folder, results, rows)
        return results
