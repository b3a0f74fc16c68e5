import pytest

from factory.errors import Rejected
from factory.markdown import infobox_markdown, table_markdown
from factory.sources.wiki.rendered import parse_rendered

PAGE = """<!DOCTYPE html><html lang="de"><meta charset="windows-1252">
<title>Orma – Wikipedia</title>
<body><div>Menu</div><div id="mw-content-text"><div class="mw-parser-output">
<table class="infobox"><tr><th colspan=2>Größe</th></tr>
<tr><th>• Tiefe</th><td>41&nbsp;m</td></tr></table>
<p>Ein <b>See</b>.<sup class="reference">[1]</sup></p>
<div class="mw-heading"><h2>Orte</h2><span class="mw-editsection">[edit]</span></div>
<ul><li>Pell</li><li>Selk</li></ul>
<table class="wikitable"><caption>Zahlen</caption>
<tr><th rowspan=2>Ort</th><th colspan=2>Jahr</th></tr><tr><th>1990</th><th>2000</th></tr>
<tr><th scope=row><a href="/wiki/Land"><img src=x></a> <a href="./M%C3%BChl_See#a">Mühl</a></th>
<td rowspan=2><span style="display: none">001</span>1</td><td>2<br>3</td></tr>
<tr></tr><tr><td><a href="/w/index.php?title=Selk&amp;action=edit&amp;redlink=1">Selk</a></td>
<td>4</td><td>5</td></tr>
</table><table class="navbox"><tr><td>a</td><td>b</td></tr></table></div></div></body></html>"""


def test_a_saved_page():
    page, language = parse_rendered(PAGE.encode("cp1252"), "file name")
    (table,) = page.tables
    assert (page.title, language, page.infobox) == ("Orma", "de", {"Größe / Tiefe": "41 m"})
    assert table.header == ["Ort", "Jahr / 1990", "Jahr / 2000"]
    assert table.rows == [["Mühl", "1", "2\n3"], ["Selk", "4", "5"]]
    assert [links[0] for links in table.links] == ["Mühl See", "Selk"]
    assert (table.caption, table.section, table.language) == ("Zahlen", ["Orte"], "de")
    assert page.text.split("\n\n") == [
        infobox_markdown(page.infobox),
        "Ein See.",
        "## Orte",
        "- Pell\n- Selk",
        table_markdown(table),
    ]


def test_a_fragment_takes_the_given_title():
    page, language = parse_rendered("\ufeff<p>Café\r\nau lait".encode(), "Given")
    assert (page.title, page.text, language) == ("Given", "Café au lait", "en")


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (b" " * 30_000_001, "page_too_large"),
        (b"<div>" * 200 + b"a", "nesting_too_deep"),
        (b"<div>" * 100_000 + b"</div>" * 100_000, "nesting_too_deep"),
        (b"<table><tr><td colspan=100000>a<td>b", "table_too_large"),
    ],
    ids=range(4),
)
def test_a_page_past_a_limit_is_rejected(html, reason):
    with pytest.raises(Rejected, match=reason):
        parse_rendered(html, "P")


def test_a_raised_mark_does_not_join_the_number_after_it():
    html = b"<table><tr><th>A<th>B<tr><td>x<td><sup>1</sup>234</table>"
    assert parse_rendered(html, "Page")[0].tables[0].rows == [["x", "¹234"]]


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ("<tr><td>x<td><s>12</s> 140", ["x", None]),
        ("<tr><td>x<td><span style='text-decoration:line-through'>12</span>140", ["x", None]),
        ("<tr><td>x<td style='text-decoration:line-through'>12", ["x", None]),
        ("<tr style='text-decoration:line-through'><td>x<td>", [None, ""]),
        ("<tr><td>x<td><del></del>7", ["x", "7"]),
        ("<tr><td>x<td>10<span style='vertical-align:super'>300</span>", ["x", "10³⁰⁰"]),
    ],
)
def test_struck_and_raised_text_does_not_pass_for_a_number(row, shown):
    page, _ = parse_rendered(f"<p>A <s>1</s>2</p><table><tr><th>A<th>B{row}</table>".encode(), "P")
    assert page.tables[0].rows == [shown]
    assert page.text.startswith("A ~~1~~2")
