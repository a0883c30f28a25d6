import pytest
import streamlit as st

from crosstopic_app.state.server import job_queue


@pytest.fixture(autouse=True)
def fresh_server():
    """The queue and its worker are shared by all tests. Results and jobs are not."""
    yield
    st.cache_resource.clear()
    for job in job_queue().active():
        job_queue().cancel(job)
