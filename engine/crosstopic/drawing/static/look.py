"""How a figure should look on paper, and a figure's description changed to suit."""

import re
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from plotly.colors import hex_to_rgb

from crosstopic.errors import check_number

WIDTHS = {"Column": 8.5, "Page": 17.5}  # cm
USUAL_FONT = 9.75  # points


@dataclass(frozen=True)
class Look:
    """width: in cm, labels included; None leaves it to the figure. font_size: in points."""

    width: float | None = None
    font_size: float = USUAL_FONT
    grey: bool = False

    def __post_init__(self) -> None:
        check_number("font_size", self.font_size, 4, high=24)
        if self.width is not None:
            check_number("width", self.width, 4, high=100)

    @property
    def scale(self) -> float:
        return self.font_size / USUAL_FONT


def restyled(layout: dict[str, Any], traces: list[dict[str, Any]], look: Look) -> tuple[Any, Any]:
    """With every size scaled along with the font. Without colour, dashes and symbols tell the lines apart."""
    if look.scale == 1 and not look.grey:
        return layout, traces
    layout, traces = _changed(layout, "", look), _changed(traces, "", look)
    dashes, symbols = (
        cycle(["solid", "dash", "dot", "dashdot", "longdash"]),
        cycle(["circle", "square", "diamond", "x"]),
    )
    styles: dict[str, tuple[str, str]] = {}
    for trace in traces if look.grey else ():
        if trace["type"].startswith("scatter") and trace.get("name"):
            dash, symbol = styles.get(trace["name"]) or styles.setdefault(trace["name"], (next(dashes), next(symbols)))
            trace.setdefault("line", {}).setdefault("dash", dash)
            trace.setdefault("marker", {}).setdefault("symbol", symbol)
    return layout, traces


def _changed(value: Any, key: str, look: Look) -> Any:
    if key in ("x", "y", "z", "text", "hovertext", "customdata", "ticktext", "name"):
        return value
    if isinstance(value, dict):
        return {name: _changed(item, name, look) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_changed(item, key, look) for item in value]
    if key in ("size", "height", "t", "b", "xshift", "yshift"):
        return value * look.scale
    return _grey(value) if look.grey and "color" in key and isinstance(value, str) else value


def _grey(colour: str) -> str:
    if not colour.startswith(("#", "rgb")):
        return colour
    red, green, blue, *alpha = hex_to_rgb(colour) if colour[0] == "#" else map(float, re.findall(r"[\d.]+", colour))
    level = round(0.3 * red + 0.59 * green + 0.11 * blue)
    level = level if level > 220 or red == green == blue else min(max(2 * level - 150, 0), 190)  # spread them out
    return f"rgba({level},{level},{level},{alpha[0] if alpha else 1})"
