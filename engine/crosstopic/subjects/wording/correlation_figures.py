"""Figures of which corpora are alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.drawing import theme
from crosstopic.drawing.theme import escape
from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.wording import correlations as tables

_LEAST_RANGE = 0.3  # so that correlations near zero stay pale, and are not stretched into a pattern


def correlation_heatmap(
    model: MTM,
    topic: int | None = None,
    kind: str = "posterior",
    *,
    corpora: Sequence[str] = (),
) -> go.Figure:
    """The paper's Figure 4, for one topic or (None) for all. `corpora` chooses two or more to show."""
    order = pd.Index(theme.chosen(tables.similarity_order(model, topic), corpora if len(corpora) > 1 else ()))
    pairs = tables.corpus_correlations(model, topic, kind)
    pairs = pairs[pairs["first"].isin(order) & pairs["second"].isin(order)].copy()
    pairs["grey"] = pairs["thin"] | pairs["borrowed"]
    cells = pd.concat([pairs, pairs.rename(columns={"first": "second", "second": "first"})], ignore_index=True)
    rows, columns = (order.get_indexer(cells[side]).tolist() for side in ("first", "second"))
    size = len(order)
    values, thin = np.full((2, size, size), np.nan)
    values[rows, columns], thin[rows, columns] = cells["correlation"].mask(cells["grey"]), cells["grey"]
    bar = {
        "thickness": 10,
        "len": 0.7,
        "outlinewidth": 0,
    }
    figure = theme.blank().add_heatmap(z=values, colorbar=bar, **_colour_range(model, pairs), **theme.CELLS)
    figure.add_trace(theme.grey_cells(thin))
    records = cells.to_dict("records")
    figure.add_trace(theme.cell_text(columns, rows, [_cell_text(cell, size) for cell in records], 13 - (size > 7) * 2))
    places = np.array([pd.Index(model.corpora_).get_indexer(cells[side]) for side in ("first", "second")]).T.tolist()
    figure.add_trace(theme.click_targets(columns, rows, [_cell_hover(cell) for cell in records], places))
    across, room = theme.column_axis(list(order), 48)
    down = theme.name_axis(order, 26) | {"range": [size - 0.5, -0.5], "tickfont": across.get("tickfont", {})}
    height = room + max(min(62 * size, 420), 15 * size)
    theme.at_least(figure, 190 + size * (42 if size <= 10 else 16))
    return theme.style(figure, height, xaxis=across, yaxis=down, hoverdistance=-1)


def outline_pair(heatmap: go.Figure, first: int, second: int) -> None:
    """Frame the two cells of a pair of corpora, given by their places on the model's corpus axis."""
    cells = heatmap.data[-1]
    for x, y, pair in zip(cells.x, cells.y, cells.customdata, strict=True):
        if {*pair} == {first, second}:
            heatmap.add_shape(type="rect", x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line_color=theme.PALETTE[1])


def _colour_range(model: MTM, pairs: pd.DataFrame) -> dict[str, Any]:
    """The diagonal and grey cells are left out of the range."""
    values = pairs["correlation"] if pairs["grey"].all() else pairs["correlation"][~pairs["grey"]]
    if model.estimator == "variational":
        return {"colorscale": theme.SEQUENTIAL, "zmin": values.min(), "zmax": max(values.max(), values.min() + 1e-3)}
    reach = max(values.abs().max(), _LEAST_RANGE)
    return {"colorscale": theme.DIVERGING, "zmin": -reach, "zmax": reach}


def _cell_text(cell: dict[Any, Any], size: int) -> str:
    number = f"{cell['correlation']:z.2f}".replace("-", "−") if size <= 10 and not cell["grey"] else ""
    return f"<b>{number}*</b>" if cell["stands_out"] else number


