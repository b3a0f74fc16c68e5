"""A document beside the tables: its title, and the facts that it lists about its subject."""

import re
from collections import Counter

from factory.errors import Rejected
from factory.markdown import infobox_markdown
from factory.phrases import fold
from factory.records import Page
from factory.sources.tables.cells import clean
from factory.sources.tables.dates import read_date
from factory.sources.tables.names import as_title, link_key
from factory.sources.tables.numbers import read_number
from factory.sources.tables.options import TableOptions

LONGEST_BLOCK = 2_000  # characters; a context takes or leaves a paragraph whole

_HEADING = re.compile(r"#{1,6} +(.+?)[ #]*")
_LABEL = r"([^\W\d][\w ()/%²'-]{0,39}?)"
_FACT = re.compile(rf"(?:[-*+•] )?{_LABEL} ?(?:: |：) ?([^|]{{1,80}})")
_FACT_ROW = re.compile(rf"\| ?{_LABEL}:? ?\| ?([^|]{{1,80}}?) ?\|")
_RULE = re.compile(r"[-|: ]{3,}")
_FACTS_HEADING = re.compile(
    r"(?:key |quick |basic )?(?:facts|figures|data|details)"
    r"|overview|profile|summary|at a glance|specifications?"
)
_MOST_LABEL_WORDS = 4


def read_document(markdown: str, name: str, options: TableOptions) -> tuple[Page, list[str]]:
    """The page, and the keys of the cells that name it: its file's name, and its heading."""
    lines = [clean(line) for line in markdown.splitlines()]
    if not any(lines):
        raise Rejected("empty_file", "it has no text")
    heading, facts = _heading(lines), _facts(lines)
    infobox = {label: _plain(value, options) for label, value in facts.values()}
    blocks = _paragraphs(_without(lines, set(facts)))
    text = "\n\n".join([infobox_markdown(infobox)] * bool(infobox) + blocks)
    keys = list(dict.fromkeys(filter(None, [link_key(name), link_key(heading)])))
    title = name if not heading else heading if len(keys) == 1 else f"{heading} ({name})"
    return Page(title, text, infobox=infobox), keys


def _heading(lines: list[str]) -> str:
    """The heading that opens the text, or follows its front matter."""
    filled = list(filter(None, lines))
    if filled[0] == "---" and "---" in filled[1:]:
        filled = filled[filled.index("---", 1) + 1 :]
    found = _HEADING.fullmatch(filled[0]) if filled else None
    is_title = found and len(found[1]) <= 100 and not _FACTS_HEADING.fullmatch(fold(found[1]))
    return as_title(found[1].replace("**", "")) if found and is_title else ""


def _facts(lines: list[str]) -> dict[int, tuple[str, str]]:
    """By line. Under "History", or given twice, "Population: 90" need not be the subject's own."""
    facts, labels = {}, Counter[str]()
    is_about, headings = True, 0
    for at, line in enumerate(lines):
        if heading := _HEADING.fullmatch(line):
            headings += 1
            opens = headings == 1 and as_title(heading[1].replace("**", "")) == _heading(lines)
            is_about = opens or bool(_FACTS_HEADING.fullmatch(fold(heading[1])))
        elif fact := _fact(line, lines[at + 1] if at + 1 < len(lines) else ""):
            labels[fold(fact[0])] += 1
            if is_about:
                facts[at] = fact
    return {at: fact for at, fact in facts.items() if labels[fold(fact[0])] == 1}


def _fact(line: str, following: str) -> tuple[str, str] | None:
    line = line.replace("**", "")
    if not (found := _FACT.fullmatch(line) or _FACT_ROW.fullmatch(line)):
        return None
    label, value = found[1].strip(), found[2].strip()
    is_header = line.startswith("|") and _RULE.fullmatch(following) and not re.search(r"\d", value)
    return None if is_header or len(label.split()) > _MOST_LABEL_WORDS else (label, value)


def _plain(value: str, options: TableOptions) -> str:
    """With no column to go by, only an option changes a notation."""
    if options.decimal == "comma" and (number := read_number(value)):
        return number.written("comma") or value
    if options.dates and (day := read_date(value)):
        return day.written("day-first" if day.is_dotted else options.dates) or value
    return value


def _without(lines: list[str], facts: set[int]) -> list[str]:
    """The facts move to the infobox. A table of them stays, or it would lose rows."""
    return [line for at, line in enumerate(lines) if at not in facts or line.startswith("|")]


def _paragraphs(lines: list[str]) -> list[str]:
    blocks: list[list[str]] = [[]]
    size = 0
    for line in lines:
        is_heading = bool(_HEADING.fullmatch(line))
        if not line or is_heading or (size > LONGEST_BLOCK and not line.startswith("|")):
            blocks.append([])
            size = 0
        if line.strip("-"):
            blocks[-1].append(line)
            size += len(line)
        if is_heading:
            blocks.append([])
    return ["\n".join(block) for block in blocks if block]
