"""The map of the documents."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from crosstopic.data.rows import take_rows
from crosstopic.drawing import theme
from crosstopic.drawing.graph_layout import text_width
from crosstopic.errors import check_choice
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remember
from crosstopic.subjects.documents.matching import search_hits
from crosstopic.subjects.drawn import with_rows
from crosstopic.subjects.map import tables
from crosstopic.subjects.subthemes.groups import OTHER, subthemes_of
from crosstopic.subjects.subthemes.tables import Names, label_of
from crosstopic.subjects.topics.labels import topic_labels

COLOURINGS = {"topic": "Topic", "corpus": "Corpus", "time": "Time", "panels": "Each corpus"}

_WIDTH, _HEIGHT = 600, 540  # pixels that the labels are laid out for
_MOST_VECTOR_DOTS = 5000  # more are drawn by the graphics card
_MOST_IN_PANELS = 6000
_LINE = re.compile(r"\S.{0,49}(?=\s|$)|\S{50}")
_PERIODS = 6
_LABEL_LETTERS, _LABEL_LINES = 21, 3
_BEHIND = 600  # grey dots in each small map
_LABEL = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.82)", "font": {"size": 12, "color": "#1F2328"}}
_HIDDEN = {"visible": False, "range": [-0.03, 1.03], "fixedrange": True}


def document_map(
    model: MTM,
    colour: str = "topic",
    labels: Sequence[str] | None = None,
    topics: Sequence[int] | None = None,
    corpora: Sequence[str] = (),
    places: pd.DataFrame | None = None,
    search: str = "",
) -> go.Figure:
    """A dot for each document, coloured by "topic", "corpus" or "time", or with "panels" a small map for each corpus.

    `topics`, `corpora` and `search` choose those that are not grey. `places` is what `analysis.document_map` returned.
    """
    check_choice("colour", colour, list(COLOURINGS))
    labels = labels or topic_labels(model)
    dots = tables.mapped_documents(model, tables.document_map(model) if places is None else places)
    dots[["x", "y"]] = _in_unit_square(dots)
    dots["hover"] = _hovers(model, dots)
    is_shown = dots["topic"].isin(range(len(labels)) if topics is None else topics)
    is_shown &= dots["corpus"].isin(corpora or model.corpora_)
    if search:
        is_shown &= search_hits(model, search)[dots.index] > 0
    if colour == "panels":
        shown = dots[is_shown].iloc[:: 1 + len(dots) // _MOST_IN_PANELS]
        return with_rows(_panels(model, dots, shown), _rows(shown))
    size = float(np.clip(260 / np.sqrt(len(dots)), 2.5 if len(dots) > _MOST_VECTOR_DOTS else 4, 9))
    kind = {"type": "scattergl" if len(dots) > _MOST_VECTOR_DOTS else "scatter"}
    figure = theme.blank().add_trace(_faint(dots[~is_shown], size) | kind)
    groups = _groups(model, dots[is_shown], colour)
    figure.add_traces(
        [_dots(own, ink, size + 3 * bool(search)) | kind | {"name": theme.escape(name)} for name, ink, own in groups]
    )
    legend = {"y": 0, "yanchor": "top", "itemsizing": "constant"}
    room = 0 if colour == "topic" else theme.legend_height([theme.escape(name) for name, *_ in groups], _WIDTH - 60)
    layout = {"xaxis": _HIDDEN, "yaxis": _HIDDEN, "margin": {"l": 0, "r": 0, "t": 0, "b": room}, "dragmode": "lasso"}
    notes = _labels(dots if search else dots[is_shown], labels)
    theme.style(figure, _HEIGHT + room, annotations=notes, showlegend=room > 0, legend=legend, **layout)
    drawn = dots[is_shown]
    if colour == "time" and groups:
        drawn = pd.concat([own.assign(period=name) for name, _, own in groups])
    return with_rows(theme.at_least(figure, _WIDTH - 60), _rows(drawn))


def _rows(dots: pd.DataFrame) -> pd.DataFrame:
    """Those that are lit up. The grey dots are only a background."""
    return dots.drop(columns="hover").reset_index(names="row")


def zoomable(figure: go.Figure, model: MTM, places: pd.DataFrame, topics: Sequence[int], names: Names) -> go.Figure:
    """A copy that pans and zooms, with the sub-themes' labels too. A script chooses those that have room."""
    asked = tuple(topics), tuple(dict(names).items())
    return remember(figure, "zoomable", asked, lambda: _zoomable(figure, model, places, topics, names), most=1)


