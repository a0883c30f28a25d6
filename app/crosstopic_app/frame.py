"""What surrounds every page: the address made sound, the sidebar, running jobs, and any fault as one message."""

import streamlit as st

from crosstopic.errors import CrosstopicError, explain
from crosstopic.project.fit import find_fit, fit_in_hand, not_undone
from crosstopic.project.project import Project
from crosstopic.subjects.steps import PARTS
from crosstopic_app.state import address, jobs, server, session
from crosstopic_app.widgets.guide import show_guide
from crosstopic_app.widgets.progress import show_jobs
from crosstopic_app.widgets.sidebar import ICON, show_sidebar
from crosstopic_app.widgets.text import message

# The steps whose jobs a page shows beside their results. All others are shown above the page.
_OWN_JOBS = {
    "overview": ("map",),
    "validation": ("robustness",),
    "word_graphs": ("graphs",),
    "number_of_topics": ("sweep",),
}


def show_page() -> None:
    page = st.navigation([address.page(name) for name in address.PAGES], position="hidden")
    st.set_page_config(f"{page.title} · Crosstopic", ICON, layout="wide", initial_sidebar_state=230)
    try:
        server.limit_models()
        server.set_cookie()
        # Always there, so that a message that comes or goes does not move the page's elements.
        with st.container(key="above-page"):
            project = _settle_address()
            steps = [step for step in ("fit", "rebuild", *PARTS) if step not in _OWN_JOBS.get(page.url_path, ())]
            show_jobs(*steps, awaited=not address.query("fit"), ahead=page.url_path == "export")
            show_guide()
        show_sidebar(project)
        page.run()
        if results := session.results_if_any():  # only now, since they would slow the page down
            jobs.look_ahead(session.fit(), results, "graphs")
    except Exception as error:  # caught here, or Streamlit would print a user's mistake as a traceback
        message("error", explain(error))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Back to the page")
            address.page_link("projects", "Go to your projects", icon=":material/folder_open:")


def show_fault(error: Exception) -> bool:
    """For callbacks and fragments, which run outside `show_page`."""
    message("error", explain(error))
    st.button("Back to the page")
    return True


def _settle_address() -> Project | None:
    """Make the address name the open project and one of its fits, and nothing that is gone."""
    try:
        project = session.project()
        if project is None:
            address.set_query(fit=None)
            return None
        fits = project.record()["fits"]
    except CrosstopicError as error:
        message("warning", error)
        address.set_query(project=None, fit=None, topic=None)
        return None
    project.touch()
    if address.query("fit") not in (None, *fits):
        message("warning", "The fit at this address was deleted. This is the project as it was last left.")
        address.set_query(fit=None, topic=None)
    if address.query("fit") is None and not jobs.running("fit"):  # a tab that waits for a fit goes on to it
        in_hand = fit_in_hand(project)
        address.set_query(fit=in_hand and in_hand.id)
    if (named := find_fit(project, address.query("fit"))) and (standing := not_undone(named)) != named:
        address.set_query(fit=standing.id, topic=None)
    for key, title in server.job_queue().cut_off(project).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            message(
                "warning", f"The app was stopped during a fit ({title}), so that fit was not saved. Start it again."
            )
            st.button("Dismiss", key=f"cut-off-{key}", on_click=project.mark_begun, args=(key, None))
    return project
