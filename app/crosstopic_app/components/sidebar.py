"""What surrounds every page: the open project, the links to the pages, and news of a refit."""

import base64
from pathlib import Path

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.workflow import Study, notes
from crosstopic.workflow.housekeeping import earlier_fits
from crosstopic_app.components import session
from crosstopic_app.components.address import PAGES
from crosstopic_app.components.text import message, plain

ICON = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("sidebar.css").read_text(encoding="utf-8")
_LOGO = f'<img alt="" width="24" src="data:image/svg+xml;base64,{base64.b64encode(ICON.encode()).decode()}">'


def show() -> None:
    with st.container():  # always there, so that a message that comes or goes does not move the page's elements
        study = _settle_address()
        if study and (notice := notes.carry_notice(study.project, study.fit_id)):
            with st.container(horizontal=True, vertical_alignment="center"):
                message("info", notice)
                st.button("Got it", on_click=lambda: notes.edit_fit(study.project, study.fit_id, notice=""))
    with st.sidebar:
        st.html(f'<div class="brand">{_LOGO}Crosstopic</div><style>{_STYLE}</style>')
        with st.container(gap="xsmall"):
            for name in PAGES:
                session.page_link(name)
        if study:
            st.divider()
            _describe(study)


def _settle_address() -> Study | None:
    """Make the address name the open project and its fit, and nothing that is gone."""
    try:
        study = session.open_study()
    except CrosstopicError as error:
        message("warning", error)
        session.set_query(project=None, fit=None, topic=None)
        return None
    if study is None:
        return None
    study.project.touch()
    if session.query("fit") and session.query("fit") not in study.project.record()["fits"]:
        message("warning", "The fit at this address was deleted. This is the project as it was last left.")
        session.set_query(fit=None, topic=None)
    if study.ready("fit"):
        session.note_fit(study)
    return study


def _describe(study: Study) -> None:
    fits = {fit.id: fit.title for fit in earlier_fits(study.store, study.project)}
    with st.container(key="open-project"):
        st.markdown(f"**{plain(study.name)}**  \n:small[{plain(fits.get(study.fit_id, 'Not fitted yet'))}]")
        if st.button("New project", icon=":material/add:"):
            session.go("corpora", project=None, fit=None, topic=None)
