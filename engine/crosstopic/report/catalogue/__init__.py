"""Every view, in the report's order. The pages, the report, Export and the commands draw these and no others."""

from collections.abc import Iterator

import pandas as pd

from crosstopic.report.catalogue import corpora, effects, overview, sweep, time, word_graphs
from crosstopic.report.results import Results
from crosstopic.report.views import Exhibit, Subject

VIEWS = [*overview.VIEWS, *corpora.VIEWS, *time.VIEWS, *effects.VIEWS, *word_graphs.VIEWS, *sweep.VIEWS]


def exhibits_at(place: str, subject: Subject | pd.DataFrame) -> dict[str, Exhibit]:
    """By the view's name, what a page or tab has to show of a subject."""
    return {view.name: Exhibit(view, subject) for view in VIEWS if view.place == place and view.applies(subject)}


def all_exhibits(results: Results) -> list[Exhibit]:
    """Every view that applies, of all topics together, then of each, then of the sweep. No figure is made yet."""
    listed = list(_exhibits(Subject(results), "all", "both"))
    for topic in results.topics:
        listed += _exhibits(Subject(results, topic), "topic", "both")
    return listed + ([] if results.sweep is None else sweep_exhibits(results.sweep))


def exhibits(results: Results) -> list[Exhibit]:
    """Those that have something to show."""
    return [exhibit for exhibit in all_exhibits(results) if exhibit.figure.data]


def sweep_exhibits(points: pd.DataFrame) -> list[Exhibit]:
    return list(_exhibits(points, "sweep"))


def _exhibits(subject: Subject | pd.DataFrame, *kinds: str) -> Iterator[Exhibit]:
    return (Exhibit(view, subject) for view in VIEWS if view.of in kinds and view.applies(subject))
