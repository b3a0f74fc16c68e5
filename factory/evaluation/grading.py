"""From replies to scored predictions, by a benchmark's rule or by its judge."""

import asyncio
from collections.abc import Iterator
from dataclasses import asdict

from factory.errors import FactoryError, Rejected
from factory.evaluation.benchmark import Benchmark, Grade, Row, fill, read_prompt
from factory.evaluation.fitting import BYTES_A_TOKEN
from factory.evaluation.modes import answer_part
from factory.evaluation.results import Prediction
from factory.evaluation.settings import EvalSettings
from factory.evaluation.sheet import Sheet
from factory.evaluation.store import Log, Reply, Verdict
from factory.progress import progress_bar
from factory.records import content_id
from factory.teacher.client import connect
from factory.teacher.config import Endpoint
from factory.teacher.connection import Patience
from factory.teacher.protocol import Prompt

VERDICT_TOKENS = 512
# Ours, Loong's unnamed slots, and SimpleQA's.
_SLOT_NAMES = (
    ("question", "0"),
    ("gold", "1", "target"),
    ("prediction", "2", "predicted_answer"),
)


class Grader:
    def __init__(self, sheet: Sheet, verdicts: dict[str, str]) -> None:
        """`verdicts` holds what the judge said, by the hash of its prompt."""
        self._sheet, self._verdicts = sheet, verdicts
        self._benchmark = sheet.benchmark
        self._template = _judge_template(sheet.benchmark)

    def unjudged(self) -> Iterator[str]:
        """The judge's prompts that have no readable verdict yet."""
        if self._benchmark.rubric:
            for reply in self._sheet.replies.values():
                row = self._sheet.rows[reply.id]
                if not reply.failure and not self._grade(row, reply)[0]:
                    yield self._judge_prompt(row, reply)

    def predictions(self) -> list[Prediction]:
        return list(map(self._prediction, self._sheet.rows.values()))

    def _prediction(self, row: Row) -> Prediction:
        reply = self._sheet.replies.get(row.id)
        if reply is None:
            reply, grade, detail, status = Reply("", "", ""), None, "", "missing"
        elif reply.failure:
            grade, detail, status = Grade(0), reply.failure, "failed"
        else:
            grade, detail = self._grade(row, reply)
            status = "scored" if grade else "unjudged"
        kept = ("cut", "truncated", "prompt_tokens", "cached_tokens", "output_tokens")
        return Prediction(
            benchmark=self._sheet.name,
            id=row.id,
            subset=row.subset,
            context_id=row.context_id,
            question=row.question,
            gold=row.gold,
            reply=reply.text,
            score=float(grade.score) if grade else None,
            status=status,
            detail=detail,
            context_tokens=row.tokens or reply.context_tokens or row.size // BYTES_A_TOKEN,
            groups=row.groups,
            metrics={name: float(v) for name, v in grade.metrics.items()} if grade else {},
            **{name: value for name, value in asdict(reply).items() if name in kept},
        )

    def _answer(self, reply: Reply) -> str:
        return answer_part(reply.text, self._benchmark.settings.mode)

    def _grade(self, row: Row, reply: Reply) -> tuple[Grade | None, str]:
        if rubric := self._benchmark.rubric:
            verdict = self._verdicts.get(content_id(self._judge_prompt(row, reply)), "")
            return rubric.read(verdict), verdict
        try:
            return self._benchmark.grade(row, self._answer(reply)), ""
        except (ValueError, TypeError, IndexError, ZeroDivisionError) as error:
            raise FactoryError(
                f"{self._sheet.name}: the gold answer of row {row.id} cannot be used: {error}"
            ) from None

    def _judge_prompt(self, row: Row, reply: Reply) -> str:
        values = (self._benchmark.whole_question(row), row.gold, self._answer(reply))
        slots = {n: value for names, value in zip(_SLOT_NAMES, values, strict=True) for n in names}
        return fill(self._template, slots)


def _judge_template(benchmark: Benchmark) -> str:
    path, rubric = benchmark.config.judge_prompt, benchmark.rubric
    if not path:
        return rubric.prompt if rubric else ""
    if not rubric:
        raise FactoryError(f"{benchmark.name} is scored by rule, so it takes no judge's prompt")
    template = read_prompt(path)
    for names in _SLOT_NAMES[1:]:
        if fill(template, dict.fromkeys(names, "")) == template:
            raise FactoryError(f"{path} needs the slot {{{names[0]}}}")
    return template


async def judge(
    prompts: list[str], endpoint: Endpoint, settings: EvalSettings, log: Log[Verdict]
) -> None:
    """Raises FactoryError on an outage. A prompt that the judge cannot take stays unjudged."""
    patience = Patience(settings.request_seconds, settings.outage_seconds)
    with progress_bar("judging", len(prompts), " rows") as bar:
        async with connect(endpoint, patience) as client:

            async def rate(text: str) -> None:
                prompt = Prompt("judge", [{"role": "user", "content": text}], VERDICT_TOKENS)
                try:
                    verdict = await client.text(prompt)
                except Rejected as error:
                    verdict = f"no verdict ({error.reason})"
                log.add(Verdict(content_id(text), verdict))
                bar.update()

            try:
                async with asyncio.TaskGroup() as tasks:
                    for text in prompts:
                        tasks.create_task(rate(text))
            except* FactoryError as outage:
                raise FactoryError(f"{outage.exceptions[0]}: the same command resumes") from None
