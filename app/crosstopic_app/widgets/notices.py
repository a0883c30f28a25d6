"""What a reader of a fit should know: which names it inherited, and what has changed since it was made."""

import streamlit as st

from crosstopic.workflow import Study, changes_since, edit_fit, fit_notice, fitted_again, newer_methods
from crosstopic_app.state import jobs, session
from crosstopic_app.widgets.text import message


def show_fit_notices(fit: Study) -> None:
    if notice := fit_notice(fit.project, fit.fit_id):
        with st.container(horizontal=True, vertical_alignment="center"):
            message("info", notice)
            st.button("Got it", on_click=edit_fit, args=(fit.project, fit.fit_id), kwargs={"notice": ""})
    draft = session.draft()
    again = fitted_again(fit, draft)
    if changes := changes_since(fit, again):
        with st.container(horizontal=True, vertical_alignment="center"):
            message("warning", f"These results are from before your changes. {'. '.join(changes)}.")
            _offer_fit(again)
    elif (gains := newer_methods(fit)) and not fit.afresh().is_fitted:
        _offer_newer_method(fit.afresh(), gains)


def _offer_newer_method(again: Study, gains: list[str]) -> None:
    """Only a line, since she may have good reason to stay with the topics that she has published."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"This fit keeps the method of an earlier release. A new one has {' and '.join(gains)}. "
            "Your names carry over to it, and this fit stays."
        )
        _offer_fit(again)


def _offer_fit(again: Study) -> None:
    if again.is_empty or jobs.running("fit", again.key("fit")):
        return
    if st.button("Show the newer fit" if again.is_fitted else "Fit again", key="fit-again"):
        jobs.fit_and_show(again)
