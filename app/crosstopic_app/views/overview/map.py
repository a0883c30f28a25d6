"""The map that opens the Overview, and what was clicked or lassoed on it."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from crosstopic.drawing.theme import corpus_colours
from crosstopic.errors import CrosstopicError, counted
from crosstopic.project.tasks import Task
from crosstopic.report.catalogue import exhibits_at
from crosstopic.subjects.documents.matching import search_hits
from crosstopic.subjects.map.figures import COLOURINGS, zoomable
from crosstopic.subjects.map.tables import describe_selection
from crosstopic.subjects.results import Results
from crosstopic.subjects.time.options import LONGEST_PHRASE
from crosstopic.subjects.time.timeline import shown_period
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.charts import select_in
from crosstopic_app.widgets.documents import documents_query, show_documents, show_links
from crosstopic_app.widgets.progress import show_jobs, start_button
from crosstopic_app.widgets.text import action, coloured_name, message

_TURN = "map-turn"
_DOCUMENTS = 3
_LABELS = Path(__file__).with_name("map_labels.js").read_text(encoding="utf-8")


def await_map() -> None:
    with st.container(border=True, height=540, vertical_alignment="center", horizontal_alignment="center"):
        show_jobs("map", awaited=False)
        if not jobs.running(task := Task.of(session.fit(), "map")):
            if session.results("map").map is not None:  # it ended just now
                st.rerun()
            start_button(task, "Draw the map")


def show_map(results: Results, places: pd.DataFrame, with_subthemes: bool) -> list[int]:
    """Returns the rows of the chosen documents."""
    fit = session.fit()
    several = len(results.model.corpora_) > 1
    applies = {"topic": True, "corpus": several, "time": shown_period(results) is not None, "panels": several}
    options = [name for name in COLOURINGS if applies[name]]
    colour = address.choice("colour", options, "topic")
    wiring = address.follows("colour", colour, "topic")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="map-controls"):
        if len(options) > 1:
            look: dict[str, Any] = {"format_func": COLOURINGS.__getitem__, "label_visibility": "collapsed"}
            st.segmented_control("Colour by", options, required=True, **look, **wiring)
        search, corpora = _pick_out(results)
    (exhibit,) = exhibits_at("overview/map", results, colour=colour, corpora=corpora, terms=search).values()
    # Not in the address, which could not hold them. This outlasts a visit to another page.
    held, names = f"map-rows-{fit.id}", results.settings.subthemes.names
    select_in(
        exhibit,
        f"map-{fit.id}-{colour}-{st.session_state.get(_TURN, 0)}",
        "Scroll to zoom in on sub-themes. Click a dot to read it, or choose the lasso and draw around some.",
        lambda points: st.session_state.update({held: [point[0] for point in points]}),
        lambda figure: (
            figure
            if colour == "panels"
            else zoomable(figure, results.model, places, results.topics * with_subthemes, names)
        ),
    )
    st.components.v2.component("crosstopic_map_labels", js=_LABELS)(key="map-labels", data={"map": fit.id})
    return st.session_state.get(held, [])


def _pick_out(results: Results) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The search and the corpus to light up."""
    names, hidden = results.model.corpora_, dict[str, Any](label_visibility="collapsed")
    search, corpus = address.query("lit") or "", address.choice("only", names, None)
    wiring = address.follows("lit", search, "")
    st.text_input("Light up", max_chars=LONGEST_PHRASE, placeholder="Light up a word", **hidden, **wiring)
    if len(names) > 1:
        st.selectbox("Pick out", names, None, placeholder="All corpora", **hidden, **address.follows("only", corpus))
    try:
        search_hits(results.model, search)
    except CrosstopicError as error:
        message("info", error)
        search = ""
    return (search,) * bool(search), (corpus,) if corpus else ()


def show_selection(results: Results, rows: list[int]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(counted(len(rows), "document"), anchor=False)
        turn = {_TURN: st.session_state.get(_TURN, 0) + 1, f"map-rows-{session.fit().id}": []}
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
