"""Every view, in the report's order. The pages, the report, Export and the commands draw these and no others."""

import weakref
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic import figures
from crosstopic.analysis import distances, effects, pairs, shares, terms, word_graph
from crosstopic.evaluation.curves import by_corpus, overall, summarise
from crosstopic.evaluation.verdicts import suggest_topics
from crosstopic.figures.curves import HOW_TO_READ as CURVE_CAPTIONS
from crosstopic.figures.effects import MOST_PANELS, predicted_shares
from crosstopic.figures.pairs import outline_pair
from crosstopic.figures.word_graph import HOW_TO_READ as GRAPH_CAPTION, HOW_TO_READ_SUPPORT, support_bars, with_choice
from crosstopic.models.apm.model import APM
from crosstopic.models.evidence import per_fit
from crosstopic.report.captions import HOW_TO_READ, heatmap_reading, pairs_reading
from crosstopic.report.results import Results
from crosstopic.report.views import Exhibit, Subject, View


def has_wordings(subject: Subject) -> bool:
    """Whether corpora can differ in wording here, as they cannot in a background topic."""
    return subject.n_corpora > 1 and (subject.topic is None or subject.topic < subject.model.n_topics)


def _has_field(subject: Subject) -> bool:
    return subject.n_corpora > 2 and has_wordings(subject)


def _has_graph(subject: Subject) -> bool:
    return subject.results.graphs is not None and not word_graph.empty_reason(subject.graphs, subject.of_topic[1])


def _pair(subject: Subject) -> tuple[str, str]:
    first, second = subject.pair or pairs.farthest_pair(*subject.of_topic)
    return first, second


def _edge(subject: Subject) -> tuple[str, ...]:
    return subject.terms or word_graph.best_edge(subject.graphs, subject.of_topic[1])


def _term_in_corpus(subject: Subject, point: list) -> tuple[int | None, list[str], list[str]]:
    term, corpus = point
    return subject.topic, [subject.model.corpora_[corpus]], [term]


def _heatmap(subject: Subject, kind: str) -> go.Figure:
    figure = figures.correlation_heatmap(subject.model, subject.topic, kind)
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
    )


@per_fit
def _graph_drawings(apm: APM) -> Callable[[int, int | None], go.Figure]:
    """Laying a graph out is slow, and choosing a word in it changes only the glow."""
    weak: Any = weakref.proxy(apm)  # or what is remembered of the model would keep it alive
    return lru_cache(20)(partial(figures.topic_graph, weak))


def _word_graph(subject: Subject) -> go.Figure:
    return with_choice(_graph_drawings(subject.graphs)(subject.of_topic[1], subject.n_edges), subject.terms)


def _drawn_edges(subject: Subject) -> pd.DataFrame:
    _, topic = subject.of_topic
    drawn = word_graph.drawn_graph(subject.graphs, topic, subject.n_edges)
    edges = word_graph.edge_table(subject.graphs, topic)
    return edges[list(map(drawn.has_edge, edges["source"], edges["target"]))]


def _effects(subject: Subject) -> pd.DataFrame:
    """The chosen effect comes first if it would otherwise not be drawn."""
    table = subject.shown(effects.effects_of(subject.model, subject.results.effects))
    chosen = np.array([effect == subject.effect for effect in zip(table["covariate"], table["change"], strict=True)])
    is_drawn = chosen.argmax() < MOST_PANELS * len(subject.results.topics)
    return table if is_drawn else pd.concat([table[chosen], table[~chosen]])


def _effects_reading(subject: Subject) -> str:
    n = len(_effects(subject)) // len(subject.results.topics)
    return HOW_TO_READ["covariate_effects"] + f" Of {n} effects, {MOST_PANELS} are drawn." * (n > MOST_PANELS)


def _predicted(subject: Subject) -> pd.DataFrame:
    covariate = (
        subject.effect[0]
        if subject.effect
        else _effects(subject)["covariate"].iloc[-1 if subject.results.effects.interactions else 0]
    )
    return effects.predicted_shares(subject.model, subject.results.effects, covariate, subject.of_topic[1])


