"""The cells of a sheet, in the one form that every kind of file is read into."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from factory.sources.grid import BLANK, Cell

Note = Callable[[str], None]  # tells the user of a choice that was made for them

_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\ufeff]")
_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0_]{3,14}[!?])|#{3,}|Err:\d{3}")
_LARGEST_EXPONENT = 30
_LISTED = 5


class Typed(Cell):
    """A number or date that the file stores as one, so that its notation is not in doubt."""


class ColumnSum(Typed):
    """The result of a formula that sums up the cells above it."""


@dataclass(slots=True)
class Line:
    number: int  # of its row, as a spreadsheet program counts
    cells: list[Cell]


@dataclass
class Sheet:
    """`lines` are equally long and none is empty. With `header`, they are all data."""

    lines: list[Line]
    header: list[str] | None = None
    separator: str = ""  # of a text file


def clean(text: str) -> str:
    """What a reader sees: one kind of space, composed accents, and no control codes."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    lines = unicodedata.normalize("NFC", _UNSEEN.sub("", text)).splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def text_cell(text: str) -> Cell:
    """An error such as #DIV/0! hides a value, so it is unread and not empty."""
    if not (text := clean(text)):
        return BLANK
    return Cell(None if text[0] in "#E" and _ERROR.fullmatch(text) else text)


def value_cell(value: object) -> Cell:
    match value:
        case None:
            return BLANK
        case str():
            return text_cell(value)
        case bool():
            return Cell(str(value).upper())
        case int() | float() | Decimal():
            number = as_decimal(value)
            return BLANK if number.is_nan() else Typed(plain_number(number))
        case datetime() if value.time() == time():
            return Typed(str(value.date()))
        case date() | time():
            return Typed(_without_zeros(str(value)))
        case timedelta():
            minutes, rest = divmod(abs(value), timedelta(minutes=1))
            sign = "-" if value < timedelta() else ""
            seconds = _without_zeros(f"{rest.seconds:02}.{rest.microseconds:06}")
            return Typed(f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds}")
        case _:
            return Cell(None)


def _without_zeros(clock: str) -> str:
    """Those that end a fraction of a second."""
    return re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", clock)


def as_decimal(value: int | float | Decimal) -> Decimal:
    """Spreadsheets keep 15 digits; the rest of a float is noise, as in 0.30000000000000004."""
    return Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)


def plain_number(number: Decimal) -> str | None:
    if not number.is_finite() or abs(number.adjusted()) > _LARGEST_EXPONENT:
        return None
    return f"{number:f}" if number else f"{abs(number):f}"


def is_filled(cell: Cell) -> bool:
    return cell.text != ""


def listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _LISTED:,} more" if numbers[_LISTED:] else ""
    return ", ".join(map(str, numbers[:_LISTED])) + more


def equally_long(lines: list[Line]) -> list[Line]:
    width = max((len(line.cells) for line in lines), default=0)
    for line in lines:
        line.cells += [BLANK] * (width - len(line.cells))
    return lines
