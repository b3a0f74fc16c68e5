"""One notation for a table's columns. What could be read two ways is refused, never guessed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from factory.columns import typed_columns
from factory.errors import Rejected
from factory.phrases import fold
from factory.records import Table
from factory.sources.grid import Cell
from factory.sources.tables.cells import Line, Note, Typed
from factory.sources.tables.dates import read_date
from factory.sources.tables.numbers import Number, read_number
from factory.sources.tables.options import DateOrder, Decimals, TableOptions
from factory.values import is_missing, is_placeholder

MOST = 0.6  # of a column's cells, for it to count as a column of numbers or of dates

_NO_VALUE = {"nan", "nat", "null", "none", "\\n", "<na>", "$ -", "$-", "- €"}
_SERIES = re.compile(r"\d+([.,])\d+(?:\1\d+)+")  # "1,2,3" or "2.1.4"
_YEAR = re.compile(r"\(?(?:1[89]|20)\d\d\)?")
_MARK = re.compile(r"\(\d+\)")
_CUT_SHORT = re.compile(r"\d[.,]\d{5}E\+1[1-9]")  # as Excel saves a long number to CSV
_USUAL_DECIMALS = {",": "point", ";": "comma"}  # by a file's separator
_POINT_ZERO = re.compile(r"(-?\d+)\.0")
_SHORTEST_LABEL = 4  # "US" and "us", or "A" and "a", may differ


@dataclass
class _Column:
    header: str
    cells: list[Cell]

    def __post_init__(self) -> None:
        stated = [cell for cell in self.cells if cell.text and not is_gap(cell.text)]
        typed = sum(isinstance(cell, Typed) for cell in stated)
        texts = Counter(str(cell.text) for cell in stated if not isinstance(cell, Typed))

        def is_most(found: Iterable[str]) -> bool:
            return bool(stated) and typed + sum(texts[t] for t in found) >= MOST * len(stated)

        numbers = {text: number for text in texts if (number := read_number(text))}
        holds_numbers = is_most(numbers) and not _holds_codes(self.header)
        self.numbers = numbers if holds_numbers and _are_amounts(stated, numbers) else {}
        dates = {text: day for text in texts if (day := read_date(text))}
        self.dates = dates if is_most(dates) else {}
        self.holds_values = holds_numbers or is_most(dates)
        self.texts = texts
        self.decimals = {
            name for n in self.numbers.values() if len(n.values) == 1 for name in n.values
        }
        self.orders = {order for d in self.dates.values() if len(d.days) == 1 for order in d.days}
        self.is_dotted = any(day.is_dotted for day in self.dates.values())


def _are_amounts(cells: list[Cell], numbers: dict[str, Number]) -> bool:
    """Beside "1,2,3", "1,2" is a list. Among years or its own kind, "(2019)" is not negative."""
    texts = {str(cell.text) for cell in cells}
    if any(map(_SERIES.fullmatch, texts - numbers.keys())):
        return False
    marks = set(filter(_MARK.fullmatch, texts))
    return not marks or not (marks == texts or all(map(_YEAR.fullmatch, texts)))


def is_gap(text: str) -> bool:
    """Whether it means "no value" among numbers or dates."""
    return is_missing(text) or is_placeholder(text) or text.lower() in _NO_VALUE


def plain_rows(
    header: list[str], lines: list[Line], separator: str, options: TableOptions, note: Note
) -> list[list[str | None]]:
    """A column's own cells decide its notation, then the options, then the other columns."""
    columns = [_Column(name, [x.cells[at] for x in lines]) for at, name in enumerate(header)]
    decimals = {name for column in columns for name in column.decimals}
    orders = {order for column in columns if not column.is_dotted for order in column.orders}
    # Semicolons and dotted dates are the marks of a decimal comma, but not proof of one.
    hints_at_comma = separator == ";" or any(column.is_dotted for column in columns)
    if len(decimals) > 1:
        names = ", ".join(f'"{c.header}"' for c in columns if "comma" in c.decimals)
        note(f"some columns were read with a decimal point, and these with a comma: {names}")
    rewritten = []
    for column in columns:
        changes = _labels(column, note) if not column.holds_values else _gaps(column)
        if column.numbers:
            mark = _decimals(column, options.decimal, decimals, hints_at_comma)
            usual = _USUAL_DECIMALS.get(separator, mark if decimals else None)
            if mark not in (usual, options.decimal):
                _show_guess(column, mark, note)
            changes |= _numbers(column, mark, note)
        if column.dates:
            changes |= _dates(column, {options.dates} if options.dates else orders)
        rewritten.append(
            [
                c.text if isinstance(c, Typed) else changes.get(c.text or "", c.text)
                for c in column.cells
            ]
        )
    return [list(row) for row in zip(*rewritten, strict=True)]


