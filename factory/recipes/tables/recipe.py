"""The π² recipe for one table: expand, ask, verify, surround, explain."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from heapq import nsmallest
from random import Random
from typing import NamedTuple

from factory.errors import FactoryError, Rejected
from factory.phrases import fold
from factory.recipes.protocol import Outcome
from factory.recipes.tables.attributes import MIN_SUBJECTS
from factory.recipes.tables.back_translation import teacher_room
from factory.recipes.tables.earlier import EarlierRun
from factory.recipes.tables.expansion import (
    Links,
    add_columns,
    are_worth_adding,
    best_covered,
    choose_attributes,
    find_links,
)
from factory.recipes.tables.funnel import Funnel
from factory.recipes.tables.grounding import Grounding
from factory.recipes.tables.planner import plans
from factory.recipes.tables.preview import preview_questions
from factory.recipes.tables.prompting import prompt_hashes
from factory.recipes.tables.proposers import PlannedProposer, Proposer, TeacherProposer
from factory.recipes.tables.questions import Examiner, Question
from factory.recipes.tables.screen import Query
from factory.recipes.tables.settings import MAX_COLUMNS, MAX_ROWS, TablesSettings
from factory.recipes.tables.shapes import Plan
from factory.recipes.tables.sheet import Sheet, heading, scope
from factory.recipes.tables.source_policy import page_split, policy_of
from factory.recipes.tables.surroundings import Surroundings
from factory.recipes.tables.traces import SAMPLING_INSTRUCTION, Tracer, teacher_prompt
from factory.records import Context, Document, Table, content_id
from factory.retrieval.corpus import Corpus
from factory.store.run import stored_ids
from factory.teacher.protocol import Prompt, Teacher

NAIVE_POOL = 10_000  # pages that naive contexts are filled from


class _Subject(NamedTuple):
    table_id: str  # in the corpus, before expansion
    sheet: Sheet
    page: Document

    @property
    def scope(self) -> str:
        return scope(self.sheet.table, self.page.title)


class TablesRecipe:
    name = "tables"

    def __init__(self, corpus: str, settings: TablesSettings) -> None:
        self.location, self.settings = corpus, settings
        self.samples_per_unit = settings.questions_per_table
        self.earlier = EarlierRun(settings.questions_from) if settings.questions_from else None
        filters = ["judge"] * settings.rate_questions + ["closed_book"] * settings.closed_book
        asking = [] if self.earlier else ["expand", "propose", "gate", *filters, "distinct"]
        self.stages: tuple[str, ...] = ("table", *asking, "context", "evidence", "trace")

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.location)

    def prompt_hashes(self) -> dict[str, str]:
        sampled = self.settings.traces.startswith("sampled")
        return prompt_hashes() | ({"sample": content_id(SAMPLING_INSTRUCTION)} if sampled else {})

    def units(self) -> Iterator[str]:
        return (self.earlier or self.corpus).table_ids()

    async def curate(self, unit: str, teacher: Teacher, judge: Teacher) -> Outcome:
        funnel = Funnel(unit)
        with suppress(Rejected):  # the funnel has it
            await self._curate(unit, teacher, judge, funnel)
        return funnel.close()

    async def _curate(self, unit: str, teacher: Teacher, judge: Teacher, funnel: Funnel) -> None:
        settings, room = self.settings, self._room(teacher.window)
        if self.earlier:
            with funnel.stage(unit, "table"):
                subject, questions = await asyncio.to_thread(self._recall, unit, self.earlier)
        else:
            with funnel.stage(unit, "table"):
                table, page, links = await asyncio.to_thread(self._open, unit, room)
            with funnel.stage(unit, "expand"):
                subject = _Subject(unit, await self._expand(table, page, links, teacher), page)
            proposer = self._proposer(subject, teacher)
            examiner = Examiner(subject.sheet, proposer, settings, teacher, judge, funnel)
            questions = await examiner.questions()
        if not questions:
            return

        with funnel.stage(unit, "context", f"{len(questions)} verified questions are lost with it"):
            context, view = await self._context(subject, questions, room)

        grounding = Grounding(subject.sheet, context)
        tracer = Tracer(grounding, view, page_split(subject.page), settings, teacher, funnel)
        if samples := [s for s in await asyncio.gather(*map(tracer.sample, questions)) if s]:
            outcome = funnel.outcome
            outcome.samples, outcome.contexts = samples, [context]
            outcome.tables = [subject.sheet.table]

    async def preview(self, unit: str) -> list[Prompt]:
        """What one table would send, with planned queries standing in for the replies."""
        settings = self.settings
        if not settings.needs_teacher:
            raise FactoryError("these settings call no teacher, so there is nothing to estimate")
        room = self._room(settings.teacher.window or 2**31)
        try:
            if self.earlier:
                prompts: list[Prompt] = []
                subject, questions = self._recall(unit, self.earlier)
            else:
                table, page, links = self._open(unit, room)
                sheet, questions, prompts = preview_questions(table, page, links, settings)
                subject = _Subject(unit, sheet, page)
            if not questions or not settings.teacher_writes_traces:
                return prompts
            context, view = await self._context(subject, questions, room, search_web=False)
        except Rejected:
            return []
        grounding = Grounding(subject.sheet, context)
        traces = (
            teacher_prompt(grounding, view, q.proposal, q.answer, settings) for q in questions
        )
        return [*prompts, *traces]

    def _room(self, window: int) -> int:
        return teacher_room(window if self.settings.teacher_writes_traces else 2**31, self.settings)

    def _page(self, table: Table) -> Document:
        page = self.corpus.document(table.document_id)
        if self.settings.split not in (None, page_split(page)):
            raise Rejected("other_split")
        return page

    def _recall(self, unit: str, earlier: EarlierRun) -> tuple[_Subject, list[Question]]:
        settings, table = self.settings, earlier.run.table(unit)
        subject = _Subject(earlier.original_id(table, self.corpus), Sheet(table), self._page(table))
        has_steps = settings.traces in ("executed", "back_translated")
        drawn = self._plans(subject) if has_steps and settings.proposer != "teacher" else iter(())
        return subject, earlier.questions(subject.sheet, drawn)

    def _open(self, unit: str, room: int) -> tuple[Table, Document, Links | None]:
        table = self.corpus.table(unit)
        page = self._page(table)
        rows, columns = len(table.data_rows), len(table.header)
        if rows < MIN_SUBJECTS or columns < 2 - self.settings.need_added_column:
            raise Rejected("small_table", f"{rows} data rows and {columns} columns")
        if rows > MAX_ROWS or columns > MAX_COLUMNS:
            raise Rejected("large_table", f"the limit is {MAX_ROWS} rows and {MAX_COLUMNS} columns")
        links = find_links(table, self.corpus)
        if not links and self.settings.must_expand(page):
            detail = f"under {MIN_SUBJECTS} rows name a page of the corpus (see need_added_column)"
            raise Rejected("no_linked_pages", detail)
        sheet = Sheet(table)
        subject = fold(table.header[links.column if links else sheet.subject])
        for other in self.corpus.tables_of(page.id):
            alike = heading(other) == heading(table) or not heading(table)
            if other.id != table.id and alike and subject in map(fold, other.header):
                raise Rejected("ambiguous_table", f"another list stands {scope(table, page.title)}")
        self._surroundings(_Subject(unit, sheet, page)).check_room(room)
        return table, page, links

    async def _expand(
        self, table: Table, page: Document, links: Links | None, teacher: Teacher
    ) -> Sheet:
        settings = self.settings
        chosen = links and (
            best_covered(links)
            if settings.proposer == "code"
            else await choose_attributes(
                table, page.title, links, teacher, settings.prose_attributes
            )
        )
        if links and chosen and are_worth_adding(chosen, page):
            return Sheet(add_columns(table, links, chosen))
        if settings.must_expand(page):
            raise Rejected("no_attributes", "the linked pages share no attribute to add")
        return Sheet(table)

    def _proposer(self, subject: _Subject, teacher: Teacher) -> Proposer:
        settings = self.settings
        if settings.proposer == "teacher":
            most, random = settings.max_candidates, Random(self._seed(subject, "questions"))
            return TeacherProposer(subject.sheet, subject.scope, most, random, teacher)
        writer = teacher if settings.proposer == "planned" else None
        return PlannedProposer(self._plans(subject), settings.questions_per_table, writer)

    def _plans(self, subject: _Subject) -> Iterator[tuple[Plan, Query]]:
        random = Random(self._seed(subject, "questions"))
        most, by_name = self.settings.max_candidates, policy_of(subject.page).plans_by_name
        return plans(subject.sheet, subject.scope, most, random, by_name)

    def _seed(self, subject: _Subject, purpose: str) -> str:
        return f"{self.settings.seed} {subject.table_id} {purpose}"

    async def _context(
        self, subject: _Subject, questions: list[Question], room: int, search_web: bool = True
    ) -> tuple[Context, str]:
        """The student's context, and the part of it that the teacher has `room` for."""
        cells = {cell for question in questions for cell in question.proposal.query.needs.cells}
        surroundings = self._surroundings(subject)
        if self.earlier and self.earlier.has_contexts(self.settings.context):
            context = self.earlier.context(subject.sheet.table)
            return context, await asyncio.to_thread(surroundings.view_of, context, cells, room)
        web = await surroundings.web_pages() if search_web else []
        return await asyncio.to_thread(surroundings.assemble, cells, web, room)

    def _surroundings(self, subject: _Subject) -> Surroundings:
        settings, seed = self.settings.context, self._seed(subject, "context")
        pool = self._any_pages if settings.style == "naive" else []
        return Surroundings(subject.sheet, subject.page, self.corpus, settings, seed, pool)

    @cached_property
    def _any_pages(self) -> list[str]:
        """Ids are hashes, so the least of them are a fair draw, whatever the order of ingest."""
        return nsmallest(
            NAIVE_POOL, (id_ for id_, *_ in stored_ids(self.corpus.folder / "documents"))
        )
