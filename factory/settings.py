"""Settings from a YAML file and the command line."""

from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from factory.errors import FactoryError


class Section(BaseModel):
    """Part of a config file. Errors leave out the input, which may be a misplaced key."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class Settings(Section):
    """A whole config file."""

    @classmethod
    def load(cls, path: str | Path | None = None, /, **options: Any) -> Self:
        """The settings in a YAML file, overridden by those `options` that are not None."""
        values = read_yaml(Path(path)) if path else {}
        given = {name: option for name, option in options.items() if option is not None}
        for name, option in given.items():
            values[name] = cls.overridden(name, values.get(name), option)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = error.errors()
            is_in_file = any(
                given.keys().isdisjoint(fault["loc"][:1]) or fault["loc"][1:] for fault in faults
            )
            where = f" in {path}" if path and is_in_file else ""
            raise FactoryError(f"bad settings{where}: {'; '.join(map(_worded, faults))}") from None

    @classmethod
    def overridden(cls, name: str, configured: Any, option: Any) -> Any:
        """The value of a setting that is given as an option, and perhaps in the file too."""
        return option


def _worded(fault: ErrorDetails) -> str:
    message = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
    name = ".".join(map(str, fault["loc"]))
    return f"{name}: {message.removeprefix('Value error, ')}".removeprefix(": ")


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            values = yaml.safe_load(stream)
    except OSError as error:
        raise FactoryError(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise FactoryError(f"{path} is not YAML: {error}") from None
    if not isinstance(values, dict | None):
        raise FactoryError(f"{path} must hold settings as `name: value` lines")
    return values or {}
