import gzip

import pytest

from factory.columns import typed_columns
from factory.errors import FactoryError
from factory.sources import grid as limits
from factory.sources.tables import reading
from factory.sources.tables.options import TableOptions
from tests.support.own_tables import CLEAN, HEADER, ROWS, delimited, grid, said, tables, towns

GERMAN = """Town;Region;Population;Area;Founded;Share
Orma;North;12.040;31,5;14.03.1901;12,5%
Málaga Vieja;South;9.310;8,25;02.11.1974;7%
Korsby;North;1.200;1.204,75;30.07.1950;0,4%
Lindt;East;45.012;77,1;25.01.1922;41%
"""
AMERICAN = """Town,Region,Population,Area,Founded,Share
Orma,North,"12,040",31.5,3/14/1901 0:00,12.5%
Málaga Vieja,South,"9,310",8.25,11/2/1974 0:00,7%
Korsby,North,"1,200","1,204.75",7/30/1950 0:00,0.4%
Lindt,East,"45,012",77.1,1/25/1922 0:00,41%
"""
PANDAS = delimited(
    [["", *HEADER], *([str(n), *r[:2], r[2] + ".0", *r[3:]] for n, r in enumerate(ROWS))]
)
SAVED = {
    "tabs": delimited([HEADER, *ROWS], "\t"),
    "bars": delimited([HEADER, *ROWS], "|"),
    "spaces": delimited([HEADER, *ROWS], ", ", " \r\n"),
    "old Mac": delimited([HEADER, *ROWS], end="\r"),
    "declared separator": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "German": GERMAN.encode("cp1252"),
    "French": GERMAN.replace("1.2", "1\u202f2").replace("12.0", "12\xa00"),
    "American": AMERICAN,
    "Unicode text": delimited([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accent": CLEAN.replace("á", "a\u0301"),
    "pandas": PANDAS,
    "exponents": CLEAN.replace("31.5", "3.15e+01").replace("12040", "1.204E4"),
    "titles": "Towns, by size;;;;;\nas of 2020;;;;;\n;;;;;\n" + GERMAN,
    "comments": "# Exported: 2020-09-15\n# by Kim, Ola, Pat and Lee\n" + CLEAN,
    "details": "Report,Towns\nExported,2020-09-15\nAuthor,Kim\n\n" + CLEAN,
    "details with no gap": "Report:,Towns\nRows,4\n" + CLEAN,
    "offset": ",,\n" + delimited([["", *row, ""] for row in [HEADER, *ROWS]]) + ",,,\n,,,\n",
    "spacer column": delimited([[*row[:2], "", *row[2:]] for row in [HEADER, *ROWS]]),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "repeated header": delimited([HEADER, *ROWS[:2], [""], HEADER, *ROWS[2:]]),
    "total": GERMAN + "\nSumme;;67.562;1.321,6;;\n",
    "total with no label": CLEAN + ",,67562,1321.6,,\n",
    "statistics": CLEAN + "Min,,1200,8.25,,\nMax,,45012,1204.75,,\n",
    "footnotes": CLEAN + "Source: the county\n\nDraft\nConfidential\n",
    "other case": CLEAN.replace("Korsby,North", "Korsby,north"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_as_the_clean_one_however_it_was_saved(read, form):
    assert grid(read(SAVED[form])) == [HEADER, *ROWS]


def test_the_content_tells_the_format(read):
    assert grid(read(SAVED["tabs"], "towns.xls")) == [HEADER, *ROWS]
    assert grid(read(SAVED["Unicode text"], "towns.txt")) == [HEADER, *ROWS]
    assert grid(read(gzip.compress(CLEAN.encode()), "towns.csv.gz")) == [HEADER, *ROWS]


def test_columns_get_the_types_of_any_table(read):
    [table] = tables(read(GERMAN))
    kinds = [column.type for column in typed_columns(table)]
    assert kinds == ["text", "text", "integer", "float", "date", "float"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("A,B\n", "found no header with rows"),
        (delimited(ROWS), "row 1 holds figures like those below it"),
        (CLEAN.replace("Korsby", "Korsby, Upper"), "row 4 has 7 fields and the header has 6"),
        ("A,B\nx,1,5\ny,2,25", "row 2 has 3 fields and the header has 2"),
        (CLEAN.replace("Korsby", '"Korsby'), "line 4 has a stray or unclosed quote"),
        ("A;B\nx;1.234\ny;12", '1.234 in "B" reads two ways: give --decimal'),
        ("A\tB\tC\nx\t1.234\t14.03.1901\ny\t12\t02.11.1974", '1.234 in "B" reads two ways'),
        ("A;B\nx;1.5\ny;2,5", '"B" has both 1.5 and 2,5'),
        ("A,B\nx,01/02/2024\ny,03/04/2024", '01/02/2024 in "B" reads two ways: give --dates'),
        ("A,B\nx,13/02/2024\ny,02/13/2024", "with the day first and with the month first"),
        ("<html><table></table></html>", "it is HTML, XML or JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls workbook, or has a password"),
        (CLEAN.replace("á", "a").encode("utf-16-le"), "UTF-16 with no mark"),
    ],
)
def test_a_file_that_cannot_be_read_for_certain_says_why(read, content, message):
    result = read(content)
    assert message in said(result)
    assert result.rejects
    assert not tables(result)


def test_options_settle_only_what_a_column_leaves_open(read):
    text = "A;B;C;D;E\nx;1.234;0.5;01/02/2024;01/13/2024\ny;12;1.250;03/04/2024;01/02/2024"
    _, first, second = grid(read(text, decimal="comma", dates="day-first"))
    assert first == ["x", "1234", "0.5", "2024-02-01", "2024-01-13"]
    assert second == ["y", "12", "1.250", "2024-04-03", "2024-01-02"]


def test_an_encoding_that_was_guessed_is_shown_and_can_be_set(read):
    assert 'if "Málaga" is misspelt' in said(read(CLEAN.encode("cp1252")))
    for name, saved in {"São Paulo": "cp1252", "北京": "gbk"}.items():
        assert grid(read(f"City,Size\n{name},12\nRio,6".encode(saved)))[1] == [name, "12"]
    russian = "Город,Жители\nОрма,12\nЛиндт,45\n"
    for saved in ("cp1251", "utf-8"):
        assert grid(read(russian.encode(saved), encoding="cp1251"))[1] == ["Орма", "12"]
    with pytest.raises(FactoryError, match="--encoding takes a name"):
        TableOptions(encoding="latin-99")


def test_codes_stay_as_written_and_accounts_get_their_sign(read):
    text = 'Name,Zip,Phone,Seat,Balance\nx,="00501",555 123 456,12E4,"($1,200.50)"\n'
    text += "y,10001,555 654 321,14E2,$3.25\n"
    assert grid(read(text))[1] == ["x", "00501", "555 123 456", "12E4", "-$1200.50"]


@pytest.mark.parametrize(
    ("cell", "stored", "message"),
    [
        ("#DIV/0!", None, "for an error or a missing result, in row 2"),
        ("about 31", "about 31", '"Area" stays text, because of "about 31" in row 2'),
        ("NaN", "", ""),
    ],
)
def test_a_doubtful_cell_is_never_given_a_value(read, cell, stored, message):
    result = read(CLEAN.replace("31.5", cell))
    assert grid(result)[1][3] == stored
    assert message in said(result)


@pytest.mark.parametrize(
    ("cells", "stored"),
    [
        (["****", "*****", "****", "A*A*A", "A*AA"], None),
        (["1,2", "3,4", "2,3,4", "5"], None),
        (["2018", "(2019)", "2020"], None),
        (["01.02.2024", "03.04.2024"], ["2024-02-01", "2024-04-03"]),
        (["01.02.2024", "01.13.2024"], ["2024-01-02", "2024-01-13"]),
        (
            ["1/31/2024 9:30", "2/1/2024 12:05 AM", "10/1/2024 1:00:07 PM", "1/2/2024 0:00"],
            ["2024-01-31 09:30:00", "2024-02-01 00:05:00", "2024-10-01 13:00:07", "2024-01-02"],
        ),
    ],
)
def test_a_cell_is_read_in_the_light_of_its_column(read, cells, stored):
    rows = [[f"Town {n}", f'"{cell}"', str(n)] for n, cell in enumerate(cells)]
    found = grid(read(delimited([["Town", "Value", "Size"], *rows])))
    assert [row[1] for row in found[1:]] == (stored or cells)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A;B;C\nx;1.1;12.040\ny;2.3;9.310", '12.040 in "C" was read as 12.040: see --decimal'),
        ('A,B,C\nx,"1,2",0.5\ny,"3,4",1.5', 'and these with a comma: "B"'),
        ("A,B\nx,4\ny,(3)", '(3) in "B" was read as -3'),
        ("A,B,C\nx,5,6\ny,1,200,\nz,7,", "too many, whose cells may have moved: 3"),
        ("A,B,C\nNorth,x,1\n,y,2\nEast,z,3", '"A" is empty in row 3'),
        ('A,B\nx,"1,200"\ny,"12,5"', '1,200 in "B" was read as 1.200'),
        ("A,B\nx,1.23457E+15\ny,5", "may have lost digits"),
        ("A,B\nNorth,11\nx,5\ny,6\nEast,3\nz,1\nw,2\nGrand Total,14", "twice its total"),
        ("A,Launched\nx,45322\ny,45350", "serial days"),
    ],
)
def test_a_reading_that_may_be_wrong_is_pointed_out(read, content, message):
    assert message in said(read(content))


@pytest.mark.parametrize("form", ["tabs", "American", "French", "offset", "pandas"])
def test_a_plain_file_gives_no_warning(read, form):
    assert not said(read(SAVED[form]))


def test_dates_that_lost_their_century_or_format_are_pointed_out(read):
    assert "1/31/24 has no century" in said(read("A,B\nx,1/31/24\ny,2/28/24"))
    assert "serial days" in said(read("A,Start date\nx,45322\ny,45350"))


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        (
            "Town,Sales,,Costs,\n,2023,2024,2023,2024",
            ["Town", "Sales / 2023", "Sales / 2024", "Costs / 2023", "Costs / 2024"],
        ),
        (
            ",2023,,2024,\nTown,In,Out,In,Out",
            ["Town", "2023 / In", "2023 / Out", "2024 / In", "2024 / Out"],
        ),
        ("Town,A,B,C,D\n,km,-,(people),", ["Town", "A / km", "B", "C / (people)", "D"]),
        ("Town,A,B,C,D\nUnit,km,,,", ["Town / Unit", "A / km", "B", "C", "D"]),
        ("# of town,A,B,C,D", ["# of town", "A", "B", "C", "D"]),
        ("Town,2021,2022,2023,2024", ["Town", "2021", "2022", "2023", "2024"]),
    ],
)
def test_stacked_headers_are_joined(read, lines, header):
    body = [["Orma", "1", "22", "3", "4"], ["Lindt", "5", "6", "77", "8"]]
    assert grid(read(f"{lines}\n{delimited(body)}")) == [header, *body]


