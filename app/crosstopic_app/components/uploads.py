"""The ways in: files, a folder, conferences to download, and the samples."""

from pathlib import PurePosixPath

import streamlit as st

from crosstopic.download import VENUES, download
from crosstopic.errors import CrosstopicError
from crosstopic.readers import Source
from crosstopic.samples import SAMPLES
from crosstopic.store import Store
from crosstopic.store.project import describe
from crosstopic.workflow import ModelOptions
from crosstopic_app.components import jobs, session
from crosstopic_app.components.text import message

_FORMATS = (
    "Drop in tables (CSV, Excel, JSON), database exports (Scopus, Web of Science, PubMed, RIS, BibTeX and more), "
    "documents (PDF, Word, text, HTML), or a ZIP of these."
)


def upload_box() -> None:
    """Uploads vanish when the page changes, so each is stored at once and the box is emptied."""
    turn = st.session_state.setdefault("upload-turn", 0)
    key = f"upload-{turn}"
    st.file_uploader(
        "Add files", accept_multiple_files=True, key=key, on_change=_store, args=(key,), label_visibility="collapsed"
    )
    st.caption(_FORMATS)
    with st.container(horizontal=True):
        with st.popover("Add a folder", icon=":material/folder:"):
            key = f"folder-{turn}"
            st.file_uploader(
                "Each subfolder becomes a corpus",
                accept_multiple_files="directory",
                key=key,
                on_change=_store,
                args=(key,),
            )
            st.caption("For hundreds of files, a ZIP of the folder is quicker.")
        if st.button("Add conferences", icon=":material/download:"):
            _choose_conferences()


def show_notices() -> None:
    """What the last upload or download has to say, once."""
    for kind, text in st.session_state.pop("upload-notices", []):
        message(kind, text)


def sample_cards() -> None:
    for (key, sample), column in zip(SAMPLES.items(), st.columns(len(SAMPLES), border=True), strict=True):
        column.markdown(f"**{sample.title}**  \n{sample.description}")
        column.caption(sample.credit)
        if column.button(f"Open {sample.title}", key=f"sample-{key}", icon=":material/play_arrow:"):
            session.new_project(sample.title, sample.sources(), model=ModelOptions(sample.n_topics))
            jobs.start("fit")
            session.go("overview")


def _store(key: str) -> None:
    st.session_state["upload-turn"] += 1
    if uploads := st.session_state.get(key):
        session.add_files(_beside_others([Source(upload.name, upload.getvalue()) for upload in uploads]))


def _beside_others(sources: list[Source]) -> list[Source]:
    """Databases give every export the same name, so another file of a known name is kept as "name (2)"."""
    study = session.open_study()
    taken = {file.name: file.digest for file in study.files} if study else {}
    named = []
    for source in sources:
        path, name, copy, digest = PurePosixPath(source.name), source.name, 1, describe(source).digest
        while taken.setdefault(name, digest) != digest:
            copy += 1
            name = f"{source.name.removesuffix(path.suffix)} ({copy}){path.suffix}"
        if copy > 1:
            _notify("info", f"There was another {source.name}, so this is {name}. If it replaces that one, remove it.")
        named.append(Source(name, source.data))
    return named


@st.dialog("Add conferences")
def _choose_conferences() -> None:
    st.caption("Abstracts from PMLR and the ACL Anthology, under CC BY 4.0. Each conference becomes a corpus.")
    venues = st.multiselect(
        "Conferences",
        list(VENUES),
        format_func=lambda name: f"{name} ({VENUES[name].subject})",
        placeholder="Choose three or more to compare",
    )
    known = [year for venue in VENUES.values() for year in venue.editions]
    first, last = st.slider("Years", min(known), max(known), (2023, 2023))
    if not st.button("Download", type="primary", disabled=not venues):
        return
    bar = st.progress(0.0)

    def report(fraction: float, stage: str) -> None:
        bar.progress(fraction, stage)

    try:
        result = download(venues, range(first, last + 1), Store.default().root, report)
        session.add_files(result.files)
    except CrosstopicError as error:
        bar.empty()
        message("error", error)
        return
    for kind, texts in (("warning", result.problems), ("info", result.notes)):
        for text in texts:
            _notify(kind, text)
    st.rerun()


def _notify(kind: str, text: str) -> None:
    st.session_state.setdefault("upload-notices", []).append((kind, text))
