"""The look of every figure.

A figure sets no background and no text colour, and its greys and scales are translucent. So the same figure
serves a light page, a dark page, a notebook and a paper.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

# Okabe and Ito's colour-blind-safe set without black and yellow, which vanish on one background, then four of Tol's.
PALETTE = ["#1F83C4", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#8A70D6", "#999933", "#AA4499", "#44AA99"]
ACCENT = PALETTE[0]
WARM = PALETTE[4]
MUTED = "rgba(128,134,145,0.9)"
FAINT = "rgba(128,134,145,0.35)"
GRID = "rgba(128,134,145,0.18)"
CLEAR = "rgba(0,0,0,0)"

# Plotly reads HTML tags, $...$ as TeX and %{...} as a template. It decodes these entities last.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})


def fade(colour: str, alpha: float) -> str:
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{alpha})"


DIVERGING = [(0.0, fade(WARM, 0.85)), (0.5, fade(WARM, 0.0)), (0.5, fade(ACCENT, 0.0)), (1.0, fade(ACCENT, 0.85))]
SEQUENTIAL = [(0.0, fade(ACCENT, 0.03)), (1.0, fade(ACCENT, 0.85))]


def corpus_colours(corpora: Sequence[str]) -> dict[str, str]:
    """Each corpus's colour, given all corpora in their order. Beyond ten, colours run from blue to orange."""
    if len(corpora) <= len(PALETTE):
        return dict(zip(corpora, PALETTE, strict=False))
    return {name: _ramp(place / (len(corpora) - 1)) for place, name in enumerate(corpora)}


def _ramp(position: float) -> str:
    stops = [hex_to_rgb(PALETTE[place]) for place in (6, 0, 2, 1, 4)]
    step = min(int(position * (len(stops) - 1)), len(stops) - 2)
    part = position * (len(stops) - 1) - step
    return "#" + "".join(f"{round(a + (b - a) * part):02X}" for a, b in zip(stops[step], stops[step + 1], strict=True))


def escape(text: object) -> str:
    """A user's text, as Plotly must get it to show it as typed."""
    return str(text).translate(_ENTITIES)


def short_names(names: Iterable[str], width: int = 24) -> list[str]:
    """The names cut to about `width` characters, and still distinct."""
    full = list(names)
    short = [name if len(name) <= width else name[: width - 1].rstrip() + "…" for name in full]
    if len(set(short)) < len(set(full)):  # names that begin alike usually differ at the end
        half = width // 2
        short = [name if len(name) <= width else f"{name[: half - 1]}…{name[-half:]}" for name in full]
    times = Counter(short)
    return [f"{name} ({place + 1})" if times[name] > 1 else name for place, name in enumerate(short)]


def name_axis(names: Iterable[str], width: int = 24) -> dict[str, Any]:
    """An axis that shows the names at 0, 1, 2... Positions keep names such as years from being read as numbers."""
    ticks = [escape(name) for name in short_names(names, width)]
    return {"tickvals": list(range(len(ticks))), "ticktext": ticks, "showgrid": False, "zeroline": False}


def blank() -> go.Figure:
    """An empty figure without Plotly's default template, which fixes colours and is slow to copy."""
    return go.Figure(layout={"template": {"layout": {"colorway": PALETTE}}})


def style(figure: go.Figure, height: int, **layout: Any) -> go.Figure:
    """Give a finished figure the common look, then any `layout` of its own."""
    figure.layout.template = {"layout": {"colorway": PALETTE}}
    figure.update_layout(
        height=height,
        paper_bgcolor=CLEAR,
        plot_bgcolor=CLEAR,
        font={"size": 13},
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
        hovermode="closest",
        dragmode=False,
    )
    axis = {"automargin": True, "gridcolor": GRID, "zerolinecolor": FAINT, "tickfont": {"size": 13}}
    figure.update_xaxes(axis).update_yaxes(axis)
    return figure.update_layout(**layout)
