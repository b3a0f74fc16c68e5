import pytest
from hypothesis import given
from hypothesis import strategies as st

from factory.errors import Rejected
from tests.support.filings import PAGE_BREAK, parse, table, tagged, untagged


def pages_of(filing):
    ends = [*filing.page_starts[1:], None]
    return [filing.text[start:end] for start, end in zip(filing.page_starts, ends, strict=True)]


def test_currency_signs_and_brackets_join_their_figure():
    [read] = untagged(
        table(
            '<td></td><td colspan="3">2031</td><td></td><td colspan="3">2030</td>',
            "Grants, net|$|(733|)||$|58|",
            '<td>Royalties</td><td colspan="2">1,204</td><td></td><td></td><td></td><td>(9<td>)%',
        )
    ).tables
    assert read.header == ["", "2031", "2030"]
    assert read.rows == [["Grants, net", "$(733)", "$58"], ["Royalties", "1,204", "(9)%"]]


def test_headers_stack_and_spanning_ones_repeat():
    [read] = untagged(
        table(
            '<td rowspan="2">Site</td><td colspan="2">Closing</td><td colspan="2">Opening</td>',
            "Tons|Share|Tons|Share",
            "North|410|15%|395|14%",
        )
    ).tables
    assert read.header == [
        "Site",
        "Closing / Tons",
        "Closing / Share",
        "Opening / Tons",
        "Opening / Share",
    ]
    assert read.rows == [["North", "410", "15%", "395", "14%"]]


def test_a_removed_cell_gives_up_its_column():
    rows = ("|2031|2030", '<td>Sand</td><td style="display:none">7</td><td>11</td><td>12</td>')
    assert untagged(table(*rows)).tables[0].rows == [["Sand", "11", "12"]]


def test_labels_indented_by_empty_cells_share_a_column():
    [read] = untagged(table("||2031", "Costs:||", "|Fuel|310", "Total||310")).tables
    assert read.rows == [["Costs:", ""], ["Fuel", "310"], ["Total", "310"]]


def test_footnote_marks_do_not_become_digits():
    filing = untagged(
        "<p>We dug 52<sup>1</sup> pits.</p>" + table("|2031", "Sand<sup>(2)</sup>|77<sup>3</sup>")
    )
    assert "We dug 52^1 pits." in filing.text
    assert filing.tables[0].rows == [["Sand", "77"]]


@pytest.mark.parametrize(
    "hidden",
    [
        '<span style="display:none">64</span>',
        '<span style="color:red; VISIBILITY: Hidden">64</span>',
        "<span hidden>64</span>",
        '<span class="off">64</span><style>.off, .gone { display: none }</style>',
        "<!-- 64 --><script>64</script>",
        '<span style="display:none"/>',
    ],
)
def test_hidden_text_is_left_out(hidden):
    filing = tagged(f"<p>Sales were 64{hidden} million.</p>")
    assert filing.text.strip() == "Sales were 64 million."
    assert filing.fiscal_year == 2031


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("10<sup>3</sup>", "10³"),
        ("4×10<sup>-3</sup>", "4×10⁻³"),
        ("2<sup>128</sup>", "2¹²⁸"),
        ("110<sup>3</sup>", "110"),
        ("<s>12</s> 140", None),
        ('<font style="text-decoration:line-through">12</font>140', None),
    ],
)
def test_a_power_or_a_struck_figure_does_not_pass_for_another_number(written, shown):
    [read] = untagged(table("|2031", "Clay|55", f"Sand|{written}")).tables
    assert read.rows == [["Clay", "55"], ["Sand", shown]]


def test_edgars_column_mark_strikes_nothing_out():
    filing = untagged("<p><S>We dug <strike>5</strike>2 pits.</p><p>Then we l<del>e</del>ft.</p>")
    assert "We dug [?] 2 pits.\n\nThen we left." in filing.text


def test_a_raised_numerator_is_no_footnote_mark():
    rows = table("|2031", "Price|5<sup>7</sup>/<sub>8</sub>")
    assert untagged(rows).tables[0].rows == [["Price", "5 7/8"]]


def test_a_fixed_width_table_inside_html_is_a_table():
    lines = (
        ["", "Sand", "Gravel", "Clay"],
        ["2031", "1,200", "3,400", "560"],
        ["2030", "1,100", "3,300", "470"],
    )
    text = "\n".join(
        f"{label:30}{new:>10}{old:>10}" for label, new, old in zip(*lines, strict=True)
    )
    assert untagged(f"<pre>{text}</pre>").tables[0].rows[1] == ["Gravel", "3,400", "3,300"]


