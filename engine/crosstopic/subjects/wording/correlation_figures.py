"""Figures of which corpora are alike."""

import textwrap
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.drawing import theme
from crosstopic.drawing.theme import escape
from crosstopic.errors import SettingError
from crosstopic.models.comparison import compared
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.stats.distances import as_correlation
from crosstopic.subjects.drawn import with_rows
from crosstopic.subjects.topics.labels import topic_labels
from crosstopic.subjects.wording import correlations as tables

_PALEST_END = 0.8  # the scale reaches at least this low, so that noise is never stretched into a pattern
_PAGE = 900  # pixels for the panels
_BAR = {"thickness": 10, "lenmode": "pixels", "len": 150, "y": 1, "yanchor": "top", "outlinewidth": 0}
_ONE_CORPUS = "A heatmap compares corpora, so choose at least two."
_MOST_TARGETS = 4000  # cells that can be hovered one by one. A browser takes seconds to draw many more


def correlation_overview(
    model: MTM, labels: Sequence[str] | None = None, topics: Sequence[int] | None = None, corpora: Sequence[str] = ()
) -> go.Figure:
    """Every topic's heatmap side by side, on one scale and with one order of corpora. The most dividing come first."""
    order, labels = _order(model, corpora), labels or topic_labels(model)
    if len(order) < 2:
        return theme.empty(_ONE_CORPUS)
    panels: list[int | None] = [None, *tables.dividing_topics(model, topics)]
    size, places = len(order), pd.Index(model.corpora_).get_indexer(order)
    cell = float(np.clip(150 / size, min(11, 280 / size), 40))
    gap, head = int(np.ceil(16 / cell)), int(np.ceil(46 / cell))
    across = int(min(max(_PAGE // ((size + gap) * cell), 1), len(panels)))
    corners = [(place % across * (size + gap), place // across * (size + head)) for place in range(len(panels))]
    values, thin = np.full((2, corners[-1][1] + size, across * (size + gap) - gap), np.nan)
    marks, targets, notes = [], [], []
    step = 1 if len(panels) * size**2 <= _MOST_TARGETS else -(-size // 3)
    for topic, (left, top) in zip(panels, corners, strict=True):
        found, title = compared(model, topic), "All topics" if topic is None else labels[topic]
        cells, diagonal = as_correlation(found.distance[np.ix_(places, places)]), np.eye(size, dtype=bool)
        values[top : top + size, left : left + size] = np.where(diagonal, np.nan, cells)
        thin[top : top + size, left : left + size] = np.where(diagonal, np.nan, np.isnan(cells))
        marks += (np.argwhere(found.significant[np.ix_(places, places)]) + np.array([top, left])).tolist()
        for row, column in product(range(step // 2, size, step), repeat=2):
            hover = f"<b>{theme.wrapped(title)}</b>"
            if row != column and step == 1:
                value = "too little text to tell" if np.isnan(cells[row, column]) else f"{cells[row, column]:.2f}"
                hover += f"<br>{escape(order[row])} and {escape(order[column])}: {value}"
            targets.append((left + column, top + row, hover, [-1 if topic is None else topic]))
        lines = textwrap.wrap(title, max(int((size + gap) * cell / 7.6), 12), max_lines=2, placeholder="…")
        place = {"x": left - 0.5, "y": top - 0.5, "xanchor": "left", "yanchor": "bottom", "align": "left"}
        notes.append({"text": "<br>".join(map(escape, lines)), "showarrow": False, "font": {"size": 12}} | place)

    gaps = {"xgap": float(cell > 8), "ygap": float(cell > 8)}
    figure = theme.blank().add_heatmap(z=values.round(3), **_scale(model), **theme.CELLS | gaps)
    figure.add_trace(theme.grey_cells(thin).update(gaps))
    rim = {"width": 0.8, "color": "white"}  # for a dark page
    dots = {"size": min(6, cell / 2.1), "color": "#2B303B", "line": rim}
    y, x = np.array(marks, int).reshape(-1, 2).T
    figure.add_scatter(x=x, y=y, mode="markers", marker=dots, hoverinfo="skip", showlegend=False)
    figure.add_trace(theme.click_targets(*zip(*targets, strict=True)))
    names = [escape(name) for name in theme.short_names(order, 16)] if cell >= 9 else []
    font = {"size": min(12, int(cell) - 1) if names else 12}

    def axis(starts: list[int]) -> dict[str, Any]:
        ticks = {
            "tickvals": [start + v for start in starts for v in range(len(names))],
            "ticktext": names * len(starts),
        }
        return theme.name_axis([]) | ticks | {"tickfont": font}

    xaxis = axis([left for left, _ in corners[:across]]) | {"side": "top", "tickangle": -90}
    yaxis = axis([top for _, top in corners[::across]]) | {"range": [len(values) - 0.5, -head - 0.5]}
    xaxis["range"], room = [-0.5, values.shape[1] - 0.5], 7 * max(map(len, names), default=0)
    narrowest = max(0.85 * cell, min(cell, font["size"] + 1))  # a column must hold its name
    theme.at_least(figure, values.shape[1] * narrowest + room + 150)
    height = round((len(values) + head) * cell) + room + 40
    margin = {"l": room + 22, "t": room + 22, "r": 126}  # Plotly draws all again if it has to widen one
    theme.style(figure, height, xaxis=xaxis, yaxis=yaxis, annotations=notes, hoverdistance=-1, margin=margin)
    return with_rows(figure, _among(tables.correlations_of(model, panels), order))


def _among(pairs: pd.DataFrame, corpora: Sequence[str]) -> pd.DataFrame:
    return pairs[pairs[["first", "second"]].isin(list(corpora)).all(axis=1)]


def correlation_heatmap(
    model: MTM, topic: int | None = None, kind: str = "wording", *, corpora: Sequence[str] = ()
) -> go.Figure:
    """One topic's heatmap, or (None) that of all. kind="posterior" is the paper's Figure 4. `corpora` chooses some."""
    pairs = _among(tables.corpus_correlations(model, topic, kind), _order(model, corpora))
    if len(order := pd.Index(_order(model, corpora))) < 2:
        return theme.empty(_ONE_CORPUS)
    cells = pd.concat([pairs, pairs.rename(columns={"first": "second", "second": "first"})], ignore_index=True)
    rows, columns = (order.get_indexer(cells[side]).tolist() for side in ("first", "second"))
    size, records = len(order), cells.to_dict("records")
    values, thin = np.full((2, size, size), np.nan)
    values[rows, columns], thin[rows, columns] = cells["correlation"].mask(cells["thin"]), cells["thin"]

    scale = _scale(model) if kind == "wording" else _scale_of_departures(model, cells["correlation"])
    figure = theme.blank().add_heatmap(z=values, **scale, **theme.CELLS).add_trace(theme.grey_cells(thin))
    figure.add_trace(theme.cell_text(columns, rows, [_cell_text(cell, size) for cell in records], 13 - (size > 7) * 2))
    places = np.array([pd.Index(model.corpora_).get_indexer(cells[side]) for side in ("first", "second")]).T.tolist()
    figure.add_trace(theme.click_targets(columns, rows, [_cell_hover(cell) for cell in records], places))
    across, room = theme.column_axis(list(order), 48)
    down = theme.name_axis(order, 26) | {"range": [size - 0.5, -0.5], "tickfont": across.get("tickfont", {})}
    height = room + max(min(62 * size, 420), 15 * size, 200)
    theme.at_least(figure, 190 + size * (42 if size <= 10 else 16))
    pairs = pairs.assign(correlation=pairs["correlation"].mask(pairs["thin"]))
    drawn = pairs if kind == "wording" else pairs.drop(columns=["low", "high", "significant"])
    return with_rows(theme.style(figure, height, xaxis=across, yaxis=down, hoverdistance=-1), drawn)


def distances_by_topic(
    model: MTM, labels: Sequence[str] | None = None, topics: Sequence[int] | None = None, pair: Sequence[str] = ()
) -> go.Figure:
    """On which topics a pair of corpora parts: its correlation in each. By default the pair that is least alike."""
    table = tables.pair_by_topic(model, pair or tables.farthest_pair(model, None), topics)
    if table.empty:
        return theme.empty("Every topic is hidden.")
    names = [(labels or topic_labels(model))[topic] for topic in table["topic"]]
    figure = theme.blank().add_scatter(
        x=table["correlation"].tolist(),
        y=table.index.tolist(),
        mode="markers",
        marker={"size": 10, "color": np.where(table["significant"], theme.WARM, theme.ACCENT).tolist()},
        error_x=theme.error_bars(table["correlation"], table["low"], table["high"], theme.MUTED),
        hovertext=[_cell_hover(cell) for cell in table.to_dict("records")],
        hoverinfo="text",
        customdata=[[topic] for topic in table["topic"]],
    )
    for row in table.index[table["thin"]]:
        figure.add_annotation(
            x=1, y=row, text="too little text to tell", showarrow=False, xanchor="right", font={"color": theme.GREY}
        )
    overall = _among(tables.correlations_of(model, [None]), [table["first"][0], table["second"][0]]).dropna(
        subset="low"
    )
    title = f"Correlation of {escape(table['first'][0])} and {escape(table['second'][0])} (1 = same)"
    for cell in overall.itertuples():
        title += f"<br>All topics: {cell.correlation:.2f} ({cell.low:.2f} to {cell.high:.2f})"
    low = min(_lowest(model), table["correlation"].fillna(1).min()) - 0.1
    across = {"title": title, "range": [max(low, 0), 1.01], "showgrid": True, "side": "top"}
    down = theme.name_axis(names, 44) | {"range": [len(names) - 0.5, -0.5]}
    theme.style(figure, 120 + len(names) * (32 if len(names) <= 12 else 22), xaxis=across, yaxis=down)
    return with_rows(figure, pd.concat([overall, table]))


def _order(model: MTM, corpora: Sequence[str]) -> list[str]:
    if len(model.corpora_) < 2:
        raise SettingError("A heatmap needs at least two corpora. Add one, or group the documents by a column.")
    return theme.chosen(tables.similarity_order(model), corpora)


@remembered
def _lowest(model: MTM) -> float:
    """The dark end of the scale for all topics of a fit. Only differences that are sure can lower it."""
    found = [compared(model, topic) for topic in (None, *range(model.n_topics))]
    sure = as_correlation(np.concatenate([one.distance[one.significant] for one in found]))
    return min(_PALEST_END, np.floor(20 * np.quantile(sure, 0.05)) / 20) if len(sure) else _PALEST_END


def _scale(model: MTM) -> dict[str, Any]:
    colours = [(0.0, theme.fade(theme.WARM, 0.9)), (1.0, theme.fade(theme.WARM, 0.03))]
    ticks = np.linspace(_lowest(model), 1, 3)
    words = [f"{ticks[0]:.2f} or less", f"{ticks[1]:.2f}", "1: the same"]
    return {
        "colorscale": colours,
        "zmin": ticks[0],
        "zmax": 1,
        "colorbar": _BAR | {"tickvals": ticks, "ticktext": words},
    }


def _scale_of_departures(model: MTM, values: pd.Series) -> dict[str, Any]:
    if model.estimator == "variational":  # all its pairs correlate highly
        ends = {"zmin": values.min(), "zmax": max(values.max(), values.min() + 1e-3)}
        return {"colorscale": theme.SEQUENTIAL, "colorbar": _BAR} | ends
    reach = max(values.abs().max(), 0.3)
    return {"colorscale": theme.DIVERGING, "zmin": -reach, "zmax": reach, "colorbar": _BAR}


def _cell_text(cell: dict[Any, Any], size: int) -> str:
    number = (
        f"{cell['correlation']:z.2f}".replace("-", "−") if size <= tables.MOST_NUMBERED and not cell["thin"] else ""
    )
    return f"<b>{number}•</b>" if cell["significant"] else number


def _cell_hover(cell: dict[Any, Any]) -> str:
    names = theme.wrapped(f"{cell['first']} and {cell['second']}:")
    if cell["thin"]:
        return f"{names}<br>too little text to tell"
    if np.isnan(cell["low"]):
        return f"{names} <b>{cell['correlation']:z.2f}</b>"
    verdict = "The difference is significant" if cell["significant"] else "Too little evidence of a difference"
    return f"{names} <b>{cell['correlation']:.2f}</b> ({cell['low']:.2f} to {cell['high']:.2f})<br>{verdict}"


def outline_pair(heatmap: go.Figure, first: int, second: int) -> None:
    """Frame the two cells of a pair of corpora, given by their places on the model's corpus axis."""
    cells = heatmap.data[-1]
    for x, y, pair in zip(cells.x, cells.y, cells.customdata, strict=True):
        if {*pair} == {first, second}:
            heatmap.add_shape(type="rect", x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line_color=theme.ACCENT)
