from dataclasses import replace
from decimal import Decimal

import pytest

from factory.errors import FactoryError
from factory.records import Fact, Sample
from factory.report.review.tally import agreement
from factory.store.folder import Folder
from factory.store.run import Run
from tests.report.runs import factory, table_records, write_ratings, write_run


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "run", table_records())


def test_alpha_is_that_of_krippendorffs_worked_example():
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    found = agreement([list(map(int, unit)) for unit in units])
    assert found.alpha == pytest.approx(0.815, abs=5e-4)
    assert (found.samples, found.exact, found.within_one) == (11, 43 / 55, 52 / 55)


def test_agreement_is_not_claimed_where_it_cannot_be_measured():
    assert agreement([[5], [1]]) is None
    same = agreement([[5, 5], [5, 5]])
    assert (same.exact, same.alpha) == (1, None)
    assert agreement([[1, 5], [5, 1]]).alpha == pytest.approx(-0.5)


def test_each_sample_weighs_the_same_and_a_raters_latest_rating_counts(run, tmp_path):
    later = write_ratings(tmp_path / "a2.json", "ANN ", {"s0": (5, 5)}, day=2)
    first = write_ratings(tmp_path / "a1.json", "Ann", {"s0": (1, 1), "s1": (2, None)})
    other = write_ratings(tmp_path / "b.json", "../Bo", {"s0": (4, 5)})
    factory("review", "load", run, later)
    result = factory("review", "load", run, first, other, later)
    answer, reasoning = result["aspects"].values()
    assert (answer["samples"], answer["mean"], reasoning["mean"]) == (2, (4.5 + 2) / 2, 5)
    assert (answer["agreement"]["exact"], answer["agreement"]["within_one"]) == (0, 1)
    assert [rater["samples"] for rater in result["raters"].values()] == [1, 2]
    assert len(list((run / "reviews").iterdir())) == 3
    assert factory("review", "load", run) == result


def test_one_rater_does_not_agree_with_herself(run, tmp_path):
    write_ratings(tmp_path / "a.json", "Zoë Li", {"s0": (5, 5)})
    write_ratings(tmp_path / "b.json", "zoe\u0308  li", {"s0": (5, 5)})
    result = factory("review", "load", run, tmp_path / "*.json")
    assert (len(result["raters"]), result["aspects"]["answer"]["agreement"]) == (1, None)


@pytest.mark.parametrize("score", [0, 6, 4.5, "5", True])
def test_one_unfit_file_means_that_none_is_kept(run, tmp_path, score):
    good = write_ratings(tmp_path / "a.json", "Ann", {"s0": (5, 5)})
    bad = write_ratings(tmp_path / "b.json", "Bo", {"s0": (score, 5)})
    with pytest.raises(FactoryError, match=r"b\.json is not a file of ratings \(ratings.0.answer"):
        factory("review", "load", run, good, bad)
    with pytest.raises(FactoryError, match="has no ratings"):
        factory("review", "load", run)


def test_ratings_of_another_trace_for_the_same_id_are_refused(run, tmp_path):
    others = [replace(r, trace="other") for r in table_records() if isinstance(r, Sample)]
    file = write_ratings(tmp_path / "a.json", "Ann", {"s0": (5, 5)}, records=others)
    with pytest.raises(FactoryError, match="of another run"):
        factory("review", "load", run, file)


def test_filtering_keeps_what_is_rated_well_and_accounts_for_the_rest(tmp_path):
    fact = Fact(None, "Area", Decimal(12), "", 2030, document_id="page")
    records = [*table_records(10), fact]
    run, out = write_run(tmp_path / "run", records), tmp_path / "out"
    given = {"s0": (5, 5), "s1": (5, 4), "s3": (5, 3), "s5": (3, 5), "s7": (5, None)}
    write_ratings(tmp_path / "a.json", "Ann", given, records=records)
    write_ratings(tmp_path / "b.json", "Bo", {"s5": (5, 5)}, records=records)
    factory("review", "load", run, tmp_path / "*.json")

    assert factory("review", "filter", run, "--out", out)["accepted"] == 2
    kept, whole = Run(out), Run(run)
    assert list(kept.samples(None)) == [s for s in whole.samples("test") if s.id in ("s1", "s5")]
    assert (kept.context("c2"), kept.table("t")) == (whole.context("c2"), whole.table("t"))
    assert list(kept.facts()) == [fact]
    reasons = {reject.item: reject.reason for reject in kept.rejects()}
    assert reasons == {"s3": "low_reasoning", "s7": "too_few_raters", "s9": "not_reviewed"}

    factory("review", "filter", run, "--out", out, "--min-raters", 2)
    with pytest.raises(FactoryError, match=r"passes: .*1 low_answer"):
        factory("review", "filter", run, "--out", out, "--min-raters", 2, "--min-answer", 4.5)
    assert [sample.id for sample in Run(out).samples(None)] == ["s5"]
    assert factory("report", out)["samples"] == 1
    with pytest.raises(FactoryError, match="not filtered from this one"):
        factory("review", "filter", run, "--out", run)


def test_every_command_works_on_object_storage(tmp_path):
    url = f"fsspec+memory://{tmp_path.name}"
    run = write_run(f"{url}/run", table_records())
    assert factory("review", "draw", run, "--split", "test")["samples"] == 3
    factory("review", "load", run, write_ratings(tmp_path / "a.json", "Ann", {"s1": (5, 5)}))
    assert factory("review", "filter", run, "--out", f"{url}/out")["accepted"] == 1
    assert factory("report", run)["in_full"] == 6
    folder = Folder.at(run)
    assert not folder.is_local
    assert b"Krippendorff" in folder.read("report.html")
