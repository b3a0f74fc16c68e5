"""Sets of rows that a question can name, and for which every needed cell is known."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from sqlglot import exp

from factory.markdown import UNREAD
from factory.phrases import fold, listing, unquote, words
from factory.recipes.tables.sheet import Sheet
from factory.values import parse_date

MAX_VALUE = 60

_SUBJECT_NOUNS = re.compile(
    r"actor|actress|airline|airport|album|artist|athlete|author|band|book|candidate|city|club|coach"
    r"|company|composer|country|county|director|district|driver|film|game|island|lake|language"
    r"|manager|member|mission|mountain|municipality|nation|opponent|park|party|performer|player"
    r"|producer|province|region|rider|river|school|ship|singer|song|stadium|state|station|team"
    r"|territory|town|university|venue|village|winner|writer"
    r"|award|category|episode|model|product|program|project|role|show|single|title|track|video|work"
)
_NO_MEANING = re.compile(r"\W*|no\.?|(?:refs?|references?|notes?|sources?|flag|image)\b.*")
_UNTIDY = re.compile(r'[\n"“”\\]')


@dataclass(frozen=True)
class Subset:
    rows: list[int]
    condition: str  # in SQL; empty for all the rows
    phrase: str
    named: bool = False  # the phrase names its members, so none of them can be the answer
    by: int | None = None  # the column that picks them


def identifier(sheet: Sheet, column: int) -> str:
    return f'"{sheet.columns[column].name}"'


def literal(value: object) -> str:
    return exp.convert(value).sql("duckdb")


def is_tidy(cell: str) -> bool:
    """Whether a cell can stand in a question or be its answer."""
    return 0 < len(cell) <= MAX_VALUE and not _UNTIDY.search(unquote(cell))


def nameable_rows(sheet: Sheet) -> set[int]:
    """One "Incumbent" makes text of a column of dates, and it may then pass for the subject."""
    cells = (sheet.cell(row, sheet.subject) for row in range(len(sheet.rows)))
    return {row for row, cell in enumerate(cells) if is_tidy(cell) and not parse_date(cell)}


def is_label(sheet: Sheet, row: int, column: int) -> bool:
    """Whether people would pick a row by this cell: a word or a year, not a measurement."""
    cell = sheet.cell(row, column)
    if sheet.columns[column].type == "text":
        return is_tidy(cell) and bool(re.search(r"[^\W\d]{2}", cell))
    return is_tidy(cell) and sheet.holds_years(column) and "year" in sheet.columns[column].name


def usable_columns(sheet: Sheet) -> list[int]:
    """The table's own columns, but for its subject, that a question can refer to by header."""
    headers = Counter(map(fold, sheet.table.header))
    return [
        column
        for column in sheet.native
        if column != sheet.subject
        and headers[header := fold(sheet.table.header[column])] == 1
        and not _NO_MEANING.fullmatch(header)
        and UNREAD not in header
        and is_tidy(header)
    ]


def subject_noun(sheet: Sheet, plural: bool) -> str:
    label = sheet.label(sheet.subject)
    if label.startswith('"') or not _SUBJECT_NOUNS.fullmatch(words(label)[-1]):
        quoted = f'"{" ".join(sheet.table.header[sheet.subject].split())}" ' if words(label) else ""
        return quoted + ("entries" if plural else "entry")
    if not plural:
        return label
    return re.sub(r"(?<=[^aeiou])y$", "ie", label) + ("es" if label.endswith(("ch", "ss")) else "s")


def mention(sheet: Sheet, row: int, column: int) -> str:
    cell = sheet.cell(row, column)
    return f'"{unquote(cell)}"' if sheet.columns[column].type == "text" else cell


