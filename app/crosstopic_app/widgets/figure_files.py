"""Download a figure for a paper: choose what it holds and how it looks, see it, and take it."""

import streamlit as st

from crosstopic.figures import WIDTHS, Look, font_warning, shown_text
from crosstopic.report import Exhibit
from crosstopic_app.widgets.text import message

_FORMS = {
    "SVG": ("svg", "image/svg+xml"),
    "PDF": ("pdf", "application/pdf"),
    "PNG (300 dpi)": ("png", "image/png"),
    "Its numbers (CSV)": ("csv", "text/csv"),
}
_CM_PER_PIXEL = 2.54 / 300


@st.dialog("Download the figure", width="large")
def figure_dialog(exhibit: Exhibit) -> None:
    settings, preview = st.columns([2, 5], gap="medium")
    with settings:
        exhibit = _narrowed(exhibit) if exhibit.view.chooses else exhibit
        width = st.segmented_control("Width", list(WIDTHS), default="Page", required=True)
        size = st.select_slider("Font size (points)", range(6, 15), 8)
        look = Look(WIDTHS[width], size, st.toggle("Grey-scale"))
    files = exhibit.files(["png"], look)
    with preview:
        drawn = int.from_bytes(files["png"][16:20]) * _CM_PER_PIXEL  # a PNG's header gives its width
        st.image(files["png"], f"{drawn:.1f} cm wide", width=round(45 * drawn))
        if drawn > 1.03 * WIDTHS[width]:
            message(
                "info", "Any narrower, its labels would collide. Choose a smaller font, or fewer topics or corpora."
            )
        if warning := font_warning(shown_text(exhibit.figure)):
            message("warning", warning)
    for label, (form, mime) in _FORMS.items():
        content = files.get(form) or (lambda form=form: exhibit.files([form], look)[form])
        name = f"{exhibit.name}.{form}"
        settings.download_button(
            label, content, name, mime, on_click="ignore", icon=":material/download:", width="stretch"
        )


def _narrowed(exhibit: Exhibit) -> Exhibit:
    results, chooses = exhibit.subject.results, exhibit.view.chooses
    topics, corpora = list[int](), list[str]()
    if "topics" in chooses:
        topics = st.multiselect("Topics", results.topics, format_func=results.labels.__getitem__, placeholder="All")
    if "corpora" in chooses:
        corpora = st.multiselect("Corpora", results.model.corpora_, placeholder="All", key="figure-corpora")
    return exhibit.narrowed(topics, corpora)
