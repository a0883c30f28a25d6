"""The look of every figure.

A figure sets no background and no text colour, and its greys and scales are translucent. So the same figure
serves a light page, a dark page, a notebook and a paper.
"""

import colorsys
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from html import unescape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

# Okabe and Ito's colour-blind-safe set without black and yellow, which vanish on one background, then four of Tol's.
PALETTE = ["#1F83C4", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#8A70D6", "#999933", "#AA4499", "#44AA99"]
_TOPIC_COLOURS = [
    "#2F6FD0",
    "#F08A1D",
    "#2E9E44",
    "#D93636",
    "#8E4FD1",
    "#17B8C9",
    "#EE7FC4",
    "#8F5B32",
    "#B5C21F",
    "#0F7A72",
    "#A3195B",
    "#9DB4F0",
]
ACCENT = PALETTE[0]
WARM = PALETTE[4]
GREY = "#808691"
MUTED = "rgba(128,134,145,0.9)"
FAINT = "rgba(128,134,145,0.35)"
GRID = "rgba(128,134,145,0.18)"
CLEAR = "rgba(0,0,0,0)"
CELLS: dict[str, Any] = {"xgap": 2, "ygap": 2, "hoverinfo": "skip"}
HOVER_LABEL = {"bgcolor": "#2B303B", "bordercolor": "#2B303B", "font": {"color": "white"}, "align": "left"}

# Plotly reads HTML tags, $...$ as TeX and %{...} as a template. It decodes these entities last.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})


def fade(colour: str, alpha: float) -> str:
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{alpha})"


DIVERGING = [(0.0, fade(WARM, 0.75)), (0.5, fade(WARM, 0.0)), (0.5, fade(ACCENT, 0.0)), (1.0, fade(ACCENT, 0.8))]
SEQUENTIAL = [(0.0, fade(ACCENT, 0.03)), (1.0, fade(ACCENT, 0.8))]


def corpus_colours(corpora: Sequence[str]) -> dict[str, str]:
    """Each corpus's colour, given all corpora in their order. Beyond ten, colours run from blue to orange."""
    if len(corpora) <= len(PALETTE):
        return dict(zip(corpora, PALETTE, strict=False))
    return {name: ramp(place / (len(corpora) - 1)) for place, name in enumerate(corpora)}


