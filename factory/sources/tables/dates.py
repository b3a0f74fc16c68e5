"""Dates in any spreadsheet's notation, written again as ISO dates."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from factory.sources.tables.options import DateOrder
from factory.values import parse_date

_CLOCK = re.compile(
    r"(?:,? |T)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(\.\d+)?)?(?: ?([AaPp])[Mm])?$"
)
_UTC_MIDNIGHT = re.compile(r"[ T]00:00(?::00(?:\.0+)?)?Z$")
_YEAR_LAST = re.compile(r"(\d{1,2})(-|/|\. ?)(\d{1,2})\2(\d{4})")
_ORDERS: tuple[DateOrder, DateOrder] = ("day-first", "month-first")


@dataclass(frozen=True)
class Date:
    days: dict[DateOrder, date]  # under each order of day and month that can read it
    clock: str  # empty at midnight
    is_dotted: bool  # 01.02.2024 has its day first, unless its column shows otherwise

    @property
    def is_open(self) -> bool:
        """Such as 01/02/2024."""
        return not self.is_dotted and len(set(self.days.values())) > 1

    def written(self, order: DateOrder) -> str | None:
        day = self.days.get(order)
        return f"{day} {self.clock}".rstrip() if day else None


@lru_cache(maxsize=100_000)
def read_date(text: str) -> Date | None:
    if len(text) <= 7 or not any(map(str.isdigit, text)):
        return None
    text, clock = _without_clock(_UTC_MIDNIGHT.sub("", text))
    if parts := _YEAR_LAST.fullmatch(text):
        first, _, second, year = parts.groups()
        found = (parse_date(f"{year}-{second}-{first}"), parse_date(f"{year}-{first}-{second}"))
    else:
        found = (parse_date(text) if len(text) > 7 else None,) * 2
    days = {order: day for order, day in zip(_ORDERS, found, strict=True) if day}
    return Date(days, clock, bool(parts) and "." in text) if days else None


def _without_clock(text: str) -> tuple[str, str]:
    """On a 24-hour clock with two digits, so that times sort as text."""
    if not (found := _CLOCK.search(text)):
        return text, ""
    hour, minute, second, fraction, half = found.groups("")
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    clock = f"{hours:02}:{minute}:{second or '00'}{fraction.rstrip('0').rstrip('.')}"
    return text[: found.start()], "" if clock == "00:00:00" else clock
