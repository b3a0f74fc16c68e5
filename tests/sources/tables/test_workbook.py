import io
import re
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.styles import Font

from factory.sources.tables import workbook as module
from tests.support.own_tables import HEADER, ROWS, grid, said, tables, workbook

TYPED = [
    [town, region, int(size), float(area), date.fromisoformat(day), float(share[:-1]) / 100]
    for town, region, size, area, day, share in ROWS
]


def as_percent(book, sheet):
    for cell in sheet["F"]:
        cell.number_format = "0%"


def edited(data, pattern, replacement):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return saved.getvalue()


def with_results(data, *results):
    """As a spreadsheet program saves formulas: each with its result."""
    left = iter(results)
    return edited(data, rb"(?<=</f>)<v(?: ?/>|></v>)", lambda _: b"<v>%r</v>" % next(left))


def test_a_dressed_sheet_reads_as_the_clean_file(read):
    def dress(book, sheet):
        as_percent(book, sheet)
        sheet.merge_cells("A1:F1")
        sheet["XFD9000"].font = Font(bold=True)
        sheet.row_dimensions[5].hidden = True

    rows = [["Towns of the coast"], [], HEADER, *TYPED[:2], [], *TYPED[2:], [], ["Draft"]]
    result = read(workbook(rows, dress), "towns.xlsx")
    assert grid(result) == [HEADER, *ROWS]
    assert tables(result)[0].caption == "Towns of the coast"
    assert "hidden or filtered rows were read too: 5" in said(result)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1.234, "General", "1.234"),
        (1 / 3, "0.0%", "33.333333%"),
        (2 / 3, "0", "0.666667"),
        (1.25e-8, "0.00", "0.0000000125"),
        (timedelta(seconds=9.58), "[mm]:ss.00", "0:00:09.58"),
        (timedelta(seconds=20), "[mm]:ss.00", "0:00:20"),
        (12.5, '0.0"%"', "12.5%"),
        (-1200.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-$1200.5"),
        (12, "#,##0.00\\ [$€-407]", "€12"),
        (12, "[$CHF-807]\\ #,##0", "CHF 12"),
        (7, '0 "kg"', "7 kg"),
        (2_500_000, '0.0,,"m"', "2500000"),
        (501, "00000", "00501"),
        (1e15, "0.00E+00", "1000000000000000"),
        (datetime(2024, 2, 1), "dd/mm/yy", "2024-02-01"),
        (datetime(2024, 2, 1, 9, 30), "m/d/yy h:mm", "2024-02-01 09:30:00"),
        (timedelta(hours=26, seconds=5), "[h]:mm:ss", "26:00:05"),
        (True, "General", "TRUE"),
        ("#N/A", "General", None),
    ],
)
def test_a_cell_keeps_its_value_and_what_its_format_means(read, value, code, shown):
    def dress(book, sheet):
        sheet["B2"].number_format = code

    rows = [["Name", "Value", "Size"], ["x", value, 1], ["y", None, 2]]
    assert grid(read(workbook(rows, dress), "a.xlsx"))[1] == ["x", shown, "1"]


def test_merged_cells_repeat_and_merged_headers_are_joined(read):
    def merge(book, sheet):
        for area in ("A1:A2", "B1:B2", "C1:D1", "A3:A4", "A5:XFD5"):
            sheet.merge_cells(area)

    rows = [["Region", "Town", "Sales"], [None, None, 2023, 2024], ["North", "Orma", 5, 6]]
    rows += [[None, "Korsby", 7, 8], ["Islands"], ["East", "Lindt", 9, 3]]
    assert grid(read(workbook(rows, merge), "a.xlsx")) == [
        ["Region", "Town", "Sales / 2023", "Sales / 2024"],
        ["North", "Orma", "5", "6"],
        ["North", "Korsby", "7", "8"],
        ["East", "Lindt", "9", "3"],
    ]


def test_a_formula_gives_its_saved_result_or_is_unread(read):
    rows = [["Town", "Size", "Twice"], ["x", 1, "=B2*2"], ["y", 4, "=B3*2"], ["z", 2, "=B4*2"]]
    data = workbook([*rows, ["Coast", "=SUM(B2:B4)"]])
    computed = grid(read(with_results(data, 2, 8, 4, 7), "a.xlsx"))
    assert computed[1:] == [["x", "1", "2"], ["y", "4", "8"], ["z", "2", "4"]]
    for uncomputed in (data, with_results(data, 0, 0, 0, 0)):
        result = read(uncomputed, "a.xlsx")
        assert [row[2] for row in grid(result)[1:]] == [None] * 3
        assert "4 formulas, such as C2, have no saved result" in said(result)


