"""The top of the Corpora page: what was loaded, or what went wrong and the button that mends it."""

import streamlit as st

from crosstopic.corpus import Collection, Counts
from crosstopic.errors import CrosstopicError
from crosstopic.figures.theme import short_names
from crosstopic.readers import ReadOptions
from crosstopic.readers.columns import NoText
from crosstopic.text import summary
from crosstopic.text.documents import TooManyCorpora
from crosstopic_app.components import session
from crosstopic_app.components.controls import change
from crosstopic_app.components.text import plain, show_table
from crosstopic_app.components.vocabulary import number_columns

_LARGEST = 8
_PROBLEMS_SHOWN = 3


def show_corpora(collection: Collection, counts: Counts) -> None:
    table = session.remember((session.current_study().key("counts"), "corpora"), lambda: summary.corpus_table(counts))
    table = table.rename(columns=lambda name: name.replace("_", " ").capitalize())
    table["Corpus"] = short_names(table["Corpus"], 36)  # or long names would push the numbers out of sight
    help_text = "Words per document, counting only those in the vocabulary."
    columns = number_columns(table) | {"Mean length": st.column_config.NumberColumn(format="%.1f", help=help_text)}
    st.markdown(f"**{summary.headline(collection, counts)}**")
    show_table(table, column_config=columns, height="auto" if len(table) <= 8 else 320)
    for caution in summary.cautions(counts):
        st.caption(f":material/info: {plain(caution)}")


def show_unread_files(options: ReadOptions, collection: Collection) -> None:
    unread = collection.sources[collection.sources["problem"] != ""]
    if unread.empty:
        return
    lines = [f"{file.source}: {file.problem}" for file in unread[:_PROBLEMS_SHOWN].itertuples()]
    more = [f"The Left out tab lists all {len(unread):,} files that were not read."] * (len(unread) > _PROBLEMS_SHOWN)
    _say("warning", lines + more)
    if (unread["title"] != "").any() and not options.add_title:
        st.button("Add titles to the text", on_click=change, args=("read",), kwargs={"add_title": True})


def show_failure(options: ReadOptions, error: CrosstopicError) -> None:
    _say("error", str(error).splitlines())
    with st.container(horizontal=True):
        if isinstance(error, NoText) and error.has_titles and not options.add_title:
            _offer("Use the titles", add_title=True)
        if isinstance(error, TooManyCorpora):
            _offer(f"Keep the {_LARGEST} largest corpora", largest=_LARGEST)
        if options != ReadOptions():
            st.button("Go back to the guessed columns", on_click=change, args=("read",), kwargs=vars(ReadOptions()))


def _offer(label: str, **changes: object) -> None:
    st.button(label, type="primary", on_click=change, args=("read",), kwargs=changes)


def _say(kind: str, lines: list[str]) -> None:
    getattr(st, kind)("  \n".join(map(plain, lines)), icon=f":material/{kind}:")