def chosen(corpora: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """The wanted corpora in their usual order, or all if none is."""
    return [name for name in corpora if name in wanted] or list(corpora)


def topic_colour(topic: int) -> str:
    """Twelve that are far apart, then hues a golden angle apart. Each topic keeps its colour when more come."""
    if topic < len(_TOPIC_COLOURS):
        return _TOPIC_COLOURS[topic]
    parts = colorsys.hls_to_rgb((0.58 + 0.381966 * topic) % 1, (0.45, 0.58, 0.38)[topic % 3], 0.6)
    return "#" + "".join(f"{round(255 * part):02X}" for part in parts)


def ramp(position: float) -> str:
    stops = [hex_to_rgb(PALETTE[place]) for place in (6, 0, 2, 1, 4)]
    step = min(int(position * (len(stops) - 1)), len(stops) - 2)
    part = position * (len(stops) - 1) - step
    return "#" + "".join(f"{round(a + (b - a) * part):02X}" for a, b in zip(stops[step], stops[step + 1], strict=True))


def escape(text: object) -> str:
    """A user's text, as Plotly must get it to show it as typed."""
    return str(text).translate(_ENTITIES)


def wrapped(text: str, width: int = 40) -> str:
    """A user's text, escaped and broken into lines. Plotly wraps nothing by itself."""
    return "<br>".join(map(escape, textwrap.wrap(text, width, break_on_hyphens=False)))


def short_names(names: Iterable[str], width: int = 24) -> list[str]:
    """The names cut to about `width` characters, and still distinct."""
    full = list(names)
    short = [name if len(name) <= width else _own_part(name, full, width) for name in full]
    short = [name if len(name) <= width else name[: width - 1].rstrip() + "…" for name in short]
    times = Counter(short)
    return [f"{name} ({place + 1})" if times[name] > 1 else name for place, name in enumerate(short)]


def _own_part(name: str, names: list[str], width: int) -> str:
    """The name without a long opening that it shares with another, such as "Proceedings of the"."""
    shared = max((_shared_letters(name, other) for other in names if other != name), default=0)
    word = name.rfind(" ", 0, shared) + 1
    start = word if shared - word < width // 2 else shared - width // 4
    fitting = name.find(" ", len(name) - width) + 1 or start  # the first word from which the rest fits
    return name if shared < width // 2 else "…" + name[min(start, fitting) :]


def _shared_letters(first: str, second: str) -> int:
    return next(
        (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def name_axis(names: Iterable[str], width: int = 24) -> dict[str, Any]:
    """An axis that shows the names at 0, 1, 2... Positions keep names such as years from being read as numbers."""
    ticks = [escape(name) for name in short_names(names, width)]
    # By default Plotly measures each name to see whether to hide it, which takes a second for some hundreds.
    look = {"ticks": "", "showgrid": False, "zeroline": False, "ticklabeloverflow": "allow"}
    return {"tickvals": list(range(len(ticks))), "ticktext": ticks, **look}


_TEXT = {"size": 13}
_LETTER, _LEAST_PANEL = 6.2, 90  # pixels
_AXIS = {
    "automargin": True,
    "gridcolor": GRID,
    "zerolinecolor": FAINT,
    "tickfont": _TEXT,
    "title": {"standoff": 16, "font": _TEXT},
}
_LAYOUT = {
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
    "font": _TEXT,
    "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
    "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom", "font": _TEXT},
    "hovermode": "closest",
    "dragmode": False,
    "modebar": {"bgcolor": CLEAR, "color": FAINT, "activecolor": MUTED},
}


def blank() -> go.Figure:
    """An empty figure without Plotly's default template, which fixes colours and is slow to copy."""
    return go.Figure(layout={"template": {"layout": {"colorway": PALETTE}}})


def style(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    """Give a finished figure the common look, then any `layout` of its own.

    One whose rows have names gets a least width that holds them, unless `at_least` gives it another.
    """
    # Plain dicts, and one assignment: Plotly's `update_layout` would take half of the time that a figure needs.
    present = figure.layout.to_plotly_json()
    axes = {"xaxis", "yaxis", *(name for name in present | layout if name.startswith(("xaxis", "yaxis")))}
    for name in axes & layout.keys():
        if isinstance(title := layout[name].get("title"), str):
            layout[name] = layout[name] | {"title": {"text": title}}
    common = _LAYOUT | {"height": height} | dict.fromkeys(axes, _AXIS)
    whole = _merged(_merged(present, common), layout)
    if "meta" not in whole and "ticktext" in whole["yaxis"]:
        whole["meta"] = {"least_width": _width_beside_names(whole)}
    figure.layout = whole
    return figure


def _width_beside_names(layout: dict[str, Any]) -> int:
    """For the names of the rows, and beside them each panel under its title."""
    across, down = ([axis for name, axis in layout.items() if name.startswith(kind)] for kind in ("xaxis", "yaxis"))
    panel = max(widest(axis["title"].get("text", "") for axis in across), _LEAST_PANEL)
    side_by_side = len({tuple(axis.get("domain", ())) for axis in across})
    return round(widest(name for axis in down for name in axis.get("ticktext", ())) + side_by_side * panel + 30)


def widest(texts: Iterable[str]) -> float:
    """A guess in pixels at the longest line of these labels, which are in Plotly's markup."""
    lines = [re.sub("<[^>]*>", "", line) for text in texts for line in str(text).split("<br>")]
    return _LETTER * max((len(unescape(line)) for line in lines), default=0)


def legend_height(names: Sequence[str], width: float) -> int:
    """In pixels. A legend that needs several rows gets columns as wide as its longest name."""
    widths = [widest([name]) + 46 for name in names]
    across = len(names) if sum(widths) <= width else int(width // max(widths))
    return 24 * -(-len(names) // max(across, 1))


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: _merged(old.get(name), value) for name, value in new.items()}
    return new


def at_least(figure: go.Figure, width: float) -> go.Figure:
    """Note the width in pixels below which the figure's labels would collide. A narrower page scrolls it."""
    figure.layout.meta = {"least_width": round(width)}
    return figure


def empty(reason: str) -> go.Figure:
    """A figure that says why it has nothing to show."""
    figure = blank().add_annotation(text=reason, showarrow=False, xref="paper", yref="paper", x=0.5, y=0.5)
    return style(figure, 120, xaxis={"visible": False}, yaxis={"visible": False})


def error_bars(value: Any, low: Any, high: Any, colour: str) -> dict[str, Any]:
    """Lines from `low` to `high` through each point, for a trace's `error_x` or `error_y`."""
    ends = {"array": list(high - value), "arrayminus": list(value - low)}
    return {"type": "data", "symmetric": False, "color": colour, "thickness": 1.5, "width": 0, **ends}


def click_targets(x: Sequence[int], y: Sequence[int], hover: Sequence[str], data: Sequence[Any]) -> go.Scatter:
    """Invisible points on a heatmap's cells, which report no clicks themselves. Use with hoverdistance=-1."""
    look = {"mode": "markers", "marker": {"color": CLEAR, "size": 12}, "showlegend": False, "meta": "clicks"}
    return go.Scatter(x=x, y=y, hovertext=hover, hoverinfo="text", customdata=data, hoverlabel=HOVER_LABEL, **look)


def grey_cells(thin: np.ndarray) -> go.Heatmap:
    """A layer that greys a heatmap's cells where `thin` is 1. Where it is 0, a tint keeps a cell of zero visible."""
    grey = {"colorscale": [(0, "rgba(128,134,145,0.05)"), (1, FAINT)], "zmin": 0, "zmax": 1, "showscale": False}
    return go.Heatmap(z=thin.astype(float), **grey, **CELLS)


def cell_text(x: Sequence[int], y: Sequence[int], text: Sequence[str], size: int = 13) -> go.Scatter:
    """Text on a heatmap's cells. A heatmap's own text would choose its colour as if the cells were opaque."""
    return go.Scatter(x=x, y=y, text=text, mode="text", textfont={"size": size}, hoverinfo="skip", showlegend=False)


def column_axis(names: Sequence[str], letters: int = 80) -> tuple[dict[str, Any], int]:
    """An axis of names above a heatmap that is about `letters` wide, and the height in pixels that it needs."""
    room = letters // len(names)
    broken = [
        textwrap.wrap(name, max(room, 1), break_long_words=False, break_on_hyphens=False) or [""] for name in names
    ]
    axis = name_axis(names, 26) | {"side": "top", "range": [-0.5, len(names) - 0.5]}
    if all(len(lines) <= 3 and max(map(len, lines)) <= room for lines in broken):
        ticks = ["<br>".join(map(escape, lines)) for lines in broken]
        return axis | {"ticktext": ticks, "tickangle": 0}, 26 + 17 * max(map(len, broken))
    axis["tickfont"] = {"size": 13 if len(names) <= 24 else 11}
    # Names lean left, over the row labels. Leaning right, the last would leave the figure, and Plotly would hide it.
    return axis | {"tickangle": -90 if len(names) > 14 else 45}, 30 + 6 * min(max(map(len, names)), 26)
