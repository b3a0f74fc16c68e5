"""What the settings of every job have: a folder for all that it makes."""

from pydantic import Field, field_validator

from factory.settings import Settings
from factory.store.run_lock import lasting


class JobSettings(Settings):
    out: str = Field(description="A folder or an object-store URL.")

    @field_validator("out")
    @classmethod
    def _lasts(cls, out: str) -> str:
        return lasting(out)

    def path(self, *parts: str) -> str:
        return "/".join([self.out.rstrip("/"), *parts])
