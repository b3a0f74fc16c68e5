"""The dataset card of an `hf` export, and its list of sources."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import jinja2
import yaml

from factory.chat import language_of
from factory.recipes.tables.checks import CAVEATS
from factory.records import Context, Sample
from factory.report.export_sources import UNKNOWN, Source, sources_in
from factory.report.source_names import is_web_address, public_name
from factory.sources.wiki.dump import WIKIPEDIA_LICENCE
from factory.store.manifest import Manifest

CARD, SOURCES = "README.md", "SOURCES.md"
TAG = "reasoning-factory"

# They describe the maker's machines, not the data.
_PRIVATE = {"url", "web_search_url", "api_key_env", "engine_args"}
_PATH = re.compile(r"[/~]|\.\.?/|[\w+]+://[^/]*")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


@dataclass
class Contents:
    """A tally of what has been exported."""

    splits: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    languages: set[str] = field(default_factory=set)
    tokens: Counter[str] = field(default_factory=Counter)  # of the samples' contexts, by split
    sources: dict[str, Source] = field(default_factory=dict)
    _context_id: str = ""

    def add(self, sample: Sample, context: Context) -> None:
        self.splits[sample.split] += 1
        self.tokens[sample.split] += context.tokens
        self.checks.update(set(sample.checks))
        self.languages.add(language_of(sample.question))
        if context.id != self._context_id:
            self._context_id = context.id
            self.sources.update(sources_in(context))

    @property
    def caveats(self) -> list[str]:
        return [
            f"{self.checks[n]:,} samples {said}" for n, said in CAVEATS.items() if self.checks[n]
        ]

    @property
    def licences(self) -> Counter[str]:
        return Counter(source.licence for source in self.sources.values())


def dataset_card(name: str, manifest: Manifest, contents: Contents) -> str:
    licences = contents.licences
    only_wikipedia = licences.keys() == {WIKIPEDIA_LICENCE}
    known = "other" if licences.keys() - {UNKNOWN} else UNKNOWN
    splits = [{"split": split, "path": f"data/{split}-*.parquet"} for split in contents.splits]
    metadata = {
        "pretty_name": name,
        "license": "cc-by-sa-4.0" if only_wikipedia else known,
        "language": sorted(contents.languages),
        "task_categories": ["question-answering", "text-generation"],
        "tags": ["long-context", "reasoning", "synthetic", TAG],
        "configs": [{"config_name": "default", "data_files": splits}],
    }
    made_with = manifest.model_dump(include={"models", "settings", "prompt_hashes"})
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"text": _as_markdown, "yaml": _as_yaml}
    template = files("factory.report").joinpath("export_card.md.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        name=name,
        metadata=metadata,
        recipe=manifest.inputs.get("recipe", ""),
        contents=contents,
        checks={check: n for check, n in sorted(contents.checks.items()) if check not in CAVEATS},
        licences=licences,
        share_alike=WIKIPEDIA_LICENCE in licences,
        unknown=licences[UNKNOWN],
        made_with=_public(made_with),
    )


def source_list(sources: Iterable[Source]) -> str:
    rows = sorted(
        {
            f"| {_as_markdown(s.title)} | {_link(s.address)} | {_as_markdown(s.licence)} |"
            for s in sources
        }
    )
    return "\n".join(["# Sources\n", "| Title | Source | Licence |", "|---|---|---|", *rows, ""])


def _link(address: str) -> str:
    if is_web_address(address):
        return f"<{quote(address, safe=':/?#&=%+,;@()!~*')}>"
    return _as_markdown(address)


def _as_markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _as_yaml(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, sort_keys=False).strip()


def _public(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _public(v) for k, v in value.items() if k not in _PRIVATE and v is not None}
    if isinstance(value, list):
        return list(map(_public, value))
    if isinstance(value, str) and (root := _PATH.match(value)):
        return public_name(value[root.end() :])  # which leaves out a server's or bucket's name
    return value
