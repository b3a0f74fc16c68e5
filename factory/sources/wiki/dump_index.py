"""The index of a multistream dump: where each run of 100 pages can be decompressed alone."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from factory.errors import FactoryError, Rejected
from factory.progress import progress_bar
from factory.sources.paths import InputFile, unpack

MAX_STREAM_BYTES = 64 << 20

# ...-multistream.xml.bz2 has ...-multistream-index.txt.bz2, and the piece
# ...-multistream1.xml-p1p41242.bz2 has ...-multistream-index1.txt-p1p41242.bz2.
_DUMP_NAME = re.compile(r"(.*multistream)(\d*)\.xml(.*)\.bz2")
_INDEX_NAME = re.compile(r".*multistream-index\d*\.txt.*")
_OFFSET = re.compile(rb"^(?:\xef\xbb\xbf)?(\d{1,18}):", re.MULTILINE)


def is_index(file: InputFile) -> bool:
    return bool(_INDEX_NAME.fullmatch(file.name))


def find_index(dump: InputFile) -> InputFile | None:
    if not (match := _DUMP_NAME.fullmatch(dump.name)):
        return None
    name = match.expand(r"\1-index\2.txt\3")
    return dump.beside(f"{name}.bz2") or dump.beside(name)


def stream_spans(dump: InputFile, index: InputFile) -> list[tuple[int, int]]:
    """Start and end of each bzip2 stream, as far as a dump that was cut short goes."""
    advice = "download it again, or delete it to have the dump read from its start"
    try:
        listed = [int(offset) for offset, _ in groupby(_offsets(index))]
    except Rejected as error:
        raise FactoryError(f"{index.source}: {error.detail}: {advice}") from error
    starts = sorted({0, *(offset for offset in listed if offset + len(b"BZh") <= dump.size)})
    spans = list(pairwise([*starts, dump.size]))
    probes = {*starts[:2], starts[len(starts) // 2], starts[-1]}
    with dump.open() as stream:
        aligned = all(stream.read_at(3, offset) == b"BZh" for offset in probes)
    if not listed or not aligned or any(end - start > MAX_STREAM_BYTES for start, end in spans):
        raise FactoryError(f"{index.source} is not the index of {dump.name}: {advice}")
    return spans


def _offsets(index: InputFile) -> Iterator[bytes]:
    rest = b""
    with index.open() as stream, progress_bar("reading the index", index.size, "B", delay=2) as bar:
        for chunk in unpack(stream):
            bar.update(stream.tell() - bar.n)
            lines, _, rest = (rest[:1000] + chunk).rpartition(b"\n")
            yield from _OFFSET.findall(lines)
    yield from _OFFSET.findall(rest)
