"""Projects: reopen, rename and delete earlier work, open a project file, and see how much room each takes."""

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.project.store import Store
from crosstopic.project.transfer import import_project
from crosstopic_app.state import address
from crosstopic_app.state.server import errands, shared_mode, visitor
from crosstopic_app.views.projects.listing import project_list, storage_panel
from crosstopic_app.widgets.text import message, page_header

page_header("Projects", "What have I worked on? Every upload, fit, topic name and note is saved as you go.")
store = Store.default()
listing, side = st.columns([2, 1], gap="large")
with listing:
    project_list(store)
with side:
    st.subheader("Open a project file", anchor=False)
    st.caption("A .crosstopic file from the Export page. It opens as a new project, with its results and names.")
    upload = st.file_uploader("Project file", label_visibility="collapsed")
    outcome = st.container()
    storage_panel(store)
if upload:
    with outcome, st.spinner("Opening the project"):
        try:
            given = store, upload.getvalue(), upload.name, visitor()
            opened = errands().import_project(*given) if shared_mode() else import_project(*given).project.id
        except CrosstopicError as error:
            message("error", error)
        else:
            address.go("overview", project=opened, fit=None, topic=None)
