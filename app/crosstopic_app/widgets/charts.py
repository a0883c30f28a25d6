"""Show a view of the catalogue, with the sentence on how to read it."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from crosstopic.report import Exhibit, Subject, exhibits_at
from crosstopic_app.state import session
from crosstopic_app.widgets.documents import open_documents
from crosstopic_app.widgets.text import plain

# Streamlit draws a chart's text in grey, which is hard to read on coloured cells.
_CELL_TEXT = (
    "<style>.main-svg:has(.hm) .textpoint text { fill: currentColor !important; fill-opacity: 1 !important; }</style>"
)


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
    if isinstance(subject := exhibit.subject, Subject):
        choices = exhibit.name, subject.pair, subject.terms, subject.n_edges, subject.effect
        figure, caption = session.remember_of(subject.results, choices, lambda: (exhibit.figure, exhibit.how_to_read))
    else:
        figure, caption = exhibit.figure, exhibit.how_to_read
    return _show_chart(figure, f"{caption} {on_click or ''}".strip(), key or exhibit.view.name, on_click is not None)


def _show_chart(figure: go.Figure, how_to_read: str, key: str, clickable: bool) -> Any:
    config = {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": key},
    }

    # A chart keeps its selection, so a second click on a point would undo the first. A new key starts afresh.
    clicks = st.session_state.get(f"{key}-clicks", 0)
    widget = f"{key}-{clicks}" if clicks else key

    def note_click() -> None:
        points = st.session_state[widget]["selection"]["points"]
        st.session_state[f"{key}-clicks"] = clicks + 1
        st.session_state[f"{key}-click"] = points[0].get("customdata") if points else None

    if figure.data and figure.data[0].type == "heatmap":
        st.html(_CELL_TEXT)
    on_select: Any = note_click if clickable else "ignore"
    st.plotly_chart(figure, key=widget, config=config, on_select=on_select, selection_mode="points", alt=how_to_read)
    st.caption(plain(how_to_read))
    return st.session_state.pop(f"{key}-click", None)
