"""What the settings of every job have: a folder for all that it makes."""

from pathlib import Path

from pydantic import Field, field_validator

from factory.errors import FactoryError
from factory.settings import Settings

_UPLOADS = "working_dir_files"  # where Ray unpacks the `--working-dir` of a job


class JobSettings(Settings):
    out: str = Field(description="A folder or an object-store URL.")

    @field_validator("out")
    @classmethod
    def _lasts(cls, out: str) -> str:
        return lasting(out)

    def path(self, *parts: str) -> str:
        return "/".join([self.out.rstrip("/"), *parts])


def lasting(out: str) -> str:
    """Ray deletes its copy of a checkout, and makes another after any edit: nothing resumes."""
    if "://" not in out:
        folder = Path(out).expanduser().resolve()
        if _UPLOADS in folder.parts and not folder.exists():
            raise FactoryError(
                f"{out} would be in Ray's copy of --working-dir, which does not last: "
                "give --out an object-store URL or an absolute path"
            )
    return out
