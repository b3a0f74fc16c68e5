"""A rough topic for a page, from keywords. A RUN does not store its pages' categories."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

import yaml

OTHER = "Other"
_TITLE_WEIGHT = 3
_WORD = re.compile(r"[^\W\d_]+")


def topic_of(title: str, headings: str) -> str:
    votes: Counter[str] = Counter()
    for text, weight in ((title, _TITLE_WEIGHT), (headings, 1)):
        for word in set(_WORD.findall(text.lower())) & _topics().keys():
            votes[_topics()[word]] += weight
    return min(votes, key=lambda topic: (-votes[topic], topic), default=OTHER)


@cache
def _topics() -> dict[str, str]:
    listed = yaml.safe_load((files(__package__) / "topics.yaml").read_bytes())
    return {
        form: topic
        for topic, words in listed.items()
        for word in words.split()
        for form in (word, f"{word}s", f"{word}es", re.sub("y$", "ies", word))
    }
