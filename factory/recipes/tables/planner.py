"""Draw distinct queries that are known to have one answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from factory.errors import Rejected
from factory.phrases import fold
from factory.recipes.tables.draw import Draw
from factory.recipes.tables.screen import Query, screen_query, screen_wording
from factory.recipes.tables.shapes import SHAPES, Plan
from factory.recipes.tables.sheet import Sheet
from factory.recipes.tables.subsets import Subsets, nameable_rows, usable_columns

ROUNDS = 12  # passes over the shapes before a table counts as used up
DRAWS = 3  # for one shape in one pass
# In these, 2.10 comes after 2.9.
_DOTTED = re.compile(r"\b(?:version|release|stable|order|episode|chapter|section|no|number)\b")
_IDENTIFIER = re.compile(r"(?:^|[ _])(?:id|sku)$")


def plans(
    sheet: Sheet, scope: str, most: int, random: Random, by_name: bool = False
) -> Iterator[tuple[Plan, Query]]:
    """Plans that pass the screen, taking the shapes in turn. `most` bounds their candidates.

    `by_name` lets rows be picked by name with no added column: a short list may have no other way.
    """
    measures = [c for c in sheet.added or usable_columns(sheet) if _is_measure(sheet, c)]
    nameable = nameable_rows(sheet) if measures else set()
    pools = [
        (measure, Subsets(sheet, scope, sorted(nameable & rows), most, measure, by_name))
        for measure in measures
        for rows in _by_basis(sheet, measure)
    ]
    seen: set[object] = set()
    uses: Counter[tuple[int, ...]] = Counter()
    shapes = cycle(random.sample(SHAPES, len(SHAPES)))
    for turn, shape in enumerate(islice(shapes, ROUNDS * len(SHAPES) if pools else 0)):
        for _ in range(DRAWS):
            [(measure, subsets)] = random.choices(pools, [len(s.known) + 0.1 for _, s in pools])
            subset = subsets.draw(random, least=2)
            if not subset or (drawn := (shape, measure, tuple(subset.rows))) in seen:
                continue
            if uses[tuple(subset.rows)] > 1 + turn // len(SHAPES):
                continue  # other rows first, while there may be some
            seen.add(drawn)
            values = sheet.columns[measure].values
            if len({values[row] for row in subset.rows}) < len(subset.rows):
                continue  # a tie
            plan = shape(Draw(sheet, scope, subset, measure, random.random() < 0.5, random))
            if plan and (query := _screened(sheet, plan)):
                uses[tuple(subset.rows)] += 1
                yield plan, query
                break


def _is_measure(sheet: Sheet, column: int) -> bool:
    kind, header = sheet.columns[column].type, fold(sheet.table.header[column])
    is_code = _IDENTIFIER.search(header) or (kind == "float" and _DOTTED.search(header))
    return kind != "text" and not is_code


def _by_basis(sheet: Sheet, measure: int) -> list[set[int]]:
    """The rows that have the measure, in groups whose values may be compared."""
    groups = defaultdict(set)
    for row, value in enumerate(sheet.columns[measure].values):
        if value is not None:
            groups[sheet.basis(row, measure)].add(row)
    return [rows for rows in groups.values() if len(rows) > 1]


def _screened(sheet: Sheet, plan: Plan) -> Query | None:
    try:
        query = screen_query(sheet, plan.sql)
        screen_wording(sheet, query, plan.draft)
    except Rejected:
        return None
    return query