def _cell_hover(cell: dict[Any, Any]) -> str:
    names = theme.wrapped(f"{cell['first']} with {cell['second']}:")
    if cell["thin"]:
        return f"{names}<br>Too little evidence to tell"
    verdict = "Stands out from chance" if cell["stands_out"] else "May be chance"
    if cell["borrowed"]:
        verdict = "Too little evidence here: the value is borrowed"
    return f"{names} <b>{cell['correlation']:z.2f}</b> ({cell['low']:z.2f} to {cell['high']:z.2f})<br>{verdict}"


def corpus_graph(model: MTM, topic: int | None = None) -> go.Figure:
    """The links of the fitted field, with the corpora on a circle in the heatmap's order."""
    edges = tables.corpus_edges(model, topic)
    order = tables.similarity_order(model, topic)
    size = len(order)
    # Between two camps partial correlations swing widely, and can be large for a pair that is plainly unlike.
    starred = tables.corpus_correlations(model, topic).query("stands_out and correlation > 0")
    alike = set(map(frozenset, zip(starred["first"], starred["second"], strict=True)))
    edges = edges.assign(alike=[{a, b} in alike and weight > 0 for a, b, weight in edges.itertuples(index=False)])
    if len(edges) == size * (size - 1) // 2:
        edges = edges[edges["alike"] & (edges["weight"] > 0.1)].head(2 * size)
    angles = 2 * np.pi * np.arange(size) / size
    x, y = (dict(zip(order, part.tolist(), strict=True)) for part in (np.sin(angles), np.cos(angles)))
    thin = dict(zip(model.corpora_, tables.thin_corpora(model, topic), strict=True))
    figure = theme.blank()
    figure.add_traces(
        [
            {
                "x": [x[a], x[b]],
                "y": [y[a], y[b]],
                "mode": "lines",
                "hoverinfo": "skip",
                "line": _line(weight, is_alike),
            }
            for a, b, weight, is_alike in edges.itertuples(index=False)
        ]
    )
    colours = theme.corpus_colours(model.corpora_)
    figure.add_scatter(
        x=list(x.values()),
        y=list(y.values()),
        mode="markers",
        marker={"size": 18 if size <= 12 else 10, "color": [theme.FAINT if thin[v] else colours[v] for v in order]},
        hovertext=[escape(name) for name in order],
        hoverinfo="text",
    )
    names = theme.short_names(order, 26 if size <= 12 else 14)
    notes = [_node_label(name, angle, size > 12) for name, angle in zip(names, angles, strict=True)]
    wide = 1.2 + 0.06 * min(max(map(len, names)), 14)
    tall = 1.45 if size <= 12 else wide
    axes = {"xaxis": {"visible": False, "range": [-wide, wide]}}
    axes["yaxis"] = {"visible": False, "range": [-tall, tall], "scaleanchor": "x"}
    return theme.style(
        figure, 350 if size <= 12 else 420, annotations=notes, showlegend=False, margin={"t": 10}, **axes
    )


def _line(weight: float, alike: bool) -> dict[str, Any]:
    colour = theme.fade(theme.ACCENT, 0.65) if alike else theme.FAINT
    return {"color": colour, "width": 1 + 10 * max(weight, 0), "dash": "solid" if weight > 0 else "dot"}


def _node_label(name: str, angle: float, crowded: bool) -> dict[str, Any]:
    """Above or below its node, or along its spoke when there are many."""
    note = {"text": escape(name), "showarrow": False, "font": {"size": 11 if crowded else 13}}
    if not crowded:
        x, y = np.sin(angle), np.cos(angle)
        shift = {"xshift": (6 + 3 * min(len(name), 13)) * x, "yshift": 9 if y > -1e-9 else -9}
        return (
            note
            | shift
            | {"text": theme.wrapped(name, 14), "x": x, "y": y, "yanchor": "bottom" if y > -1e-9 else "top"}
        )
    radius = 1.14 + 0.034 * len(name)
    return note | {"x": radius * np.sin(angle), "y": radius * np.cos(angle), "textangle": np.degrees(angle) % 180 - 90}
