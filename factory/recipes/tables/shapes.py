"""The queries that code can plan. Each comes with a draft of its question and its steps."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from factory.phrases import unquote
from factory.recipes.tables import working
from factory.recipes.tables.draw import Draw
from factory.recipes.tables.subsets import (
    identifier,
    is_label,
    is_tidy,
    literal,
    mention,
    subject_noun,
    usable_columns,
)
from factory.recipes.tables.working import Read, Step


@dataclass(frozen=True)
class Plan:
    kind: str
    draft: str
    sql: str
    steps: list[str]  # the last few, as an outline for a teacher
    working: list[Step]  # every one, for an executed trace


@dataclass(frozen=True)
class _Threshold:
    """A round limit that splits the rows."""

    limit: str
    asked: str
    test: str  # in SQL
    past: list[int]
    step: str


def _plan(draw: Draw, kind: str, ask: str, sql: str, steps: list[str], work: list[Step]) -> Plan:
    return Plan(kind, f"Among {draw.subset.phrase}, {ask}?", sql, steps, work)


def _find_best(draw: Draw, what: str = "") -> list[Step]:
    """`what` comes before the superlative, as "second " or "year of the "."""
    return [*working.read(draw, f"find the {what}{draw.extreme}"), *working.best(draw, draw.rows)]


def top(draw: Draw) -> Plan | None:
    if draw.subset.named:
        return None
    kind = "comparison" if len(draw.rows) == 2 else "dates" if draw.timed else "ranking"
    ask = f"which {subject_noun(draw.sheet, plural=False)} has the {draw.extreme} {draw.asked}"
    return _plan(draw, kind, ask, draw.ranked(draw.key), [draw.winner()], _find_best(draw))


def runner_up(draw: Draw) -> Plan | None:
    if draw.subset.named or len(draw.rows) < 4:
        return None
    ask = (
        f"which {subject_noun(draw.sheet, plural=False)} has the second {draw.extreme} {draw.asked}"
    )
    steps, rest = [draw.winner(), draw.winner(1)], [r for r in draw.rows if r != draw.order[0]]
    work = [*_find_best(draw, "second "), steps[0], *working.best(draw, rest), steps[1]]
    return _plan(draw, "ranking", ask, draw.ranked(draw.key, 1), steps, work)


def detail_of_top(draw: Draw) -> Plan | None:
    sheet, best = draw.sheet, draw.order[0]
    details = [
        column
        for column in [*usable_columns(sheet), *sheet.added]
        if column not in (draw.measure, draw.subset.by)
        and not sheet.basis(best, column)
        and sheet.columns[column].values[best] is not None
        and is_tidy(sheet.cell(best, column))
        and (column in sheet.added or is_label(sheet, best, column))
        and not sheet.columns[column].unit
        and [sheet.cell(row, column) for row in draw.rows].count(sheet.cell(best, column)) == 1
    ]
    if not details:
        return None
    column = draw.random.choice(details)
    where = f" {draw.scope}" if draw.subset.named else ""
    link = "of" if column in sheet.added else f"listed{where} for"
    label = sheet.label(column)
    ask = f"what is the {label} {link} the one with the {draw.extreme} {draw.asked}"
    found = f"For {sheet.name(best)}, the {label} is {mention(sheet, best, column)}."
    work = [*_find_best(draw, f"{label} of the "), Read(best, column), found]
    sql = draw.ranked(identifier(sheet, column))
    return _plan(draw, "ranking", ask, sql, [draw.winner(), found], work)


def _threshold(draw: Draw) -> _Threshold | None:
    if len(draw.rows) < 3:
        return None
    cut = draw.random.randint(1, len(draw.rows) - 1)
    low, high = sorted(map(draw.amount, draw.order[cut - 1 : cut + 1]))
    steps = (Decimal(size).scaleb(power) for power in range(15, -3, -1) for size in (5, 1))
    limit = next((s * (low // s + 1) for s in steps if s * (low // s + 1) < high), None)
    if limit is None or low < 0 or (draw.timed and limit % 1):
        return None
    said = f"{draw.side} {draw.number(limit)}"
    measure = f"year({draw.name})" if draw.dated else draw.name
    past = [row for row in draw.rows if row in draw.order[:cut]]
    asked = f"{_a(draw.asked)} {said}{draw.in_unit.lstrip(',')}"
    test = f"{measure} {draw.sign} {limit.normalize():f}"
    return _Threshold(draw.number(limit), asked, test, past, draw.holders(draw.label, said, past))


def _a(noun: str) -> str:
    return f"{'an' if unquote(noun)[0] in 'aeio' else 'a'} {noun}"


def count_past(draw: Draw) -> Plan | None:
    if not (cut := _threshold(draw)):
        return None
    sql, steps = draw.select("count(*)", cut.test), [cut.step, f"That makes {len(cut.past)}."]
    reading = working.read(draw, f"count those {draw.side} {cut.limit}")
    work = [*reading, *working.count(draw, draw.rows, cut.limit, cut.past)]
    return _plan(draw, "filter", f"how many have {cut.asked}", sql, steps, work)


def list_past(draw: Draw) -> Plan | None:
    if draw.subset.named or not (cut := _threshold(draw)):
        return None
    ask = f"which {subject_noun(draw.sheet, plural=True)} have {cut.asked}"
    reading = working.read(draw, f"keep those {draw.side} {cut.limit}")
    work = [*reading, *working.keep(draw, cut.limit, cut.past)]
    return _plan(draw, "filter", ask, draw.select(draw.key, cut.test), [cut.step], work)


def count_beyond(draw: Draw) -> Plan | None:
    if len(draw.rows) < 3:
        return None
    place = draw.random.randrange(len(draw.rows))
    sheet, row = draw.sheet, draw.order[place]
    if [*map(sheet.name, range(len(sheet.rows)))].count(sheet.name(row)) > 1:
        return None  # "than X" would not say which of its rows
    name = literal(sheet.columns[sheet.subject].values[row])
    test = f"{draw.name} {draw.sign} (SELECT max({draw.name}) FROM t WHERE {draw.key} = {name})"
    ask = f"how many have {_a(draw.beyond)} {draw.asked} than {sheet.name(row)}"
    past, others = draw.order[:place], [other for other in draw.rows if other != row]
    passing = draw.holders(draw.label, f"{draw.beyond} than {draw.shown(row)}", past)
    steps = [passing, f"That makes {place}."]
    reading = working.read(draw, f"count those with {_a(draw.beyond)} one than {sheet.name(row)}")
    work = [*reading, *working.count(draw, others, draw.figure(row), past)]
    return _plan(draw, "comparison", ask, draw.select("count(*)", test), steps, work)


def total(draw: Draw) -> Plan | None:
    if not draw.additive:
        return None
    ask = f"what is the total {draw.asked}{draw.in_unit}"
    step = f"Adding them up, {draw.total(draw.rows)[1]}."
    sql = draw.select(f"sum({draw.name})")
    work = [*working.read(draw, "find the total"), *working.add(draw, draw.rows)]
    return _plan(draw, "aggregate", ask, sql, [step], work)


def average(draw: Draw) -> Plan | None:
    whole, added = draw.total(draw.rows)
    mean = whole / len(draw.rows)
    places = max(1, *(-int(draw.amount(row).as_tuple().exponent) for row in draw.rows))
    if draw.timed or mean.scaleb(places + 1) % 10 == 5:  # programs round a half differently
        return None
    rounded = round(mean, places)
    rounding = f"rounded to {places} decimal place{'s' * (places > 1)}"
    ask = f"what is the average {draw.asked}{draw.in_unit}, {rounding}"
    division = f"The average is {draw.number(whole)} / {len(draw.rows)} = {rounded:,f}."
    sql = draw.select(f"round(avg({draw.name}), {places})")
    work = [*working.read(draw, "find the average"), *working.add(draw, draw.rows), division]
    return _plan(draw, "aggregate", ask, sql, [f"Adding them up, {added}.", division], work)


def extreme_year(draw: Draw) -> Plan | None:
    if not draw.dated:
        return None
    sql = draw.select(f"year({'max' if draw.highest else 'min'}({draw.name}))")
    steps = [draw.winner(), f"Its year is {draw.amount(draw.order[0])}."]
    ask = f"what is the year of the {draw.extreme} {draw.asked}"
    return _plan(draw, "aggregate", ask, sql, steps, [*_find_best(draw, "year of the "), steps[1]])


def spread(draw: Draw) -> Plan | None:
    low, *_, high = sorted(draw.rows, key=draw.values.__getitem__)
    first, last = ("earliest", "latest") if draw.timed else ("lowest", "highest")
    of = "the years of " if draw.dated else ""
    ask = (
        f"what is the difference between {of}the {last} and the {first} {draw.asked}{draw.in_unit}"
    )
    measure = f"year({draw.name})" if draw.dated else draw.name
    terms = (draw.amount(high), draw.amount(low), draw.amount(high) - draw.amount(low))
    if terms[1] < 0 or not terms[2]:
        return None
    steps = [
        f"The {last} of these is {draw.shown(high)}.",
        f"The {first} of these is {draw.shown(low)}.",
        "The difference is {} - {} = {}.".format(*map(draw.number, terms)),
    ]
    sql = draw.select(f"max({measure}) - min({measure})")
    work = [*working.read(draw, "find the difference"), *working.both_ends(draw), steps[-1]]
    return _plan(draw, "arithmetic", ask, sql, steps, work)


def best_group(draw: Draw) -> Plan | None:
    sheet = draw.sheet
    for column in draw.random.sample(usable := usable_columns(sheet), len(usable)):
        groups = defaultdict(list)
        for row in draw.rows:
            groups[sheet.cell(row, column)].append(row)
        labelled = all(is_label(sheet, row, column) for row in draw.rows)
        if not (draw.additive and labelled and 1 < len(groups) < len(draw.rows)):
            continue
        named = {mention(sheet, rows[0], column): rows for rows in groups.values()}
        totals = {group: draw.total(rows) for group, rows in named.items()}
        best = (max if draw.highest else min)(totals, key=lambda group: totals[group][0])
        name, label = identifier(sheet, column), sheet.label(column)
        rest = f"GROUP BY {name} ORDER BY sum({draw.name}){' DESC' * draw.highest} LIMIT 1"
        ask = f"which {label} has the {draw.extreme} total {draw.asked}"
        steps = [f"The total for {group} is {added}." for group, (_, added) in totals.items()]
        steps.append(f"The {draw.extreme} total is that for {best}.")
        reading = working.read(draw, f"find the {draw.extreme} total", column)
        work = [*reading, *working.best_total(draw, label, named)]
        return _plan(draw, "grouping", ask, draw.select(name, rest=rest), steps, work)
    return None


SHAPES: list[Callable[[Draw], Plan | None]] = [
    top,
    detail_of_top,
    count_past,
    spread,
    total,
    count_beyond,
    best_group,
    extreme_year,
    list_past,
    runner_up,
    average,
]
