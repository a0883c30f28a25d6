"""The Corpora page's tabs on reading: the files, their columns, and how documents are grouped."""

from typing import Any

import pandas as pd
import streamlit as st

from crosstopic.corpus import Collection
from crosstopic.ordering import corpus_order
from crosstopic.readers import ReadOptions
from crosstopic.readers.decoding import ENCODINGS
from crosstopic.readers.frames import chosen_columns
from crosstopic.readers.grouping import propose_merges
from crosstopic.workflow import Study
from crosstopic_app.components import session
from crosstopic_app.components.controls import change, saving, select
from crosstopic_app.components.text import plain, show_table
from crosstopic_app.components.uploads import upload_box
from crosstopic_app.components.vocabulary import number_columns

_PREVIEW_ROWS = 50


def files_tab(study: Study, collection: Collection | None) -> None:
    listed, adding = st.columns([3, 2], gap="large")
    with adding:
        upload_box()
    with listed:
        if collection is not None:
            table = collection.sources[["source", "format", "encoding", "records", "documents"]]
            table = table.loc[:, (table != "").any()].rename(columns={"source": "file"})
            table = table.rename(columns=str.capitalize)
            show_table(table, column_config=number_columns(table), height="auto" if len(table) < 8 else 280)
            for note in collection.notes:
                st.caption(plain(note))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = [file.name for file in study.files]
            name = st.selectbox(
                "File to remove",
                names,
                None,
                placeholder="Choose a file to remove",
                label_visibility="collapsed",
                width=300,
            )
            if st.button("Remove", disabled=name is None, icon=":material/delete:") and name:
                session.remove_file(name)
                st.rerun()


def columns_tab(options: ReadOptions, collection: Collection | None, columns: list[str]) -> None:
    labels = {"text": "Text", "title": "Title", "year": "Year", "doi": "DOI"}
    *places, last = st.columns(5)
    for (role, label), place in zip(labels.items(), places, strict=True):
        with place:
            choices = {None: _guessed(collection, role, getattr(options, role))} | {name: name for name in columns}
            select("read", role, getattr(options, role), label, choices)
    with last:
        choices = {None: _guessed(collection, "encoding", options.encoding)}
        choices |= {name: f"{name} ({script})" for name, script in ENCODINGS.items()}
        help_text = "Change this if letters look wrong. Files that are plainly Unicode are not affected."
        select("read", "encoding", options.encoding, "Encoding", choices, help=help_text)
    with st.container(horizontal=True, gap="medium"):
        st.checkbox("Add titles to the text", options.add_title, **saving("read", "add_title", options.add_title))
        st.checkbox(
            "Add keywords to the text", options.add_keywords, **saving("read", "add_keywords", options.add_keywords)
        )
    if collection is not None:
        documents = collection.documents
        in_turn = documents.groupby("corpus").cumcount().argsort(kind="stable")[:_PREVIEW_ROWS]
        preview = documents.iloc[in_turn].filter(["corpus", "title", "year", "text", "doi"])
        preview = preview.assign(text=preview["text"].str[:1000]).rename(columns=labels | {"corpus": "Corpus"})
        widths = {
            "Title": st.column_config.TextColumn(width="medium"),
            "Text": st.column_config.TextColumn(width="large"),
        }
        show_table(preview, column_config=widths, height="auto" if len(preview) < 8 else 280)
        st.caption("The first documents of each corpus. Double-click a cell to read more of it.")


def grouping_tab(options: ReadOptions, collection: Collection | None, columns: list[str]) -> None:
    settings, names = st.columns([2, 3], gap="large")
    with settings:
        choices: dict[Any, str] = {None: _guessed(collection, "corpus", options.corpus)}
        choices |= {"file": "Each file", "folder": "Each folder", "year": "Years or periods"}
        choices |= {name: f"Column: {name}" for name in columns if name not in choices}
        help_text = "A corpus is a group of documents that you compare with the others: a venue, a party, a period."
        select("read", "corpus", options.corpus, "Corpora come from", choices, help=help_text)
        if options.corpus == "year":
            st.number_input(
                "Years in a period", 1, 1000, options.year_bin, **saving("read", "year_bin", options.year_bin)
            )
        choices = {None: "All corpora"} | {size: f"The {size} largest" for size in (3, 4, 6, 8, 12, 20, 50)}
        select("read", "largest", options.largest, "Keep", choices)
        choices = {None: "Keep whole"} | {size: f"Split into about {size} words" for size in (50, 100, 200, 500, 1000)}
        help_text = "Passages of about 200 words suit books, papers and long speeches."
        select("read", "passage_words", options.passage_words, "Long documents", choices, help=help_text)
    with names:
        if collection is not None:
            _edit_names(options, collection.documents["corpus"].value_counts())
        if options.rename or options.leave_out:
            undo = {"rename": (), "leave_out": ()}
            st.button(
                "Restore all corpora and names", icon=":material/undo:", on_click=change, args=("read",), kwargs=undo
            )


def offer_merges(options: ReadOptions, collection: Collection) -> None:
    """Not while only the largest corpora are kept, since the editions that are left out would be missed."""
    merges = propose_merges(corpus_order(collection.documents["corpus"].unique()))
    if not merges or options.largest:
        return
    renames = {old: new for new, group in merges.items() for old in group}
    examples = "; ".join(f"{len(group)} as {name}" for name, group in list(merges.items())[:4])
    question = f"Some names differ only in year or edition. Merge {examples}{' and more' * (len(merges) > 4)}?"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Merge editions", on_click=change, args=("read",), kwargs={"rename": options.renamed(renames)})
        st.caption(plain(question))


def _edit_names(options: ReadOptions, sizes: pd.Series) -> None:
    names = corpus_order([*sizes.index, *options.leave_out])
    table = pd.DataFrame(
        {"Use": [name in sizes for name in names], "Name": names, "Documents": sizes.reindex(names).array}
    )
    key = f"names-{hash((session.query('project'), options, *names))}"

    def save() -> None:
        edits = {names[int(row)]: cells for row, cells in st.session_state[key]["edited_rows"].items()}
        renames = {old: cells["Name"].strip() for old, cells in edits.items() if (cells.get("Name") or "").strip()}
        unused = [name for name in names if not edits.get(name, {}).get("Use", name in sizes)]
        change("read", rename=options.renamed(renames), leave_out=[renames.get(name, name) for name in unused])

    widths = {"Use": st.column_config.CheckboxColumn(width=50), "Name": st.column_config.TextColumn(width="large")}
    st.data_editor(
        table, hide_index=True, disabled=["Documents"], column_config=widths, key=key, on_change=save, placeholder=""
    )
    st.caption("Double-click to rename. Equal names are merged. Untick a corpus to leave it out.")


def _guessed(collection: Collection | None, role: str, saved: str | None) -> str:
    found = chosen_columns(collection, role) if collection is not None and saved is None else []
    return f"{', '.join(found[:3])} (guessed)" if found else "Guess"
