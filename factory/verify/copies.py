"""Shuffled and altered copies of a table. The same table and programs give the same copies."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle
from random import Random

from factory.columns import Column
from factory.verify.clues import Clues
from factory.verify.draws import Draw, NumberDraw, Style, TextDraw
from factory.verify.results import Rows
from factory.verify.sql import rows_of

SMALL_COPIES = 96
LONG_COPY = 120  # rows; shows a needless LIMIT or slice that a short table never reaches
_STYLES = (Style(), Style(repeats=True), Style(), Style(lookalikes=True))


@dataclass(frozen=True, slots=True)
class Copy:
    rows: Rows
    style: Style


@cache
def _focused(style: Style, tested: bool) -> Style:
    return replace(style, passing=not tested, on_edges=tested)


class Copier:
    """Only the columns that a program mentions are altered.

    `keep_ties` is for a query whose later sort keys matter, which only ties can test.
    """

    def __init__(self, columns: list[Column], clues: Clues, keep_ties: bool) -> None:
        self._columns = columns
        self._rows = rows_of(columns)
        self._random = Random(0)
        texts = (column for column in columns if column.type == "text")
        key = next((text for text in texts if len(set(text.values)) == len(text.values)), None)
        self.draws: dict[int, Draw] = {
            at: TextDraw(column, clues, self._random, is_key=column is key)
            if column.type == "text"
            else NumberDraw(column, clues, self._random, keep_ties)
            for at, column in enumerate(columns)
            if column.name in clues.columns
        }

    def shuffled(self) -> list[Rows]:
        rows, many = self._rows, self._affordable(3, 7)
        return [rows[::-1], *(self._random.sample(rows, len(rows)) for _ in range(many))]

    def altered(self) -> list[Copy]:
        """Small copies, in which each row tells, then ones of the table's size or more."""
        random, size = self._random, len(self._rows)
        least = max((len(draw.named) for draw in self.draws.values()), default=0)
        small = max(24, min(SMALL_COPIES, 3000 // (least + 1)))
        sizes = [least + random.randint(2, 8) for _ in range(small)]
        sizes += [size + random.randint(1, 5 + size // 2) for _ in range(self._affordable(2, 6))]
        # Under many conditions few random rows pass, so half the copies test one at a time.
        tested = cycle([at for at, draw in self.draws.items() if draw.clues.constants] or [None])
        focuses = [next(tested) for _ in range(len(sizes) // 8 + 1)]
        copies = [
            self._redrawn(rows, _STYLES[n % 4], focuses[n // 8] if n % 8 >= 4 else None)
            for n, rows in enumerate(sizes)
        ]
        if size < LONG_COPY:
            copies.append(self._redrawn(LONG_COPY, Style(), None))
        if any(draw.may_be_blank for draw in self.draws.values()):
            copies += [self._redrawn(least + 8, Style(blanks=True), None) for _ in range(12)]
        return copies + self._changed_in_one_column()

    def smallest(self) -> list[Copy]:
        """For a yes or no: among more rows, "is there any" can be true on every copy."""
        size = max([1, *(len(draw.named) for draw in self.draws.values())])
        return [self._redrawn(size, Style(on_edges=True), None) for _ in range(16)]

    def with_unread_cells_filled(self) -> list[Rows]:
        unread = {at: d.candidates() for at, d in self.draws.items() if self._columns[at].unread}
        if not unread:
            return []
        most = max(8, min(200, 60_000 // len(self._rows)))
        rounds = min(most, max(map(len, unread.values())))
        choices = [
            {at: cells[n % len(cells)] for at, cells in unread.items()} for n in range(rounds)
        ]
        if len(unread) > 1:
            choices += [
                {at: self._random.choice(cells[:6]) for at, cells in unread.items()}
                for _ in range(most // 2)
            ]
        copies = []
        for choice in choices:
            rows = list(self._rows)
            for at, value in choice.items():
                for row in self._columns[at].unread:
                    rows[row] = (*rows[row][:at], value, *rows[row][at + 1 :])
            copies.append(rows)
        return copies

    def _affordable(self, fewest: int, most: int) -> int:
        """How many copies of full size to make, so that the work stays linear and small."""
        return max(fewest, min(most, most * 100 // len(self._rows)))

    def _redrawn(self, size: int, style: Style, focus: int | None) -> Copy:
        values = list(zip(*self._random.choices(self._rows, k=size), strict=True))
        for at, draw in self.draws.items():
            own = style
            if focus is not None and draw.clues.constants:
                tested = at == focus or (draw.clues.paired and self.draws[focus].clues.paired)
                own = _focused(style, tested)
            values[at] = tuple(draw.draw(size, own))
        return Copy(list(zip(*values, strict=True)), style)

    def _changed_in_one_column(self) -> list[Copy]:
        """These keep the table's combinations of values, which a look-up by two columns needs."""
        base = [column.values for column in self._columns]
        for at, draw in self.draws.items():
            base[at] = draw.mend(base[at])
        copies = []
        places, size = list(self.draws), len(self._rows)
        for number in range(self._affordable(6, 16) if places else 0):
            turn, at = number // len(places), places[number % len(places)]
            values = list(base)
            if turn % 2:
                values[at] = self._random.sample(base[at], size)
            else:
                values[at] = self.draws[at].draw(size, Style())
            copies.append(Copy(list(zip(*values, strict=True)), Style()))
        return copies
