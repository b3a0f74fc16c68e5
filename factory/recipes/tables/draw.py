"""The rows and the measure that one planned question is about, in words and in SQL."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from random import Random
from typing import Any

from factory.phrases import fold, listing
from factory.recipes.tables.sheet import Sheet
from factory.recipes.tables.subsets import Subset, identifier
from factory.verify.figures import as_value

_EVENT = re.compile(r"year|date|season|since|built|born|release|ed\b")
# The "highest rank" is the lowest number, and a quoted header or a plural reads as no amount.
_NO_AMOUNT = re.compile(r'\b(?:rank\w*|position|peak|place|seed)\b|"$|^[a-z]+[^su]s$')
_NOT_ADDITIVE = re.compile(
    r"\b(?:per|density|percent\w*|rate|ratio|index|gini|hdi|average|elevation|height|rank|position"
    r"|peak|place|year|founded|established|opened|formed|born|age|positions|peaks|ranking)\b|%"
)


@dataclass
class Draw:
    """A subset whose values of one measure are all known, distinct and on one basis."""

    sheet: Sheet
    scope: str
    subset: Subset
    measure: int
    highest: bool
    random: Random

    def __post_init__(self) -> None:
        column = self.sheet.columns[self.measure]
        self.rows = self.subset.rows
        self.values: dict[int, Any] = {row: as_value(column.values[row]) for row in self.rows}
        self.order = sorted(self.rows, key=self.values.__getitem__, reverse=self.highest)
        self.dated = column.type == "date"
        self.label = self.sheet.label(self.measure)
        in_time = self.sheet.holds_years(self.measure) and _EVENT.search(fold(self.label))
        self.timed = self.dated or bool(in_time)
        self.additive = not (
            self.timed or column.unit == "%" or _NOT_ADDITIVE.search(fold(self.label))
        )
        self.name = identifier(self.sheet, self.measure)
        self.key = identifier(self.sheet, self.sheet.subject)
        basis = self.sheet.basis(self.rows[0], self.measure)
        noun = (
            f"{self.label} figure"
            if not self.timed and _NO_AMOUNT.search(self.label)
            else self.label
        )
        self.asked = f"{noun} ({basis})" if basis else noun
        self.in_unit = f", in {column.unit}" if column.unit else ""
        self.extreme = (("lowest", "highest"), ("earliest", "latest"))[self.timed][self.highest]
        self.beyond = self.comparative(self.highest)
        self.side = (("below", "above"), ("before", "after"))[self.timed][self.highest]
        self.sign = ">" if self.highest else "<"

    def comparative(self, highest: bool) -> str:
        return (("lower", "higher"), ("earlier", "later"))[self.timed][highest]

    def select(self, what: str, also: str = "", rest: str = "") -> str:
        conditions = " AND ".join(filter(None, [self.subset.condition, also]))
        return f"SELECT {what} FROM t {conditions and f'WHERE {conditions} '}{rest}".strip()

    def ranked(self, what: str, place: int = 0) -> str:
        order = f"ORDER BY {self.name}{' DESC' * self.highest} LIMIT 1{' OFFSET 1' * place}"
        return self.select(what, rest=order)

    def shown(self, row: int) -> str:
        return self.sheet.cell(row, self.measure)

    def amount(self, row: int) -> Decimal:
        """The value as a number: a date counts as its year."""
        value = self.values[row]
        return Decimal(value.year if isinstance(value, date) else value)

    def number(self, value: Decimal) -> str:
        return f"{value.normalize():{'' if self.timed else ','}f}"

    def figure(self, row: int) -> str:
        """The value without its unit, as the cell has it if that is plain."""
        cell, number = self.shown(row), self.number(self.amount(row))
        return cell if self.dated or cell == number.replace(",", "") else number

    def winner(self, place: int = 0) -> str:
        row, which = self.order[place], f"{'second ' * place}{self.extreme}"
        return f"The {which} of these is {self.shown(row)}, for {self.sheet.name(row)}."

    def holders(self, label: str, value: str, rows: list[int]) -> str:
        names = [self.sheet.name(row) for row in rows] or ["none of them"]
        return f"The {label} is {value} for {listing(names)}."

    def total(self, rows: list[int]) -> tuple[Decimal, str]:
        total = sum(map(self.amount, rows), Decimal(0))
        terms = " + ".join(self.number(self.amount(row)) for row in rows)
        return total, f"{terms} = {self.number(total)}" if len(rows) > 1 else terms
