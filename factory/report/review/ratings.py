"""The files that the review page saves, and their copies in RUN/reviews."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, ValidationError

from factory.errors import FactoryError
from factory.phrases import fold
from factory.records import Sample, content_id
from factory.report.rows import samples_with_ids
from factory.sources.paths import MAX_USER_FILE_BYTES, find_files
from factory.store.run import Run

REVIEWS = "reviews"
ASPECTS = ("answer", "reasoning")

Score = Annotated[int, Field(ge=1, le=5, strict=True)]


class Rating(BaseModel):
    sample_id: str
    seen: str  # the fingerprint of what was rated
    answer: Score | None = None
    reasoning: Score | None = None
    note: str = ""
    time: AwareDatetime  # of its last change


class RatingsFile(BaseModel):
    format_version: Literal[1]
    rater: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    ratings: list[Rating]


Ratings = dict[str, dict[str, Rating]]  # by sample, then by rater


def fingerprint(sample: Sample) -> str:
    """A sample's id does not cover its trace: two runs can give one id to different reasoning."""
    return content_id(sample.id, sample.answer, sample.trace)


def load_ratings(run: Run, paths: Sequence[str]) -> None:
    """Keep a copy of each file in the RUN, or of none if one is unfit."""
    files = {}
    for found in find_files(paths):
        if found.size > MAX_USER_FILE_BYTES:
            raise FactoryError(f"{found.source} is too large to be a file of ratings")
        files[found.source] = _parse(found.source, found.read(MAX_USER_FILE_BYTES))
    known = _fingerprints(run, files.values())
    for path, file in files.items():
        if strangers := [r for r in file.ratings if known.get(r.sample_id) != r.seen]:
            raise FactoryError(
                f"{path} is of another run: {len(strangers):,} of the {len(file.ratings):,} "
                f"samples that it rates are not in {run.folder.path}, or have changed"
            )
    for file in files.values():
        text = file.model_dump_json(indent=1)
        name = "-".join([*re.findall(r"\w+", file.rater[:40]), content_id(text)])
        (run.folder / REVIEWS).write(f"{name}.json", text.encode())


def read_ratings(run: Run) -> Ratings:
    """Each rater's latest rating of each sample. Names that read alike are one rater."""
    folder = run.folder / REVIEWS
    names = [name for name in folder.names() if name.endswith(".json")]
    files = [_parse(folder.file(name), folder.read(name)) for name in names]
    known = _fingerprints(run, files)
    spelling = {fold(file.rater): file.rater for file in files}
    given = [(spelling[fold(file.rater)], rating) for file in files for rating in file.ratings]
    ratings: Ratings = {}
    for rater, rating in sorted(given, key=lambda pair: pair[1].time):
        if known.get(rating.sample_id) == rating.seen:
            ratings.setdefault(rating.sample_id, {})[rater] = rating
    return ratings


def scores(by_rater: dict[str, Rating], aspect: str) -> list[int]:
    return [score for rating in by_rater.values() if (score := getattr(rating, aspect))]


def _fingerprints(run: Run, files: Iterable[RatingsFile]) -> dict[str, str]:
    ids = {rating.sample_id for file in files for rating in file.ratings}
    return {sample.id: fingerprint(sample) for sample in samples_with_ids(run, ids)}


def _parse(path: str, data: bytes) -> RatingsFile:
    try:
        return RatingsFile.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        raise FactoryError(f"{path} is not a file of ratings ({cause})") from None
