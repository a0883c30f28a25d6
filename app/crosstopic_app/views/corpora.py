"""What did I load, what was skipped and why, and what is the vocabulary? Also the first page of a first visit."""

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.readers.columns import NoText
from crosstopic.readers.frames import column_names
from crosstopic.workflow import Study
from crosstopic_app.components import corpus_summary, reading, session, uploads, vocabulary
from crosstopic_app.components.fit_panel import fit_panel
from crosstopic_app.components.text import message, page_header


def welcome() -> None:
    with st.container(width=920):
        page_header(
            "Compare how your texts treat the same themes",
            "Find the topics that conferences, parties or periods share, and see how each one words them.",
        )
        st.subheader("Start with your files", anchor=False)
        uploads.upload_box()
        st.subheader("Or explore a sample", anchor=False)
        uploads.sample_cards()


def loaded(study: Study) -> None:
    page_header("Corpora", "What was loaded, what was left out, and which words count.")
    options, collection, counts, columns = study.settings.read, None, None, []
    # Everything that comes and goes is in here, so that the tabs below keep their place and stay open.
    with st.container():
        uploads.show_notices()
        try:
            collection = session.require("collection")
            columns = column_names(collection)
            corpus_summary.show_unread_files(options, collection)
            counts = session.require("counts")
        except CrosstopicError as error:
            columns = list(error.columns) if isinstance(error, NoText) else columns
            corpus_summary.show_failure(options, error)
        if collection is not None and counts is not None:
            table, fitting = st.columns([2, 1], gap="large")
            with table:
                corpus_summary.show_corpora(collection, counts)
            with fitting, st.container(border=True):
                fit_panel()
        if collection is not None:
            reading.offer_merges(options, collection)
    if not study.has_text:
        message("info", "This project came without its text, so its corpora and vocabulary cannot be changed.")
        return

    panels = {
        "Files": lambda: reading.files_tab(study, collection),
        "Columns": lambda: reading.columns_tab(options, collection, columns),
        "Grouping": lambda: reading.grouping_tab(options, collection, columns),
        "Vocabulary": lambda: vocabulary.vocabulary_tab(study.settings.text, counts),
        "Left out": lambda: vocabulary.steps_tab(collection, counts),
    }
    # Only the open tab is drawn, since each table costs the browser a tenth of a second.
    for tab, draw in zip(st.tabs(list(panels), key="corpora-tabs", on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                draw()


opened = session.open_study()
if opened is None or not (opened.files or opened.origin):
    welcome()
else:
    loaded(opened)