def _holds_codes(header: str) -> bool:
    """By the header alone, as for a version or a telephone number."""
    return typed_columns(Table([header], [["1"]]))[0].type == "text"


def _gaps(column: _Column) -> dict[str, str]:
    texts = (cell.text for cell in column.cells if cell.text)
    return {text: "" for text in texts if text.lower() in _NO_VALUE}


def _decimals(
    column: _Column, option: Decimals | None, others: set[Decimals], hints_at_comma: bool
) -> Decimals:
    if len(column.decimals) > 1:
        point, comma = (
            next(text for text, n in column.numbers.items() if [*n.values] == [name])
            for name in ("point", "comma")
        )
        detail = f'"{column.header}" has both {point} and {comma}: write its numbers one way'
        raise Rejected("mixed_numbers", detail)
    known = column.decimals or ({option} if option else others)
    if len(known) == 1:
        return next(iter(known))
    if (doubt := _open_number(column)) and (known or hints_at_comma):
        detail = f'{doubt} in "{column.header}" reads two ways: give --decimal point or comma'
        raise Rejected("ambiguous_number", detail)
    return "point"


def _open_number(column: _Column) -> str | None:
    return next((text for text, number in column.numbers.items() if number.is_open), None)


def _show_guess(column: _Column, decimals: Decimals, note: Note) -> None:
    if doubt := _open_number(column):
        read = column.numbers[doubt].written(decimals)
        note(f'{doubt} in "{column.header}" was read as {read}: see --decimal')


def _numbers(column: _Column, decimals: Decimals, note: Note) -> dict[str, str]:
    written = {text: number.written(decimals) or text for text, number in column.numbers.items()}
    if mark := next(filter(_MARK.fullmatch, written), None):
        note(f'{mark} in "{column.header}" was read as {written[mark]}, as in accounts')
    if cut := next(filter(_CUT_SHORT.fullmatch, written), None):
        note(f'{cut} in "{column.header}" may have lost digits when saved: give the workbook')
    if all(map(_POINT_ZERO.fullmatch, written.values())):  # as pandas saves counts with a gap
        return {text: number.removesuffix(".0") for text, number in written.items()}
    return written


def _dates(column: _Column, assumed: set[DateOrder]) -> dict[str, str]:
    if len(column.orders) > 1:
        detail = f'"{column.header}" has dates with the day first and with the month first'
        raise Rejected("mixed_dates", f"{detail}: write them one way")
    if _is_half_converted(column):
        raise Rejected(
            "mixed_dates",
            f'"{column.header}" has {next(iter(column.dates))} as text among dates, so the '
            "spreadsheet may have swapped day and month in the others: give the original CSV, "
            "or check them and type the texts again",
        )
    known = column.orders or assumed
    doubt = next((text for text, day in column.dates.items() if day.is_open), None)
    if doubt and len(known) != 1:
        detail = f'{doubt} in "{column.header}" reads two ways'
        raise Rejected("ambiguous_date", f"{detail}: give --dates day-first or month-first")
    order: DateOrder = next(iter(known)) if doubt or column.orders else "day-first"
    return {text: day.written(order) or text for text, day in column.dates.items()}


def _is_half_converted(column: _Column) -> bool:
    """Set to the other order, Excel makes 2 January of 01/02/2024 and leaves 13/02/2024 text."""
    if any(len(day.days) > 1 for day in column.dates.values()):
        return False
    stored = (read_date(cell.text or "") for cell in column.cells if isinstance(cell, Typed))
    days = [found.days["day-first"] for found in stored if found]
    return all(day.day <= 12 for day in days) and any(day.day != day.month for day in days)


def _untidiness(text: str) -> int:
    return text.isupper() + text.islower() + text.endswith(".") + (not text.isascii())


def _labels(column: _Column, note: Note) -> dict[str, str]:
    """To a reader "North" and "north" are one group, and to a query two."""
    if _holds_codes(column.header):
        return {}
    usual: dict[str, str] = {}
    changes = {}
    for text in sorted(column.texts, key=lambda text: (-column.texts[text], _untidiness(text))):
        # Folding drops the stars that tell one rating or grade from another.
        if len(text) >= _SHORTEST_LABEL and not any(c.isdigit() or c == "*" for c in text):
            changes[text] = usual.setdefault(fold(text).rstrip("."), text)
    changes = {text: label for text, label in changes.items() if text != label}
    if changes:
        text, label = next(iter(changes.items()))
        note(f'"{text}" in "{column.header}" was read as "{label}"')
    return changes
