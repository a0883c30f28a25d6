"""Starting a step in the background, and showing how it is going."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from crosstopic.jobs import Job
from crosstopic.workflow.steps import STEPS
from crosstopic_app.components import session
from crosstopic_app.components.text import message, plain
from crosstopic_app.components.visitor import visitor
from crosstopic_app.server import job_queue

_POLL_SECONDS = 0.25
_SLOW_POLL_SECONDS = 1.5


def start(step: str) -> None:
    study = session.current_study()
    if not study.ready(step):
        study.store.check_room(study.project.record()["owner"], added_bytes=0)  # each fit adds to its project
        job_queue().submit(study, step, visitor())


def fit_at(n_topics: int) -> None:
    """Fit the same model with another number of topics, and go to its results."""
    session.update_settings(model=replace(session.current_study().settings.model, n_topics=int(n_topics)))
    start("fit")
    session.go("overview")


def running(step: str) -> bool:
    job = _job(step)
    return job is not None and job.active


def duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def show_failure(step: str) -> None:
    if (job := _job(step)) and job.state == "failed":
        message("error", job.stage)


def job_panel(step: str, label: str | None = None, live: Callable[[], None] | None = None) -> None:
    """A start button, or progress with Cancel, or nothing once the result is ready. `live` draws partial results."""
    if show_progress(step, live) or session.current_study().ready(step):
        return
    show_failure(step)
    if st.button(label or f"Compute the {STEPS[step].title}", type="primary", key=f"start-{step}"):
        start(step)
        st.rerun()


def show_progress(step: str, live: Callable[[], None] | None = None) -> bool:
    """Follow the step's job, if there is one, and run the page again when it ends."""
    job = _job(step)
    if job is None or not job.active:
        return False
    queued = _queued(job)
    st.fragment(_follow, run_every=_SLOW_POLL_SECONDS if live or queued else _POLL_SECONDS)(job, queued, live)
    return True


def _follow(job: Job, queued: bool, live: Callable[[], None] | None) -> None:
    if not job.active or visitor() not in job.visitors or queued != _queued(job):
        st.rerun()
    waiting = f"Waiting for a turn: {job_queue().ahead_of(job)} ahead in the queue"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(max(job.fraction, 0.0), 1.0), plain(waiting if queued else job.stage))
        st.button("Cancel", key=f"cancel-{job.step}", on_click=job_queue().cancel, args=(job, visitor()))
    if live:
        live()


def _queued(job: Job) -> bool:
    return job.state == "waiting" and job_queue().ahead_of(job) > 0


def _job(step: str) -> Job | None:
    return job_queue().find(session.current_study().key(step), visitor())
