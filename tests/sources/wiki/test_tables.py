import pytest

from factory.columns import typed_columns
from factory.sources.wiki.page import parse_page
from tests.support.wikitext import cell, table_of, with_cell

HEAD = "{|\n! A !! B !! C\n|-\n"


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("5<ref>a || b</ref><ref name=x/><!-- | -->", "5"),
        ("<span style='display: none'>0<span>1</span>2</span>7", "7"),
        ("[[File:A.png|thumb|a [[b|c]]]] [[Lake Orma|Orma]]s", "Ormas"),
        ("[https://example.org/a the site] [https://example.org]", "the site"),
        ("a<br/>b\n* c\n** d", "a\nb\nc\nd"),
        ("<nowiki>a | [[b]] {{c}} ''d''</nowiki>", "a | [[b]] {{c}} ''d''"),
        ("List<T> &amp;lt; 1&nbsp;000 AT&T", "List<T> &lt; 1 000 AT&T"),
        ("''Titanic'''s bow", "Titanic's bow"),
        ("''[[A|''B'']]''", "B"),
        ("10<sup>3</sup> m<sup>2</sup> 1<sup>st</sup>", "10³ m2 1st"),
        ("10<sup>100</sup>", "10¹⁰⁰"),
        ("Russian<sup>a</sup>", "Russian a"),
        ("<math>\\frac{a}{{b}}</math>", "$\\frac{a}{{b}}$"),
        ("", ""),
    ],
)
def test_a_cell_holds_what_a_reader_sees(wikitext, shown):
    assert cell(wikitext) == shown


@pytest.mark.parametrize(
    ("wikitext", "link"),
    [
        ("[[lake_Orma#Depth|it]] [[Pell]]", "Lake Orma"),
        (
            "[[File:A.png]] [[wikt:a]] [[:de:B|B]] [[#Notes|1]] [[Star Trek: Voyager]]",
            "Star Trek: Voyager",
        ),
        ("{{flagicon|FRA}} [[Paris]]", "Paris"),
        ("{{GEO}}", "Georgia (country)"),
        ("{{flag|USA}}", "United States"),
        ("{{fb|IRL}}", "Republic of Ireland national football team"),
        ("{{sortname|Ada|Rell|dab=rower}}", "Ada Rell (rower)"),
        ("Pell<ref>[[The Times]]</ref>", None),
    ],
)
def test_a_cell_links_to_its_first_article(wikitext, link):
    assert with_cell(wikitext).links == [[None, link]]


def test_what_vanishes_does_not_join_the_markup_around_it():
    table = table_of(HEAD + "|<ref>x</ref>-5||{{flagicon|FRA}}||c\n|-\n|{{nowrap|-}}\n|b\n|c\n|}")
    assert table.rows == [["-5", "", "c"], ["-", "b", "c"]]


def test_caption_title_row_and_section_path():
    table = table_of(
        "== Old ==\n=== Gone ===\n== Sport ==\n=== ''Rowing'' ===\n"
        "{|\n|+ style='x' | Crews\n! colspan=2 | 1999\n|-\n! A !! B\n|-\n| 1 || 2\n|}"
    )
    assert (table.caption, table.header) == ("Crews / 1999", ["A", "B"])
    assert table.section == ["Sport", "Rowing"]


def test_sections_totals_and_notes_stay_but_are_marked():
    table = table_of(
        HEAD + "! colspan=3 | North\n|-\n| a || 1 || 2\n|-\n! scope=row | b\n| 3 || 4\n|-\n"
        "! Both !! 4 !! 6\n|-\n| colspan=20 | Counted in May\n|}"
    )
    assert table.header == ["A", "B", "C"]
    assert table.row_kinds == ["section", "data", "data", "total", "note"]


@pytest.mark.parametrize(
    ("first_row", "header"),
    [
        ("| '''Town''' || '''1990'''", ["Town", "1990"]),
        ("| Town || People", ["Town", "People"]),
        ("|\n! People", ["", "People"]),
        ("| Selk || 5", ["", ""]),
        ("| Selk || Unknown", ["", ""]),
    ],
)
def test_a_header_that_is_not_marked_as_one(first_row, header):
    assert table_of(f"{{|\n{first_row}\n|-\n| Orma || 7\n|-\n| Pell || 9\n|}}").header == header


def test_a_table_written_wholly_in_header_cells_has_data():
    table = table_of("{|\n! A !! B" + "\n|-\n! x !! 1" * 8 + "\n|}")
    assert (table.header, len(table.data_rows)) == (["A", "B"], 8)


def test_hidden_rows_and_cells_take_no_place():
    table = table_of(
        HEAD
        + "|- style='display:none'\n| x || y\n|-\n| style='display:none' | k || 1 || 2 || 3\n|}"
    )
    assert table.rows == [["1", "2", "3"]]


def test_a_nested_table_is_text_in_its_cell_and_a_table_of_its_own():
    outer, inner = parse_page(
        "P",
        HEAD + "| a || b\n| before\n{|\n! X !! Y\n|-\n| 1 || 2\n|}\nafter\n|-\n| d || e || f\n|}",
    ).tables
    assert outer.rows == [["a", "b", "before\nX Y\n1 2\nafter"], ["d", "e", "f"]]
    assert (inner.header, inner.rows) == (["X", "Y"], [["1", "2"]])


def test_a_layout_table_gives_only_what_it_holds():
    inner = HEAD + "| 1 || 2 || 3\n|}\n"
    page = parse_page("P", f"{{|\n|\n== Left ==\n{inner}|\n== Right ==\n{inner}|}}")
    assert [table.section for table in page.tables] == [["Left"], ["Right"]]


