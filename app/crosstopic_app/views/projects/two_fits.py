"""Two fits of one project, side by side."""

from html import escape

import streamlit as st

from crosstopic.analysis import compare_fits
from crosstopic.errors import CrosstopicError
from crosstopic.project.fit import Fit
from crosstopic_app.state import session
from crosstopic_app.widgets.projects import when
from crosstopic_app.widgets.term_tables import table
from crosstopic_app.widgets.text import message, show_html


def compare_two(fits: list[Fit]) -> None:
    """`fits` has the newest first."""
    if not st.toggle("Compare two fits"):
        return
    by_id = {fit.id: fit for fit in fits}
    names = {fit.id: f"{when(fit.listed['created'])} · {fit.title} · {fit.difference()}" for fit in fits}
    chosen = [st.selectbox(label, list(names), start, names.__getitem__) for label, start in (("From", 1), ("To", 0))]
    try:
        first, second = (by_id[fit].results((), session.kept) for fit in chosen)
    except CrosstopicError as error:
        message("warning", f"{error} Open it first.")
        return
    with st.spinner("Comparing"):
        topics, findings = compare_fits(first.model, second.model, first.labels, second.labels)
    rows = [[escape(row.first), row.fate, escape(row.second), f"{row.overlap:.0%}"] for row in topics.itertuples()]
    show_html(
        table(["Topic before", "What became of it", "Topic after", "Words in common"], rows, "rows inline"), key="fates"
    )
    if len(findings):
        rows = [[escape(row.finding), row.fate] for row in findings.itertuples()]
        show_html(table(["Finding", "What became of it"], rows, "rows inline"), key="finding-fates")
        st.caption("These are each fit's strongest findings. One that went may still hold, and be outranked by others.")
