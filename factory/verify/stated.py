"""Whether a model's final answer states a result: all of it, nothing else, and without a hedge."""

import re
from datetime import date
from decimal import Decimal

from factory.phrases import fold
from factory.units import SCALES, UNITS
from factory.values import parse_date, parse_quantity
from factory.verify.results import Cell, Rows, plain

MAX_LENGTH = 20_000
_LONGEST_VALUE = 80

_MARKS = str.maketrans("", "", '"«»`')
_OPENING = re.compile(r"(?:(?:the )?(?:final )?answer(?: is:?| ?:) ?)?[ ;\[']*(?:[-•] |1[.)] )?")
_CLOSING = r"[ .;!)\]']*$"
_SEPARATOR = (
    r"[.)']?(?:(?: ?(?:[;:(]|,(?!\d)|(?<!\d),)| [-&>→](?= )| (?:and|then|with|followed by)(?= ))"
    r"(?:(?<=;) ?(?:[-•]|\d+[.)])(?= ))?)+ ?'?"
)
_BOUNDARY = re.compile(f"{_CLOSING}|{_SEPARATOR}")
_ROUGHLY = re.compile(r"(?:about|approximately|approx\.|roughly|around) |[~≈] ?")
_COUNTED = re.compile(r"(.*\S) ([a-z]+)")
_MILLIONS = re.compile(r"(?<=\d) ?M\b")
_MINUTES_SECONDS = re.compile(r"\d+:\d\d")
TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty
"""
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split())}
_NOUNS = {"men", "women", "children", "crew", "staff", "aircraft", *map(str.lower, UNITS)}
# Words that change a number or cast doubt on it.
_NOT_NOUNS = re.compile(
    rf"({'|'.join(SCALES['en'])}|hundred|dozen|half|halves|third|quarter|(ten|hundred|thousand)th)s?"
    r"|perhaps|maybe|less|more|fewer|plus|minus|tops|guess|upwards|onwards|not|or|ish|max|bce?|.*ly"
)


def bare(text: str) -> str:
    """Folded text without quotation marks, and with its lines parted by semicolons."""
    return re.sub(r" ?; ?", "; ", fold(text.strip().replace("\n", ";")).translate(_MARKS)).strip()


def states_answer(text: str, rows: Rows, ordered: bool = False) -> bool:
    if len(text) > MAX_LENGTH or not rows:
        return False
    if not any(isinstance(cell, str) for row in rows for cell in row):
        text = _MILLIONS.sub(" million", text)  # before folding makes metres of it
    text = bare(re.sub(r"\\boxed\{(?:\\text\{)?([^{}]*)\}+", r"\1", text))
    wanted = [[plain(cell) for cell in row] for row in rows]
    opening = _OPENING.match(text)
    # An answer may itself begin like an opening, as "The Answer Is You" does.
    return any(_lists(text, at, wanted, ordered) for at in {0, opening.end() if opening else 0})


def _lists(text: str, at: int, rows: list[list[Cell]], ordered: bool) -> bool:
    left = list(rows)
    while left:
        # The longest match, so that "Trinidad" does not take the start of "Trinidad and Tobago".
        ends = [_row_end(text, at, row) for row in (left[:1] if ordered else left)]
        at = max(ends)
        if at < 0:
            return False
        del left[ends.index(at)]
    return at == len(text)


def _row_end(text: str, at: int, row: list[Cell]) -> int:
    """Where the row and the separator after it end, or -1 if the row is not at `at`."""
    for cell in row:
        at = _text_end(text, at, cell) if isinstance(cell, str) else _value_end(text, at, cell)
        if at < 0:
            break
    return at


def _text_end(text: str, at: int, cell: str) -> int:
    name = bare(cell).rstrip(".")
    for spelling in (f"{name}.", name, f"the {name}", f"'{name}"):
        found = name and text.startswith(spelling, at)
        if found and (boundary := _BOUNDARY.match(text, at + len(spelling))):
            return boundary.end()
    return _value_end(text, at, day) if (day := parse_date(cell)) else -1


def _value_end(text: str, at: int, cell: Cell) -> int:
    for end in range(min(len(text), at + _LONGEST_VALUE), at, -1):
        if (boundary := _BOUNDARY.match(text, end)) and _is_value(text[at:end], cell):
            return boundary.end()
    return -1


def _is_value(text: str, cell: Cell) -> bool:
    if isinstance(cell, bool):
        return TRUTH.get(text) is cell
    if isinstance(cell, date):
        return parse_date(text) == cell
    if not isinstance(cell, (int, float)):
        return False
    exact = Decimal(repr(cell))
    tidy = Decimal(f"{cell:.15g}") if isinstance(cell, float) else exact  # 0.1 + 0.2 is 0.3
    roughly = _ROUGHLY.match(text)
    stated = _number(text[roughly.end() :] if roughly else text)
    if stated is None:
        return False
    return not roughly if stated in (exact, tidy) else _is_rounding(stated, exact)


def _number(text: str) -> Decimal | None:
    """From "4", "four albums", "$1.2 million", "106.2 km" or "3:45"."""
    first, space, rest = text.partition(" ")
    text = _NUMBER_WORDS.get(first, first) + space + rest
    if _MINUTES_SECONDS.fullmatch(text):
        text = f"0:{text:0>5}"
    # Folding lowered the case of units such as "MW" and "US$".
    if quantity := parse_quantity(text) or parse_quantity(text.upper()):
        return None if "(" in text else quantity.value
    counted = _COUNTED.fullmatch(text)
    quantity = parse_quantity(counted[1]) if counted else None
    if not counted or not quantity or _NOT_NOUNS.fullmatch(counted[2]) or "(" in text:
        return None
    is_noun = quantity.value == 1 or counted[2].endswith("s") or counted[2] in _NOUNS
    return quantity.value if is_noun else None


def _is_rounding(stated: Decimal, exact: Decimal) -> bool:
    """A fraction may be rounded to two digits or more, or to a whole number of four."""
    _, digits, exponent = stated.as_tuple()
    error = abs(stated - exact)
    if exact == exact.to_integral() or error > Decimal("0.5").scaleb(int(exponent)):
        return False
    return len(digits) >= (4 if exponent == 0 else 2) and error <= abs(exact) / 50
