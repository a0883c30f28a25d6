"""Show a view of the catalogue with the sentence on how to read it, and download it for a paper."""

import re
from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from crosstopic.drawing.static.look import WIDTHS, Look
from crosstopic.report.catalogue import exhibits_at
from crosstopic.report.pictures import exhibit_files
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit
from crosstopic_app.widgets.documents import open_documents
from crosstopic_app.widgets.text import message, plain

# Streamlit draws a chart's text in grey, which is hard to read on coloured cells.
_CELL_TEXT = ".main-svg:has(.hm) .textpoint text { fill: currentColor !important; fill-opacity: 1 !important; }"
_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
_ZOOMING = {
    "displayModeBar": True,
    "displaylogo": False,
    "scrollZoom": True,
    "modeBarButtons": [["pan2d", "lasso2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
}
_LONG_CAPTION = 130  # letters
_FORMS = {
    "SVG": ("svg", "image/svg+xml"),
    "PDF": ("pdf", "application/pdf"),
    "PNG (300 dpi)": ("png", "image/png"),
    "Its numbers (CSV)": ("csv", "text/csv"),
}
_AS_SHOWN = "As on the page"
_CM_PER_PIXEL = 2.54 / 300


def show_views(place: str, results: Results, topic: int | None = None, **choices: Any) -> None:
    """Every view that the catalogue has for a page or tab. All but the first get a heading."""
    for number, exhibit in enumerate(exhibits_at(place, results, topic, **choices).values()):
        if number:
            st.subheader(exhibit.title, anchor=False)
        leads_to = exhibit.view.documents
        point = show_exhibit(exhibit, "Click to read the documents." if leads_to else None)
        if point and leads_to:
            open_documents(*leads_to(exhibit, point))


def show_exhibit(
    exhibit: Exhibit, on_click: str | None = None, key: str | None = None, caption_first: bool = False
) -> Any:
    """`on_click` says what a click does. With it, this returns the custom data of a point that was clicked just now."""
    key = key or exhibit.view.name
    # A chart keeps its selection, so a second click on a point would undo the first. A new key starts afresh.
    clicks = st.session_state.get(f"{key}-clicks", 0)
    widget = f"{key}-{clicks}" if clicks else key

    def note_click() -> None:
        points = st.session_state[widget]["selection"]["points"]
        st.session_state[f"{key}-clicks"] = clicks + 1
        st.session_state[f"{key}-click"] = points[0].get("customdata") if points else None

    selecting: dict[str, Any] = {"on_select": "ignore" if on_click is None else note_click, "selection_mode": "points"}
    _show(exhibit, key, on_click or "", caption_first, key=widget, **selecting)
    return st.session_state.pop(f"{key}-click", None)


def select_in(
    exhibit: Exhibit,
    key: str,
    how: str,
    chosen: Callable[[list[Any]], None],
    zoomable: Callable[[go.Figure], go.Figure],
) -> None:
    """A chart that zooms. `chosen` gets the custom data of the points that are clicked or lassoed."""

    def note() -> None:
        chosen([point["customdata"] for point in st.session_state[key]["selection"]["points"] if "customdata" in point])

    selecting: dict[str, Any] = {
        "key": key,
        "on_select": note,
        "selection_mode": ("points", "lasso"),
        "config": _CONFIG | _ZOOMING,
    }
    _show(exhibit, exhibit.view.name, how, changed=zoomable, **selecting)


def _show(
    exhibit: Exhibit,
    name: str,
    action: str,
    caption_first: bool = False,
    changed: Callable[[go.Figure], go.Figure] = lambda figure: figure,
    **chart: Any,
) -> Any:
    """`name` is this chart's alone on the page. A tall chart has its caption first."""
    figure, caption = changed(exhibit.figure), exhibit.how_to_read
    least, frame = (figure.layout.meta or {}).get("least_width", 0), f"scroll-{name}"
    st.html(f"<style>{_CELL_TEXT} .st-key-{frame} > * {{ min-width: {least}px; }}</style>")
    above = st.container() if caption_first else st
    with st.container(key=frame):
        chart.setdefault("config", _CONFIG)
        state = st.plotly_chart(figure, alt=caption, **chart)
    # A caption that was written for these results may hold a finding, so only a fixed one is cut.
    is_cut = isinstance(exhibit.view.caption, str) and len(caption) > _LONG_CAPTION
    first, *rest = re.split(r"(?<=\.) (?=[A-Z])", caption, maxsplit=1) if is_cut else [caption]
    with above.container(horizontal=True, wrap=False, vertical_alignment="top"):
        st.caption(plain(f"{first} {action}".strip()), help=plain(rest[0]) if rest else None, width="stretch")
        if figure.data and st.button("Download", f"download-{name}", icon=":material/download:", type="tertiary"):
            figure_dialog(exhibit)
    return state


@st.dialog("Download the figure", width="large")
def figure_dialog(exhibit: Exhibit) -> None:
    from crosstopic.drawing.static.files import shown_text  # matplotlib is slow to import
    from crosstopic.drawing.static.style import font_warning

    settings, preview = st.columns([2, 5], gap="medium")
    if exhibit.view.chooses:
        with preview.container(horizontal=True):  # in the other column, an open list would cover the buttons
            exhibit = _narrowed(exhibit)
    with settings:
        width = st.segmented_control("Width", list(WIDTHS), default="Page", required=True)
        size = st.select_slider("Font size (points)", range(6, 15), 8)
        look = Look(WIDTHS[width], size, st.toggle("Grey-scale"))
        numbered = exhibit.view.of != "sweep" and st.toggle("Topic numbers")
    files = exhibit_files(exhibit, ["png"], look, numbered)
    with preview:
        drawn = int.from_bytes(files["png"][16:20]) * _CM_PER_PIXEL  # a PNG's header gives its width
        if drawn > 1.03 * WIDTHS[width]:
            st.caption(
                f"It is {drawn:.1f} cm wide, not {WIDTHS[width]:g}, so that its labels have room. "
                "To narrow it, choose a smaller font, or fewer topics or corpora."
            )
        with st.container(width=round(45 * drawn)):  # unlike an image, it shrinks in a narrow window
            st.image(files["png"], f"{drawn:.1f} cm wide", width="stretch")
        if warning := font_warning(shown_text(exhibit.figure)):
            message("warning", warning)
    for label, (form, mime) in _FORMS.items():
        content = files.get(form) or (lambda form=form: exhibit_files(exhibit, [form], look, numbered)[form])
        name = f"{exhibit.name}.{form}"
        settings.download_button(
            label, content, name, mime, on_click="ignore", icon=":material/download:", width="stretch"
        )


def _narrowed(exhibit: Exhibit) -> Exhibit:
    results, chooses = exhibit.results, exhibit.view.chooses
    topics, corpora = list[int](), list[str]()
    if "topics" in chooses:
        topics = st.multiselect("Topics", results.topics, format_func=results.labels.__getitem__, placeholder=_AS_SHOWN)
    if "corpora" in chooses:
        corpora = st.multiselect("Corpora", results.model.corpora_, placeholder=_AS_SHOWN, key="figure-corpora")
    return exhibit.narrowed(topics, corpora)
