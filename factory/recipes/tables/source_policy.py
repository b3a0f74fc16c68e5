"""Where the recipe treats a user's own file otherwise than a page of a wiki."""

from dataclasses import dataclass

from factory.recipes.splits import split_of
from factory.records import Document, Split


@dataclass(frozen=True)
class SourcePolicy:
    needs_links: bool  # `need_added_column` applies to its tables
    needs_measure: bool  # its tables take no descriptions alone, which give a plan nothing
    linked_by_title: bool  # a cell that links to it must spell its title
    plans_by_name: bool  # a plan may pick its rows by naming them
    needs_min_tokens: bool  # a context for it is rejected if it is too short
    split_by_text: bool  # and not by title


_WIKI = SourcePolicy(
    needs_links=True,
    needs_measure=False,
    linked_by_title=True,
    plans_by_name=False,
    needs_min_tokens=True,
    split_by_text=False,
)
_OWN_FILE = SourcePolicy(
    needs_links=False,  # it is asked about with or without documents
    needs_measure=True,
    linked_by_title=False,  # it is linked only by its name or heading, and its title shows both
    plans_by_name=True,
    needs_min_tokens=False,  # a few files may be all the text there is
    split_by_text=True,  # copies under several names must fall on the same side
)


def policy_of(page: Document) -> SourcePolicy:
    return _OWN_FILE if page.kind == "file" else _WIKI


def page_split(page: Document) -> Split:
    by_text = policy_of(page).split_by_text
    return split_of(page.text) if by_text else split_of(page.language, page.title)
