"""The views of the whole collection at a glance."""

import pandas as pd

from crosstopic import figures
from crosstopic.analysis.map import document_map, mapped_documents
from crosstopic.analysis.network import topic_links
from crosstopic.report.views import Subject, View


def _places(subject: Subject) -> pd.DataFrame:
    return document_map(subject.model) if subject.results.map is None else subject.results.map


def _mapped(subject: Subject) -> pd.DataFrame:
    return subject.shown(mapped_documents(subject.model, _places(subject)).reset_index(names="row"))


def _map_reading(subject: Subject) -> str:
    size, total = len(_places(subject)), int((subject.model.counts_.lengths > 0).sum())
    dots = "Each dot is a document" if size == total else f"The dots are a random {size:,} of the {total:,} documents"
    return f"{dots}, near those with like topics. Distances between far clusters mean little."


def _corpus(subject: Subject) -> str | None:
    return subject.pair[0] if subject.pair else None


def _links(subject: Subject) -> pd.DataFrame:
    links = topic_links(subject.model, _corpus(subject))
    return links[links[["first", "second"]].isin(subject.results.topics).all(axis=1)]


VIEWS = [
    View(
        "document_map",
        "Map of the documents",
        "all",
        "overview/map",
        lambda on: figures.document_map(
            on.model, on.colour, on.results.labels, on.results.topics, on.corpora, _places(on)
        ),
        _mapped,
        _map_reading,
        chooses=("topics", "corpora"),
    ),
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
        applies=lambda on: len(on.results.labels) > 3,
        chooses=("topics",),
    ),
]
