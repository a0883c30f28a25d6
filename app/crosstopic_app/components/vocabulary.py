"""The Corpora page's tabs on preparing: the vocabulary with its settings, and what became of each document."""

import re
from typing import Any

import pandas as pd
import streamlit as st

from crosstopic.corpus import Collection, Counts
from crosstopic.text import TextOptions, summary
from crosstopic.text.options import MAX_TERMS
from crosstopic.text.stop_words import LANGUAGES
from crosstopic_app.components import session
from crosstopic_app.components.controls import change, saving, select
from crosstopic_app.components.text import show_table

_SWITCHES = {
    "merge_plurals": ("Merge plurals", "Count network and networks as one term, under the commoner spelling."),
    "drop_filler": ("Drop filler", "Words that any abstract or transcript has, such as propose, paper and applause."),
    "phrases": (
        "Join phrases",
        "Count pairs such as neural network as one term. Word graphs then lose those edges.",
    ),
    "drop_duplicates": ("Drop duplicates", "Count a document once, even if it is in several files."),
}


def vocabulary_tab(options: TextOptions, counts: Counts | None) -> None:
    terms, settings = st.columns(2, gap="large")
    with settings:
        _word_lists(options)
        _thresholds(options, counts)
        for (name, (label, help_text)), column in zip(_SWITCHES.items(), [*st.columns(2)] * 2, strict=True):
            saved = getattr(options, name)
            column.checkbox(label, saved, help=help_text, **saving("text", name, saved))
    if counts is None:
        terms.caption("The terms will be listed here once the problem above is solved.")
        return
    with terms:
        key = f"vocabulary-{session.current_study().key('counts')}"
        table = session.remember(key, lambda: summary.vocabulary_table(counts))
        shown = table.rename(columns={"forms": "also counts"}).rename(columns=str.capitalize)
        ticked = show_table(
            shown, key=key, on_select="rerun", selection_mode="multi-row", column_config=number_columns(shown)
        ).selection.rows
        words = {"stop_words": [*options.stop_words, *table["term"].iloc[ticked]]}
        st.button(
            "Make the ticked terms stop words", disabled=not ticked, on_click=change, args=("text",), kwargs=words
        )


def steps_tab(collection: Collection | None, counts: Counts | None) -> None:
    if collection is None:
        st.caption("What was left out will be listed here once the problem above is solved.")
        return
    steps, lists = st.columns([2, 3], gap="large")
    with steps:
        if counts is not None:
            table = summary.steps_table(collection, counts).rename(columns=str.capitalize)
            show_table(table, column_config=number_columns(table), placeholder="", height="content")
            st.caption("The documents and terms that are left after each step.")
    with lists:
        if len(collection.skipped):
            st.markdown(f"**Skipped in reading: {len(collection.skipped):,}**")
            show_table(collection.skipped.rename(columns=str.capitalize), placeholder="")
        if counts is not None and len(counts.dropped):
            st.markdown(f"**Dropped in preparing: {len(counts.dropped):,}**")
            show_table(summary.dropped_table(collection, counts).rename(columns=str.capitalize))
        elif counts is not None and not len(collection.skipped):
            st.markdown("Every record became a document, and none was dropped.")


def number_columns(table: pd.DataFrame) -> dict[str, Any]:
    """Column settings that show whole numbers with thousands separators."""
    return {name: st.column_config.NumberColumn(format="%,d") for name in table.select_dtypes("integer")}


def _word_lists(options: TextOptions) -> None:
    lists = {
        "stop_words": ("Your stop words", "Left out, along with the language's own. Part them with commas or spaces."),
        "keep_words": ("Words to keep", "Kept whatever the stop lists and thresholds say."),
    }
    for (name, (label, help_text)), column in zip(lists.items(), st.columns(2), strict=True):
        saved = getattr(options, name)
        shown = ", ".join(saved) + "," * any(" " in word for word in saved)
        column.text_area(label, shown, height=80, help=help_text, **saving("text", name, saved, _split_words))


def _split_words(text: str) -> list[str]:
    """With commas, a phrase can be one entry."""
    return re.split(r"[,;\n]" if "," in text else r"[;\s]", text)


def _thresholds(options: TextOptions, counts: Counts | None) -> None:
    left, right = st.columns(2)
    numbers = [
        (left, "min_count", "Minimum count", 1, None, "A term must occur this often in all."),
        (right, "min_documents", "Minimum documents", 1, None, "A term must occur in this many documents."),
        (left, "max_share", "Maximum share of documents", 0.01, 1.0, "0.5 drops terms that are in over half of them."),
        (right, "max_terms", "Maximum terms", 2, MAX_TERMS, "The commonest are kept."),
    ]
    for column, name, label, low, high, help_text in numbers:
        saved = max(low, type(low)(getattr(options, name)))
        column.number_input(label, low, high, saved, help=help_text, **saving("text", name, saved))
    detected = summary.language_summary(counts) if counts is not None and options.language is None else ""
    choices = {None: f"{detected} (detected)" if detected else "Detect"} | dict(
        sorted(LANGUAGES.items(), key=lambda item: item[1])
    )
    select("text", "language", options.language, "Language", choices, help="Decides the stop words and word forms.")
