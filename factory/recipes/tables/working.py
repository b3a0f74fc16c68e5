"""A planned query's steps as a reader would take them: every row, then one step a line."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from factory.recipes.tables.draw import Draw
from factory.recipes.tables.subsets import subject_noun


@dataclass(frozen=True)
class Read:
    """Quote where a cell stands. Only the context knows the document's number."""

    row: int
    column: int
    by: int | None = None  # the column that leads a reader to the row
    also: int | None = None  # another column that the quotation must show


Step = Read | str


def read(draw: Draw, aim: str, also: int | None = None) -> Iterator[Step]:
    """Every query begins alike, so a student learns to read from all of them."""
    sheet, subset = draw.sheet, draw.subset
    noun = subject_noun(sheet, plural=False)
    # One quoted header a line: the checks would end a sentence inside "Avg. Attendance".
    each = "each" if '"' in noun else f"each {noun}"
    yield from (f"I need the {draw.asked} of {each}.", f"Then I must {aim}.")
    for row in draw.rows:
        yield Read(row, draw.measure, sheet.subject if subset.named else subset.by, also)
        cell, figure = draw.shown(row), draw.figure(row)
        yield f"{sheet.name(row)} has {cell}{'' if figure in cell else f', that is {figure}'}."


def best(draw: Draw, rows: list[int]) -> Iterator[str]:
    """Carry the best row so far through `rows`."""
    leader, *rest = rows
    for row in rest:
        leader, step = _better(draw, leader, row, draw.highest)
        yield f"{step}, for {draw.sheet.name(leader)}."


def both_ends(draw: Draw) -> Iterator[str]:
    """One comparison orders the first two rows, and a new highest cannot be the lowest."""
    first, second, *rest = draw.rows
    high, step = _better(draw, first, second, highest=True)
    low = first if high == second else second
    yield f"{step}."
    for row in rest:
        high, step = _better(draw, high, row, highest=True)
        yield f"{step}."
        if high != row:
            low, step = _better(draw, low, row, highest=False)
            yield f"{step}."


def _better(draw: Draw, one: int, other: int, highest: bool) -> tuple[int, str]:
    row = (max if highest else min)(one, other, key=draw.values.__getitem__)
    return row, _choice(draw, highest, *map(draw.figure, (one, other, row)))


def _choice(draw: Draw, highest: bool, one: str, other: str, chosen: str) -> str:
    return f"The {draw.comparative(highest)} of {one} and {other} is {chosen}"


def count(draw: Draw, rows: list[int], limit: str, past: list[int]) -> Iterator[str]:
    so_far = 0
    for row in rows:
        passes = row in past
        so_far += passes
        verb = "is" if passes else "stays"
        yield f"{_test(draw, row, limit, passes)}, so the count {verb} {so_far}."


def keep(draw: Draw, limit: str, past: list[int]) -> Iterator[str]:
    for row in draw.rows:
        passes = row in past
        verb = "keep" if passes else "drop"
        yield f"{_test(draw, row, limit, passes)}, so {verb} {draw.sheet.name(row)}."


def _test(draw: Draw, row: int, limit: str, passes: bool) -> str:
    return f"{draw.figure(row)} {'is' if passes else 'is not'} {draw.side} {limit}"


def add(draw: Draw, rows: list[int]) -> Iterator[str]:
    total, *rest = map(draw.amount, rows)
    for amount in rest:
        terms = (total, amount, total := total + amount)
        yield "{} + {} = {}.".format(*map(draw.number, terms))


def best_total(draw: Draw, label: str, groups: dict[str, list[int]]) -> Iterator[str]:
    leader: tuple[Decimal, str] | None = None
    for group, rows in groups.items():
        yield draw.holders(label, group, rows)
        yield from add(draw, rows)
        own = draw.total(rows)[0], group
        yield f"The total for {group} is {draw.number(own[0])}."
        if leader:
            winner = (max if draw.highest else min)(leader, own)
            totals = (draw.number(total) for total, _ in (leader, own, winner))
            yield f"{_choice(draw, draw.highest, *totals)}, for {winner[1]}."
            own = winner
        leader = own
