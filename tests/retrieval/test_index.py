import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest
from pyarrow import fs

from factory import Corpus, FactoryError
from factory.records import Document, Fact, Redirect, Table
from factory.retrieval.index import finish_index
from factory.store.folder import Folder
from factory.store.parquet import write_records
from tests.support.corpus import make_document, write_corpus

MOON = make_document("Moon", "The Moon orbits the Earth. Astronauts landed on it.")
MARS = make_document("Mars", "A red planet with two small moons.")
LUNE = make_document("Moon", "Un film: Moon.", language="fr")
TOKYO = make_document("東京", "東京都は日本の首都です。猫がいます。", language="ja")
TABLES = [
    Table(["Name"], [[name]], id=name, document_id=owner.id)
    for name, owner in [("Phobos", MARS), ("Apollo", MOON), ("Deimos", MARS)]
]
FACT = Fact(None, "Moons", Decimal(2), "pure", 2020, document_id=MARS.id)
REDIRECTS = [
    Redirect(title, target, "en")
    for title, target in [("Luna", "Moon"), ("Selene", "Luna"), ("A", "B"), ("B", "A"), ("C", "D")]
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    parts = {"a": [MOON, MARS, *TABLES, FACT], "b": [LUNE, TOKYO], "c": REDIRECTS}
    return Corpus(write_corpus(tmp_path_factory.mktemp("corpus"), parts))


def test_records_by_id(corpus):
    assert corpus.document(TOKYO.id) == TOKYO
    assert [corpus.table(table_id) for table_id in corpus.table_ids()] == TABLES
    assert corpus.tables_of(MARS.id) == [TABLES[0], TABLES[2]]
    assert corpus.facts_of(MARS.id) == [FACT]
    assert corpus.tables_of(TOKYO.id) == corpus.facts_of(MOON.id) == []
    with pytest.raises(FactoryError, match="no document with the id 'Phobos'"):
        corpus.document("Phobos")


def test_titles_follow_redirects_within_a_language(corpus):
    found = corpus.pages(["Selene", "Mars", "A", "C", "Venus", "東京"], "en")
    assert found == {"Selene": MOON, "Mars": MARS}
    assert corpus.pages(["Moon", "Luna"], "fr") == {"Moon": LUNE}


def test_a_large_tie_among_related_pages_is_settled_by_id(tmp_path):
    alike = [make_document(f"Halt {number}", "A railway stop.") for number in range(700)]
    # The best page has an id among the least, and must not be counted twice.
    best = replace(make_document("Railway", "A railway of railway stops."), id="0" * 24)
    corpus = Corpus(write_corpus(tmp_path, {"a": [*alike[:400], best], "b": [*alike[400:], MARS]}))
    expected = [best.id, *sorted(page.id for page in alike)]
    for top in (1, 2, 20, 70, 200):
        assert corpus.related("railway", top) == expected[:top]


def test_related_pages(corpus):
    assert corpus.related("moon landing", 5, "en") == [MOON.id, MARS.id]
    assert corpus.related("moon", 5, "fr") == [LUNE.id]
    assert corpus.related("日本の首都はどこ", 5, "ja") == corpus.related("猫") == [TOKYO.id]
    assert corpus.related("", 5) == corpus.related("zebra", 5) == corpus.related("moon", 0) == []


def test_threads_share_a_pickled_corpus(corpus):
    copy = pickle.loads(pickle.dumps(corpus))
    queries = ["red planet", "猫", "astronaut " * 300] * 40
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(copy.search, queries)) == list(map(corpus.search, queries))


def test_results_do_not_depend_on_how_the_corpus_grew(tmp_path):
    pages = [
        make_document(f"V{n}", "A village by a river." + " Mill." * (n % 3)) for n in range(60)
    ]
    write_corpus(tmp_path / "whole", {"all": pages})
    for batch in (range(11, 3, -1), range(4)):  # enough parts to be merged
        write_corpus(tmp_path / "grown", {f"p{n}": pages[n::12] for n in batch})
    whole, grown = Corpus(tmp_path / "whole"), Corpus(tmp_path / "grown")
    shortest = sorted(page.id for page in pages[::3])
    assert whole.related("village", 3) == grown.related("village", 3) == shortest[:3]
    assert whole.search("river mill") == grown.search("river mill")
    assert len(grown.pages([page.title for page in pages])) == 60
    assert len(os.listdir(tmp_path / "grown/index")) == 3  # parts, one version and its name


def test_a_rewritten_part_replaces_its_entries(tmp_path):
    write_corpus(tmp_path, {"a": [MOON], "b": [TOKYO]})
    write_records(Folder.at(tmp_path / "documents"), "a", Document, [MARS])
    with pytest.raises(FactoryError, match="changed since it was indexed"):
        Corpus(tmp_path).document(MOON.id)
    corpus = Corpus(write_corpus(tmp_path, {"a": [MARS]}))
    assert corpus.pages(["Moon", "Mars"]) == {"Mars": MARS}
    assert corpus.related("東京") == [TOKYO.id]


def test_a_lost_index_is_reported_and_made_again(tmp_path):
    write_corpus(tmp_path, {"a": [MOON]})
    (meta,) = tmp_path.glob("index/*/catalog/meta.json")
    meta.unlink()
    with pytest.raises(FactoryError, match="cannot open the index"):
        Corpus(tmp_path)
    shutil.rmtree(tmp_path / "index")
    with pytest.raises(FactoryError, match="no index"):
        Corpus(tmp_path)
    finish_index(Folder.at(tmp_path))
    assert Corpus(tmp_path).related("moon") == [MOON.id]


def test_an_empty_corpus(tmp_path):
    assert Corpus(write_corpus(tmp_path, {})).search("moon") == []


def test_a_corpus_that_is_not_on_a_local_disk(tmp_path, monkeypatch):
    bucket = Folder(fs._MockFileSystem(), "bucket/corpus")
    for name in ("documents", "tables", "facts", "redirects", "index/parts"):
        bucket.filesystem.create_dir(bucket.file(name))
    write_corpus(bucket, {"a": [MOON]})
    write_corpus(bucket, {"b": [MARS]})
    local = Folder.at
    monkeypatch.setattr(Folder, "at", lambda path: bucket if "://" in str(path) else local(path))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    corpus = pickle.loads(pickle.dumps(Corpus("mock://bucket/corpus")))
    assert corpus.related("moon") == [MOON.id, MARS.id]
    assert corpus.search("planet")[0].text == MARS.text
    assert len(list(tmp_path.glob("indexes/*/catalog"))) == 1
