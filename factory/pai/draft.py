"""Code's own reading of a question, which a teacher's is checked against."""

import re
from collections.abc import Collection
from dataclasses import replace

from factory.pai.answer import Property
from factory.pai.companies import Company
from factory.pai.leftovers import Leftover, leftovers
from factory.pai.library import Library
from factory.pai.lines import line_named
from factory.pai.measures import measures_of
from factory.pai.operations import Request
from factory.pai.periods import When
from factory.pai.plan import Declined, Measure, Plan, Stage, Target
from factory.pai.skeleton import COMPANY, METRIC, Cue, Skeleton
from factory.pai.staging import Staging, periods_in, property_of
from factory.pai.volume import Volume
from factory.pai.wording import say
from factory.pai.words import Name
from factory.sources.filings.fiscal import YEAR

_FEW_COMPANIES = 8  # a question that names none, and does not ask which, is about so many at most
_REPORTS_CONSULTED = 8  # for the words that they use
_PERIOD_OR_SUBJECTS = re.compile(
    r"(?i:(?:^| )(?:as of|in|for|during|from|to|of|between|and)(?: its| the)?)?"
    r" ?在?[ⓎⓆ](?:, Ⓨ)*的?(?: ?Ⓕ)?"
    r"|Ⓒ(?:(?:['’]s)?(?:,? and |,? or |, |[和与及、])Ⓒ)*"
)


class Draft:
    def __init__(self, question: str, library: Library) -> None:
        self._library = library
        self._last_year = max(map(int, re.findall(YEAR, question)), default=None)
        self.skeleton = skeleton = Skeleton(question, library.companies, self._row_names)
        self.language = skeleton.language
        self.periods, self.report_year = periods_in(skeleton)
        self._request = Request(skeleton.question, skeleton.cues, 1, len(self.periods))
        self._has_metric = bool(skeleton.values(METRIC))
        self.leftovers = list(map(self._reconsidered, leftovers(skeleton)))
        unknown = [word for word in self.leftovers if word.role in ("company", "owner")]
        self.unknown = [word.text for word in unknown]
        named = skeleton.values(COMPANY)
        kept = [c for at, c in named.items() if not any(w.start <= at < w.end for w in unknown)]
        self.companies = [c for c in skeleton.companies if c in kept or c not in named.values()]

    @property
    def loose(self) -> list[Leftover]:
        return [word for word in self.leftovers if word.role == "loose"]

    def may_ignore(self, word: Leftover) -> bool:
        """Not a word that the tables use, nor a verb after a balance: "debt was repaid"."""
        metrics = self.skeleton.values(METRIC)
        lines = map(line_named, metrics.values())
        is_balance = any(line and line.statement == "balance" for line in lines)
        if not metrics or (is_balance and word.start > min(metrics)):
            return False
        return not any(self.is_tabulated(replace(word, text=part)) for part in word.text.split())

    def is_tabulated(self, word: Leftover) -> bool:
        return any(volume.tabulates(word.text) for volume in self._consulted(self.companies))

    def plan(self, ignored: Collection[Leftover] = ()) -> Plan:
        companies, left_out = self._subjects()
        if not companies:
            asked = Property(self.skeleton.question, "", is_figure=False)
            return Plan((Stage((Target(asked, Measure(asked.metric)),), "explain"),))
        if not self._is_figure:
            return Plan((self._text_stage(companies),), left_out)
        words = [word for word in self.leftovers if word not in ignored]
        measures = measures_of(self.skeleton, words, len(companies) * max(1, len(self.periods)))
        staging = Staging(self.skeleton, companies, self.periods, self.report_year)
        stages = staging.stages(replace(self._request, subjects=len(companies)), measures)
        return Plan(tuple(stages), left_out)

    def everyone(self) -> tuple[list[Company], tuple[str, ...]]:
        """The companies whose reports may show the periods asked about, and the others' names."""
        known = self._library.companies.all
        periods = self.periods or [When()]
        chosen = [c for c in known if all(c.covers(w.year, w.months) for w in periods)] or known
        return chosen, tuple(company.name for company in known if company not in chosen)

    @property
    def _is_figure(self) -> bool:
        request = self._request
        is_counted = request.has("amount", "growth", "change") or request.selects
        return not request.has("why") and (self._has_metric or is_counted)

    def _reconsidered(self, word: Leftover) -> Leftover:
        """A name that the company's own report uses may be its product's, or a topic."""
        is_longer_name = COMPANY in self.skeleton.text[word.start : word.end]
        if word.role == "owner" and (is_longer_name or not self._is_figure):
            volumes = self._consulted(self.skeleton.companies) if self.skeleton.companies else []
            if any(word.text in volume.document.text for volume in volumes):
                return replace(word, role="qualifier")
        return word

    def _subjects(self) -> tuple[list[Company], tuple[str, ...]]:
        """None stands for all the documents, whoever's they are."""
        library, request = self._library, self._request
        count, is_line = len(library.companies.all), self._has_metric and self._is_figure
        is_plainly_financial = is_line and count and not self.leftovers
        if library.has_other_documents and not (self.companies or is_plainly_financial):
            return [], ()
        if self.unknown:
            raise Declined("no_company", names=", ".join(self.unknown))
        if self.companies:
            return self.companies, ()
        names = [word.text for word in self.leftovers if word.role == "qualifier"]
        fans_out = request.has("count") or any(map(_is_plural, request.cues))
        if count == 1 or fans_out or (is_line and not names and request.selects):
            return self.everyone()
        if is_line and names:
            raise Declined("no_company", names=names[0])
        if is_line and count > _FEW_COMPANIES:
            raise Declined("no_subject")
        return self.everyone() if is_line else ([], ())

    def _text_stage(self, companies: list[Company]) -> Stage:
        metric = self._about_any_company()
        when = max(self.periods, key=lambda when: when.year or 0, default=When())
        when = replace(when, year=self.report_year or when.year)
        asked = [replace(property_of(metric, c, when, None), is_figure=False) for c in companies]
        return Stage(tuple(Target(each, Measure(metric)) for each in asked), "explain")

    def _about_any_company(self) -> str:
        """The question with no period, and with "the company" for its subjects."""
        skeleton, text = self.skeleton, self.skeleton.text
        said = [skeleton.written(at, at + 1) for at in range(len(text))]
        for found in _PERIOD_OR_SUBJECTS.finditer(text):
            start, end = found.span()
            if not any(word.start <= start < word.end for word in self.leftovers):
                name = say("the_company", self.language) if COMPANY in found[0] else ""
                said[start:end] = [name, *[""] * (end - start - 1)]
        return "".join(said).strip(" ,的")

    def _consulted(self, companies: list[Company]) -> list[Volume]:
        """Of each company, the report nearest to the year asked about."""
        known, year = self._library.companies.all, self._last_year
        chosen = companies or (known if len(known) <= _FEW_COMPANIES else [])
        nearest = (
            min(company.reports, key=lambda r: abs((r.fiscal_year or 0) - year) if year else 0)
            for company in chosen[:_REPORTS_CONSULTED]
        )
        return [self._library.volume(report.id) for report in nearest]

    def _row_names(self, companies: list[Company]) -> set[Name]:
        return {name for volume in self._consulted(companies) for name in volume.line_names}


def _is_plural(cue: Cue) -> bool:
    """ "Which company" asks about them all; "which risks" and "the company" do not."""
    is_bare = cue.text in ("which", "who", "whose", "谁", "哪些", "哪个", "各", "所有")
    return cue.name == "each" and not is_bare and not cue.text.startswith("the company")
