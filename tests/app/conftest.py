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


@pytest.fixture(autouse=True)
def no_packaged_components(monkeypatch):
    """The app has none, and each AppTest would read every installed package in search of them."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
