"""What did I load, what was skipped and why, and what is the vocabulary? Also the first page of a first visit."""

import streamlit as st

from crosstopic.download.demo import credit_for
from crosstopic.errors import CrosstopicError
from crosstopic.project.draft import Draft
from crosstopic.project.store import Store
from crosstopic.readers.columns import NoText
from crosstopic.readers.frames import column_names
from crosstopic_app.state import rehearsal, session
from crosstopic_app.views.corpora import reading, samples, summary, uploads, vocabulary
from crosstopic_app.widgets.fit_panel import fit_panel
from crosstopic_app.widgets.projects import recent_projects
from crosstopic_app.widgets.text import message, page_header


def welcome() -> None:
    with st.container(width=920):
        page_header(
            "Compare how your texts treat the same themes",
            "Find the topics that conferences, parties or periods share, and see which words each one uses for them.",
        )
        with st.container():
            uploads.show_notices()
            recent_projects(Store.default())
        st.subheader("Start with your files", anchor=False)
        uploads.upload_box()
        st.subheader("Or explore a sample", anchor=False)
        samples.sample_cards()
    rehearsal.rehearse_in_browser()


def loaded(draft: Draft) -> None:
    page_header(
        "Corpora", "Each corpus is a group of documents to compare. Check what was loaded and what was left out."
    )
    collection, counts, columns = None, None, []
    # Everything that comes and goes is in here, so that the tabs below keep their place and stay open.
    with st.container():
        uploads.show_notices()
        uploads.offer_twin(draft)
        try:
            collection = session.prepared(draft, "collection")
            columns = column_names(collection)
            summary.show_unread_files(draft, collection)
            counts = session.prepared(draft, "counts")
        except CrosstopicError as error:
            columns = list(error.columns) if isinstance(error, NoText) else columns
            summary.show_failure(draft, error)
        if collection is not None and counts is not None:
            table, fitting = st.columns([2, 1], gap="large")
            with table:
                summary.show_corpora(draft, collection, counts)
                if credit := credit_for(counts.documents):
                    st.caption(credit)
            with fitting, st.container(border=True):
                fit_panel(draft)
        if collection is not None and draft.files:
            reading.offer_merges(draft, collection)
    if draft.came_without_files:
        message(
            "info", "This project came without its original files, so its corpora and vocabulary cannot be changed."
        )
        return

    panels = {
        "Files": lambda: reading.files_tab(draft, collection),
        "Columns": lambda: reading.columns_tab(draft, collection, columns),
        "Grouping": lambda: reading.grouping_tab(draft, collection, counts, columns),
        "Vocabulary": lambda: vocabulary.vocabulary_tab(draft, counts),
        "Left out": lambda: vocabulary.steps_tab(draft, collection, counts),
    }
    # Only the open tab is drawn, since each table costs the browser a tenth of a second.
    for tab, draw in zip(st.tabs(list(panels), key="corpora-tabs", on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab:
                draw()


opened = session.draft() if session.project() else None
if opened is None or opened.is_empty:
    welcome()
else:
    loaded(opened)
