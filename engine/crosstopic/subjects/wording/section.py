"""How alike the corpora's wordings are, in the pages and the report."""

from functools import partial

import plotly.graph_objects as go

from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.corpora.tables import sample_sentence
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit, Section, Tables, View, by_topic
from crosstopic.subjects.wording import correlation_figures, correlations as pairs, distance_figures, distances

_RESCALED = (
    "Stronger blue: two corpora depart from the shared wording more alike. The paper's estimator makes every pair "
    "correlate highly, so colours are rescaled from the lowest pair to the highest, and only the order counts."
)


_CORPUS_DISTANCES = (
    "How far apart two corpora are, with 95% intervals. Two samples of one source would be at 0, whatever "
    "their sizes. Grey, or no dot: too little evidence of a difference."
)
_CORRELATION_HEATMAP = (
    "Blue: two corpora depart from the shared wording in the same direction. Orange: in opposite directions. "
    "Values are relative to the corpora loaded."
)
_DISTANCES_BY_TOPIC = (
    "Orange marks the topics that two corpora word differently, with their distance. A blank cell has too "
    "little evidence of a difference, and a grey one too little text to test."
)
_WORDING_DISTANCES = (
    "How far apart the two corpora word each topic, with 95% intervals. Two samples of one source would be at "
    "0, whatever their sizes. Grey: too little evidence of a difference."
)


def heatmap_reading(model: MTM, topic: int | None, kind: str) -> str:
    cells = pairs.corpus_correlations(model, topic, kind)
    if (cells["thin"] | cells["borrowed"]).all():
        return (
            "Too little evidence: no pair can be measured here. Fewer topics or more units would give each cell more."
        )
    scale = _RESCALED if model.estimator == "variational" else _CORRELATION_HEATMAP
    view = " These are the correlations of the fitted field, before any one term is seen." * (kind == "field")
    grey = "too little evidence" + ", so the value would only be borrowed from other topics" * (topic is not None)
    return f"{scale}{view} A star: beyond chance. Grey: {grey}."


def pairs_reading(reading: str, model: MTM) -> str:
    size = len(model.corpora_)
    some = " Of so many pairs, this shows each corpus with its neighbour in the heatmap. The table has all."
    return reading + some * (size * (size - 1) // 2 > distance_figures.MOST_PAIRS)


def _has_field(on: Exhibit) -> bool:
    return on.n_corpora > 2 and on.has_wordings


def _heatmap(on: Exhibit, kind: str) -> go.Figure:
    figure = correlation_figures.correlation_heatmap(on.model, on.topic, kind, corpora=on.corpora)
    if on.pair:
        correlation_figures.outline_pair(figure, *map(on.model.corpora_.index, on.pair))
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


def _tables(results: Results, full_text: bool) -> Tables:
    model, fields, tables = results.model, [None, *range(results.model.n_topics)], {}
    if len(model.corpora_) > 1:
        tables["corpus_distances"] = distances.distances_of_each_kind(model)
        tables["distances_by_topic"] = distances.distances_by_topic(model)
    if len(model.corpora_) > 2:
        tables["correlations"] = by_topic(fields, lambda topic: pairs.corpus_correlations(model, topic))
        tables["field_correlations"] = by_topic(fields, lambda topic: pairs.corpus_correlations(model, topic, "field"))
        tables["corpus_edges"] = by_topic(fields, lambda topic: pairs.corpus_edges(model, topic))
    return tables


def _methods(results: Results) -> list[str]:
    size = len(results.model.corpora_)
    apart = (
        "Distances between corpora leave out each unit's product with itself, so that they do not depend on size "
        "(compare Gentzkow et al., 2019), and were tested against the same shuffles at a family-wise level of 5%."
    )
    alike = "Likeness is the correlation of each topic's posterior covariance, with intervals from a wild bootstrap."
    given = "Intervals and tests take the fitted topics as given."
    return [*[apart] * (size > 1), *[alike] * (size > 2), sample_sentence(results.counts), given]


_VIEWS = [
    _heatmap_view("correlations", "Which corpora are alike in wording", "posterior"),
    _heatmap_view("field_correlations", "Likeness by the model's general rule", "field"),
    View(
        "distances_by_topic",
        "On which topics two corpora part",
        "all",
        "correlations/topics",
        lambda on: distance_figures.distances_by_topic(on.model, on.results.labels, on.results.topics),
        lambda on: on.shown(distances.distances_by_topic(on.model)),
        lambda on: pairs_reading(_WORDING_DISTANCES if on.n_corpora == 2 else _DISTANCES_BY_TOPIC, on.model),
        applies=lambda on: on.has_wordings,
        chooses=("topics",),
    ),
    View(
        "corpus_distances",
        "How far apart the corpora are",
        "all",
        "correlations/distances",
        lambda on: distance_figures.corpus_distances(on.model),
        lambda on: distances.distances_of_each_kind(on.model),
        lambda on: pairs_reading(_CORPUS_DISTANCES, on.model),
        applies=lambda on: on.has_wordings,
    ),
    View(
        "corpus_graph",
        "Links between corpora",
        "both",
        "correlations/links",
        lambda on: correlation_figures.corpus_graph(on.model, on.topic),
        lambda on: pairs.corpus_edges(on.model, on.topic),
        "A blue line joins two corpora that are alike beyond chance, and stay so once all the others are allowed "
        "for. Thicker is stronger. A grey link is one of the model's that may be chance, dotted if it is "
        "negative.",
        applies=_has_field,
    ),
]
SECTION = Section(60, _VIEWS, _tables, _methods)
