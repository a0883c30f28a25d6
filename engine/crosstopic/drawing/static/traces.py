"""Draw Plotly's scatter, bar and heatmap traces on matplotlib axes. A trace comes as its plain dictionary."""

import re
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import offset_copy

from crosstopic.drawing.static.style import (
    POINTS,
    colour,
    colour_map,
    each,
    format_number,
    is_list,
    plain_text,
    text_style,
)

Trace = dict[str, Any]

DASHES: dict[str, Any] = {
    "solid": "-",
    "dot": (0, (1.5, 1.5)),
    "dash": (0, (4, 3)),
    "longdash": (0, (7, 3)),
    "dashdot": (0, (4, 1.5, 1.5, 1.5)),
}
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v", "x": "X"}
_MARKERS |= {"star": "*", "cross": "P", "line-ns": "|", "line-ew": "_"}


def draw_scatter(axes: Axes, trace: Trace, default: str) -> Artist:
    """Returns what stands for the trace in a legend."""
    x, y = _numbers(trace["x"]), _numbers(trace["y"])
    mode, line, marker = trace.get("mode", "lines+markers"), trace.get("line", {}), trace.get("marker", {})
    main = colour(line.get("color") or each(marker.get("color", default), 0)) if len(x) else colour(default)
    key = Line2D([], [], color=main, linestyle="none")
    if trace.get("fill") == "toself":
        axes.fill(x, y, color=colour(trace.get("fillcolor", default)), linewidth=0, zorder=2)
    if "lines" in mode and line.get("width", 2):
        look = {"linewidth": line.get("width", 2) * POINTS, "linestyle": DASHES[line.get("dash", "solid")]}
        axes.plot(x, y, color=main, alpha=trace.get("opacity"), zorder=2, **look)
        key.set(**look)
    for name in ("error_x", "error_y"):
        _draw_errors(axes, x, y, name, trace.get(name), main)
    if "markers" in mode and len(x):
        # As shapes, the dots of a large map would make an SVG that editors cannot open.
        _draw_markers(axes, x, y, marker, main, trace.get("opacity", 1.0), trace["type"] == "scattergl")
        symbol = each(marker.get("symbol", "circle"), 0)
        key.set(marker=_MARKERS[symbol.removesuffix("-open")], markersize=6)
        key.set(markerfacecolor="none" if symbol.endswith("-open") else main)
    if "text" in mode:
        _draw_labels(axes, x, y, trace)
    return key


def draw_bar(axes: Axes, trace: Trace, default: str) -> Artist:
    x, y = _numbers(trace["x"]), _numbers(trace["y"])
    colours = [colour(each(trace.get("marker", {}).get("color", default), place)) for place in range(len(x))]
    width, base = trace.get("width", 0.8), trace.get("base", 0)
    if trace.get("orientation") == "h":
        bars = axes.barh(y, x, width, base, color=colours, zorder=2)
    else:
        bars = axes.bar(x, y, width, base, color=colours, zorder=2)
    for name in ("error_x", "error_y"):
        _draw_errors(axes, x, y, name, trace.get(name), colour("gray"))
    if "text" in trace and trace.get("textposition") != "none":
        labels = [plain_text(each(trace["text"], place)) for place in range(len(x))]
        axes.bar_label(bars, labels, padding=3, **text_style("", trace.get("textfont")))
    return Patch(color=colours[0] if colours else default)


def draw_heatmap(axes: Axes, trace: Trace, default: str) -> None:
    """Cells are shapes, not a bitmap, so they stay sharp in an SVG."""
    z = _numbers(trace["z"])
    x, y = _numbers(trace.get("x", range(z.shape[1]))), _numbers(trace.get("y", range(z.shape[0])))
    colours = colour_map(trace["colorscale"], opaque=not axes.collections)  # a second layer lets the first show
    scale: Trace = {"cmap": colours, "vmin": trace.get("zmin"), "vmax": trace.get("zmax")}
    gap: Trace = {"edgecolors": "white", "linewidth": trace.get("xgap", 0) * POINTS}
    # As in Plotly, one value more than there are cells gives their edges, and not their middles.
    edges = [at if len(at) > size else _edges(at) for at, size in zip((x, y), z.shape[::-1], strict=True)]
    cells = axes.pcolormesh(edges[0], edges[1], np.ma.masked_invalid(z), zorder=1.5, **scale, **gap)
    if template := trace.get("texttemplate"):
        for (row, column), value in np.ndenumerate(z):
            text = template.replace("%{text}", str(trace["text"][row][column] or "") if "text" in trace else "")
            text = re.sub(r"%\{z:(.*?)\}", lambda found, z=value: format_number(z, found[1]), text)  # type: ignore[misc]
            if text.strip():
                look = text_style(text, trace.get("textfont"))
                axes.text(x[column], y[row], plain_text(text), ha="center", va="center", in_layout=False, **look)
    if trace.get("showscale", True):
        _draw_colour_bar(axes, cells, trace.get("colorbar", {}))


