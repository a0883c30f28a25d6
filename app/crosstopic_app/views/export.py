"""Take the results away: the report, figures, tables, and a project file for a co-author."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from crosstopic.report.exhibits import Exhibit, catalogue, comparison
from crosstopic.report.html_report import html_report
from crosstopic.report.latex import latex_tables
from crosstopic.report.methods import methods_text
from crosstopic.report.outputs import output_files, table_files, zip_bytes
from crosstopic.report.spreadsheets import workbook_bytes
from crosstopic.report.tables import all_tables
from crosstopic.workflow import export_project
from crosstopic.workflow.project_file import SUFFIX
from crosstopic_app.components import jobs, session
from crosstopic_app.components.text import message, page_header, plain

_OPTIONAL = {"graphs": "Add word graphs", "chance": "Add the check against chance"}
_SECTIONS = {"overview": "All topics", "sweep": "Number of topics"}
_MIME = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}


def download(label: str, make: Callable[[], bytes | str], name: str, primary: bool = False) -> None:
    """The file is made when the button is pressed."""
    mime = _MIME.get(name.rpartition(".")[2], "application/octet-stream")
    look = {"type": "primary" if primary else "secondary", "icon": ":material/download:"}
    st.download_button(label, make, name, mime, on_click="ignore", **look)  # type: ignore[arg-type]


def offer_missing() -> None:
    """Exports hold what has been computed. The rest is one click away."""
    idle = [step for step in _OPTIONAL if not study.ready(step) and not jobs.show_progress(step)]
    for step in idle:
        jobs.show_failure(step)
    if not idle and results.sweep is not None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Not computed yet, so not in the exports:", width="content")
        for step in idle:
            st.button(_OPTIONAL[step], icon=":material/add:", type="tertiary", on_click=jobs.start, args=(step,))
        if results.sweep is None and st.button("Add perplexity curves", icon=":material/add:", type="tertiary"):
            session.go("number_of_topics")


def show_files(full_text: bool) -> None:
    report, tables, project = st.columns(3, border=True)
    with report:
        st.markdown("**To read**")
        st.caption("One page with the findings, tables, figures and methods. It opens offline.")
        download("Report (HTML)", partial(html_report, results, full_text), f"{stem}-report.html", primary=True)
        offer_everything(full_text)
    with tables:
        st.markdown("**To analyse or typeset**")
        st.caption("Every number, and each document's topic weights beside your own columns.")
        download("All tables (xlsx)", lambda: workbook_bytes(all_tables(results, full_text)), f"{stem}-tables.xlsx")
        download(
            "All tables (CSV)", lambda: zip_bytes(table_files(all_tables(results, full_text))), f"{stem}-tables.zip"
        )
        download("Top terms (LaTeX)", partial(latex_tables, results), "top_terms.tex")
    with project:
        st.markdown("**To share or rerun**")
        st.caption("A co-author opens the project file on the Projects page, with your results and names.")
        download("Project file", partial(export_project, study, full_text), stem + SUFFIX)
        download("Settings file", study.settings.to_json, "settings.json")
        st.caption("Rerun with `crosstopic fit FILE --settings settings.json --out results`")


def offer_everything(full_text: bool) -> None:
    """Drawing every figure takes a while, so it shows progress before there is anything to download."""
    state = repr((study.key("fit"), study.settings, study.topic_notes(), list(map(study.ready, _OPTIONAL)), full_text))
    place = st.empty()
    if st.session_state.get("everything", (None,))[0] != state:
        help_text = "The report, all tables, and the figures as SVG and PNG."
        if not place.button("Prepare everything as a ZIP", icon=":material/folder_zip:", help=help_text):
            return
        files = output_files(results, full_text, place.progress)  # type: ignore[arg-type]
        st.session_state["everything"] = state, zip_bytes(files)
    packed = st.session_state["everything"][1]
    with place:
        download("Everything (ZIP)", lambda: packed, f"{stem}.zip")


def pick_exhibit() -> Exhibit:
    listed = catalogue(results)
    sections = {str(one.section): _SECTIONS.get(str(one.section)) or results.labels[int(one.section)] for one in listed}
    left, right = st.columns(2)
    section = left.selectbox("Figures of", list(sections), format_func=sections.__getitem__, key="export-section")
    titled = {one.title: one for one in listed if str(one.section) == section}
    exhibit = titled[right.selectbox("Figure", list(titled), key="export-figure")]
    corpora = results.model.corpora_
    if exhibit.name.endswith("compare_corpora") and len(corpora) > 2:
        first = left.selectbox("First corpus", corpora)
        return comparison(
            results, int(section), first, right.selectbox("Second corpus", [c for c in corpora if c != first])
        )
    return exhibit


@st.fragment
def show_figure() -> None:
    exhibit = pick_exhibit()
    if not exhibit.figure.data:
        message("info", f"{exhibit.figure.layout.annotations[0].text} Choose another figure or topic.")
        return
    files = session.remember(
        (study.key("fit"), study.key("sweep"), exhibit.name, hash(exhibit.figure.to_json())), exhibit.files
    )
    with st.container(horizontal=True):
        for form, label in (("svg", "SVG"), ("png", "PNG (300 dpi)"), ("csv", "Its numbers (CSV)")):
            download(label, partial(files.__getitem__, form), f"{exhibit.name}.{form}")
    st.image(files["png"], width=720, output_format="PNG")
    st.caption(plain(exhibit.how_to_read))


page_header("Export", "A report to read, tables and figures for a paper, and a project file for a co-author.")
session.require("fit")
study = session.current_study()
results = study.results(session.result)
stem = re.sub(r"\W+", "-", study.name).strip("-")[:60] or "crosstopic"

help_text = "Abstracts and articles are often licensed. Without the text, exports keep ids, titles and word counts."
with_text = st.toggle(
    "Include the full text of the documents", study.has_text, help=help_text, disabled=not study.has_text
)
offer_missing()
show_files(with_text)

st.subheader("Figures for a paper", anchor=False)
show_figure()

st.subheader("Methods", anchor=False)
st.caption("A draft to copy and edit. It is in the report too.")
st.code(methods_text(results), language=None, wrap_lines=True)
