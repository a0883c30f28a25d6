"""Show a view of the catalogue, with the sentence on how to read it and a button that downloads it."""

import re
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from crosstopic.report import Exhibit, Subject, exhibits_at
from crosstopic_app.state import session
from crosstopic_app.widgets.documents import open_documents
from crosstopic_app.widgets.figure_files import figure_dialog
from crosstopic_app.widgets.text import plain

# Streamlit draws a chart's text in grey, which is hard to read on coloured cells.
_CELL_TEXT = ".main-svg:has(.hm) .textpoint text { fill: currentColor !important; fill-opacity: 1 !important; }"
_CONFIG = {"displayModeBar": False, "showSendToCloud": False}
_LONG_CAPTION = 130  # letters


def show_views(place: str, subject: Subject) -> None:
    """Every view that the catalogue has for a page or tab. All but the first get a heading."""
    for number, exhibit in enumerate(exhibits_at(place, subject).values()):
        if number:
            st.subheader(exhibit.title, anchor=False)
        leads_to = exhibit.view.documents
        point = show_exhibit(exhibit, "Click to read the documents." if leads_to else None)
        if point and leads_to:
            open_documents(*leads_to(subject, point))


def show_exhibit(exhibit: Exhibit, on_click: str | None = None, key: str | None = None) -> Any:
    """`on_click` says what a click does. With it, this returns the custom data of a point that was clicked just now."""
    key = key or exhibit.view.name
    # A chart keeps its selection, so a second click on a point would undo the first. A new key starts afresh.
    clicks = st.session_state.get(f"{key}-clicks", 0)
    widget = f"{key}-{clicks}" if clicks else key

    def note_click() -> None:
        points = st.session_state[widget]["selection"]["points"]
        st.session_state[f"{key}-clicks"] = clicks + 1
        st.session_state[f"{key}-click"] = points[0].get("customdata") if points else None

    selecting = {"on_select": "ignore" if on_click is None else note_click, "selection_mode": "points"}
    _show(exhibit, key, on_click or "", key=widget, **selecting)
    return st.session_state.pop(f"{key}-click", None)


def select_in(exhibit: Exhibit, key: str, how: str) -> list[Any]:
    """The custom data of the points that are clicked or lassoed. They stay chosen for as long as the key does."""
    state = _show(exhibit, exhibit.view.name, how, key=key, on_select="rerun", selection_mode=("points", "lasso"))
    return [point["customdata"] for point in state["selection"]["points"] if point.get("customdata")]


def _show(exhibit: Exhibit, name: str, action: str, **chart: Any) -> Any:
    """`name` is this chart's alone on the page."""
    figure, caption = _drawn(exhibit)
    least, frame = (figure.layout.meta or {}).get("least_width", 0), f"scroll-{name}"
    st.html(f"<style>{_CELL_TEXT} .st-key-{frame} > * {{ min-width: {least}px; }}</style>")
    with st.container(key=frame):
        state = st.plotly_chart(figure, config=_CONFIG, alt=caption, **chart)
    # A caption that was written for these results may hold a finding, so only a fixed one is cut.
    is_cut = isinstance(exhibit.view.caption, str) and len(caption) > _LONG_CAPTION
    first, *rest = re.split(r"(?<=\.) (?=[A-Z])", caption, maxsplit=1) if is_cut else [caption]
    with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
        st.caption(plain(f"{first} {action}".strip()), help=plain(rest[0]) if rest else None, width="stretch")
        if figure.data and st.button("Download", f"download-{name}", icon=":material/download:", type="tertiary"):
            figure_dialog(exhibit)
    return state


def _drawn(exhibit: Exhibit) -> tuple[go.Figure, str]:
    if isinstance(subject := exhibit.subject, Subject):
        choices = exhibit.name, *subject.choices
        return session.remember_of(subject.results, choices, lambda: (exhibit.figure, exhibit.how_to_read))
    return exhibit.figure, exhibit.how_to_read
