"""The views of the words that depend on each other."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from crosstopic import figures
from crosstopic.analysis import word_graph
from crosstopic.analysis.edge_use import edges_by_corpus
from crosstopic.figures import corpus_graphs
from crosstopic.figures.word_graph import HOW_TO_READ as GRAPH_CAPTION, HOW_TO_READ_SUPPORT, support_bars, with_choice
from crosstopic.models.apm.model import APM
from crosstopic.models.evidence import per_fit
from crosstopic.report.views import Subject, View


def _has_graph(subject: Subject) -> bool:
    return subject.results.graphs is not None and not word_graph.empty_reason(subject.graphs, subject.of_topic[1])


def _edge(subject: Subject) -> tuple[str, ...]:
    return subject.terms or word_graph.best_edge(subject.graphs, subject.of_topic[1])


@per_fit
def _graph_drawings(apm: APM) -> Callable[[int, int | None], go.Figure]:
    """Laying a graph out is slow, and choosing a word in it changes only the glow."""
    weak: Any = weakref.ref(apm)  # or what is remembered of the model would keep it alive
    return lru_cache(20)(lambda topic, n_edges: figures.topic_graph(weak(), topic, n_edges))


def _word_graph(subject: Subject) -> go.Figure:
    return with_choice(_graph_drawings(subject.graphs)(subject.of_topic[1], subject.n_edges), subject.terms)


def _drawn_edges(subject: Subject) -> pd.DataFrame:
    _, topic = subject.of_topic
    drawn = word_graph.drawn_graph(subject.graphs, topic, subject.n_edges)
    edges = word_graph.edge_table(subject.graphs, topic)
    return edges[list(map(drawn.has_edge, edges["source"], edges["target"]))]


def _use(subject: Subject) -> pd.DataFrame:
    return edges_by_corpus(subject.model, subject.graphs, subject.of_topic[1], subject.pair)


VIEWS = [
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
        "corpus_word_graphs",
        "Word graph by corpus",
        "topic",
        "word_graphs/corpora",
        lambda on: corpus_graphs.corpus_graphs(
            word_graph.drawn_graph(on.graphs, on.topic, on.n_edges), _use(on), figures.corpus_colours(on.model.corpora_)
        ),
        _use,
        corpus_graphs.HOW_TO_READ,
        applies=lambda on: bool(on.pair) and _has_graph(on),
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
]
