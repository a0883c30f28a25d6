"""Take the results away: the report, figures, tables, and a project file for a co-author."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from crosstopic.data.full_text import LEAST_DOCUMENTS, short_texts
from crosstopic.data.pools import LEAST_TEXTS, is_pooled
from crosstopic.errors import InputError, counted
from crosstopic.project.tasks import Task
from crosstopic.report.catalogue import all_exhibits, methods_text, references_bibtex
from crosstopic.storage.project_file import SUFFIX
from crosstopic.subjects.results import Results
from crosstopic.subjects.section import Exhibit
from crosstopic.subjects.sharing import check_corpora_hide, shared_columns
from crosstopic.subjects.steps import PARTS
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.charts import show_exhibit
from crosstopic_app.widgets.controls import bound
from crosstopic_app.widgets.required import require_fit
from crosstopic_app.widgets.text import message, page_header, plain

_SECTIONS = {"overview": "All topics", "concepts": "Concepts", "validation": "Validation", "sweep": "Number of topics"}
_MIME = {
    "html": "text/html",
    "json": "application/json",
    "zip": "application/zip",
}


def download(label: str, make: Callable[[], bytes | str], name: str, primary: bool = False) -> None:
    """The file is made when the button is pressed."""
    mime = _MIME.get(name.rpartition(".")[2], "application/octet-stream")
    look = {"type": "primary" if primary else "secondary", "icon": ":material/download:"}
    st.download_button(label, make, name, mime, on_click="ignore", **look)  # type: ignore[arg-type]


def shareable(full_text: bool) -> Results:
    return results if full_text else results.without_text()


def offer_missing() -> None:
    """Exports hold what has been computed. The rest is one click away."""
    missing = [step for step in PARTS if getattr(results, step) is None and not jobs.running(step)]
    missing = [step for step in missing if step != "map"]  # an export makes its own
    if not missing:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Not computed yet, so not in the exports:", width="content")
        for step in missing:
            st.button(
                f"Add the {PARTS[step].title}",
                icon=":material/add:",
                type="tertiary",
                on_click=jobs.start,
                args=(Task.of(fit, step),),
            )


def choose_text() -> bool:
    """Whether the exports hold the full text. The choice is kept with the project."""
    help_text = "Articles are often licensed, and answers private. Without the text, exports keep only what was used."
    has_text, project = results.counts.has_text, fit.project
    wiring = bound(f"full-text-{project.id}", has_text and project.includes_text(), project.include_text)
    if st.toggle("Include the full text of the documents", help=help_text, disabled=not has_text, **wiring):
        return True
    try:
        check_corpora_hide(results.counts)
    except InputError as error:
        message("warning", error)
        st.stop()
    say_what_stays()
    return False


def say_what_stays() -> None:
    kept, left_out = shared_columns(results.counts, results.settings)
    st.caption(
        f"**Stays:** the results, the project's name, your word lists and notes, and these columns: "
        f"{plain(', '.join(kept))}. Documents, units and files get numbers in place of their names.\n\n"
        f"**Goes:** terms that fewer than {LEAST_DOCUMENTS} documents hold, the former names of corpora, and these "
        f"columns: {plain(', '.join(left_out))}."
    )
    if not is_pooled(results.counts) and (short := int(short_texts(results.prepared or results.counts).sum())):
        st.caption(
            f"**{counted(short, 'short text')}:** a short text could be guessed from its word counts, so the "
            f"project file pools them, {LEAST_TEXTS} or more together or one with a long text. "
            "It opens with the same topics, shares, heatmap, findings and effects, "
            "but other tests and intervals can differ. The report and the tables have the original ones."
        )


def show_files(full_text: bool) -> Callable[[], None]:
    """Returns what `offer_everything` does."""
    make = session.exporter(results, full_text)
    report, tables, project = st.columns(3, border=True)
    with report:
        st.markdown("**To read**")
        st.caption("One page with the findings, tables, figures and methods. It opens offline.")
        download("Report (HTML)", partial(make, "report"), f"{stem}-report.html", primary=True)
        finish = offer_everything(full_text)
    with tables:
        st.markdown("**To analyse or typeset**")
        st.caption("Every number, and each document's topic weights" + " beside your own columns" * full_text + ".")
        download("All tables (xlsx)", partial(make, "workbook"), f"{stem}-tables.xlsx")
        download("All tables (CSV)", partial(make, "tables"), f"{stem}-tables.zip")
        download("Top terms (LaTeX)", partial(make, "latex"), "top_terms.tex")
    with project:
        st.markdown("**To share or rerun**")
        st.caption("A co-author opens the project file on the Projects page, with your results and names.")
        download("Project file", partial(make, "project"), stem + SUFFIX)
        download("Settings file", lambda: shareable(full_text).settings.to_json(), "settings.json")
        if full_text or not (results.settings.read.rename or results.settings.read.leave_out):
            st.caption("Rerun with `crosstopic fit FILE --settings settings.json --out results`")
        else:
            st.caption("These settings do not name your renamed or unticked corpora. To rerun, include the text.")
    return finish


def offer_everything(full_text: bool) -> Callable[[], None]:
    """Drawing every figure takes a while. So this returns the work, to be done once the rest of the page is drawn."""
    state = repr((fit.listed["stored"], results.settings, results.topic_notes, results.sweep is None, full_text))
    place = st.empty()

    def offer() -> None:
        packed = st.session_state["everything"][1]
        with place:
            download("Everything (ZIP)", lambda: packed, f"{stem}.zip")

    def prepare() -> None:
        with place.container():
            bar = st.progress(0.0, "Preparing")
            st.caption("Stay on this page until the ZIP is ready. Leaving it, or changing an option, cancels the ZIP.")
            st.button("Cancel", key="cancel-everything")  # a click runs the page anew, which ends this run
        st.session_state["everything"] = state, session.exporter(results, full_text)("everything", bar.progress)
        offer()

    help_text = "The report, the tables, the figures as SVG and PNG, the word graphs, and the project file."
    if st.session_state.get("everything", (None,))[0] == state:
        offer()
    elif place.button("Prepare everything as a ZIP", icon=":material/folder_zip:", help=help_text):
        return prepare
    return lambda: None


def pick_exhibit() -> Exhibit:
    listed = [one for one in all_exhibits(results) if one.name != "document_map" or results.map is not None]
    sections = {str(one.chapter): _SECTIONS.get(str(one.chapter)) or results.labels[int(one.chapter)] for one in listed}
    left, right = st.columns(2)
    start = next((place for place, name in enumerate(sections) if name == address.query("topic")), 0)
    section = left.selectbox("Figures of", list(sections), start, sections.__getitem__, "export-section")
    titled = {one.title: one for one in listed if str(one.chapter) == section}
    exhibit = titled[right.selectbox("Figure", list(titled), key="export-figure")]
    corpora = results.model.corpora_
    if exhibit.view.name == "compare_corpora" and len(corpora) > 2:
        first = left.selectbox("First corpus", corpora)
        second = right.selectbox("Second corpus", [corpus for corpus in corpora if corpus != first])
        return replace(exhibit, pair=(first, second))
    return exhibit


@st.fragment
def show_figure() -> None:
    exhibit = pick_exhibit()
    with st.container(width=860):
        show_exhibit(exhibit)


page_header("Export", "A report to read, tables and figures for a paper, and a project file for a co-author.")
results, fit = require_fit(*PARTS), session.fit()
stem = re.sub(r"\W+", "-", results.title).strip("-")[:60] or "crosstopic"

with_text = choose_text()
offer_missing()
finish_files = show_files(with_text)

st.subheader("Figures for a paper", anchor=False)
show_figure()

st.subheader("Methods", anchor=False)
st.caption("Copy this text into your paper, and edit it there. It is in the report too.")
st.container(border=True, width=860).text(methods_text(results))
with st.container(horizontal=True):
    download("Methods (text)", lambda: methods_text(shareable(with_text)), "methods.txt")
    download("References (BibTeX)", partial(references_bibtex, results), "references.bib")
finish_files()