def _curves(points: pd.DataFrame) -> go.Figure:
    suggestion = suggest_topics(points)
    return figures.perplexity_curves(points, band=(suggestion.low, suggestion.high) if suggestion else None)


VIEWS = [
    View(
        "topic_shares",
        "How much each corpus uses each topic",
        "all",
        "overview",
        lambda on: figures.topic_shares(on.model, on.results.labels, on.results.topics),
        lambda on: on.shown(shares.topic_shares(on.model)),
        HOW_TO_READ["topic_shares"],
        documents=lambda on, cell: (cell[0], [on.model.corpora_[cell[1]]], []),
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
    ),
    View(
        "share_intervals",
        "Share of each corpus",
        "topic",
        "topic/share",
        lambda on: figures.share_intervals(*on.of_topic),
        lambda on: shares.topic_shares(on.model).query(f"topic == {on.topic}"),
        HOW_TO_READ["share_intervals"],
        documents=lambda on, dot: (on.topic, [on.model.corpora_[dot[0]]], []),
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
    _heatmap_view("field_correlations", "Correlations of the fitted field", "field"),
    View(
        "distances_by_topic",
        "On which topics two corpora part",
        "all",
        "correlations/topics",
        lambda on: figures.distances_by_topic(on.model, on.results.labels, on.results.topics),
        lambda on: on.shown(distances.distances_by_topic(on.model)),
        lambda on: pairs_reading("distances_by_topic", on.model),
        applies=lambda on: on.n_corpora > 2,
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
    View(
        "covariate_effects",
        "What a column changes",
        "all",
        "effects",
        lambda on: figures.covariate_effects(_effects(on), on.results.labels),
        _effects,
        _effects_reading,
        applies=lambda on: on.results._effects is not None,
    ),
    View(
        "predicted_shares",
        "Predicted share",
        "topic",
        "effects/predicted",
        lambda on: predicted_shares(_predicted(on)),
        _predicted,
        HOW_TO_READ["predicted_shares"],
        applies=lambda on: on.results._effects is not None,
    ),
    View(
        "word_graph",
        "Word graph",
        "topic",
        "word_graphs/graph",
        _word_graph,
        _drawn_edges,
        GRAPH_CAPTION,
        applies=_has_graph,
    ),
    View(
        "word_support",
        "The corpora behind an edge",
        "topic",
        "word_graphs/support",
        lambda on: support_bars(on.graphs, on.topic, _edge(on)),
        lambda on: word_graph.corpus_support(on.graphs, on.topic, _edge(on)),
        lambda on: f"{' + '.join(_edge(on))}. {HOW_TO_READ_SUPPORT}",
        applies=lambda on: on.n_corpora > 1 and _has_graph(on),
    ),
    View(
        "perplexity_curves",
        "Held-out perplexity",
        "sweep",
        "number_of_topics/prediction",
        _curves,
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["perplexity_curves"],
    ),
    View(
        "perplexity_ratios",
        "Perplexity relative to pooled LDA",
        "sweep",
        "number_of_topics/prediction",
        lambda points: figures.perplexity_curves(points, relative=True),
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["perplexity_ratios"],
        applies=lambda points: set(points["model"]) > {"lda"},
    ),
    View(
        "quality_curves",
        "Coherence and exclusivity",
        "sweep",
        "number_of_topics",
        lambda points: figures.quality_curves(points),
        lambda points: overall(summarise(points)),
        CURVE_CAPTIONS["quality_curves"],
        applies=lambda points: "npmi" in points and set(points["model"]) != {"lda-per-corpus"},
    ),
    View(
        "corpus_perplexity_curves",
        "Perplexity in each corpus",
        "sweep",
        "number_of_topics",
        lambda points: figures.corpus_perplexity_curves(points),
        lambda points: by_corpus(summarise(points)),
        CURVE_CAPTIONS["corpus_perplexity_curves"],
        applies=lambda points: points["corpus"].nunique() > 1,
    ),
]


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
