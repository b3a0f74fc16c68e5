"""What an Excel number format adds to a number's meaning: percent, currency, unit, zeros."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from factory.sources.tables.cells import plain_number
from factory.units import CURRENCIES, UNITS

_KEPT_DIGITS = 6  # decimals, and significant digits, however few the format shows
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$€£¥₹₩₽])')
_PLACES = re.compile(r"\.([0#?]+)")


@dataclass(frozen=True)
class NumberFormat:
    percent: bool
    places: int | None
    digits: int  # to which a code is padded with zeros
    unit: str

    def show(self, number: Decimal) -> str | None:
        """Only a long tail is rounded: under the format "0", 2/3 must stay less than 0.75."""
        if plain_number(number) is None:
            return None
        number = number.scaleb(2 * self.percent).normalize()
        if self.places is not None:
            places = max(self.places, _KEPT_DIGITS, _KEPT_DIGITS - 1 - number.adjusted())
            if -int(number.as_tuple().exponent) > places:
                number = number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP).normalize()
        sign, text = "-" if number < 0 else "", f"{abs(number):f}".zfill(self.digits)
        if UNITS.get(self.unit) in CURRENCIES:
            return f"{sign}{self.unit}{' ' * self.unit[-1].isalpha()}{text}"
        return sign + text + (f" {self.unit}" if self.unit not in ("", "%") else self.unit)


@lru_cache(maxsize=1024)
def number_format(code: str) -> NumberFormat:
    first = code.partition(";")[0]  # the part for positive numbers
    literal = "".join(map("".join, _LITERAL.findall(first))).strip()
    pattern = _LITERAL.sub("", first).strip()
    is_scaled = pattern.endswith(",")  # its "m" means millions, and the stored value is whole
    is_fixed = "0" in pattern and not is_scaled and not re.search("[Ee/]", pattern)
    places = _PLACES.search(pattern)
    unit = literal if literal in UNITS and (not is_scaled or UNITS[literal] in CURRENCIES) else ""
    return NumberFormat(
        percent="%" in pattern,
        places=(len(places[1]) if places else 0) if is_fixed else None,
        digits=len(pattern) if set(pattern) == {"0"} else 0,
        unit="%" if "%" in pattern else unit,
    )