def _zoomable(figure: go.Figure, model: MTM, places: pd.DataFrame, topics: Sequence[int], names: Names) -> go.Figure:
    xy, notes = _in_unit_square(places), []
    groups = [one for topic in topics for one in subthemes_of(model, topic) if one.label != OTHER]
    for one in sorted(groups, key=lambda one: -len(one.rows)):
        if len(points := xy.reindex(one.rows[:400]).dropna().to_numpy()):
            x, y = _densest(points * (_WIDTH, _HEIGHT), 20) / (_WIDTH, _HEIGHT)
            text = theme.wrapped(label_of(model, one, names), 22)
            notes.append({"text": text, "x": x, "y": y, "name": "part", "opacity": 0, **_LABEL})
    free = {"fixedrange": False}
    return (
        go.Figure(figure)
        .update_layout(dragmode="pan", xaxis=free, yaxis=free, uirevision="map", meta={"least_width": 0})
        .update_layout({"annotations": [*figure.layout.annotations, *notes]}, overwrite=True)
    )


def _in_unit_square(places: pd.DataFrame) -> pd.DataFrame:
    xy = places[["x", "y"]]
    return (xy - xy.min()).div((xy.max() - xy.min()).clip(1e-9)).round(4)


def _densest(points: np.ndarray, reach: float) -> np.ndarray:
    return points[np.exp(-np.square((points[:, None] - points) / reach).sum(axis=2)).sum(axis=1).argmax()]


def _hovers(model: MTM, dots: pd.DataFrame) -> list[str]:
    """Never the text itself: a report may have to do without it."""
    documents = take_rows(model.counts_.documents.filter(["corpus", "title"]), dots.index)
    titles = documents["title"].astype("str").fillna("").tolist() if "title" in documents else [""] * len(dots)
    titles = [title if len(title) <= 100 else title[:99].rstrip() + "…" for title in titles]
    lines = map(_LINE.findall, titles)  # textwrap would take seconds for a large map
    names = {corpus: f"<i>{theme.escape(corpus[:40])}</i>" for corpus in model.corpora_}
    return [
        "<br>".join([*map(theme.escape, own), names[corpus]])
        for own, corpus in zip(lines, dots["corpus"].tolist(), strict=True)
    ]


