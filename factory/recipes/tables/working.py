"""A planned query's steps as a reader would take them: one row, comparison or sum at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from factory.recipes.tables.draw import Draw


@dataclass(frozen=True)
class Read:
    """Quote where a cell stands. Only the context knows the document's number."""

    row: int
    column: int
    by: int | None = None  # the column that leads a reader to the row
    also: int | None = None  # another column that the quotation must show


Step = Read | str


def read(draw: Draw, row: int, also: int | None = None) -> Iterator[Step]:
    sheet, subset = draw.sheet, draw.subset
    yield Read(row, draw.measure, sheet.subject if subset.named else subset.by, also)
    cell, figure = draw.shown(row), draw.figure(row)
    yield f"{sheet.name(row)} has {cell}{'' if figure in cell else f', that is {figure}'}."


def best(draw: Draw, rows: list[int], reading: bool = True) -> Iterator[Step]:
    """Carry the best row so far through `rows`."""
    leader = rows[0]
    for row in rows:
        yield from read(draw, row) if reading else ()
        if row != leader:
            leader, step = _better(draw, leader, row, draw.highest)
            yield f"{step}, for {draw.sheet.name(leader)}."


def both_ends(draw: Draw) -> Iterator[Step]:
    """One comparison orders the first two rows, and a new highest cannot be the lowest."""
    first, second, *rest = draw.rows
    yield from (*read(draw, first), *read(draw, second))
    high, step = _better(draw, first, second, highest=True)
    low = first if high == second else second
    yield f"{step}."
    for row in rest:
        yield from read(draw, row)
        high, step = _better(draw, high, row, highest=True)
        yield f"{step}."
        if high != row:
            low, step = _better(draw, low, row, highest=False)
            yield f"{step}."


def _better(draw: Draw, one: int, other: int, highest: bool) -> tuple[int, str]:
    row = (max if highest else min)(one, other, key=draw.values.__getitem__)
    pair = f"{draw.figure(one)} and {draw.figure(other)}"
    return row, f"The {draw.comparative(highest)} of {pair} is {draw.figure(row)}"


def count(draw: Draw, rows: list[int], limit: str, past: list[int]) -> Iterator[Step]:
    def outcome(row: int) -> str:
        so_far = sum(earlier in past for earlier in rows[: rows.index(row) + 1])
        return f"the count {'is' if row in past else 'stays'} {so_far}"

    return _tests(draw, rows, limit, past, outcome)


def keep(draw: Draw, limit: str, past: list[int]) -> Iterator[Step]:
    def outcome(row: int) -> str:
        return f"{'keep' if row in past else 'drop'} {draw.sheet.name(row)}"

    return _tests(draw, draw.rows, limit, past, outcome)


def _tests(
    draw: Draw, rows: list[int], limit: str, past: list[int], outcome: Callable[[int], str]
) -> Iterator[Step]:
    for row in rows:
        yield from read(draw, row)
        verb = "is" if row in past else "is not"
        yield f"{draw.figure(row)} {verb} {draw.side} {limit}, so {outcome(row)}."


def add(draw: Draw, rows: list[int], group: int | None = None) -> Iterator[Step]:
    """`group` is the column that puts the rows together, if the question does not."""
    total = Decimal(0)
    for row in rows:
        yield from read(draw, row, group)
        terms = (total, draw.amount(row), total := total + draw.amount(row))
        if row != rows[0]:
            yield "{} + {} = {}.".format(*map(draw.number, terms))


def best_total(draw: Draw, column: int, groups: dict[str, list[int]]) -> Iterator[Step]:
    leader: tuple[Decimal, str] | None = None
    for group, rows in groups.items():
        yield from add(draw, rows, column)
        own = draw.total(rows)[0], group
        yield f"The total for {group} is {draw.number(own[0])}."
        if leader:
            pair = f"{draw.number(leader[0])} and {draw.number(own[0])}"
            own = (max if draw.highest else min)(leader, own)
            yield f"The {draw.beyond} of {pair} is {draw.number(own[0])}, for {own[1]}."
        leader = own
