"""The parsers against what MediaWiki rendered, and over real dumps."""

import bz2
import gzip
import json
import re
from xml.etree.ElementTree import iterparse

import pytest

from factory.markdown import table_markdown
from factory.sources.wiki.page import parse_page
from factory.sources.wiki.rendered import parse_rendered
from tests.support.wikitext import cell, squeezed, table_of

MARKUP = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|''|</?(span|br|ref|div|small)\b|(style|class|span)=|&\w{2,};"
)


@pytest.fixture(scope="module")
def wikipedia(shared_data):
    return shared_data / "wikipedia"


def records(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def test_grids_agree_with_mediawiki(wikipedia):
    grids = records(wikipedia / "truth/mediawiki-grids.jsonl.gz")
    right = 0
    for grid in grids:
        table = table_of(grid["wikitext"])
        right += squeezed([table.header, *table.rows]) == squeezed([grid["header"], *grid["rows"]])
    assert right / len(grids) >= 0.995


def test_faults_reported_against_other_parsers(wikipedia):
    for fault in records(wikipedia / "truth/reported-faults.jsonl"):
        table = table_of(fault["wikitext"])
        assert (table.header, table.rows) == (fault["header"], fault["rows"]), fault["name"]


def test_templates_agree_with_their_expansions(wikipedia):
    """Ages and editors' remarks, such as [citation needed], are left out on purpose."""
    left_out = re.compile(r";\s+\d+ \w+ ago|\[[a-z][a-z ?–]{5,}\]")
    pairs = [
        (cell(record["call"]), cell(record["expansion"]))
        for record in records(wikipedia / "truth/template-expansions.jsonl.gz")
    ]
    read = [(ours, left_out.sub("", real)) for ours, real in pairs if None not in (ours, real)]
    assert len(read) / len(pairs) >= 0.9
    assert sum(ours == real for ours, real in squeezed(read)) / len(read) >= 0.98


def test_few_english_cells_are_unread_or_keep_markup(wikipedia):
    cells = []
    for path in wikipedia.glob("enwiki*.xml.bz2"):
        with bz2.open(path) as dump:
            texts = [node.text or "" for _, node in iterparse(dump) if node.tag.endswith("text")]
        for page in (parse_page("Page", text) for text in texts):
            assert all(table_markdown(table) in page.text for table in page.tables)
            cells += [text for table in page.tables for row in table.rows for text in row]
    assert len(cells) > 300_000
    assert cells.count(None) / len(cells) <= 0.015
    assert sum(bool(MARKUP.search(text)) for text in cells if text) / len(cells) < 0.001


def comparable(rows):
    """WikiTableQuestions drops rows of one cell, and empty or repeated columns."""
    rows = [row for row in squeezed(rows) if len(set(row) - {""}) > 1]
    return list(dict.fromkeys(column for column in zip(*rows, strict=True) if any(column)))


def test_the_html_reader_agrees_with_wikitablequestions(wikipedia):
    """docs/benchmarks.md says where the two differ."""
    grids = records(wikipedia / "wtq/wtq-sample.jsonl.gz")
    same = 0
    for grid in grids:
        page, _ = parse_rendered(grid["html"].encode(), grid["title"])
        same += comparable(page.tables[0].rows) == comparable(grid["rows"])
    assert same / len(grids) >= 0.93


def test_saved_pages_give_text_and_tables_without_furniture(wikipedia):
    for path in (wikipedia / "html").glob("*.html"):
        page, language = parse_rendered(path.read_bytes(), path.stem)
        assert page.tables, path.name
        assert language == "en"
        assert not re.search(r"\[edit\]|\[\d+\]|mw-parser-output", page.text), path.name
