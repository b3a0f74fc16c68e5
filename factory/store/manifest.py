"""The `manifest.json` that says what a CORPUS or RUN is and how it was made."""

from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from factory.errors import FactoryError
from factory.store.folder import Folder

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

Kind = Literal["corpus", "run", "model", "evaluation"]


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    kind: Kind
    settings: dict[str, Any] = {}
    models: dict[str, str] = {}
    prompt_hashes: dict[str, str] = {}
    inputs: dict[str, str] = {}  # what else the output depends on, such as a run's corpus


def write_manifest(folder: Folder, manifest: Manifest) -> None:
    folder.write(MANIFEST, manifest.model_dump_json(indent=2).encode())


def read_manifest(folder: Folder, kind: Kind) -> Manifest:
    if not folder.has(MANIFEST):
        raise FactoryError(f"{folder.path} is not {_a(kind)}: it has no {MANIFEST}")
    try:
        manifest = Manifest.model_validate_json(folder.read(MANIFEST))
    except ValidationError as error:
        raise FactoryError(f"{folder.file(MANIFEST)} is not the manifest of {_a(kind)}") from error
    if manifest.format_version > FORMAT_VERSION:
        raise FactoryError(
            f"{folder.path} has format version {manifest.format_version} and this release reads "
            f"up to {FORMAT_VERSION}: upgrade reasoning-factory"
        )
    if manifest.kind != kind:
        raise FactoryError(f"{folder.path} is {_a(manifest.kind)}, not {_a(kind)}")
    return manifest


def _a(kind: Kind) -> str:
    return f"an {kind}" if kind == "evaluation" else f"a {kind}"


def existing_manifest(folder: Folder, kind: Kind) -> Manifest | None:
    """The manifest of an output folder, or None if it is new. Other people's files are refused."""
    if folder.filesystem.get_file_info(folder.path).is_file:
        raise FactoryError(f"{folder.path} is a file: give a new or empty folder")
    if not folder.has(MANIFEST):
        if folder.names():
            raise FactoryError(f"{folder.path} holds other files: give a new or empty folder")
        return None
    return read_manifest(folder, kind)
