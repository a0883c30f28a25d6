"""The app that Streamlit runs."""

import streamlit as st

from crosstopic import MTM  # noqa: F401 (a second of importing, paid before the first visitor and not after an upload)
from crosstopic_app.frame import show_fault, show_page
from crosstopic_app.state import server

server.stop_address_lookups()
server.guard()
server.job_queue()
app = st.App(show_page, on_script_error=show_fault)
