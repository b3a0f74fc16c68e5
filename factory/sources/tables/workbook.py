"""The sheets of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.workbook.properties import CalcProperties

# The public readers offer either merged cells or bounded memory, and either a formula or its
# result. The parser under them gives all four in one pass.
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from factory.errors import Rejected
from factory.sources.grid import BLANK, MAX_GRID_CELLS, Cell, check_size
from factory.sources.tables.cells import (
    ColumnSum,
    Line,
    Note,
    Sheet,
    Typed,
    as_decimal,
    is_filled,
    listed,
    value_cell,
)
from factory.sources.tables.number_formats import number_format

MAX_UNPACKED_BYTES = 256 << 20

_SUM = re.compile(
    r"(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL)\((?:\d+, ?)?"
    r"(?:\$?([A-Z]+)\$?\d+:\$?\1\$?(\d+)|\w*\[[^@#\[\]]+\])\)"
)
_RECOMPUTES = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")

Grid = dict[int, dict[int, Cell]]  # by row and column, from 1


@contextmanager
def office_file(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """Whatever a parser raises inside means that the file is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions that openpyxl passes over
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Rejected("too_large", f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
            yield archive
    except Rejected:
        raise
    except Exception as error:
        raise Rejected("damaged_file", f"it is no whole {kind} file: {error}") from error


def read_workbook(data: bytes, hidden: bool) -> list[tuple[str, Callable[[Note], Sheet]]]:
    """Each sheet's name, and a call that reads it, so that a bad sheet costs no other."""
    with office_file(data, ".xlsx") as archive:
        if not (parts := [name for name in archive.namelist() if name.endswith("workbook.xml")]):
            raise Rejected("unsupported_format", "it is no .xlsx workbook: save it as .xlsx or CSV")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        # Where a file is silent on this, as Excel's are, openpyxl says that it is set.
        book.calculation = CalcProperties(
            fullCalcOnLoad=bool(_RECOMPUTES.search(archive.read(parts[0])))
        )
    return [(sheet.title, partial(_read_sheet, data, sheet, hidden)) for sheet in book.worksheets]


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        return {**super().parse_cell(element), "formula": element.findtext(FORMULA_TAG)}


def _read_sheet(data: bytes, sheet: Any, hidden: bool, note: Note) -> Sheet:
    if sheet.sheet_state != "visible" and not hidden:
        raise Rejected("hidden_sheet", "the sheet is hidden: --hidden reads it")
    book = sheet.parent
    with office_file(data, ".xlsx"), sheet._get_source() as source:
        formats = book._date_formats, book._timedelta_formats
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, *formats)
        grid = _read_cells(parser, sheet, note)
    _merge(grid, parser.merged_cells.mergeCell if parser.merged_cells else [])
    if unseen := [n for n in grid if _is_hidden(parser.row_dimensions.get(str(n), {}))]:
        note(f"hidden or filtered rows were read too: {listed(unseen)}")
    used = {column for row in grid.values() for column in row}
    unshown = {
        column
        for group in parser.column_dimensions.values()
        if _is_hidden(group) and not hidden
        for column in used
        if int(group["min"]) <= column <= int(group.get("max", group["min"]))
    }
    if unshown:
        note("hidden columns were left out: --hidden reads them")
    # One empty column is kept wherever there are some: it may part two tables.
    columns = sorted((used | {column + 1 for column in used}) - unshown)
    lines = [Line(n, [row.get(c, BLANK) for c in columns]) for n, row in sorted(grid.items())]
    return Sheet([line for line in lines if any(map(is_filled, line.cells))])


def _is_hidden(dimensions: dict[str, str]) -> bool:
    return dimensions.get("hidden") in ("1", "true")


def _read_cells(parser: _Parser, sheet: Any, note: Note) -> Grid:
    grid: Grid = {}
    columns: set[int] = set()
    formulas: list[tuple[ReadOnlyCell, Cell]] = []
    for _, row in parser.parse():
        for fields in row:
            formula = fields.pop("formula")
            if fields["value"] is None and (formula is None or fields["data_type"] == "str"):
                continue
            stored = ReadOnlyCell(sheet, **fields)
            if is_filled(cell := _cell(stored, formula)):
                grid.setdefault(stored.row, {})[stored.column] = cell
                columns.add(stored.column)
                formulas += [(stored, cell)] * (formula is not None)
        check_size(len(columns), len(grid))
    # A program that writes formulas without computing them stores no result, or 0 for each.
    all_zero = not any(stored.value for stored, _ in formulas)
    recomputes = sheet.parent.calculation.fullCalcOnLoad
    uncomputed = [f for f in formulas if f[0].value is None or (all_zero and recomputes)]
    for _, cell in uncomputed:
        cell.text = None
    if uncomputed:
        note(
            f"{len(uncomputed):,} formulas, such as {uncomputed[0][0].coordinate}, have no saved "
            "result and are unread: open the file in a spreadsheet program and save it"
        )
    return grid


def _cell(stored: ReadOnlyCell, formula: str | None) -> Cell:
    if stored.value is None or stored.data_type == "e":
        cell = Cell(None)
    elif stored.data_type == "n":
        cell = Typed(number_format(stored.number_format or "").show(as_decimal(stored.value)))
    elif (cell := value_cell(stored.value)) is BLANK:
        return cell
    if (total := _SUM.fullmatch(formula or "")) and (
        not total[1] or (total[1] == stored.column_letter and int(total[2]) < stored.row)
    ):
        cell = ColumnSum(cell.text)
    cell.is_bold = bool(stored.has_style and stored.font.b)
    return cell


def _merge(grid: Grid, ranges: list[Any]) -> None:
    """A merged cell stands at each position that it covers, among the rows and columns in use."""
    columns, covered = {column for row in grid.values() for column in row}, 0
    last_row, last_column = max(grid, default=0), max(columns, default=0)
    for area in ranges:
        if cell := grid.get(area.min_row, {}).get(area.min_col):
            rows = range(area.min_row, min(area.max_row, last_row) + 1)
            across = range(area.min_col, min(area.max_col, last_column) + 1)
            if (covered := covered + len(rows) * len(across)) > MAX_GRID_CELLS:
                raise Rejected("table_too_large", f"over {MAX_GRID_CELLS:,} cells are merged")
            for row in filter(grid.__contains__, rows):
                grid[row] |= dict.fromkeys(columns.intersection(across), cell)
