"""Every figure of an analysis, each with its title, how to read it, and the numbers behind it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import pandas as pd
import plotly.graph_objects as go

from crosstopic import figures
from crosstopic.analysis import pairs, shares, terms, word_graph
from crosstopic.evaluation.curves import by_corpus, overall, summarise
from crosstopic.evaluation.verdicts import suggest_topics
from crosstopic.figures import curves
from crosstopic.figures import word_graph as graph_figures
from crosstopic.figures.reading import HOW_TO_READ, heatmap_reading
from crosstopic.report.results import Results
from crosstopic.report.spreadsheets import csv_bytes


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A figure, made when first asked for.

    name: the stem of its files.
    section: a topic's number, or the part of the report that it belongs to.
    extra: a further view that the Export page offers, and that the report and the folder leave out.
    label: the label of its topic, which its files carry.
    """

    name: str
    title: str
    section: int | Literal["overview", "sweep"]
    how_to_read: str
    draw: Callable[[], go.Figure]
    numbers: Callable[[], pd.DataFrame]
    extra: bool = False
    label: str = ""

    @cached_property
    def figure(self) -> go.Figure:
        return self.draw()

    def files(self, formats: Sequence[str] = ("svg", "png")) -> dict[str, bytes]:
        """The figure in each format, and its numbers as "csv"."""
        from crosstopic.figures.static import render  # matplotlib is slow to import

        numbers, heading = self.numbers(), self.label and f"Topic {self.label}"
        if self.label:
            numbers = numbers.assign(topic=self.section, label=self.label)
            numbers = numbers[list(dict.fromkeys(["topic", "label", *numbers]))]
        return {**render(self.figure, formats, heading), "csv": csv_bytes(numbers)}


def catalogue(results: Results) -> list[Exhibit]:
    """All figures, in the report's order."""
    listed = list(_overview(results))
    for topic in results.topics:
        for group in (_usage, _wording, _likeness, _word_graph):
            listed += [replace(exhibit, label=results.labels[topic]) for exhibit in group(results, topic)]
    return listed + ([] if results.sweep is None else curve_exhibits(results.sweep))


def exhibits(results: Results) -> list[Exhibit]:
    """The figures of the report and the folder: those that are not extra and have something to show."""
    return [exhibit for exhibit in catalogue(results) if not exhibit.extra and exhibit.figure.data]


def comparison(results: Results, topic: int, first: str, second: str) -> Exhibit:
    """Two corpora term by term. Of more than two, the user chooses which."""
    arguments = results.model, topic, first, second
    return Exhibit(
        f"topic_{topic}_compare_corpora",
        "Two corpora, term by term",
        topic,
        HOW_TO_READ["compare_corpora"],
        partial(figures.compare_corpora, *arguments),
        partial(terms.compare_corpora, *arguments),
        extra=len(results.model.corpora_) > 2,
        label=results.labels[topic],
    )


def curve_exhibits(points: pd.DataFrame) -> list[Exhibit]:
    suggestion, models = suggest_topics(points), set(points["model"])
    band = (suggestion.low, suggestion.high) if suggestion else None
    offered: list[tuple[str, str, Callable[..., go.Figure], Callable[..., pd.DataFrame], bool]] = [
        ("perplexity_curves", "Held-out perplexity", partial(curves.perplexity_curves, band=band), overall, True),
        (
            "perplexity_ratios",
            "Perplexity relative to pooled LDA",
            partial(curves.perplexity_curves, relative=True),
            overall,
            "lda" in models and len(models) > 1,
        ),
        (
            "quality_curves",
            "Coherence and exclusivity",
            curves.quality_curves,
            overall,
            "npmi" in points and models != {"lda-per-corpus"},
        ),
        (
            "corpus_perplexity_curves",
            "Perplexity in each corpus",
            curves.corpus_perplexity_curves,
            by_corpus,
            points["corpus"].nunique() > 1,
        ),
    ]
    summary = summarise(points)
    return [
        Exhibit(name, title, "sweep", curves.HOW_TO_READ[name], partial(draw, points), partial(rows, summary))
        for name, title, draw, rows, applies in offered
        if applies
    ]


