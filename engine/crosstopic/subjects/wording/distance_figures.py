"""Figures of how far apart corpora are."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.drawing import theme
from crosstopic.drawing.theme import escape
from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.topics.labels import topic_labels
from crosstopic.subjects.wording import correlations as pair_tables, distances as tables

MOST_PAIRS = 45
"""Beyond ten corpora, figures show only each corpus with its neighbour in the heatmap's order."""


def corpus_distances(model: MTM, topic: int | None = None, kind: str | None = None) -> go.Figure:
    """Each pair's distance with its interval, nearest first. By default a panel for each kind."""
    kinds = list(tables.KINDS) if kind is None else [kind]
    panels = [_shown_pairs(model, tables.corpus_distances(model, topic, name)) for name in kinds]
    order = panels[0].sort_values(["thin", "distance"], kind="stable").index
    figure = theme.blank()
    layout: dict[str, Any] = {}
    for number, (name, table) in enumerate(zip(kinds, panels, strict=True)):
        suffix, table = str(number + 1) if number else "", table.loc[order]
        points = [[model.corpora_.index(row.first), model.corpora_.index(row.second)] for row in table.itertuples()]
        figure.add_trace(_dots(table, _pair_names(model, table), points).update(xaxis=f"x{suffix}", yaxis=f"y{suffix}"))
        domain = [number / len(kinds), (number + 1) / len(kinds) - 0.04]
        layout[f"xaxis{suffix}"] = _distance_axis(table) | {"domain": domain, "anchor": f"y{suffix}"}
        layout[f"xaxis{suffix}"] |= {"title": tables.KINDS[name], "side": "top"}  # or many rows would hide the title
        layout[f"yaxis{suffix}"] = _rows(_pair_names(model, table)) | {
            "anchor": f"x{suffix}",
            "showticklabels": not number,
        }
    return theme.style(figure.update_layout(layout), _height(len(order)), showlegend=False)


def _one_pair_by_topic(model: MTM, labels: Sequence[str], topics: Sequence[int]) -> go.Figure:
    """A dot for each topic, farthest first."""
    table = tables.distances_by_topic(model)
    table = table[table["topic"].isin(topics)].sort_values(["thin", "distance"], ascending=[True, False])
    names = [labels[topic] for topic in table["topic"]]
    figure = theme.blank().add_trace(_dots(table, names, [[topic] for topic in table["topic"]]))
    across = _distance_axis(table) | {"title": "Distance in wording"}
    return theme.style(figure, _height(len(table)), xaxis=across, yaxis=_rows(names), showlegend=False)


def distances_by_topic(
    model: MTM, labels: Sequence[str] | None = None, topics: Sequence[int] | None = None
) -> go.Figure:
    """Pairs of corpora against topics: on which topics two corpora part in their wording."""
    labels = labels or topic_labels(model)
    topics = [topic for topic in (range(model.n_topics) if topics is None else topics) if topic < model.n_topics]
    if not topics:
        return theme.empty("Every topic is hidden.")
    if len(model.corpora_) == 2:
        return _one_pair_by_topic(model, labels, topics)
    pairs = _shown_pairs(model, tables.corpus_distances(model)).sort_values(["thin", "distance"], kind="stable")
    columns = [tables.corpus_distances(model, topic).loc[pairs.index] for topic in topics]
    value, sure, thin = (np.array([table[name] for table in columns]).T for name in ("distance", "significant", "thin"))
    names, shape = _pair_names(model, pairs), value.shape
    top = max(np.quantile(value[sure], 0.95), 1e-3) if sure.any() else 1.0  # one far pair must not pale the others
    bar = {"thickness": 10, "lenmode": "pixels", "len": 140, "y": 1, "yanchor": "top", "outlinewidth": 0}
    colours = {"colorscale": theme.APART, "zmin": 0, "zmax": top, "colorbar": bar, "showscale": bool(sure.any())}
    figure = theme.blank().add_heatmap(z=np.where(sure, value, np.nan), **colours, **theme.CELLS)
    figure.add_trace(theme.grey_cells(thin))
    down, across = np.indices(shape).reshape(2, -1).tolist()
    if len(topics) <= 20:
        figure.add_trace(
            theme.cell_text(across, down, np.where(sure, np.char.mod("%.2f", value), "").ravel().tolist(), 12)
        )
    rows = [list(table.itertuples()) for table in columns]
    cells = [(topics[x], rows[x][y], names[y]) for y, x in zip(down, across, strict=True)]
    hover = [f"{escape(labels[topic])}<br>{_hover(name, row)}" for topic, row, name in cells]
    points = [[topic, model.corpora_.index(row.first), model.corpora_.index(row.second)] for topic, row, _ in cells]
    figure.add_trace(theme.click_targets(across, down, hover, points))
    heads, room = theme.column_axis([labels[topic] for topic in topics])
    return theme.style(figure, room + _height(len(names)) - 60, xaxis=heads, yaxis=_rows(names), hoverdistance=-1)


def _shown_pairs(model: MTM, table: pd.DataFrame) -> pd.DataFrame:
    if len(table) <= MOST_PAIRS:
        return table
    neighbours = set(map(frozenset, pairwise(pair_tables.similarity_order(model))))
    return table[[frozenset(pair) in neighbours for pair in zip(table["first"], table["second"], strict=True)]]


def _pair_names(model: MTM, table: pd.DataFrame) -> list[str]:
    short = dict(zip(model.corpora_, theme.short_names(model.corpora_, 24), strict=True))
    return [f"{short[row.first]} · {short[row.second]}" for row in table.itertuples()]


def _dots(table: pd.DataFrame, names: list[str], points: list[list[int]]) -> go.Scatter:
    value, low, high = (table[name].mask(table["thin"]) for name in ("distance", "low", "high"))
    return go.Scatter(
        x=value.tolist(),
        y=list(range(len(table))),
        mode="markers",
        marker={"size": 10, "color": [theme.WARM if sure else theme.MUTED for sure in table["significant"]]},
        error_x=theme.error_bars(value, low, high, theme.MUTED),
        hovertext=[_hover(name, row) for name, row in zip(names, table.itertuples(), strict=True)],
        hoverinfo="text",
        customdata=points,
    )


def _hover(name: str, row: Any) -> str:
    if row.thin:
        return f"{escape(name)}<br>Too little evidence to tell"
    verdict = "More than chance" if row.significant else "Too little evidence of a difference"
    return f"{escape(name)}: <b>{row.distance:z.2f}</b> ({row.low:z.2f} to {row.high:z.2f})<br>{verdict}"


def _distance_axis(table: pd.DataFrame) -> dict[str, Any]:
    """One wide interval must not flatten all."""
    known = table[~table["thin"]]
    top = max(min(known["high"].max(), 1.6 * known["distance"].abs().max() + 0.02), 0.01) if len(known) else 1.0
    bottom = max(min(known["low"].min(), 0), -top) if len(known) else 0.0
    return {"range": [bottom - 0.04 * top, 1.04 * top], "showgrid": True, "zeroline": True}


def _rows(names: list[str]) -> dict[str, Any]:
    return theme.name_axis(names, 52) | {"range": [len(names) - 0.5, -0.5]}


def _height(rows: int) -> int:
    return 90 + rows * (34 if rows <= 10 else 24)
