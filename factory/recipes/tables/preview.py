"""The prompts that one table's questions would take, built without a teacher."""

from itertools import islice
from random import Random

from factory.recipes.closed_book import closed_book_prompt
from factory.recipes.tables.expansion import (
    MAX_ADDED,
    Links,
    add_columns,
    are_worth_adding,
    choice_prompt,
)
from factory.recipes.tables.planner import plans
from factory.recipes.tables.programs import describe_table, python_prompt
from factory.recipes.tables.proposers import Proposal, invention_prompt, wording_prompt
from factory.recipes.tables.questions import Question, judge_prompt
from factory.recipes.tables.settings import TablesSettings
from factory.recipes.tables.sheet import Sheet, scope
from factory.recipes.tables.source_policy import policy_of
from factory.records import Document, Table
from factory.teacher.protocol import Prompt
from factory.verify.equality import format_answer


def preview_questions(
    table: Table, page: Document, links: Links | None, settings: TablesSettings
) -> tuple[Sheet, list[Question], list[Prompt]]:
    """The best-covered attributes and planned queries stand in for the teacher's choices."""
    prompts, questions = [], []
    by_code, planned = settings.proposer == "code", settings.proposer != "teacher"
    if links and links.offered and not by_code:
        prompts.append(choice_prompt(table, page.title, links, settings.prose_attributes))
    if links and are_worth_adding(links.offered, page):
        table = add_columns(table, links, links.offered[:MAX_ADDED])
    elif settings.must_expand(page):
        return Sheet(table), [], []
    sheet, where, most = Sheet(table), scope(table, page.title), settings.max_candidates
    drawn = plans(sheet, where, most, Random(table.id), policy_of(page).plans_by_name)
    for slot, (plan, query) in enumerate(islice(drawn, settings.questions_per_table)):
        proposal = Proposal(plan.draft, query, plan.kind, steps=plan.steps if planned else [])
        questions.append(Question(table.id, proposal, "", format_answer(query.needs.result)))
        if not by_code:
            prompts += [
                wording_prompt(plan)
                if planned
                else invention_prompt(sheet, where, most, slot, plan.kind),
                python_prompt(describe_table(sheet.columns, plan.draft, brief=planned), plan.draft),
            ]
        prompts += [judge_prompt(plan.draft)] * settings.rate_questions
        prompts += [closed_book_prompt(plan.draft)] * settings.closed_book
    return sheet, questions, prompts
