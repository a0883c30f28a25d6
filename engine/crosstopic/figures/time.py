"""Figures of how topics and phrases rose and fell, and of who took them up first."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import plotly.graph_objects as go

from crosstopic import analysis
from crosstopic.analysis.labels import topic_labels
from crosstopic.analysis.time.changes import by_size_of_change
from crosstopic.data.periods import Period, checked_period
from crosstopic.figures import theme, timelines
from crosstopic.figures.theme import escape
from crosstopic.figures.timelines import Trace

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

MOST_PANELS = 30
MOST_LINES = 20

_MOST_BANDS = 8  # more would hide each other
_PANEL = 215  # pixels, of which the title takes `_TITLE` and the ticks `_TICKS`
_TITLE, _TICKS = 50, 34
_PER_WORDS = 10_000


def topic_timelines(
    model: "MTM",
    period: Period = "year",
    labels: Sequence[str] | None = None,
    topics: Sequence[int] | None = None,
    corpora: Sequence[str] = (),
) -> go.Figure:
    """A panel for each topic with a line for each corpus, first the topics that changed most.

    `labels` names all topics. `topics` and `corpora` choose those to show.
    """
    period, labels = checked_period(period), labels or topic_labels(model)
    table, changes = _of_corpora(analysis.topic_shares(model, period), corpora), analysis.topic_changes(model, period)
    shown = by_size_of_change(model, period, range(len(labels)) if topics is None else topics)[:MOST_PANELS]
    if not shown or table.empty:
        return theme.empty("None of the chosen topics and corpora has a dated document.")
    n_across = min(len(shown), 2 if len(shown) == 4 else 3)
    n_down = -(-len(shown) // n_across)
    across = timelines.time_axis(
        table["step"].min(), table["step"].max(), period, timelines.ticks_across(period, n_across)
    )
    traces, titles, axes = [], [], {}
    for place, topic in enumerate(shown):
        suffix, (row, column) = str(place + 1) if place else "", divmod(place, n_across)
        rows = table[table["topic"] == topic].rename(columns={"share": "value"})
        sure = changes[(changes["topic"] == topic) & changes["significant"] & changes["corpus"].isin(rows["corpus"])]
        rows = _with_hover(model, rows, "<b>{:.1%}</b> ({:.1%} to {:.1%})", topic)
        for trace in _corpus_lines(model, rows, set(sure["corpus"])):
            in_legend = not place and trace.get("showlegend", True)
            traces.append(trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": in_legend})
        left, top = column / n_across, 1 - (row + _TITLE / _PANEL) / n_down
        axes[f"xaxis{suffix}"] = across | {"domain": [left, left + 1 / n_across - 0.055], "anchor": f"y{suffix}"}
        down = {"domain": [1 - (row + 1 - _TICKS / _PANEL) / n_down, top], "anchor": f"x{suffix}", "nticks": 4}
        axes[f"yaxis{suffix}"] = down | {"range": [0, timelines.top_of(rows)], "tickformat": "~%"}
        name = escape(theme.short_names([labels[topic]], 100 // n_across)[0])
        titles.append(_title(f"<b>{name}</b><br>{_verdict(sure)}", left, top))
    figure = theme.style(theme.blank().add_traces(traces), 70 + _PANEL * n_down, annotations=titles, **axes)
    return theme.at_least(figure, 250 * n_across)


def _of_corpora(table: pd.DataFrame, corpora: Sequence[str]) -> pd.DataFrame:
    return table[table["corpus"].isin(corpora)] if len(corpora) else table


def _title(text: str, left: float, top: float) -> dict[str, Any]:
    place = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": text, "align": "left", "showarrow": False, "font": {"size": 12}}


def _verdict(sure: pd.DataFrame) -> str:
    parts = []
    for sign, names in (("▲ rose", sure["corpus"][sure["change"] > 0]), ("▼ fell", sure["corpus"][sure["change"] < 0])):
        if len(names):
            which = escape(theme.short_names(names, 12)[0]) if len(names) == 1 else f"{len(names)} corpora"
            parts.append(f"{sign} in {which}")
    return ", ".join(parts) or "no sure change"


def _with_hover(model: "MTM", rows: pd.DataFrame, numbers: str, topic: int | None) -> pd.DataFrame:
    hover = [
        f"{theme.wrapped(row.corpus)}, {row.period}<br>{numbers.format(row.value, row.low, row.high)}"
        f"<br>Documents: {row.documents:,}"
        for row in rows.itertuples()
    ]
    return rows.assign(
        hover=hover,
        leads_to=[
            [topic, *point] for point in zip(map(model.corpora_.index, rows["corpus"]), rows["period"], strict=True)
        ],
    )


def _corpus_lines(model: "MTM", rows: pd.DataFrame, bold: Collection[str]) -> list[Trace]:
    colours, present = theme.corpus_colours(model.corpora_), rows["corpus"].nunique()
    if present > MOST_LINES:
        return [timelines.line(rows, theme.FAINT, 1, rows["corpus"].map(colours).tolist()) | {"showlegend": False}]
    names, bands, lines = dict(zip(colours, theme.short_names(colours), strict=True)), [], []
    for corpus, own in rows.groupby("corpus", sort=False):
        if present <= _MOST_BANDS:
            bands.append(timelines.band(own, colours[corpus]) | {"legendgroup": str(model.corpora_.index(corpus))})
        line = timelines.line(own, colours[corpus], 2.5 if corpus in bold else 1.2)
        lines.append(line | {"name": escape(names[corpus]), "legendgroup": str(model.corpora_.index(corpus))})
    return bands + lines


def term_timeline(model: "MTM", term: str, period: Period = "year", corpora: Sequence[str] = ()) -> go.Figure:
    """How often each corpus says a word or phrase. `corpora` chooses those to show."""
    table = _of_corpora(analysis.term_timeline(model, term, period), corpora)
    if not table["occurrences"].any():
        return theme.empty(f"No dated document has “{escape(term)}”.")
    rows = table.assign(
        value=table["rate"] * _PER_WORDS, low=table["low"] * _PER_WORDS, high=table["high"] * _PER_WORDS
    )
    traces = _corpus_lines(model, _with_hover(model, rows, "<b>{:.3g}</b> ({:.3g} to {:.3g})", None), model.corpora_)
    period = checked_period(period)
    across = timelines.time_axis(rows["step"].min(), rows["step"].max(), period, timelines.ticks_across(period))
    title = theme.wrapped(f"“{term}” in {_PER_WORDS:,} counted words", 45)
    down = {"range": [0, timelines.top_of(rows)], "title": title}
    return theme.style(theme.blank().add_traces(traces), 420, xaxis=across, yaxis=down)


def first_movers(model: "MTM", subject: int | str, period: Period = "year", corpora: Sequence[str] = ()) -> go.Figure:
    """When each corpus was half-way up its rise in a topic, or in a word or phrase."""
    table, period = _of_corpora(analysis.first_movers(model, subject, period), corpora), checked_period(period)
    if table.empty:
        return theme.empty("It surely rose in no corpus with three periods or more.")
    topic = None if isinstance(subject, str) else subject
    figure = theme.blank().add_scatter(
        x=table["step"].tolist(),
        y=list(range(len(table))),
        mode="markers",
        marker={
            "size": 11,
            "color": table["corpus"].map(theme.corpus_colours(model.corpora_)).tolist(),
            "symbol": ["circle-open" if late else "circle" for late in table["entered_late"]],
        },
        error_x=theme.error_bars(table["step"], table["low"], table["high"], theme.MUTED),
        hovertext=[
            theme.wrapped(f"{row.corpus}: {row.period}" + f", before {', '.join(row.before)}" * bool(row.before))
            for row in table.itertuples()
        ],
        hoverinfo="text",
        customdata=[[topic, model.corpora_.index(row.corpus), row.period] for row in table.itertuples()],
    )
    across = timelines.time_axis(
        table["low"].min() - 0.7, table["high"].max() + 0.7, period, timelines.ticks_across(period)
    )
    title = theme.wrapped("Half-way up its rise" + f" in “{subject}”" * (topic is None), 80)
    down = theme.name_axis(table["corpus"], 28) | {"range": [len(table) - 0.5, -0.5]}
    return theme.style(figure, 100 + 30 * len(table), xaxis=across | {"showgrid": True, "title": title}, yaxis=down)