def _draw_colour_bar(axes: Axes, cells: Any, bar: dict[str, Any]) -> None:
    width, height = axes.bbox.width, axes.bbox.height
    length = min(height, 320) / height
    place = axes.inset_axes((1 + 16 / width, (1 - length) / 2, 12 / width, length))
    ticks = FuncFormatter(lambda value, _: format_number(round(value, 10), bar.get("tickformat", "")))
    drawn = axes.figure.colorbar(cells, cax=place, format=ticks, ticks=MaxNLocator(5, steps=[1, 2, 5, 10]))
    drawn.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]
    drawn.outline.set_visible(False)
    drawn.set_label(plain_text(bar.get("title", {}).get("text", "")).replace("\n", " "))
    if "ticktext" in bar:
        drawn.set_ticks(bar["tickvals"], labels=[plain_text(text) for text in bar["ticktext"]])


def _draw_markers(
    axes: Axes, x: np.ndarray, y: np.ndarray, marker: Trace, main: Any, opacity: float, as_image: bool
) -> None:
    symbols = np.broadcast_to(marker.get("symbol", "circle"), len(x))
    faces = _colours(marker["color"], len(x)) if "color" in marker else np.tile(main, (len(x), 1))
    faces[:, 3] *= np.multiply(marker.get("opacity", 1.0), opacity)
    areas = np.broadcast_to(np.multiply(marker.get("size", 6), POINTS) ** 2, len(x))
    outline = marker.get("line", {})
    rims = _colours(outline.get("color", "white"), len(x))
    widths = np.broadcast_to(np.multiply(outline.get("width", 0), POINTS), len(x))
    for symbol in dict.fromkeys(symbols.tolist()):
        rows = (symbols == symbol) & ~np.isnan(x + y)  # a gap in a line has no dot
        look = {"facecolors": faces[rows], "edgecolors": rims[rows], "linewidths": widths[rows]}
        if symbol.endswith("-open"):
            look = {"facecolors": "none", "edgecolors": faces[rows], "linewidths": np.maximum(widths[rows], POINTS)}
        if symbol.startswith("line-"):  # Plotly draws these by their outline alone
            look = {"color": rims[rows], "linewidths": widths[rows]}
        shape = _MARKERS[symbol.removesuffix("-open")]
        axes.scatter(x[rows], y[rows], areas[rows], marker=shape, zorder=2, rasterized=as_image, **look)


def _colours(values: Any, size: int) -> np.ndarray:
    return np.array(list(map(colour, values))) if is_list(values) else np.tile(colour(values), (size, 1))


def _draw_errors(axes: Axes, x: np.ndarray, y: np.ndarray, name: str, errors: Trace | None, main: Any) -> None:
    if errors and len(x):
        extent: Any = {
            f"{name[-1]}err": np.abs([errors["arrayminus" if "arrayminus" in errors else "array"], errors["array"]])
        }
        width = errors.get("thickness", 2) * POINTS
        look = {"elinewidth": width, "capthick": width, "capsize": errors.get("width", 4) * POINTS}
        ink = colour(errors["color"]) if "color" in errors else main
        axes.errorbar(x, y, fmt="none", ecolor=ink, zorder=2, **extent, **look)


def _draw_labels(axes: Axes, x: np.ndarray, y: np.ndarray, trace: Trace) -> None:
    axes.update_datalim(np.column_stack([x, y]))
    size = trace.get("marker", {}).get("size", 6) if "markers" in trace["mode"] else 4
    for place in range(len(x)):
        if text := each(trace.get("text"), place):
            rise, side = each(trace.get("textposition", "middle center"), place).split()
            gap = (each(size, place) / 2 + 2) * POINTS
            dx, across = {"left": (-gap, "right"), "center": (0, "center"), "right": (gap, "left")}[side]
            dy, up = {"top": (gap, "bottom"), "middle": (0, "center_baseline"), "bottom": (-gap, "top")}[rise]
            beside = offset_copy(axes.transData, axes.get_figure(root=True), dx, dy, "points")
            look = text_style(text, trace.get("textfont"), place)
            axes.text(x[place], y[place], plain_text(text), transform=beside, ha=across, va=up, **look)


def _numbers(values: Any) -> np.ndarray:
    """None, which breaks a line in Plotly, becomes NaN."""
    return np.array(values if is_list(values) else list(values), dtype=float)


def _edges(centres: np.ndarray) -> np.ndarray:
    step = centres[1] - centres[0] if len(centres) > 1 else 1.0
    return np.append(centres - step / 2, centres[-1] + step / 2)