def test_results_of_zero_count_if_a_spreadsheet_program_saved_them(read):
    data = with_results(workbook([["Town", "Size", "Left"], ["x", 1, "=B2-1"], ["y", 1, 5]]), 0)
    assert grid(read(edited(data, rb' fullCalcOnLoad="1"', b""), "a.xlsx"))[1] == ["x", "1", "0"]


def test_dates_that_a_spreadsheet_half_converted_are_refused(read):
    rows = [["Town", "Day"], ["x", date(2024, 1, 2)], ["y", "13/02/2024"], ["z", date(2024, 5, 3)]]
    assert "may have swapped day and month" in said(read(workbook(rows), "a.xlsx"))
    sound = read(workbook([*rows, ["w", date(2024, 2, 20)]]), "a.xlsx")
    assert [row[1] for row in grid(sound)[1:3]] == ["2024-01-02", "2024-02-13"]


def test_a_figure_merged_over_rows_is_pointed_out(read):
    rows = [["Town", "Size", "Budget"], ["x", 1, 500], ["y", 2], ["z", 3, 70]]
    result = read(workbook(rows, lambda book, sheet: sheet.merge_cells("C2:C3")), "a.xlsx")
    assert '"Budget" has a figure merged over several rows' in said(result)


def test_each_sheet_stands_alone_and_hidden_parts_are_read_only_when_asked(read):
    def add_sheets(book, sheet):
        sheet.column_dimensions.group("B", "C", hidden=True)
        book.create_sheet("Notes", 0).append(["Figures are from the county."])
        book.create_sheet("Empty")
        for name, rows in {"Pay": [["Name", "Pay"], ["Kim", 5]], "Raw": TYPED}.items():
            added = book.create_sheet(name)
            for row in rows:
                added.append(row)
        book["Pay"].sheet_state = "hidden"

    data = workbook([HEADER, *TYPED], add_sheets)
    result = read(data, "towns.xlsx")
    assert [page.title for _, page in result.pages] == ["towns: Notes", "towns"]
    assert tables(result)[0].header == ["Town", *HEADER[3:]]
    refused = {place.rpartition("#")[2]: error.reason for place, error in result.rejects}
    assert refused == {"Pay": "hidden_sheet", "Raw": "no_header"}
    everything = tables(read(data, "towns.xlsx", hidden=True))
    assert [table.header for table in everything] == [HEADER, ["Name", "Pay"]]


def test_a_damaged_or_huge_workbook_says_so(read, monkeypatch):
    data = workbook([HEADER, *TYPED])
    assert "it is no whole .xlsx file" in said(read(data[:-200], "a.xlsx"))
    monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 1000)
    assert "it unpacks to over" in said(read(data, "a.xlsx"))


def test_a_pandas_index_of_names_is_kept(read):
    pq.write_table(pa.table({"Size": [1, 2], "__index_level_0__": ["x", "y"]}), out := io.BytesIO())
    assert grid(read(out.getvalue(), "a.parquet")) == [["Size", ""], ["1", "x"], ["2", "y"]]


def test_parquet_reads_as_the_clean_file(read):
    town, region, size, area, day, _ = zip(*TYPED, strict=True)
    columns = [
        town,
        pa.array(region).dictionary_encode(),
        pa.array(map(Decimal, size)),
        pa.array(area, pa.float32()),
        pa.array(day).cast(pa.timestamp("ns")),
        [row[5] for row in ROWS],
        [[1]] * 4,
        range(4),
    ]
    table = pa.table(dict(zip([*HEADER, "Tags", "__index_level_0__"], columns, strict=True)))
    pq.write_table(table, saved := io.BytesIO())
    result = read(saved.getvalue(), "towns.parquet")
    assert grid(result) == [HEADER, *ROWS]
    assert "left out: Tags" in said(result)
    assert "no whole Parquet file" in said(read(saved.getvalue()[:-20], "towns.parquet"))
