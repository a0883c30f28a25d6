"""The network of topics, in the pages and the report."""

import pandas as pd

from crosstopic.subjects.network import figures
from crosstopic.subjects.network.tables import topic_links
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit, Section, View

_METHOD = (
    "Two topics are linked if the products of their shares, summed over documents, are at least 1.25 times what "
    "independent topics would give within each corpus, at a family-wise level of 5%."
)


def _can_link(results: Results) -> bool:
    return len(results.labels) > 3


def _corpus(on: Exhibit) -> str | None:
    return on.pair[0] if on.pair else None


def _links(on: Exhibit) -> pd.DataFrame:
    links = topic_links(on.model, _corpus(on))
    return links[links[["first", "second"]].isin(on.results.topics).all(axis=1)]


_VIEWS = [
    View(
        "topic_network",
        "Topics that go together",
        "all",
        "overview/network",
        lambda on: figures.topic_network(on.model, _corpus(on), on.results.labels, on.results.topics),
        _links,
        "A line joins two topics that share documents clearly more than independent topics would. That allows for "
        "shares summing to one, and for each corpus's own use of the topics. Wider lines are stronger, larger dots "
        "have more words, and distances mean nothing. Among many topics, those without a link are left out.",
        applies=lambda on: _can_link(on.results),
        chooses=("topics",),
    ),
]
SECTION = Section(
    35,
    _VIEWS,
    lambda results, _: {"topic_links": topic_links(results.model, None)} if _can_link(results) else {},
    lambda results: [_METHOD] * _can_link(results),
)