def _overview(results: Results) -> Iterator[Exhibit]:
    model, labels, topics, chance = results.model, results.labels, results.topics, results.chance

    def shown(table: pd.DataFrame) -> pd.DataFrame:
        return results.labelled(table[table["topic"].isin(topics)])

    yield Exhibit(
        "topic_shares",
        "How much each corpus uses each topic",
        "overview",
        HOW_TO_READ["topic_shares"],
        partial(figures.topic_shares, model, labels, topics),
        lambda: shown(shares.topic_shares(model)),
    )
    if len(model.corpora_) == 2:
        yield Exhibit(
            "wording_distances",
            "How far apart the two corpora word each topic",
            "overview",
            HOW_TO_READ["wording_distances"],
            partial(figures.wording_distances, model, labels, topics, chance),
            lambda: shown(pairs.wording_distances(model, chance)),
        )
    yield from _likeness(results, None)


def _usage(results: Results, topic: int) -> Iterator[Exhibit]:
    model = results.model
    if len(model.corpora_) > 1:
        yield _of_topic(
            results,
            topic,
            "share_intervals",
            "Share of each corpus",
            lambda *_: shares.topic_shares(model).query(f"topic == {topic}"),
        )
    if shares.has_years(model):
        yield _of_topic(results, topic, "shares_over_time", "Share over time", shares.shares_over_time)


def _wording(results: Results, topic: int) -> Iterator[Exhibit]:
    model = results.model
    if len(model.corpora_) > 1:
        yield _of_topic(
            results,
            topic,
            "distinctive_terms",
            "Distinctive terms",
            lambda *_: terms.leading_terms(model, topic).query("log_ratio > 0"),
        )
        yield comparison(results, topic, *model.corpora_[:2])
    if pairs.is_ordered(model):
        yield _of_topic(results, topic, "term_trends", "Terms that rise and fall", terms.term_trends)


def _of_topic(results: Results, topic: int, name: str, title: str, table: Callable[..., pd.DataFrame]) -> Exhibit:
    """The figure `name`, where both it and its `table` take a model and a topic."""
    draw = partial(getattr(figures, name), results.model, topic)
    return Exhibit(
        f"topic_{topic}_{name}",
        title,
        topic,
        HOW_TO_READ[name],
        draw,
        partial(table, results.model, topic),
    )


def _likeness(results: Results, topic: int | None) -> Iterator[Exhibit]:
    model, chance = results.model, results.chance
    if len(model.corpora_) < 3 or (topic is not None and topic >= model.n_topics):
        return
    prefix, over = ("", ", over all topics") if topic is None else (f"topic_{topic}_", "")
    section: int | Literal["overview"] = "overview" if topic is None else topic
    for kind, name, title in (
        ("posterior", "correlations", "Which corpora are alike in wording"),
        ("field", "field_correlations", "Correlations of the fitted field"),
    ):
        arguments = model, topic, kind, chance
        draw, numbers = partial(figures.correlation_heatmap, *arguments), partial(pairs.corpus_pairs, *arguments)
        reading = heatmap_reading(model, topic, kind, chance)
        yield Exhibit(prefix + name, title + over, section, reading, draw, numbers, extra=kind == "field")
    yield Exhibit(
        f"{prefix}corpus_graph",
        f"Links between corpora{over}",
        section,
        HOW_TO_READ["corpus_graph"],
        partial(figures.corpus_graph, model, topic),
        partial(pairs.corpus_edges, model, topic),
        extra=topic is not None,
    )


def _word_graph(results: Results, topic: int) -> Iterator[Exhibit]:
    graphs = results.graphs
    if graphs is None or word_graph.empty_reason(graphs, topic):
        return

    def numbers() -> pd.DataFrame:
        drawn, edges = word_graph.drawn_graph(graphs, topic), word_graph.edge_table(graphs, topic)
        return edges[list(map(drawn.has_edge, edges["source"], edges["target"]))]

    yield Exhibit(
        f"topic_{topic}_word_graph",
        "Word graph",
        topic,
        graph_figures.HOW_TO_READ,
        lambda: graph_figures.word_graph_figure(word_graph.drawn_graph(graphs, topic), graphs.corpora_),
        numbers,
    )
