"""Mistakes that are named before the seconds that importing and starting Ray take."""

import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING

from factory.errors import FactoryError

if TYPE_CHECKING:
    from factory.recipes.filings.settings import FilingsSettings
    from factory.recipes.tables.settings import TablesSettings
    from factory.teacher.config import TeacherConfig


def check_local_paths(paths: list[str]) -> None:
    """URLs and globs are left to the code that reads them."""
    for path in paths:
        is_plain = path and "://" not in path and not glob.has_magic(path)
        if is_plain and not os.path.exists(os.path.expanduser(path)):
            raise FactoryError(f"{path} does not exist")


def check_corpus(corpus: str, settings: "TablesSettings | FilingsSettings") -> None:
    """A corpus of the other recipe's documents would load a teacher, and give nothing."""
    from factory.recipes.tables.settings import TablesSettings
    from factory.store.folder import Folder
    from factory.store.run import stored_column

    wants_reports = True
    if isinstance(settings, TablesSettings):
        wants_reports = False
        if settings.questions_from or not settings.need_added_column:
            return  # then the tables of reports may serve
    seen = False
    for _, kind in stored_column(Folder.at(corpus) / "documents", "kind"):
        if (kind == "filing") == wants_reports:
            return
        seen = True
    if seen:
        holds, other = ("no", "tables") if wants_reports else ("only", "filings")
        raise FactoryError(
            f"{corpus} holds {holds} financial reports: use `factory curate {other}`"
        )


def check_models(*configs: "TeacherConfig | None") -> None:
    """Each model that is to be served must load. Only its config and tokenizer are fetched."""
    from factory.teacher.config import PAPER_MODEL
    from factory.teacher.model_card import read_model_card

    for config in configs:
        if config and config.model and config.model != PAPER_MODEL and not config.url:
            folder = Path(os.path.expanduser(config.model))
            read_model_card(str(folder.resolve()) if folder.is_dir() else config.model)


def check_server(config: "TeacherConfig") -> None:
    """A teacher at a URL must answer."""
    if config.url:
        from factory.teacher.client import discover

        discover(config)