def test_a_table_that_lays_out_prose_is_prose():
    filing = untagged(table("•|We quarry stone.", "•|We sell gravel."))
    assert filing.tables == []
    assert "• We quarry stone.\n\n• We sell gravel." in filing.text


def test_title_and_scale_line_stay_with_their_table():
    body = "<p>Our market is vast.</p><p><b>Output</b></p><p>(in thousands)</p>"
    [read] = untagged(body + table("|2031", "Sand|1,200")).tables
    assert (read.caption, read.section, read.page) == ("Output\n(in thousands)", ["Output"], 2)


def test_running_headers_and_page_numbers_go():
    pages = [
        f"<p>Table of Contents</p><p>Sales rose in region {name}.</p><p>Quarry Works | {number}</p>"
        for number, name in enumerate("ABCDE", 7)
    ]
    filing = parse(f"<html><body>{PAGE_BREAK.join(pages)}</body></html>")
    assert [page.strip() for page in pages_of(filing)] == [
        f"Sales rose in region {n}." for n in "ABCDE"
    ]


def test_a_table_that_crosses_pages_is_one_record_and_each_page_keeps_its_header():
    first = "<p>Output</p><p>(in thousands)</p>" + table("|2031|2030", "Sand|1,200|1,100")
    filing = untagged(first + "<p>14</p>" + PAGE_BREAK + table("Gravel|3,400|3,300", "Clay|5|6"))
    [whole] = filing.tables
    assert [row[0] for row in whole.rows] == ["Sand", "Gravel", "Clay"]
    assert pages_of(filing)[2].startswith("Table: Output; (in thousands)\n|  | 2031 | 2030 |")
    assert "Sand" not in pages_of(filing)[2]


def test_a_new_title_on_the_next_page_starts_a_new_table():
    pieces = [f"<p>{title}</p>" + table("|2031", "Sand|1,200") for title in ("Output", "Reserves")]
    assert [read.caption for read in untagged(PAGE_BREAK.join(pieces)).tables] == [
        "Output",
        "Reserves",
    ]


def test_items_start_sections_and_mentions_of_them_do_not():
    lines = [
        "Item 3. Legal Proceedings ... 21",
        "PART I",
        "Items 1 and 2. Business and Properties",
        "We run three mills. See Item 3 for a claim.",
        "Item 3 describes a claim.",
        "Item No. 3 Legal Proceedings",
        "A supplier has sued.",
    ]
    body = "".join(f"<p>{line}</p>" for line in lines) + table("ITEM 4.|MINE SAFETY DISCLOSURES")
    assert [line for line in untagged(body).text.splitlines() if line.startswith("#")] == [
        "# PART I",
        "## Items 1 and 2. Business and Properties",
        "## Item No. 3 Legal Proceedings",
        "## ITEM 4. MINE SAFETY DISCLOSURES",
    ]


def test_an_item_named_again_at_the_top_of_its_next_page_is_one_section():
    pages = ["<p>Item 7. Discussion</p><p>Sales rose.</p>", "<p>Item 7</p><p>Costs fell.</p>"]
    assert untagged(PAGE_BREAK.join(pages)).text.count("Item 7") == 1


def test_thousands_of_unclosed_font_tags_are_read():
    assert "Sales rose." in untagged("<font>" * 4000 + "Sales rose.").text


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(Rejected, match="too_deep"):
        untagged("<div>" * 6000)


CELLS = st.tuples(
    st.sampled_from(
        ["", "$", "(", ")", "%", "2031", "1,200", "(7", "—", "Sand", "(in millions)", "a|b"]
    ),
    st.integers(1, 3),
    st.integers(1, 3),
)


@given(st.lists(st.lists(CELLS, max_size=6), max_size=6))
def test_any_grid_gives_a_rectangle_and_loses_no_figure(rows):
    html = "".join(
        "<tr>"
        + "".join(f"<td colspan={wide} rowspan={tall}>{text}</td>" for text, wide, tall in row)
        for row in rows
    )
    filing = untagged(f"<table>{html}</table>")
    assert all(len(row) == len(read.header) for read in filing.tables for row in read.rows)
    assert ("1,200" in filing.text) == ("1,200" in html)
