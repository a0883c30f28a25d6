"""Much is loaded on first use, in the server and in the browser. This has that happen while she chooses her files."""

import io
import threading
from contextlib import suppress

import plotly.graph_objects as go
import streamlit as st

from crosstopic.report.catalogue import exhibits_at
from crosstopic.samples import SAMPLES
from crosstopic.subjects.findings.strongest import strongest_findings
from crosstopic.subjects.results import Results
from crosstopic_app.state.server import job_queue, looks_ahead


def rehearse_in_server() -> None:
    if looks_ahead():
        threading.Thread(target=_rehearse, daemon=True).start()


def _rehearse() -> None:
    job_queue().wait_for_kernels()  # or both would compile them
    with suppress(Exception):  # a page that meets the same fault will show it
        results = Results.fit(SAMPLES["conferences"].sources()[:3], {"model": {"n_topics": 2}})
        results.save(io.BytesIO())
        strongest_findings(results.model)
        for place in ("overview", "correlations/overview"):
            for exhibit in exhibits_at(place, results).values():
                exhibit.figure.to_json()


def rehearse_in_browser() -> None:
    """An unseen chart and table make it fetch and compile their scripts."""
    if looks_ahead():
        with st.container(key="unseen"):
            st.plotly_chart(go.Figure(go.Heatmap(z=[[0]])), alt="Nothing")
            st.dataframe([0])
