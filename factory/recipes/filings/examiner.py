"""From one context to samples: ask, have PAI answer from the text, and mark its answer."""

import asyncio
from dataclasses import dataclass
from functools import partial

from factory.chat import final_line
from factory.errors import Rejected
from factory.pai.agent import Pai
from factory.pai.answer import Answer
from factory.recipes.closed_book import require_context
from factory.recipes.filings.audit import Auditor, repeatable_checks, sample_id
from factory.recipes.filings.invention import Brief, judge_answer, kind_of
from factory.recipes.filings.marking import mark
from factory.recipes.filings.planner import Question
from factory.recipes.filings.slots import Asker, Slot
from factory.recipes.filings.stated import is_answer
from factory.recipes.filings.wording import answer_text
from factory.recipes.filings.working import Working, solve
from factory.recipes.tables.funnel import Funnel
from factory.records import Fact, Sample
from factory.teacher.protocol import Teacher

LONGEST_ANSWER = 400

Marked = tuple[Sample, list[Fact]]


@dataclass
class Examiner:
    asker: Asker
    teacher: Teacher
    judge: Teacher
    funnel: Funnel

    def __post_init__(self) -> None:
        self.settings, self.dossier = self.asker.settings, self.asker.dossier
        self.pai = Pai(self.asker.library, self.teacher, self.settings.pai)

    async def samples(self) -> list[Marked]:
        """Fill the context's slots. Rounds keep the draws free of timing."""
        kept: dict[int, Marked] = {}
        faults = dict.fromkeys(self.asker.slots(), "")
        for attempt in range(self.settings.attempts):
            items = {slot: f"{self.funnel.unit}/{slot.number + 1}.{attempt + 1}" for slot in faults}
            drawn = await asyncio.to_thread(self._draw, items)
            tries = (self._attempt(items[slot], draw, faults[slot]) for slot, draw in drawn.items())
            results = dict(zip(drawn, await asyncio.gather(*tries), strict=True))
            faults = {slot: r.detail for slot, r in results.items() if isinstance(r, Rejected)}
            kept |= {slot.number: r for slot, r in results.items() if not isinstance(r, Rejected)}
        return [kept[number] for number in sorted(kept)]

    def _draw(self, items: dict[Slot, str]) -> dict[Slot, Question | Brief]:
        drawn = {}
        for slot, item in items.items():
            try:
                drawn[slot] = self.asker.draw(slot)
            except Rejected as rejection:
                self.funnel.reject(item, "propose", rejection)
        return drawn

    async def _attempt(self, item: str, drawn: Question | Brief, fault: str) -> Marked | Rejected:
        try:
            with self.funnel.stage(item, "propose"):
                if isinstance(drawn, Brief):
                    drawn = await self.asker.inventor.write(drawn, self.teacher, fault)
            return await self._examine(item, drawn)
        except Rejected as rejection:
            return rejection

    async def _examine(self, item: str, question: Question) -> Marked:
        stage = partial(self.funnel.stage, item, about=question.text)
        with stage("answer"):
            answer = await self.pai.answer(question.text, question.documents)
            if answer.complete == (question.working.operation == "not_found"):
                reason = "answered_without_evidence" if answer.complete else "evidence_not_found"
                raise Rejected(reason, answer.conclusion)
            if self.pai.settings.guided and answer.complete and not answer.values:
                raise Rejected("closest_text_only", answer.conclusion)
        with stage("facts"):
            working, facts = await asyncio.to_thread(mark, answer, question.working, self.dossier)
        with stage("trace"):
            sample = self._sample(question, working, answer)
            await asyncio.to_thread(Auditor(self.asker.grounding, facts).check, sample)
        if self.settings.judge_answers and working.operation == "unplanned":
            with stage("judge"):
                await judge_answer(self.judge, sample, answer.findings)
            sample.checks.append("judge")
        if self.settings.closed_book and working.operation != "not_found":
            with stage("closed_book"):
                is_right = partial(is_answer, working=working, answer=sample.answer)
                await require_context(self.teacher, question.text, is_right)
            sample.checks.append("closed_book")
        sample.id = sample_id(sample)
        return sample, facts

    def _sample(self, question: Question, working: Working, answer: Answer) -> Sample:
        text = answer.short
        if working.operation != "unplanned":
            text = answer_text(working, solve(working))
            if answer.complete and not is_answer(answer.short, working, text):
                raise Rejected("wrong_answer", f"PAI says {answer.short}; the facts give {text}")
        elif len(text) > LONGEST_ANSWER:
            raise Rejected("long_answer", f"it has no answer of up to {LONGEST_ANSWER} characters")
        found = (finding for finding in answer.findings if finding.found)
        quotes = (self.asker.grounding.locate(f.document_id, f.quote, f.start) for f in found)
        evidence = list({(quote.start, quote.end): quote for quote in quotes}.values())
        hops = len({quote.document_id for quote in evidence})
        body = answer.text
        for finding in answer.findings:  # an aside on another figure, which it does not quote
            body = body.removesuffix(finding.remark).rstrip()
        sample = Sample(
            id="",
            recipe="filings",
            split=self.dossier.report.split,
            context_id=self.dossier.context.id,
            question=question.text,
            answer=text,
            trace=f"{body}\n{final_line(text, working.language)}",
            evidence=evidence,
            checks=repeatable_checks(working, hops),
            document_id=self.dossier.report.id,
            kind=question.kind or kind_of(answer),
            hops=hops,
            shape=question.shape,
            ordered=working.operation in ("rank_down", "rank_up"),
            working=working.model_dump_json(exclude_defaults=True),
        )
        sample.id = sample_id(sample)
        return sample
