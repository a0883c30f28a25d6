"""The app that Streamlit runs. Every page is the sidebar and one view, with any fault shown as one message."""

import streamlit as st

import crosstopic.mtm  # noqa: F401 (a second of importing, paid before the first visitor and not after an upload)
from crosstopic.faults import explain
from crosstopic_app import server
from crosstopic_app.components import address, sidebar, visitor
from crosstopic_app.components.text import message


def show_page() -> None:
    page = st.navigation([address.page(name) for name in address.PAGES], position="hidden")
    st.set_page_config(f"{page.title} · Crosstopic", sidebar.ICON, layout="wide", initial_sidebar_state=230)
    try:
        visitor.set_cookie()
        sidebar.show()
        page.run()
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


server.stop_address_lookups()
server.job_queue()
app = st.App(show_page, on_script_error=show_fault)
