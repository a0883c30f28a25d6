"""The views of how corpora use and word the topics."""

from functools import partial

import plotly.graph_objects as go

from crosstopic import figures
from crosstopic.analysis import distances, pairs, shares, terms
from crosstopic.figures.pairs import outline_pair
from crosstopic.report.captions import HOW_TO_READ, heatmap_reading, pairs_reading
from crosstopic.report.views import Subject, View


def has_wordings(subject: Subject) -> bool:
    """Whether corpora can differ in wording here, as they cannot in a background topic."""
    return subject.n_corpora > 1 and (subject.topic is None or subject.topic < subject.model.n_topics)


def _has_field(subject: Subject) -> bool:
    return subject.n_corpora > 2 and has_wordings(subject)


def _pair(subject: Subject) -> tuple[str, str]:
    first, second = subject.pair or pairs.farthest_pair(*subject.of_topic)
    return first, second


def _term_in_corpus(subject: Subject, point: list) -> tuple[int | None, list[str], list[str]]:
    term, corpus = point
    return subject.topic, [subject.model.corpora_[corpus]], [term]


def _heatmap(subject: Subject, kind: str) -> go.Figure:
    figure = figures.correlation_heatmap(subject.model, subject.topic, kind, corpora=subject.corpora)
    if subject.pair:
        outline_pair(figure, *map(subject.model.corpora_.index, subject.pair))
    return figure


def _heatmap_view(name: str, title: str, kind: str) -> View:
    return View(
        name,
        title,
        "both",
        "correlations/heatmap",
        partial(_heatmap, kind=kind),
        lambda on: pairs.corpus_correlations(on.model, on.topic, kind),
        lambda on: heatmap_reading(on.model, on.topic, kind),
        applies=_has_field,
        chooses=("corpora",),
    )


VIEWS = [
    View(
        "topic_shares",
        "How much each corpus uses each topic",
        "all",
        "overview",
        lambda on: figures.topic_shares(on.model, on.results.labels, on.results.topics, on.corpora),
        lambda on: on.shown(shares.topic_shares(on.model)),
        HOW_TO_READ["topic_shares"],
        documents=lambda on, cell: (cell[0], [on.model.corpora_[cell[1]]], []),
        chooses=("topics", "corpora"),
    ),
    View(
        "wording_distances",
        "How far apart the two corpora word each topic",
        "all",
        "correlations/topics",
        lambda on: figures.wording_distances(on.model, on.results.labels, on.results.topics),
        lambda on: on.shown(pairs.wording_distances(on.model)),
        HOW_TO_READ["wording_distances"],
        applies=lambda on: on.n_corpora == 2,
        chooses=("topics",),
    ),
    View(
        "share_intervals",
        "Share of each corpus",
        "topic",
        "topic/share",
        lambda on: figures.share_intervals(on.model, on.of_topic[1], on.corpora),
        lambda on: shares.topic_shares(on.model).query(f"topic == {on.topic}"),
        HOW_TO_READ["share_intervals"],
        documents=lambda on, dot: (on.topic, [on.model.corpora_[dot[0]]], []),
        chooses=("corpora",),
    ),
    View(
        "shares_over_time",
        "Share over time",
        "topic",
        "topic/share",
        lambda on: figures.shares_over_time(*on.of_topic),
        lambda on: shares.shares_over_time(*on.of_topic),
        HOW_TO_READ["shares_over_time"],
        applies=lambda on: shares.has_years(on.model),
        documents=lambda on, dot: (dot[0], [on.model.corpora_[dot[1]]], [], dot[2]),
    ),
    View(
        "distinctive_terms",
        "Distinctive terms",
        "topic",
        "topic/distinctive",
        lambda on: figures.distinctive_terms(*on.of_topic),
        lambda on: terms.leading_terms(*on.of_topic).query("log_ratio > 0"),
        HOW_TO_READ["distinctive_terms"],
        applies=has_wordings,
        documents=_term_in_corpus,
    ),
    View(
        "compare_corpora",
        "Two corpora, term by term",
        "topic",
        "topic/compare",
        lambda on: figures.compare_corpora(on.model, on.of_topic[1], *_pair(on)),
        lambda on: terms.compare_corpora(on.model, on.of_topic[1], *_pair(on)),
        HOW_TO_READ["compare_corpora"],
        applies=has_wordings,
        documents=lambda on, dot: (on.topic, _pair(on), [dot[0]]),
    ),
    View(
        "term_trends",
        "Terms that rise and fall",
        "topic",
        "topic/trends",
        lambda on: figures.term_trends(*on.of_topic),
        lambda on: terms.term_trends(*on.of_topic),
        HOW_TO_READ["term_trends"],
        applies=lambda on: has_wordings(on) and pairs.is_ordered(on.model),
        documents=_term_in_corpus,
    ),
    _heatmap_view("correlations", "Which corpora are alike in wording", "posterior"),
    _heatmap_view("field_correlations", "Likeness by the model's general rule", "field"),
    View(
        "distances_by_topic",
        "On which topics two corpora part",
        "all",
        "correlations/topics",
        lambda on: figures.distances_by_topic(on.model, on.results.labels, on.results.topics),
        lambda on: on.shown(distances.distances_by_topic(on.model)),
        lambda on: pairs_reading("distances_by_topic", on.model),
        applies=lambda on: on.n_corpora > 2,
        chooses=("topics",),
    ),
    View(
        "corpus_distances",
        "How far apart the corpora are",
        "all",
        "correlations/distances",
        lambda on: figures.corpus_distances(on.model),
        lambda on: distances.distances_of_each_kind(on.model),
        lambda on: pairs_reading("corpus_distances", on.model),
        applies=has_wordings,
    ),
    View(
        "corpus_graph",
        "Links between corpora",
        "both",
        "correlations/links",
        lambda on: figures.corpus_graph(on.model, on.topic),
        lambda on: pairs.corpus_edges(on.model, on.topic),
        HOW_TO_READ["corpus_graph"],
        applies=_has_field,
    ),
]
