"""Show a figure with the sentence on how to read it."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from crosstopic_app.components.text import plain

# Streamlit draws a chart's text in grey, which is hard to read on coloured cells.
_CELL_TEXT = (
    "<style>.main-svg:has(.hm) .textpoint text { fill: currentColor !important; fill-opacity: 1 !important; }</style>"
)


def show_chart(figure: go.Figure, how_to_read: str, *, key: str, clickable: bool = False) -> Any:
    """Draw the figure. If it is clickable, return the custom data of a point that was clicked just now."""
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
