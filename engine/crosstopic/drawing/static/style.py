"""Plotly's words for text, colours, sizes and number formats, in matplotlib's."""

import html
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.ft2font import FT2Font

POINTS = 0.75  # in a CSS pixel, which is Plotly's unit
INK = "#1F2328"
FONT_SIZE = 13

_FAMILIES = ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\ufffe\uffff]")  # XML cannot hold them


def plain_text(markup: object) -> str:
    """Tags go first and entities second, so that a user's escaped "<b>" survives."""
    text = re.sub(r"<[^>]*>", "", re.sub(r"<br\s*/?>", "\n", str(markup)))
    return _CONTROL.sub(" ", html.unescape(text))


def text_style(markup: object, font: dict[str, Any] | None = None, place: int = 0) -> dict[str, Any]:
    """The size, colour and weight of a text. A font may give them for each point of a trace."""
    font = font or {}
    bold = str(markup).startswith("<b>") or each(font.get("weight"), place) in ("bold", 600, 700)
    return {
        "fontsize": each(font.get("size", usual_size()), place) * POINTS,
        "color": colour(each(font.get("color", INK), place)),
        "fontweight": "bold" if bold else "normal",
    }


def usual_size() -> float:
    """Of the figure that is being drawn, in pixels."""
    return rcParams["font.size"] / POINTS


def each(value: Any, place: int) -> Any:
    """Plotly takes one value for all points, or a list with one for each."""
    return value[place] if is_list(value) else value


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def colour(value: str) -> tuple[float, float, float, float]:
    if not value.startswith("rgb"):
        return to_rgba(value)
    red, green, blue, *alpha = map(float, value[value.index("(") + 1 : -1].split(","))
    return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1.0


def colour_map(scale: Iterable[tuple[float, str]], opaque: bool) -> LinearSegmentedColormap:
    """An `opaque` scale is how it looks on white paper. A translucent colour bar would show seams."""
    stops = [(position, colour(value)) for position, value in scale]
    if not opaque:
        return LinearSegmentedColormap.from_list("scale", stops)
    flat = [(position, tuple(1 - (1 - part) * rgba[3] for part in rgba[:3])) for position, rgba in stops]
    return LinearSegmentedColormap.from_list("scale", flat)


def format_number(value: float, pattern: str) -> str:
    """A d3 number format. Python reads them alike, but for "~", which drops trailing zeros."""
    text = format(value, pattern.replace("~", "").replace("r", "g").replace("d", ".0f") or "g")
    if "~" in pattern and "." in text:
        text = re.sub(r"\.?0*(?=%?$)", "", text, count=1)
    return text.replace("-", "−")


def font_families(text: str) -> list[str]:
    """A sans-serif face, then whichever installed fonts hold the characters of `text` that it lacks."""
    installed = _installed_fonts()
    families = [next(name for name in _FAMILIES if name in installed)]
    lacking = {ord(character) for character in text if not character.isspace()} - _characters(installed[families[0]])
    for name, path in installed.items():
        if not lacking:
            break
        if lacking & _characters(path):
            families.append(name)
            lacking -= _characters(path)
    return families


def font_warning(text: str) -> str:
    """Empty if this machine's fonts hold every letter of the text."""
    held = [_characters(_installed_fonts()[name]) for name in font_families(text)]
    lacking = [
        letter for letter in dict.fromkeys(text) if letter.isalpha() and not any(ord(letter) in font for font in held)
    ]
    if not lacking:
        return ""
    return (
        f"No font here has letters such as {''.join(lacking[:5])}, so PNG and PDF figures show boxes for them. "
        "SVG keeps them as text. Install a font such as Noto Sans for this script."
    )


@cache
def _installed_fonts() -> dict[str, str]:
    """Name -> file of the regular faces, sans-serif ones first."""
    fonts = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and not re.search("Last Resort|Emoji", font.name)
    ]
    fonts.sort(key=lambda font: (font.name not in _FAMILIES, "Sans" not in font.name, font.name, font.fname))
    return {font.name: font.fname for font in fonts}


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return frozenset()
