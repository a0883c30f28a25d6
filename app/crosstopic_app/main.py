"""The script that Streamlit runs for every page: the sidebar, then the page, with any fault as one message."""

import streamlit as st

from crosstopic.faults import explain
from crosstopic_app import server
from crosstopic_app.components import address, sidebar, visitor
from crosstopic_app.components.text import message

server.stop_address_lookups()
server.job_queue()

page = st.navigation([address.page(name) for name in address.PAGES], position="hidden")
st.set_page_config(page_title=f"{page.title} · Crosstopic", page_icon=sidebar.ICON, layout="wide")
try:
    visitor.set_cookie()
    sidebar.show()
    page.run()
except Exception as error:
    message("error", explain(error))
    address.page_link("projects", "Go to your projects", icon=":material/folder_open:")
