"""What a document's path or URL is called in files that others will read."""

import posixpath
import re
from urllib.parse import unquote

from factory.shown import without_passwords
from factory.sources.tables.names import TABLE_SUFFIX

# A folder's name may hold a "#", and a page's title a "/".
_WITH_PART = re.compile(r"(.*?\.\w+)#(.*)", re.DOTALL)


def is_web_address(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def public_name(source: str) -> str:
    """A web address less any password. Of a path or a bucket's URL, the file and its part."""
    if is_web_address(source):
        return without_passwords(source)
    return "#".join(filter(None, _file_and_part(source)))


def title_of(source: str) -> str:
    """From `dump.xml#Title`, `book.xlsx#Sheet`, a page's URL or a file's path."""
    if is_web_address(source) and "/wiki/" in source:
        return unquote(source.partition("/wiki/")[2]).replace("_", " ")
    file, part = _file_and_part(source)
    return f"{file}: {part}" if part and TABLE_SUFFIX.search(file) else part or file


def _file_and_part(source: str) -> tuple[str, str]:
    found = _WITH_PART.fullmatch(source)
    if not found and "#" in source.rpartition("/")[2]:  # a file with no suffix
        found = re.fullmatch(r"(.*)#(.*)", source, re.DOTALL)
    path, part = found.groups() if found else (source, "")
    return posixpath.basename(path.rstrip("/")), part
