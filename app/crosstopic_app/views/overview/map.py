"""The map that opens the Overview, and what was clicked or lassoed on it."""

import streamlit as st

from crosstopic.drawing.theme import corpus_colours
from crosstopic.errors import counted
from crosstopic.project.tasks import Task
from crosstopic.report.catalogue import exhibits_at
from crosstopic.subjects.map.figures import COLOURINGS
from crosstopic.subjects.map.tables import describe_selection
from crosstopic.subjects.results import Results
from crosstopic.subjects.time.timeline import shown_period
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.charts import select_in
from crosstopic_app.widgets.documents import documents_query, show_documents, show_links
from crosstopic_app.widgets.progress import show_jobs, start_button
from crosstopic_app.widgets.text import action, coloured_name

_TURN = "map-turn"
_DOCUMENTS = 3


def show_map(results: Results) -> list[int]:
    """Returns the rows of the chosen documents."""
    fit = session.fit()
    if results.map is None:
        with st.container(border=True, height=540, vertical_alignment="center", horizontal_alignment="center"):
            show_jobs("map", awaited=False)
            if not jobs.running(task := Task.of(fit, "map")):
                if session.results("map").map is not None:  # it ended just now
                    st.rerun()
                start_button(task, "Draw the map")
        return []
    several = len(results.model.corpora_) > 1
    applies = {"topic": True, "corpus": several, "time": shown_period(results) is not None, "panels": several}
    options = [name for name in COLOURINGS if applies[name]]
    colour = address.choice("colour", options, "topic")
    wiring = address.follows("colour", colour, "topic")
    if len(options) > 1:
        st.segmented_control(
            "Colour by",
            options,
            required=True,
            format_func=COLOURINGS.__getitem__,
            label_visibility="collapsed",
            **wiring,
        )
    (exhibit,) = exhibits_at("overview/map", results, colour=colour).values()
    key = f"map-{fit.id}-{colour}-{st.session_state.get(_TURN, 0)}"
    return [point[0] for point in select_in(exhibit, key, "Click a dot, or draw around some.")]


def show_selection(results: Results, rows: list[int]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(counted(len(rows), "document"), anchor=False)
        turn = {_TURN: st.session_state.get(_TURN, 0) + 1}
        st.button("Clear", icon=":material/close:", on_click=st.session_state.update, args=(turn,))
    selection, colours = describe_selection(results.model, rows), corpus_colours(results.model.corpora_)
    if len(rows) > 1:
        corpora = "".join(
            f'<span class="item">{coloured_name(name, colours[name])}: {size:,}</span>'
            for name, size in selection.corpora.items()
        )
        terms = "".join(
            action(term, look="chip", name="documents", **documents_query(None, [], [term])) for term in selection.terms
        )
        show_links(
            f'<p>{corpora}</p><p class="facts">Frequent here, and rarer elsewhere</p><p>{terms}</p>', "selection"
        )
    key = f"selected-{hash(tuple(rows))}"
    shown = st.session_state.get(key, _DOCUMENTS)
    with st.container(height=420 if len(rows) > 1 else "content", border=False):
        show_documents(results, selection.rows[:shown], None)
        if shown < len(rows):
            st.button("Show more", on_click=st.session_state.update, args=({key: shown + 3 * _DOCUMENTS},))
