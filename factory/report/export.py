"""`factory export`: the samples of a RUN in the layouts that trainers read."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Literal, get_args

from pyarrow import fs
from tqdm import tqdm

from factory.errors import FactoryError
from factory.recipes.summary import CHECKPOINT, SUMMARY
from factory.records import Context, Split
from factory.report.export_card import CARD, SOURCES, TAG, Contents, dataset_card, source_list
from factory.report.export_files import write_parquet, write_rows
from factory.report.export_formats import FORMATS, Format, Row
from factory.report.export_sources import UNKNOWN, add_licences, find_corpus
from factory.report.funnel import read_summary
from factory.report.review.ratings import REVIEWS
from factory.shown import without_passwords
from factory.store.folder import Folder
from factory.store.manifest import MANIFEST
from factory.store.run import Run, stored_column
from factory.store.run_writer import FOLDERS

SHARD_BYTES = 500 << 20  # unpacked

_SHARD = re.compile(r"(?:train|test)-\d{5}\.parquet")
_OF_THE_RUN = {*FOLDERS.values(), "journal", REVIEWS, MANIFEST, SUMMARY, CHECKPOINT}
_DRAFT = ".draft"
_UNFINISHED = ("running", "interrupted", "failed")
_OTHER_KIND = re.compile(r"\.(?:[ct]sv|xlsx?|arrow|zip|tar|xz|parquet\.\w+)$", re.IGNORECASE)


@dataclass
class Exported:
    path: str
    format: str
    samples: dict[str, int]  # by split
    left_out: dict[str, int]
    warnings: list[str]


def export_run(
    location: str | os.PathLike[str],
    format_name: str,
    out: str | os.PathLike[str],
    *,
    split: Split | Literal["all"] | None = None,
    overwrite: bool = False,
    corpus: str | None = None,
) -> Exported:
    """Without `split`, a file gets the train split, and an `hf` folder each split apart."""
    if format_name not in FORMATS:
        raise FactoryError(f"--format is one of {', '.join(FORMATS)}, not {format_name!r}")
    if not (out := os.fspath(out)):
        raise FactoryError("--out is empty")
    run, contents = Run(location), Contents()
    held = Counter(name for _, name in stored_column(run.folder / "samples", "split"))
    split = split or ("all" if format_name == "hf" else "train")
    splits = [name for name in get_args(Split) if held[name] and split in ("all", name)]
    if not splits:
        others = "".join(f"; --split {name} exports its {n:,}" for name, n in held.items())
        raise FactoryError(f"{run.folder.path} has no {split + ' ' if held else ''}samples{others}")

    def rows(name: Split | None) -> Iterator[Row]:
        total = held[name] if name else held.total()
        every = _rows(run, name, FORMATS[format_name], contents)
        yield from tqdm(every, name, total, unit=" samples", disable=None, leave=False)

    if format_name == "hf":
        folder = Folder.at(out)
        _check_dataset(folder, run, overwrite)
        warnings = _write_dataset(
            folder, run, {name: rows(name) for name in splits}, contents, corpus
        )
    else:
        if _is_folder(out):
            out = f"{out.rstrip('/')}/{split}.jsonl"
        folder, file_name = _new_file(out, run, overwrite)
        chosen = rows(None if split == "all" else split)
        write_rows(folder, file_name, chosen, FORMATS[format_name].schema)
        suffixes = _OTHER_KIND.findall(file_name)
        warnings = [f"the file holds JSON lines, though its name ends in {s}" for s in suffixes]
        if len(splits) > 1:
            warnings.append("the file holds the test split too: filter on `split` before training")
    left_out = {name: count for name, count in held.items() if name not in splits}
    warnings += contents.caveats
    if run.folder.has(SUMMARY) and read_summary(run.folder).status in _UNFINISHED:
        warnings.append("the run is unfinished: these are its samples so far")
    return Exported(without_passwords(out), format_name, dict(contents.splits), left_out, warnings)


def _rows(run: Run, split: Split | None, layout: Format, contents: Contents) -> Iterator[Row]:
    context: Context | None = None
    for sample in run.samples(split):
        if not context or context.id != sample.context_id:
            try:
                context = run.context(sample.context_id)
            except KeyError:
                raise FactoryError(f"{run.folder.path} lacks the context of {sample.id}") from None
        contents.add(sample, context)
        yield layout.row(sample, context)


def _type_of(place: Folder) -> fs.FileType:
    return place.filesystem.get_file_info(place.path).type


def _is_folder(out: str) -> bool:
    return out.endswith("/") or _type_of(Folder.at(out)) == fs.FileType.Directory


def _protect(run: Run, path: str) -> None:
    inner = f"{path}/".removeprefix(run.folder.file(""))
    if inner != f"{path}/" and inner.partition("/")[0] in {"", *_OF_THE_RUN}:
        raise FactoryError(f"{path} is part of the run: give another --out")


def _new_file(out: str, run: Run, overwrite: bool) -> tuple[Folder, str]:
    place = Folder.at(out)
    _protect(run, place.path)
    if _type_of(place) == fs.FileType.Unknown:  # a finished file would take a device's place
        raise FactoryError(f"{place.path} is not a plain file: give another --out")
    if _type_of(place) != fs.FileType.NotFound and not overwrite:
        raise FactoryError(f"{place.path} exists: give another --out, or --overwrite")
    parent, name = posixpath.split(place.path)
    return Folder(place.filesystem, parent), name


def _check_dataset(folder: Folder, run: Run, overwrite: bool) -> None:
    """Only what an earlier export wrote is ever removed."""
    _protect(run, folder.path)
    if _type_of(folder) not in (fs.FileType.NotFound, fs.FileType.Directory):
        raise FactoryError(f"{folder.path} is a file, and an hf export is a folder")
    if not (names := folder.names()):
        return
    data = folder / "data"
    is_ours = CARD in names and TAG.encode() in folder.read(CARD)
    if not is_ours or not all(map(_SHARD.fullmatch, data.names())):
        raise FactoryError(f"{folder.path} holds other files: give a new or empty folder")
    if not overwrite:
        raise FactoryError(f"{folder.path} holds an export: give another --out, or --overwrite")


def _write_dataset(
    folder: Folder,
    run: Run,
    splits: dict[str, Iterator[Row]],
    contents: Contents,
    corpus: str | None,
) -> list[str]:
    """Returns its warnings. `contents` fills up as the rows are taken."""
    licensor = find_corpus(run, corpus)
    with _replacing(folder) as draft:
        for split, rows in splits.items():
            _write_shards(draft / "data", split, rows)
        if licensor:
            add_licences(contents.sources, licensor)
        draft.write(SOURCES, source_list(contents.sources.values()).encode())
        name = posixpath.basename(folder.path)
        draft.write(CARD, dataset_card(name, run.manifest, contents).encode())
    hint = "" if licensor else ": the corpus has moved, and --corpus names it"
    unknown = contents.licences[UNKNOWN]
    return [f"the licence of {unknown:,} documents is unknown{hint}"] if unknown else []


@contextmanager
def _replacing(folder: Folder) -> Iterator[Folder]:
    """A hidden folder whose files take the place of an earlier export once all are written."""
    draft, data = folder / _DRAFT, folder / "data"
    draft.remove()  # of an export that was killed
    try:
        yield draft
        for name in data.names():
            data.delete(name)
        if folder.is_local:
            os.makedirs(data.path, exist_ok=True)
        # Not every object store can rename.
        publish = folder.filesystem.move if folder.is_local else folder.filesystem.copy_file
        for name in (CARD, SOURCES, *(f"data/{shard}" for shard in (draft / "data").names())):
            publish(draft.file(name), folder.file(name))
    finally:
        draft.remove()


def _write_shards(data: Folder, split: str, rows: Iterator[Row]) -> None:
    for number, first in enumerate(rows):  # each shard draws on the same rows
        name = f"{split}-{number:05}.parquet"
        write_parquet(data, name, chain([first], rows), FORMATS["hf"].schema, SHARD_BYTES)
