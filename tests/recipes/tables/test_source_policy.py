from dataclasses import replace

import pytest

from factory.recipes.tables.expansion import find_links
from factory.recipes.tables.preview import preview_questions
from factory.recipes.tables.settings import TablesSettings
from factory.recipes.tables.source_policy import page_split
from factory.records import Table
from factory.retrieval.corpus import Corpus
from tests.support.corpus import make_document, write_corpus

COUNTIES = {"Alder": "Norland", "Birch": "Norland", "Cedar": "Esmere", "Elm": "Korsby"}


@pytest.mark.parametrize(("kind", "added"), [("wiki", ["county"]), ("file", [])])
def test_descriptions_alone_are_added_only_to_a_wiki_table(tmp_path, kind, added):
    towns = [
        make_document(town, f"Infobox:\n- county: {county}", infobox={"county": county})
        for town, county in COUNTIES.items()
    ]
    rows = [[town, str(100 + at)] for at, town in enumerate(COUNTIES)]
    table = Table(["Town", "Mills"], rows, links=[[town, None] for town in COUNTIES])
    links = find_links(table, Corpus(write_corpus(tmp_path, {"part": towns})))
    page = make_document("Mills", "A list.", kind=kind)
    sheet, *_ = preview_questions(table, page, links, TablesSettings(questions_per_table=1))
    assert sheet.table.header[2:] == added


@pytest.mark.parametrize(("kind", "sides"), [("wiki", 2), ("file", 1)])
def test_copies_of_a_file_share_a_split_whatever_their_names(kind, sides):
    page = make_document("", "The same text.", kind=kind)
    assert len({page_split(replace(page, title=f"Copy {n}")) for n in range(500)}) == sides
