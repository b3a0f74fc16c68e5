"""A folder on local or object storage, whose files appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pyarrow import ArrowException, fs

from factory.errors import FactoryError


@dataclass(frozen=True)
class Folder:
    filesystem: fs.FileSystem
    path: str

    @classmethod
    def at(cls, location: str | os.PathLike[str]) -> "Folder":
        """The folder at a local path or an object-store URL."""
        if "://" in str(location):
            try:
                return cls(*fs.FileSystem.from_uri(str(location)))
            except ArrowException as error:  # whose message would repeat any password in the URL
                scheme = str(location).partition("://")[0]
                raise FactoryError(f"cannot open this {scheme}:// URL as object storage") from error
        return cls(fs.LocalFileSystem(), str(Path(location).expanduser().resolve()))

    def __truediv__(self, name: str) -> "Folder":
        return Folder(self.filesystem, self.file(name))

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    def file(self, name: str) -> str:
        return f"{self.path}/{name}"

    def has(self, name: str) -> bool:
        return bool(self.filesystem.get_file_info(self.file(name)).type != fs.FileType.NotFound)

    def names(self) -> list[str]:
        """Its entries in order, less unfinished writes; none if it does not exist."""
        entries = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return sorted(entry.base_name for entry in entries if not entry.base_name.startswith("."))

    def read(self, name: str) -> bytes:
        with self.filesystem.open_input_stream(self.file(name), compression=None) as stream:
            return bytes(stream.read())

    def write(self, name: str, data: bytes) -> None:
        with self.writing(name) as stream:
            stream.write(data)

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """On an object store, a block that raises still publishes what it has written."""
        if not self.is_local:  # it shows an object only once closed, and cannot rename a large one
            with self.filesystem.open_output_stream(self.file(name), compression=None) as stream:
                yield stream
            return
        os.makedirs(self.path, exist_ok=True)
        # Parquet readers pass over names that start with a dot.
        draft = self.file(f".{uuid.uuid4().hex}")
        try:
            # The block gets a descriptor of its own, since a compressor closes what it wraps.
            with open(draft, "wb") as file:
                with open(os.dup(file.fileno()), "wb") as stream:
                    yield stream
                os.fsync(file.fileno())
            os.replace(draft, self.file(name))
        finally:
            Path(draft).unlink(missing_ok=True)  # on a full disk it would hold the last room

    def delete(self, name: str) -> None:
        self.filesystem.delete_file(self.file(name))

    def remove(self) -> None:
        """Delete it with all that it holds, if it exists."""
        if self.filesystem.get_file_info(self.path).type == fs.FileType.Directory:
            self.filesystem.delete_dir(self.path)
