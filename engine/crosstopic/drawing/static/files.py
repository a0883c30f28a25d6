"""A figure as SVG, PDF or PNG, on white, at the width that a paper asks for."""

import io
import os
import textwrap
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import plotly.graph_objects as go
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from crosstopic.drawing.static.drawing import DRAW, SCREEN_DPI, Spec, draw
from crosstopic.drawing.static.look import USUAL_FONT, Look, restyled
from crosstopic.drawing.static.style import INK, font_families, font_warning, plain_text
from crosstopic.drawing.theme import escape
from crosstopic.errors import SettingError
from crosstopic.runtime.files import replacing

PNG_DPI = 300
CM = 2.54  # in an inch

_WIDTH = 680  # pixels of plotting area: about the text width of a page
_PADDING = 0.06  # inches
_OPTIONS: dict[str, Spec] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 1}},
}
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings and fonts are global
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.hinting": "none",
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": "#8C919A",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "crosstopic",  # with no date, the same figure gives the same bytes
}


def save_figure(
    figure: go.Figure,
    path: str | os.PathLike[str],
    *,
    width: float | None = None,
    font_size: float = USUAL_FONT,
    grey: bool = False,
) -> None:
    """Write one of Crosstopic's figures as SVG, PDF, or PNG at 300 dpi, by the suffix of `path`.

    `width` is in cm, and `font_size` in points. A figure whose labels would collide comes out wider.
    """
    form = Path(path).suffix.lower().removeprefix(".")
    if form not in _OPTIONS:
        raise SettingError(f"Cannot save a figure as {Path(path).name}. End the name in .svg or .png, or in .pdf.")
    image = render(figure, [form], look=Look(width, font_size, grey))[form]
    if form != "svg" and (warning := font_warning(shown_text(figure))):
        warnings.warn(warning, stacklevel=2)
    with replacing(path) as file:
        file.write(image)


def render(
    figure: go.Figure, formats: Sequence[str] = ("svg", "png"), heading: str = "", look: Look | None = None
) -> dict[str, bytes]:
    """The figure in each format, under a `heading` of plain text."""
    return render_described(*described(figure), formats, heading, look)


def described(figure: go.Figure) -> tuple[Spec, list[Spec]]:
    """Its layout and traces as plain values, which another process can be sent."""
    return figure.layout.to_plotly_json(), [trace.to_plotly_json() for trace in figure.data if trace.meta != "clicks"]


def render_described(
    layout: Spec, traces: list[Spec], formats: Sequence[str], heading: str = "", look: Look | None = None
) -> dict[str, bytes]:
    look, text = look or Look(), _text(layout, traces)
    _check_drawable(layout, traces)
    layout, traces = restyled(layout, traces, look)
    with _ONE_AT_A_TIME, mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `font_warning` says it in the user's words
        mpl.rcdefaults()
        families = [*font_families(heading + text), "sans-serif"]
        mpl.rcParams.update({**_SETTINGS, "font.family": families, "font.size": look.font_size})
        drawing = _fitted(layout, traces, look)
        box = drawing.get_tightbbox()
        if heading:
            letters = int(box.width * 72 / (0.6 * look.font_size))
            box = Bbox.union([box, _add_heading(drawing, textwrap.wrap(heading, max(letters, 10)), box)])
        return {form: _encode(drawing, form, box.padded(_PADDING)) for form in formats}


def shown_text(figure: go.Figure) -> str:
    return _text(*described(figure))


def _text(layout: Spec, traces: list[Spec]) -> str:
    return str([layout, *([*_flat(trace.get("text")), trace.get("name")] for trace in traces)])


def _fitted(layout: Spec, traces: list[Spec], look: Look) -> Figure:
    """Labels take what they need, so the plotting area is resized until the whole has the width that was asked for."""
    width = layout.get("width", max(_WIDTH, layout.get("meta", {}).get("least_width", 0) - 200)) * look.scale
    drawing = draw(layout, traces, width)
    if look.width is None:
        return drawing
    usual, collisions = width, _collisions(drawing)
    for _ in range(3):
        excess = (drawing.get_tightbbox().width + 2 * _PADDING - look.width / CM) * SCREEN_DPI
        if abs(excess) > 1:
            drawing = draw(layout, traces, width := max(width - excess, 60))
    while width < usual and _collisions(drawing) > collisions:
        drawing = draw(layout, traces, width := min(1.2 * width + 10, usual))
    return drawing


def _collisions(drawing: Figure) -> int:
    """The pairs of upright labels that overlap."""
    drawing.draw_without_rendering()
    texts: list[Text] = list(drawing.texts)
    for axes in drawing.axes:
        texts += axes.texts
        for axis in filter(lambda axis: axis.get_visible(), (axes.xaxis, axes.yaxis)):
            low, high = sorted(axis.get_view_interval())
            texts += [
                label
                for label, at in zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=False)
                if low <= at <= high
            ]
    boxes = np.array(
        [text.get_window_extent().extents for text in texts if text.get_text() and not text.get_rotation() % 90]
    )
    boxes = boxes.reshape(-1, 4)
    overlap = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    return int(np.triu((overlap > (0, 2)).all(axis=2), 1).sum())


def _check_drawable(layout: Spec, traces: list[Spec]) -> None:
    """Refuse what would otherwise be missing from the file, or drawn as something else."""
    unknown = [f"a {trace['type']} trace" for trace in traces if trace["type"] not in DRAW]
    unknown += [
        f"the fill {trace['fill']!r}" for trace in traces if trace.get("fill", "none") not in ("none", "toself")
    ]
    shapes = [shape.get("type", "path") for shape in layout.get("shapes", ()) if shape.get("name") != "screen"]
    unknown += [f"a {shape} shape" for shape in shapes if shape not in ("line", "rect")]
    unknown += ["an image"] * len(layout.get("images", ()))
    for trace in traces:
        if np.asarray(trace.get("marker", {}).get("color", "")).dtype.kind not in "UO":
            unknown.append("markers coloured by numbers")
        if any(np.asarray(trace.get(axis, ())).dtype.kind in "UM" for axis in "xy"):
            unknown.append("an axis of names or dates")
    if unknown:
        raise SettingError(f"This figure has {unknown[0]}, which Crosstopic cannot draw. Use Plotly's write_image.")


def _flat(text: Any) -> list[str]:
    return [text or ""] if isinstance(text, str | None) else [str(item) for item in text]


def _encode(drawing: Figure, form: str, box: Bbox) -> bytes:
    file = io.BytesIO()
    drawing.savefig(file, format=form, dpi=PNG_DPI, bbox_inches=box, facecolor="white", **_OPTIONS[form])
    return file.getvalue()


def _add_heading(drawing: Figure, lines: list[str], box: Bbox) -> Bbox:
    """Put it above `box`, and return its own box. Both are in inches."""
    x, y = (box.x0, box.y1 + 0.1) / drawing.get_size_inches()
    text = drawing.text(x, y, plain_text("<br>".join(map(escape, lines))), va="bottom", weight="bold")
    return text.get_window_extent().transformed(drawing.dpi_scale_trans.inverted())
