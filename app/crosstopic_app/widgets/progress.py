"""How jobs are going: a bar with Cancel while one runs, and its message if it failed."""

from collections.abc import Callable

import streamlit as st

from crosstopic.project.jobs.queue import Job
from crosstopic.project.tasks import Task
from crosstopic_app.state import jobs
from crosstopic_app.state.server import job_queue, visitor
from crosstopic_app.widgets.text import message, plain

_POLL_SECONDS = 0.25
_SLOW_POLL_SECONDS = 1.5


def duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def show_cost(seconds: float, size: float) -> None:
    st.caption(f"About {duration(seconds)} and {max(size / 1e9, 0.1):.1f} GB of memory.")


def show_jobs(
    *steps: str, live: Callable[[Task], None] | None = None, awaited: bool = True, ahead: bool = True
) -> None:
    """Follow the project's jobs of these steps, and run the page again when one ends.

    live: draws a job's partial results. awaited: whether the user is waiting for it, or reading meanwhile.
    ahead: whether to show those too that nobody has asked for.
    """
    shown = [job for job in jobs.of_project(*steps) if ahead or not job.ahead]
    if not shown:
        st.empty()  # or the bar of a job that has ended would stay, faded, until the whole page is drawn
    for job in shown:
        if job.active:
            queued = _queued(job)
            quick = awaited and not live and not queued
            st.fragment(_follow, run_every=_POLL_SECONDS if quick else _SLOW_POLL_SECONDS)(job, queued, live)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                message("error", job.stage)
                st.button("Dismiss", key=f"dismiss-{job.key}", on_click=job_queue().dismiss, args=(job,))


def start_button(task: Task, label: str, disabled: bool = False) -> None:
    if st.button(label, type="primary", key=f"start-{task.step}", disabled=disabled):
        jobs.start(task)
        st.rerun()


def _follow(job: Job, queued: bool, live: Callable[[Task], None] | None) -> None:
    if not job.active or visitor() not in job.visitors or queued != _queued(job):
        st.rerun()
    stage = f"Waiting for a turn: {job_queue().ahead_of(job)} ahead in the queue" if queued else job.stage
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(max(job.fraction, 0.0), 1.0), plain(f"{job.task.title} · {stage}"))
        st.button("Cancel", key=f"cancel-{job.key}", on_click=job_queue().cancel, args=(job, visitor()))
    if live:
        live(job.task)


def _queued(job: Job) -> bool:
    return job.state == "waiting" and job_queue().ahead_of(job) > 0