def test_html_tables_in_wikitext():
    table = table_of(
        "<TABLE><caption>C</caption><tr><th>A<th>B</tr>\n"
        "<tr><td rowspan=2>[[x|y]]</td><td>a | b</td></tr><tr><td>-1</td></tr></TABLE>"
    )
    assert (table.caption, table.header) == ("C", ["A", "B"])
    assert table.rows == [["y", "a | b"], ["y", "-1"]]


def test_an_unclosed_table_ends_after_its_last_row():
    page = parse_page(
        "P", HEAD + "| 1 || 2 || 3\n\nProse.\n== Next ==\n" + HEAD + "| 4 || 5 || 6\n|}"
    )
    assert [table.rows for table in page.tables] == [[["1", "2", "3"]], [["4", "5", "6"]]]
    assert "\n\nProse.\n\n## Next\n\n" in page.text


def test_an_unknown_template_makes_the_cell_none_and_is_counted():
    page = parse_page(
        "P",
        HEAD
        + "| 5 {{Odd_one|x}} || {{small|{{odd one}}}} || {{sort|{{key}}|7}}\n|}\n{{Navigation}}",
    )
    assert page.tables[0].rows == [[None, None, "7"]]
    assert page.unknown_templates == {"odd one": 2}


@pytest.mark.parametrize(
    "body",
    [
        "| 1 || 2 || 3\n|-\n{{odd row|4|5|6}}",
        "| 1 || 2 || 3\n{{odd row|4|5|6}}",
        "{{odd row|4|5|6}}\n|-\n| 1 || 2 || 3",
    ],
)
def test_an_unknown_template_that_may_make_rows_leaves_an_unread_row(body):
    table = table_of(f"{HEAD}{body}\n|}}")
    assert [None] * 3 in [table.rows[position] for position in table.data_rows]


def test_cells_that_an_unknown_template_may_have_moved_are_unread():
    table = table_of(
        HEAD
        + "| {{two cells}} || rowspan=2 | c\n|-\n| d || e\n|-\n{{odd row}}\n| 1 || 2 || 3\n|-\n"
        "| 4 || 5 || 6\n|}"
    )
    assert table.rows == [[None] * 3] * 3 + [["4", "5", "6"]]


def test_a_total_in_header_cells_under_the_header_is_a_row():
    table = table_of("{|\n! Land !! People\n|-\n! World !! 8,000\n|-\n| A || 5\n|-\n| B || 6\n|}")
    assert table.header == ["Land", "People"]
    assert table.rows[0] == ["World", "8,000"]
    assert table.row_kinds == ["total", "data", "data"]


def test_header_cells_that_are_no_total():
    rows = ["! Rank !! Name !! 2001", "| 1 || A || 5", "! 2 !! B !! 4", "| 3 || C || 2"]
    rows += ["! Rank !! Team !! 2002", "| 1 || D || 9"]
    table = table_of("{|\n" + "\n|-\n".join(rows) + "\n|}")
    assert table.row_kinds == ["data", "data", "data", "section", "data"]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("10<sup>3</sup>", "10³"),
        ("2<sup>8</sup>", "2⁸"),
        ("1.1<sup>30</sup>", "1.1³⁰"),
        ("3x10<sup>8</sup>", "3x10⁸"),
        ("1.8 × 10<sup>−5</sup>", "1.8 × 10⁻⁵"),
        ("900<sup>2</sup>", "900 2"),
        ("10<sup><small>3</small></sup>", "10³"),
        ("<b>10</b><sup>3</sup>", "10³"),
        ("10<sup>&nbsp;300</sup>", "10 ³⁰⁰"),
        ("5&nbsp;<sup>123</sup>", "5 ¹²³"),
        ("5.<sup>2</sup>", "5.²"),
        ("<sup>1</sup>234", "¹234"),
        ("<sup>1</sup> 234", "¹ 234"),
        ("<sup>1</sup>.5", "¹.5"),
        ("10<sup>300", "10³⁰⁰"),
        ("10<sup>&#45;300</sup>", "10⁻³⁰⁰"),
        ("10<span style='vertical-align: super'>300</span>", "10³⁰⁰"),
        ("$5<sup>b</sup>", "$5 b"),
    ],
)
def test_a_superscript_never_joins_a_number(wikitext, shown, language):
    table = with_cell(wikitext, language=language)
    assert table.rows[0][1] == shown
    assert typed_columns(table)[1].type == "text"


@pytest.mark.parametrize(
    "wikitext",
    [
        "<s>12</s> 140",
        "<DEL>12</DEL>140",
        "<strike class=old>[[Orma]]</strike>",
        "{{strikethrough|12}} 140",
        "<span style='text-decoration: line-through'>12</span> 140",
        "style='text-decoration:line-through' | 12",
        "<s>12",
    ],
)
def test_a_cell_with_struck_text_is_unread(wikitext):
    table = table_of(f"{HEAD}| x\n| {wikitext}\n| <s></s>7\n|}}")
    assert table.rows == [["x", None, "7"]]
    assert table.links[0][1] is None


def test_a_struck_row_is_unread():
    table = table_of(
        HEAD + "| x || 1 || 2\n|- style='text-decoration:line-through'\n| y || 3 ||\n|}"
    )
    assert table.rows == [["x", "1", "2"], [None, None, ""]]


def test_struck_text_is_marked_in_prose_and_costs_an_infobox_its_value():
    page = parse_page("P", "{{Infobox lake|depth=<s>12</s> 140|area=3}}\nIt is <s>12</s>140 deep.")
    assert page.infobox == {"area": "3"}
    assert page.text.endswith("It is ~~12~~140 deep.")
