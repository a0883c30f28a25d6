"""The app that Streamlit runs."""

import streamlit as st

from crosstopic_app.frame import show_fault, show_page
from crosstopic_app.state import rehearsal, server

server.stop_address_lookups()
server.guard()
server.job_queue()
rehearsal.rehearse_in_server()
app = st.App(show_page, on_script_error=show_fault)
