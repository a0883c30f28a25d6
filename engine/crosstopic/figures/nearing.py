"""Figures of two corpora drawing nearer or apart."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import plotly.graph_objects as go

from crosstopic import analysis
from crosstopic.analysis.compared import KINDS
from crosstopic.analysis.labels import topic_labels
from crosstopic.analysis.time.convergence import checked_pair, distances_of_pair, of_pair
from crosstopic.data.periods import Period, checked_period
from crosstopic.figures import theme, timelines

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_PARTS = {"wording": "Topics, by wording", "use": "Topics, by use", "total": "Terms"}


def convergence(model: "MTM", first: str, second: str, period: Period = "year") -> go.Figure:
    """The distance between two corpora in each period: in wording, in use of topics and in total."""
    period, pair = checked_period(period), checked_pair(model, first, second)
    table = distances_of_pair(model, period, pair).rename(columns={"distance": "value"})
    if table.empty:
        return theme.empty("In no period do both corpora have two units or more.")
    sure = of_pair(analysis.convergence(model, period), pair).query("significant").set_index("kind")["change"]
    across = timelines.time_axis(table["step"].min(), table["step"].max(), period, timelines.ticks_across(period, 3))
    figure, axes = theme.blank(), dict[str, Any]()
    for place, (kind, title) in enumerate(KINDS.items()):
        suffix, rows = str(place + 1) if place else "", table[table["kind"] == kind]
        rows = rows.assign(
            hover=[
                f"{row.period}: <b>{row.value:.2f}</b> ({row.low:.2f} to {row.high:.2f})" for row in rows.itertuples()
            ],
            leads_to=[[name] for name in rows["period"]],
        )
        colour, verdict = theme.GREY, "no sure change"
        if kind in sure:
            colour, verdict = (theme.ACCENT, "▼ nearer") if sure[kind] < 0 else (theme.WARM, "▲ further apart")
        for trace in (timelines.band(rows, colour), timelines.line(rows, colour, 2.5)):
            figure.add_trace(trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})
        domain = {"domain": [place / 3, (place + 0.84) / 3], "anchor": f"y{suffix}"}
        axes[f"xaxis{suffix}"] = across | domain | {"title": f"<b>{title}</b><br>{verdict}"}
        axes[f"yaxis{suffix}"] = {"anchor": f"x{suffix}", "rangemode": "tozero"}
    axes["yaxis"]["title"] = theme.wrapped("Distance of {} and {}".format(*theme.short_names(pair)), 34)
    return theme.style(figure, 360, showlegend=False, **axes)


def convergence_parts(
    model: "MTM", first: str, second: str, period: Period = "year", labels: Sequence[str] | None = None
) -> go.Figure:
    """The topics and terms that account for a sure change in the distance between two corpora."""
    table, labels = analysis.convergence_parts(model, first, second, period), labels or topic_labels(model)
    if table.empty:
        return theme.empty("No topic or term surely accounts for a change.")
    figure, axes = theme.blank(), dict[str, Any]()
    panels, top = list(table.groupby("kind", sort=False)), 1.0
    size = len(table) + 3 * len(panels)  # in bars. An axis with its title takes three
    for place, (kind, rows) in enumerate(panels):
        suffix = str(place + 1) if place else ""
        points = [[None, row.term] if pd.isna(row.topic) else [int(row.topic), None] for row in rows.itertuples()]
        figure.add_bar(
            x=rows["change"].tolist(),
            y=list(range(len(rows))),
            orientation="h",
            xaxis=f"x{suffix}",
            yaxis=f"y{suffix}",
            marker={"color": theme.ACCENT if rows["change"].iloc[0] < 0 else theme.WARM},
            hovertext=[f"{change:+.3f}" for change in rows["change"]],
            hoverinfo="text",
            customdata=points,
        )
        names = [row.term if pd.isna(row.topic) else labels[row.topic] for row in rows.itertuples()]
        down = {"domain": [top - len(rows) / size, top], "anchor": f"x{suffix}", "range": [len(rows) - 0.5, -0.5]}
        axes[f"yaxis{suffix}"] = theme.name_axis(names, 44) | down
        axes[f"xaxis{suffix}"] = {"anchor": f"y{suffix}", "title": f"{_PARTS[str(kind)]}: change in distance"}
        top -= (len(rows) + 3) / size
    return theme.style(figure, 40 + 24 * size, showlegend=False, **axes)