def test_a_row_with_gaps_is_data_wherever_it_stands(read):
    rows = [["Alby", "West", "n/a", "", "", ""], *ROWS[:2], ["Vik", "", "", "", "", ""], *ROWS[2:]]
    rows += [["Ness", "", "", "", "", ""], ["Max", "West", "5", "6", "", ""]]
    text = delimited([HEADER, *rows])
    for saved in (text, text.replace("\n", "\n\n")):
        assert grid(read(saved)) == [HEADER, *rows]
    assert "too few fields, filled up with empty cells: 3" in said(read("A,B,C\nx,1,2\ny,3\nz,4,5"))


@pytest.mark.parametrize("value", ["(pending)", "in progress"])
def test_a_first_row_with_a_word_for_its_figure_is_no_row_of_units(read, value):
    rows = [["Town", "Size"], ["Orma", value], ["Vik", "6"], ["Ness", "8"], ["Alby", "2"]]
    assert grid(read(delimited(rows))) == rows


def test_tables_below_and_beside_one_another_are_read_apart(read):
    ships = [["Ship", "Length"], ["Tern", "31"], ["Kite", "44"]]
    below = tables(read(f"Towns\n{CLEAN}\n\nShips in port\n{delimited(ships)}"))
    padded = ships + [["", ""]] * 2
    beside = tables(
        read(delimited([*a, "", *b] for a, b in zip([HEADER, *ROWS], padded, strict=True)))
    )
    for found in (below, beside):
        assert [[t.header, *t.rows] for t in found] == [[HEADER, *ROWS], ships]
    assert [table.caption for table in below] == ["Towns", "Ships in port"]


def test_a_long_table_is_cut_into_even_parts_that_keep_every_row(read):
    header, *rows = towns(300)
    total = ["Total", "", str(sum(int(row[2]) for row in rows)), ""]
    result = read(delimited([header, *rows, total]))
    parts = tables(result)
    assert [page.title for _, page in result.pages] == [f"towns, part {n}" for n in (1, 2, 3)]
    assert [row for part in parts for row in part.rows] == rows
    assert all(part.header == header and 90 < len(part.rows) < 110 for part in parts)
    assert len(tables(read(delimited([header, *rows]), table_tokens=100_000))) == 1


def test_input_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GRID_CELLS", 20)
    assert "the limit is 20" in said(read(CLEAN))
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 100)
    assert "too_large" in said(read(CLEAN))
    assert "too_large" in said(read(gzip.compress(b"a,b\n" * 100), "packed.csv.gz"))