class Subsets:
    """Draws subsets of the `known` rows, each subject at most once in any of them."""

    def __init__(
        self, sheet: Sheet, scope: str, known: list[int], most: int, measure: int, by_name: bool
    ) -> None:
        self.sheet, self.scope, self.known, self.most = sheet, scope, known, most
        self.by_name = by_name or bool(sheet.added)
        # Picking rows by the measure itself would put the values to compare in the question.
        others = [column for column in usable_columns(sheet) if column != measure]
        self.whole = [column for column in others if None not in sheet.columns[column].values]

    def draw(self, random: Random, least: int) -> Subset | None:
        ways: list[Callable[[Random, int], Subset | None]]
        ways = [self._all, self._equal, self._equal, self._between, self.keyed, self._named]
        for way in random.sample(ways, len(ways)):
            subset = way(random, random.randint(least, max(least, min(self.most, 6))))
            if subset and least <= len(subset.rows) and self._fits(subset.rows):
                return subset
        return None

    def _fits(self, rows: list[int]) -> bool:
        distinct = len({self.sheet.name(row) for row in rows}) == len(rows)
        return distinct and len(rows) <= self.most and set(rows) <= set(self.known)

    def _listed(self, rows: list[int], column: int, test: str, values: str) -> Subset:
        noun = subject_noun(self.sheet, plural=len(rows) > 1)
        label = self.sheet.label(column)
        if not is_label(self.sheet, rows[0], column):  # "the schools from 1 to 7" would mislead
            label = f'"{unquote(label)}" figure'
        phrase = f"the {noun} listed {self.scope} with the {label} {values}"
        return Subset(rows, f"{identifier(self.sheet, column)} {test}", phrase, by=column)

    def _groups(self, column: int) -> list[list[int]]:
        groups = defaultdict(list)
        for row, value in enumerate(self.sheet.columns[column].values):
            groups[value].append(row)
        return list(groups.values())

    def _pick(self, column: int, groups: list[list[int]]) -> Subset:
        values = [literal(self.sheet.columns[column].values[group[0]]) for group in groups]
        test = f"= {values[0]}" if len(values) == 1 else f"IN ({', '.join(values)})"
        said = listing([mention(self.sheet, group[0], column) for group in groups], "or")
        return self._listed(sorted(row for group in groups for row in group), column, test, said)

    def _options(self, wanted: Callable[[list[int]], bool]) -> list[tuple[int, list[list[int]]]]:
        """For each column that has some, the groups of equal rows that may be picked."""
        options = []
        for column in self.whole:
            groups = [
                group
                for group in self._groups(column)
                if wanted(group) and self._fits(group) and is_label(self.sheet, group[0], column)
            ]
            if groups:
                options.append((column, groups))
        return options

    def _all(self, random: Random, size: int) -> Subset:
        phrase = f"the {subject_noun(self.sheet, plural=True)} listed {self.scope}"
        return Subset(list(range(len(self.sheet.rows))), "", phrase)

    def _equal(self, random: Random, size: int) -> Subset | None:
        if not (options := self._options(lambda group: len(group) > 1)):
            return None
        column, groups = random.choice(options)
        return self._pick(column, [random.choice(groups)])

    def keyed(self, random: Random, size: int) -> Subset | None:
        """`size` rows, each picked by a value that it alone has."""
        options = [o for o in self._options(lambda group: len(group) == 1) if len(o[1]) >= size]
        titles = [o for o in options if self.sheet.columns[o[0]].type == "text"]
        if not options or size > 4:
            return None
        column, groups = random.choice(titles or options)
        return self._pick(column, sorted(random.sample(groups, size)))

    def _between(self, random: Random, size: int) -> Subset | None:
        columns = [c for c in self.whole if self.sheet.columns[c].type == "integer"]
        if not columns or len(self.known) < 2:
            return None
        column = random.choice(columns)
        values = [int(str(value)) for value in self.sheet.columns[column].values]
        order = sorted(self.known, key=values.__getitem__)
        start = random.randrange(max(1, len(order) - size + 1))
        low, high = order[start], order[min(start + size, len(order)) - 1]
        if values[low] == values[high]:
            return None
        rows = [row for row, value in enumerate(values) if values[low] <= value <= values[high]]
        said = f"from {self.sheet.cell(low, column)} to {self.sheet.cell(high, column)}"
        return self._listed(rows, column, f"BETWEEN {values[low]} AND {values[high]}", said)

    def _named(self, random: Random, size: int) -> Subset | None:
        sheet = self.sheet
        once = {group[0] for group in self._groups(sheet.subject) if len(group) == 1}
        # A name with a comma or "and" would blur where one member ends.
        able = [r for r in self.known if r in once and not re.search(",| and ", sheet.name(r))]
        if len(able) < max(size, 3) or not self.by_name:
            return None
        rows = sorted(random.sample(able, max(size, 3)))
        names = ", ".join(literal(sheet.columns[sheet.subject].values[row]) for row in rows)
        phrase = listing([sheet.cell(row, sheet.subject) for row in rows])
        phrase += "" if sheet.added else f" as listed {self.scope}"
        return Subset(rows, f"{identifier(sheet, sheet.subject)} IN ({names})", phrase, named=True)