def _groups(model: MTM, dots: pd.DataFrame, colour: str) -> list[tuple[str, str, pd.DataFrame]]:
    """The name, colour and dots of each."""
    if colour == "topic":
        return [(str(topic), theme.topic_colour(topic), own) for topic, own in dots.groupby("topic")]
    if colour == "corpus":
        inks = zip(theme.short_names(model.corpora_), theme.corpus_colours(model.corpora_).items(), strict=True)
        return [(short, ink, dots[dots["corpus"] == name]) for short, (name, ink) in inks]
    days = pd.Series(model.counts_.parsed_dates.days[dots.index], dots.index)
    names = days.dt.strftime("%Y" if days.dt.year.nunique() >= 3 else "%Y-%m-%d").dropna()
    periods = names.groupby((names.rank(method="min") - 1) * _PERIODS // max(len(names), 1))
    groups = [
        (
            "–".join(dict.fromkeys([own.min(), own.max()])),
            theme.ramp(place / max(len(periods) - 1, 1)),
            dots.loc[own.index],
        )
        for place, (_, own) in enumerate(periods)
    ]
    return groups + [("No date", theme.GREY, dots[days.isna()])] * bool(days.isna().any())


def _dots(dots: pd.DataFrame, colour: str, size: float) -> dict[str, Any]:
    return {
        "x": dots["x"].to_numpy(),
        "y": dots["y"].to_numpy(),
        "mode": "markers",
        "marker": {"color": colour, "size": size, "opacity": 0.7},
        "unselected": {"marker": {"opacity": 0.35}},
        "selected": {"marker": {"opacity": 1, "size": size + 3}},
        "hovertext": dots["hover"].to_numpy(object),
        "hoverinfo": "text",
        "hoverlabel": theme.HOVER_LABEL,
        "customdata": dots.index.to_numpy(object)[
            :, None
        ],  # Plotly copies lists slowly, and would pack numbers as bytes
    }


def _faint(dots: pd.DataFrame, size: float) -> dict[str, Any]:
    look = {"mode": "markers", "marker": {"color": theme.GRID, "size": size}, "hoverinfo": "skip", "showlegend": False}
    return {"x": dots["x"].to_numpy(), "y": dots["y"].to_numpy(), **look}


def _labels(dots: pd.DataFrame, labels: Sequence[str]) -> list[dict[str, Any]]:
    """Each where its topic's dots are densest, or near it. One with no room is invisible until a zoom."""
    notes, spare, taken = [], [], np.zeros((0, 4))
    shifts = [np.array(shift) for shift in [(0, 0), (0, 20), (0, -20), (0, 38), (0, -38), (45, 0), (-45, 0)]]
    for topic in dots["topic"].value_counts().index:
        points = dots.loc[dots["topic"] == topic, ["x", "y"]].to_numpy()[:400] * (_WIDTH, _HEIGHT)
        centre = _densest(points, 40)
        wordings = _wordings(labels[topic])
        for lines, shift in ((lines, shift) for lines in wordings for shift in shifts):
            half = np.array([max(map(text_width, lines)) / 2 + 5, 8 * len(lines) + 2])
            at = np.clip(centre + shift, half, (_WIDTH, _HEIGHT) - half)
            if not (np.abs(taken[:, :2] - at) < taken[:, 2:] + half).all(axis=1).any():
                taken = np.vstack([taken, [*at, *half]])
                notes.append(_note(lines, at))
                break
        else:
            spare.append(_note(wordings[0], centre) | {"name": "screen", "opacity": 0})
    return notes + spare


def _wordings(label: str) -> list[list[str]]:
    """The lines of a label, and then of its first phrase alone. A phrase is never cut to make room."""
    texts = dict.fromkeys([label, label.partition(", ")[0]])
    wrap = textwrap.TextWrapper(_LABEL_LETTERS, max_lines=_LABEL_LINES, placeholder="…", break_on_hyphens=False).wrap
    wordings = [wrap(text) or [""] for text in texts]
    return [lines for lines in wordings if len(lines) < _LABEL_LINES] or wordings[-1:]


def _note(lines: list[str], at: np.ndarray) -> dict[str, Any]:
    return {"text": "<br>".join(map(theme.escape, lines)), "x": at[0] / _WIDTH, "y": at[1] / _HEIGHT, **_LABEL}


def _panels(model: MTM, every: pd.DataFrame, dots: pd.DataFrame) -> go.Figure:
    """All on one pair of axes, side by side, so that the lasso works as on the large map."""
    names = [name for name in model.corpora_ if name in set(dots["corpus"])]
    across = max(min(int(np.ceil(np.sqrt(len(names)))), 4), 1)
    inks, behind = theme.corpus_colours(model.corpora_), every.iloc[:: 1 + len(every) * len(names) // (6 * _BEHIND)]
    figure, notes = theme.blank(), []
    for place, (name, short) in enumerate(zip(names, theme.short_names(names, 72 // across), strict=True)):
        left, bottom = 1.08 * (place % across), -1.2 * (place // across)
        grey, own = (
            part.assign(x=part["x"] + left, y=part["y"] + bottom) for part in (behind, dots[dots["corpus"] == name])
        )
        figure.add_traces([_faint(grey, 4), _dots(own, inks[name], 4)])
        notes.append({"text": theme.escape(short), "x": left + 0.5, "y": bottom + 1.08, "showarrow": False})
    down = -(-len(names) // across)
    axes = {
        "xaxis": _HIDDEN | {"range": [-0.04, 1.08 * across - 0.04]},
        "yaxis": _HIDDEN | {"range": [1.16 - 1.2 * down, 1.16]},
    }
    layout = {"margin": {"l": 0, "r": 0, "t": 0, "b": 0}, "showlegend": False, "dragmode": "lasso", **axes}
    return theme.style(figure, max(down, 1) * min(_HEIGHT, 680 // across), annotations=notes, **layout)
