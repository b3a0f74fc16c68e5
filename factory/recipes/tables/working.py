"""A planned query's steps as a reader takes them: read the rows, then compare or add in pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from factory.phrases import listing
from factory.recipes.tables.draw import Draw

TICK = " ✓"


@dataclass(frozen=True)
class Rows:
    """Quote the rows that a question is about. Only the context knows the document's number."""

    findings: dict[int, str]  # what to say after each
    measure: int
    by: int | None  # the column that picks them
    also: int | None  # another column that the quotation must show


@dataclass(frozen=True)
class Detail:
    """Quote one more cell of a row that has been read."""

    row: int
    column: int


Step = Rows | Detail | str


def read(draw: Draw, also: int | None = None) -> Iterator[Step]:
    sheet, subset = draw.sheet, draw.subset
    yield f"I need the {draw.asked} of each."
    if (by := subset.by) is not None:
        cells = [sheet.cell(row, by) for row in subset.ends or subset.rows]
        wanted = [cell + TICK for cell in dict.fromkeys(cells)] + ["between"] * bool(subset.ends)
        yield f"The {sheet.label(by)} must be {listing(wanted, 'or')}."
    yield Rows({row: _finding(draw, row) for row in draw.rows}, draw.measure, by, also)


def _finding(draw: Draw, row: int) -> str:
    cell, figure = draw.shown(row), draw.figure(row)
    return f"{draw.sheet.name(row)} has {cell}{'' if figure in cell else f', that is {figure}'}."


def best(draw: Draw, rows: list[int]) -> Iterator[str]:
    """Carry the best row so far through `rows`."""
    leader, *others = rows
    for row in others:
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
    return row, _choice(draw, highest, draw.figure(one), draw.figure(other), draw.figure(row))


def _choice(draw: Draw, highest: bool, one: str, other: str, chosen: str) -> str:
    return f"The {draw.comparative(highest)} of {one} and {other} is {chosen}"


def count(draw: Draw, rows: list[int], limit: str, past: list[int]) -> Iterator[str]:
    so_far = 0
    for row in rows:
        so_far += row in past
        verb = "is" if row in past else "stays"
        yield f"{_test(draw, row, limit, row in past)}, so the count {verb} {so_far}."


def keep(draw: Draw, limit: str, past: list[int]) -> Iterator[str]:
    for row in draw.rows:
        outcome = f"keep {draw.sheet.name(row)}" if row in past else "drop it"
        yield f"{_test(draw, row, limit, row in past)}, so {outcome}."


def _test(draw: Draw, row: int, limit: str, passes: bool) -> str:
    """Both figures come before the verdict: a student must not have to give it first."""
    own, limit = draw.figure(row), f"{limit} (the limit)"
    return _choice(draw, draw.highest, own, limit, own if passes else limit)


def add(draw: Draw, rows: list[int]) -> Iterator[str]:
    total, *amounts = map(draw.amount, rows)
    for amount in amounts:
        yield "{} + {} = {}.".format(*map(draw.number, (total, amount, total := total + amount)))


def best_total(draw: Draw, groups: dict[str, list[int]]) -> Iterator[str]:
    leader: tuple[Decimal, str] | None = None
    for group, rows in groups.items():
        yield from add(draw, rows)
        own = draw.total(rows)[0], group
        yield f"The total for {group} is {draw.number(own[0])}."
        if leader:
            winner = (max if draw.highest else min)(leader, own)
            totals = (draw.number(total) for total, _ in (leader, own, winner))
            yield f"{_choice(draw, draw.highest, *totals)}, for {winner[1]}."
            own = winner
        leader = own
