"""The Corpora page's tabs on preparing: the vocabulary with its settings, and what became of each document."""

import streamlit as st

from crosstopic import Collection, Counts
from crosstopic.project.draft import Draft, change_settings
from crosstopic.subjects.corpora.tables import dropped_table, language_summary, steps_table, vocabulary_table
from crosstopic_app.widgets.controls import control
from crosstopic_app.widgets.text import number_columns, show_table


def vocabulary_tab(draft: Draft, counts: Counts | None) -> None:
    terms, settings = st.columns(2, gap="large")
    with settings:
        _controls(draft, counts)
    if counts is None:
        terms.caption("The terms will be listed here once the problem above is solved.")
        return
    with terms:
        key = f"vocabulary-{draft.key('counts')}"
        table = vocabulary_table(counts)
        shown = table.rename(columns={"forms": "also counts"}).rename(columns=str.capitalize)
        ticked = show_table(
            shown, key=key, on_select="rerun", selection_mode="multi-row", column_config=number_columns(shown)
        ).selection.rows
        words = {"text.stop_words": [*draft.settings.text.stop_words, *table["term"].iloc[ticked]]}
        st.button(
            "Make the ticked terms stop words", disabled=not ticked, on_click=change_settings, args=(draft, words)
        )


def steps_tab(collection: Collection | None, counts: Counts | None) -> None:
    if collection is None:
        st.caption("What was left out will be listed here once the problem above is solved.")
        return
    steps, lists = st.columns([2, 3], gap="large")
    with steps:
        if counts is not None:
            table = steps_table(collection, counts).rename(columns=str.capitalize)
            show_table(table, column_config=number_columns(table), placeholder="", height="content")
            st.caption("The documents and terms that are left after each step.")
    with lists:
        if len(collection.skipped):
            st.markdown(f"**Skipped in reading: {len(collection.skipped):,}**")
            show_table(collection.skipped.rename(columns=str.capitalize), placeholder="")
        if counts is not None and len(counts.dropped):
            st.markdown(f"**Dropped in preparing: {len(counts.dropped):,}**")
            show_table(dropped_table(collection, counts).rename(columns=str.capitalize))
        elif counts is not None and not len(collection.skipped):
            st.markdown("Every record became a document, and none was dropped.")


def _controls(draft: Draft, counts: Counts | None) -> None:
    """In rows of two: the word lists, the numbers, then the switches. The language comes last."""
    paths = [path for path in draft.settings.paths("text") if path != "text.language"]
    paths.sort(key=lambda path: {tuple: 0, bool: 2}.get(draft.settings.at(path)[0].kind, 1))
    for first in range(0, len(paths), 2):
        for path, column in zip(paths[first : first + 2], st.columns(2), strict=False):
            with column:
                control(draft, path)
    detected = language_summary(counts) if counts and draft.settings.text.language is None else ""
    control(draft, "text.language", {None: f"{detected} (detected)"} if detected else None)
