"""The views of what changed over time."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from crosstopic import analysis, figures
from crosstopic.analysis.time.convergence import distances_of_pair
from crosstopic.analysis.time.distances import can_compare
from crosstopic.figures.time import MOST_PANELS
from crosstopic.report.captions import HOW_TO_READ
from crosstopic.report.views import Subject, View


def _has_time(subject: Subject) -> bool:
    return subject.results._period is not None


def _has_pairs(subject: Subject) -> bool:
    return _has_time(subject) and can_compare(subject.model, subject.period)


def _pair(subject: Subject) -> tuple[str, str]:
    """Of the chosen corpora, the two whose distance most surely changed. Failing that, a pair with one of them."""
    pairs = analysis.comparable_pairs(subject.model, subject.period)
    return max(pairs, key=lambda pair: len(set(pair) & set(subject.results.time.corpora)))


def _parts(subject: Subject) -> pd.DataFrame:
    return analysis.convergence_parts(subject.model, *_pair(subject), subject.period)


def _timelines_reading(subject: Subject) -> str:
    n_topics, reading = len(subject.results.topics), HOW_TO_READ["topic_timelines"]
    if analysis.topic_changes(subject.model, subject.period).empty:
        reading += " No corpus has three units both early and late, so nothing is tested. Regrouping may help."
    return reading + f" Of {n_topics} topics, {MOST_PANELS} are drawn." * (n_topics > MOST_PANELS)


def _movers(subject: Subject) -> pd.DataFrame:
    table = analysis.first_movers(subject.model, _followed(subject), subject.period)
    if not (shown := subject.results._time_corpora):
        return table
    table["before"] = [[name for name in later if name in shown] for later in table["before"]]
    return table[table["corpus"].isin(shown)]


def _followed(subject: Subject) -> int | str:
    return subject.results.time.phrase if subject.topic is None else subject.topic


def _movers_view(name: str, title: str, of: Any, place: str) -> View:
    return View(
        name,
        title,
        of,
        place,
        lambda on: figures.first_movers(on.model, _followed(on), on.period, on.results._time_corpora),
        lambda on: _movers(on).assign(before=lambda table: table["before"].map("; ".join)),
        lambda on: f"{analysis.describe_order(_movers(on))} {HOW_TO_READ['first_movers']}",
        applies=lambda on: (on.results._has_phrase if on.topic is None else _has_time(on)) and len(_movers(on)) > 1,
        chooses=("corpora",),
        documents=_documents,
    )


def _documents(subject: Subject, point: Sequence[Any]) -> tuple[Any, ...]:
    topic, corpus, period = point
    return topic, [subject.model.corpora_[corpus]], [], period, subject.results.time.phrase if topic is None else ""


VIEWS = [
    View(
        "topic_timelines",
        "What rose and fell",
        "all",
        "time/changes",
        lambda on: figures.topic_timelines(
            on.model, on.period, on.results.labels, on.results.topics, on.results._time_corpora
        ),
        lambda on: on.shown(analysis.topic_shares(on.model, on.period)),
        _timelines_reading,
        applies=_has_time,
        chooses=("topics", "corpora"),
        documents=_documents,
    ),
    _movers_view("first_movers", "Who took the topic up first", "topic", "time/first"),
    View(
        "convergence",
        "Two corpora over time",
        "all",
        "time/convergence",
        lambda on: figures.convergence(on.model, *_pair(on), on.period),
        lambda on: distances_of_pair(on.model, on.period, _pair(on)),
        lambda on: f"{analysis.describe_convergence(on.model, on.period, _pair(on))} {HOW_TO_READ['convergence']}",
        applies=_has_pairs,
        documents=lambda on, dot: (None, _pair(on), [], dot[0]),
    ),
    View(
        "convergence_parts",
        "What accounts for their change",
        "all",
        "time/convergence",
        lambda on: figures.convergence_parts(on.model, *_pair(on), on.period, on.results.labels),
        _parts,
        lambda on: f"{' and '.join(_pair(on))}. {HOW_TO_READ['convergence_parts']}",
        applies=lambda on: _has_pairs(on) and not _parts(on).empty,
        documents=lambda on, bar: (bar[0], _pair(on), [bar[1]] if bar[1] else []),
    ),
    View(
        "term_timeline",
        "When the phrase was said",
        "all",
        "time/phrase",
        lambda on: figures.term_timeline(on.model, on.results.time.phrase, on.period, on.results._time_corpora),
        lambda on: analysis.term_timeline(on.model, on.results.time.phrase, on.period),
        HOW_TO_READ["term_timeline"],
        applies=lambda on: on.results._has_phrase,
        chooses=("corpora",),
        documents=_documents,
    ),
    _movers_view("term_first_movers", "Who took the phrase up first", "all", "time/phrase"),
]
