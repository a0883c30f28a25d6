"""The figure of terms that rise and fall along a sequence of corpora."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.analysis import terms as tables
from crosstopic.figures import theme
from crosstopic.figures.theme import escape

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM


def term_trends(model: "MTM", topic: int) -> go.Figure:
    """The terms that most surely rise and fall along corpora that form a sequence, such as years."""
    table = tables.term_trends(model, topic)
    if table.empty:
        return theme.empty("Too few corpora use this topic enough to show a trend.")
    table = table.assign(place=pd.Index(model.corpora_).get_indexer(table["corpus"]))[~table["thin"]]
    panels = list(table.groupby("direction", sort=False))
    figure, notes = theme.blank(), []
    layout: dict[str, Any] = {}
    for number, (direction, rows) in enumerate(panels):
        suffix, top = str(number + 1) if number else "", 1.08 * rows["rate"].max()
        lines = [line for _, line in rows.groupby("term", sort=False)]
        colours = [
            theme.PALETTE[place] if line["significant"].all() else theme.MUTED for place, line in enumerate(lines)
        ]
        figure.add_traces([_line(line, colour, suffix) for line, colour in zip(lines, colours, strict=True)])
        notes += _end_labels(rows, top, colours, suffix)
        domain = [1 - (number + 1) / len(panels), 1 - number / len(panels) - 0.06]
        down = {"domain": domain, "anchor": f"x{suffix}", "range": [0, top], "tickformat": "~%"}
        layout[f"yaxis{suffix}"] = down | {"title": f"{str(direction).capitalize()} terms"}
        across = {"anchor": f"y{suffix}", "showticklabels": number == len(panels) - 1}
        layout[f"xaxis{suffix}"] = _sequence_axis(model.corpora_, table["place"].min(), table["place"].max()) | across
    figure.update_layout(layout, annotations=notes)
    margin = {"t": 0, "l": 70, "r": 30 + 7 * min(table["term"].str.len().max(), 24)}
    return theme.style(figure, 40 + 240 * len(panels), showlegend=False, margin=margin)


def _sequence_axis(corpora: list[str], first: int, last: int) -> dict[str, Any]:
    places = list(range(first, last + 1, (last - first) // 10 + 1))
    names, width = theme.short_names(corpora, 30), max(100 // len(places), 10)
    ticks = {"tickvals": places, "ticktext": [theme.wrapped(names[place], width) for place in places], "tickangle": 0}
    return ticks | {"range": [first - 0.2, last + 0.15], "showgrid": False, "zeroline": False}


def _line(rows: pd.DataFrame, colour: str, suffix: str) -> go.Scatter:
    sure = rows["significant"].all()
    return go.Scatter(
        x=rows["place"].tolist(),
        y=rows["rate"].tolist(),
        xaxis=f"x{suffix}",
        yaxis=f"y{suffix}",
        name=escape(rows["term"].iloc[0]),
        mode="lines+markers",
        line={"color": colour, "width": 2.5 if sure else 1.5, "dash": "solid" if sure else "dot"},
        marker={"size": 6 if sure else 4, "color": colour},
        hovertext=[
            f"<b>{escape(row.term)}</b> in {theme.wrapped(row.corpus)}<br>"
            f"counted: {row.rate:.2%}, in the model: {row.probability:.2%}"
            for row in rows.itertuples()
        ],
        hoverinfo="text",
        customdata=rows[["term", "place"]].to_numpy().tolist(),
    )


def _end_labels(rows: pd.DataFrame, top: float, colours: list[str], suffix: str) -> list[dict[str, Any]]:
    """Each term at the end of its line, moved apart where lines end close together."""
    ends = rows.groupby("term", sort=False)["rate"].last()
    order, gap = np.argsort(ends.to_numpy(), kind="stable"), 0.08 * top
    steps = gap * np.arange(len(ends))
    heights = np.minimum(np.maximum.accumulate(np.maximum(ends.iloc[order] - steps, gap / 2)), top - steps[-1]) + steps
    place = {"x": 1, "xref": f"x{suffix} domain", "yref": f"y{suffix}", "xanchor": "left", "showarrow": False}
    return [
        {"text": f"<b>{escape(ends.index[line][:24])}</b>", "y": y, "font": {"color": colours[line]}, **place}
        for line, y in zip(order, heights, strict=True)
    ]
