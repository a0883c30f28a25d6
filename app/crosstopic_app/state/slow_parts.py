"""A fit's sub-themes and findings take a while, so the Overview shows the rest first."""

from concurrent.futures import Future, ThreadPoolExecutor

import streamlit as st

from crosstopic.runtime.memo import remember
from crosstopic.subjects.findings.strongest import strongest_findings
from crosstopic.subjects.results import Results
from crosstopic.subjects.subthemes.groups import subthemes_of
from crosstopic.subjects.topics.marks import quality_marks

LARGE = 10_000  # documents
_POLL_SECONDS = 1.5
_pool = ThreadPoolExecutor(1)


def _work(results: Results) -> list[Future | None]:
    """Shared by all tabs. It is empty until the work has begun, and holds None where a page has done it."""
    return remember(results.model, "slow parts", (), list)


def are_ready(results: Results) -> bool:
    return any(future is None or future.done() for future in _work(results))


def work_out(results: Results) -> bool:
    """Those of a small fit, here and now. Returns whether they are ready."""
    pause = st.empty()  # always there, so that what follows keeps its place
    if len(results.counts.lengths) < LARGE and not are_ready(results):
        for topic in range(len(results.labels)):
            pause.empty()  # Streamlit stops at such a call if she has gone on to another page
            subthemes_of(results.model, topic)
        pause.empty()
        _compute(results)
        _work(results).append(None)
    return are_ready(results)


def await_them(results: Results) -> None:
    """Those of a large fit, behind the page. Call this last. A fault in the work shows when the page asks again."""
    if not (work := _work(results)):
        work.append(_pool.submit(_compute, results))

    @st.fragment(run_every=_POLL_SECONDS)
    def poll() -> None:
        if are_ready(results):
            st.rerun()

    poll()


def _compute(results: Results) -> None:
    quality_marks(results.model)
    strongest_findings(results.model, results.labels, results.topics)
