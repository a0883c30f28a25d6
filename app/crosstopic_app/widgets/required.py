"""What a page needs before it can show anything. Where that is missing, the page ends with the way to get it."""

import streamlit as st

from crosstopic.errors import StoreError
from crosstopic.report import Results
from crosstopic.workflow import Study, fit_in_hand
from crosstopic_app.state import address, jobs, session
from crosstopic_app.widgets.fit_panel import fit_panel
from crosstopic_app.widgets.notices import show_fit_notices
from crosstopic_app.widgets.progress import start_button
from crosstopic_app.widgets.text import message


def require_files() -> Study:
    """The draft."""
    draft = session.draft() if session.project() else None
    if draft is None or draft.is_empty:
        message("info", "There is nothing to show yet. Upload your files, or open a sample.")
        if st.button("Choose files or a sample", type="primary"):
            address.go("corpora")
        st.stop()
    return draft


def require_fit(*steps: str) -> Results:
    """The fit that the address names, with the results of those of `steps` that are ready."""
    if not address.query("fit"):
        _ask_for_fit()
        st.stop()
    study = session.fit()
    if session.result(study, "fit") is None:
        _restore(study)
        st.stop()
    with st.container():  # always there, so that a notice that comes or goes does not move the page's elements
        show_fit_notices(study)
    jobs.look_ahead(study, session.result(study, "fit"))
    return session.results(*steps)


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


def _restore(study: Study) -> None:
    """Compute a fit again that the cache has lost: unasked the first time, and after a Cancel only when asked."""
    damage = session.damage(study, "fit")
    if damage and study.ready("fit"):
        cure = "Open the project file again." if study.was_imported("fit") else "Make the store writable."
        raise StoreError(f"{damage} It cannot be replaced here. {cure} Your names and notes are safe.")
    attempt = f"restoring-{study.key('fit')}"
    if attempt not in st.session_state or study.ready("fit"):
        st.session_state[attempt] = damage or "These topics are no longer in the cache."
        jobs.start(study, "fit")
        st.rerun()
    if jobs.running("fit", study.key("fit")):
        message("info", f"{st.session_state[attempt]} They are being computed again. Your names and notes are safe.")
    else:
        message("info", f"{st.session_state[attempt]} Computing them again gives the same topics, with your names.")
        start_button(study, "fit", "Compute them again")
