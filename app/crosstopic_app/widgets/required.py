"""What a page needs before it can show anything, with the way to get it, and what a reader of a fit should know."""

import streamlit as st

from crosstopic.data.pools import pooling_note
from crosstopic.project.draft import Draft
from crosstopic.project.fit import Fit, fit_in_hand
from crosstopic.project.tasks import Task
from crosstopic.subjects.results import Results
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.fit_panel import fit_panel
from crosstopic_app.widgets.history import show_fit_notices
from crosstopic_app.widgets.progress import start_button
from crosstopic_app.widgets.text import message


def require_files() -> Draft:
    """The draft."""
    draft = session.draft() if session.project() else None
    if draft is None or draft.is_empty:
        message("info", "There is nothing to show yet. Upload your files, or open a sample.")
        if st.button("Choose files or a sample", type="primary"):
            address.go("corpora")
        st.stop()
    return draft


def require_fit(*parts: str) -> Results:
    """The fit that the address names, with those of `parts` that it has."""
    if not address.query("fit"):
        _ask_for_fit()
        st.stop()
    fit, results = session.fit(), session.results_if_any(*parts)
    if results is None:
        _offer_rebuilding(fit)
        st.stop()
    with st.container():  # always there, so that a notice that comes or goes does not move the page's elements
        show_fit_notices(fit)
        if note := pooling_note(results.counts):
            st.caption(note)
    for step in ("map", "graphs") if "graphs" in parts else ("map",):
        jobs.look_ahead(fit, results, step)
    return results


def _ask_for_fit() -> None:
    project = session.project()
    if jobs.running("fit"):
        st.caption("The topics are being fitted. You can change pages or reload: the work goes on.")
    elif project and fit_in_hand(project):  # it ended just now
        st.rerun()
    else:
        draft = require_files()
        with st.container(border=True, width=560):
            st.markdown("**This page needs fitted topics.**")
            fit_panel(draft)


def _offer_rebuilding(fit: Fit) -> None:
    """A fit that an earlier format had lost is rebuilt unasked, once. A damaged one may be in a backup, so it waits."""
    task = Task.of(fit, "rebuild")
    if fit.is_lost and task.key not in st.session_state:
        st.session_state[task.key] = True
        jobs.start(task)
        st.rerun()
    if jobs.running(task):
        message(
            "info", "The stored topics of this fit were lost, and are being rebuilt. Your names and notes are safe."
        )
    elif session.results_if_any():  # it ended just now
        st.rerun()
    else:
        message(
            "warning",
            "The stored topics of this fit are missing or damaged. Your names and notes are safe. Restore the "
            "project's folder from a backup to get exactly the same results, or rebuild the topics, which keeps "
            "their numbers and comes close.",
        )
        start_button(task, "Rebuild the topics")
