"""Figures of how corpora word one topic."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.analysis import terms as tables
from crosstopic.figures import theme
from crosstopic.figures.theme import escape

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_MOST_ROWS = 24
_MOST_GREY_DOTS = 600
_MOST_LABELS = 40


def distinctive_terms(model: "MTM", topic: int) -> go.Figure:
    """The terms that each corpus most surely says more than the others, with 95% intervals."""
    table = tables.leading_terms(model, topic).query("log_ratio > 0")
    if table.empty:
        return theme.empty("No term of this topic is said significantly more by one corpus.")
    table = table.groupby("corpus").head(max(_MOST_ROWS // table["corpus"].nunique(), 1)).reset_index(drop=True)
    colours = theme.corpus_colours(model.corpora_)
    names = dict(zip(model.corpora_, theme.short_names(model.corpora_, 28), strict=True))
    figure = theme.blank().add_scatter(
        x=table["log_ratio"].tolist(),
        y=table.index.tolist(),
        mode="markers",
        marker={"size": 10, "color": [colours[corpus] for corpus in table["corpus"]]},
        error_x=theme.error_bars(table["log_ratio"], table["low"], table["high"], theme.MUTED),
        hovertext=[
            f"<b>{escape(row.term)}</b> in {theme.wrapped(row.corpus)}<br>{_times(row, row.count, row.others_count)}"
            for row in table.itertuples()
        ],
        hoverinfo="text",
        customdata=[[row.term, model.corpora_.index(row.corpus)] for row in table.itertuples()],
    )
    reach = min(table["high"].max(), table["log_ratio"].max() + 1) + 0.1
    across = _ratio_axis(0, reach) | {"title": "Times as often as in the other corpora"}
    ticks = [
        f"{escape(names[row.corpus])} · <b>{escape(row.term[:30])}</b>"
        + f" ({row.count:,} to 0)" * (row.others_count == 0)
        for row in table.itertuples()
    ]
    down = theme.name_axis(table["term"]) | {"ticktext": ticks, "range": [len(table) - 0.5, -0.5]}
    return theme.style(figure, 90 + 21 * len(table), xaxis=across, yaxis=down)


def _times(row: Any, *counts: int) -> str:
    if min(counts) == 0:
        return f"{max(counts):,} times, against never"
    ratio, low, high = np.exp(np.sort(np.array([row.log_ratio, row.low, row.high]) * np.sign(row.log_ratio))[[1, 0, 2]])
    return f"{ratio:,.1f} times as often ({low:,.1f} to {high:,.1f})"


def _ratio_axis(low: float, high: float) -> dict[str, Any]:
    """An axis of natural logs, labelled as ratios."""
    base = 2 if high - low < 6 else 4
    powers = range(int(low / np.log(base)), int(0.97 * high / np.log(base)) + 1)
    ticks = [f"{base ** abs(power)}×" if power else "same" for power in powers]
    places = [power * np.log(base) for power in powers]
    return {"tickvals": places, "ticktext": ticks, "range": [low - 0.05, high], "showgrid": True, "zeroline": True}


def compare_corpora(model: "MTM", topic: int, first: str, second: str) -> go.Figure:
    """Two corpora term by term within a topic: how often a term is said, and how much more by which."""
    table = tables.compare_corpora(model, topic, first, second)
    table["rate"] = (table["first_rate"] + table["second_rate"]) / 2
    common = table["rate"].rank(ascending=False, method="first") <= _MOST_GREY_DOTS
    table = table[(common | table["significant"]) & (table["rate"] > 1e-4)]
    if table.empty:
        return theme.empty("These two corpora use the topic too little to compare.")
    table = table.assign(x=np.log10(table["rate"]), y=table["log_ratio"])
    colours, names = theme.corpus_colours(model.corpora_), theme.short_names([first, second], 28)
    if len(colours) > len(theme.PALETTE):  # neighbours on the long ramp cannot be told apart
        colours = {first: theme.ACCENT, second: theme.WARM}
    sure = table["significant"]
    figure = theme.blank()
    for rows, name, colour in (
        (table[sure & (table["y"] > 0)], f"More in {escape(names[0])}", colours[first]),
        (table[sure & (table["y"] < 0)], f"More in {escape(names[1])}", colours[second]),
        (table[~sure], "May be chance", theme.FAINT),
    ):
        figure.add_trace(_term_dots(rows, name, colour, names))
    reach = max(table["y"].abs().max() + 0.4, 1.5)
    room = 0.09 * max(np.ptp(table["x"]), 1)  # for half of a long label
    left, right = table["x"].min() - room, table["x"].max() + room
    labelled = _spaced_labels(table, right - left, 2 * reach)
    words = [f"<b>{escape(row.term)}</b>" if row.significant else escape(row.term) for row in labelled.itertuples()]
    text = {"text": words, "textposition": "top center", "hoverinfo": "skip"}
    figure.add_scatter(
        x=labelled["x"].tolist(), y=(labelled["y"] + 0.015 * reach).tolist(), mode="text", showlegend=False, **text
    )
    rates = [step * 10.0**power for power in range(-4, 0) for step in (1, 3)]
    across = {"tickvals": np.log10(rates).tolist(), "ticktext": [f"{100 * rate:g}%" for rate in rates]}
    title = {"title": "Share of the topic's words, averaged over the two", "range": [left, right], "zeroline": False}
    above, below = (escape(name) for name in theme.short_names([first, second], 20))
    down = _ratio_axis(-reach, reach) | {"title": f"← more in {below}  ·  more in {above} →"}
    return theme.style(figure, 480, xaxis=across | title, yaxis=down, showlegend=True)


def _term_dots(rows: pd.DataFrame, name: str, colour: str, corpora: list[str]) -> go.Scatter:
    first, second = map(escape, corpora)
    hover = [
        f"<b>{escape(row.term)}</b><br>{first}: {row.first_rate:.2%}, {second}: {row.second_rate:.2%}<br>"
        + _times(row, row.first_count, row.second_count)
        for row in rows.itertuples()
    ]
    marker = {"color": colour, "size": 6 if colour == theme.FAINT else 9}
    points = {"x": rows["x"].tolist(), "y": rows["y"].tolist(), "customdata": [[term] for term in rows["term"]]}
    return go.Scatter(name=name, mode="markers", marker=marker, hovertext=hover, hoverinfo="text", **points)


def _spaced_labels(table: pd.DataFrame, width: float, height: float) -> pd.DataFrame:
    """The surest terms and the commonest, leaving out any whose label would cover an earlier one."""
    sure = table[table["significant"]]
    sure = sure.loc[np.minimum(sure["low"].abs(), sure["high"].abs()).sort_values(ascending=False).index]
    boxes: dict[int, tuple[float, float, float]] = {}
    for row in pd.concat([sure, table.nlargest(15, "rate")]).itertuples():
        x, y, half = row.x / width * 680, row.y / height * 420, 3.6 * len(row.term) + 3  # in pixels of a saved figure
        if len(boxes) < _MOST_LABELS and all(abs(x - a) > half + w or abs(y - b) > 15 for a, b, w in boxes.values()):
            boxes[row.Index] = x, y, half
    return table.loc[list(boxes)]
