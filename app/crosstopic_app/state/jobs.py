"""Starting tasks in the background, and finding those of the open project."""

from contextlib import suppress

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.project.fit import Fit
from crosstopic.project.jobs.queue import Job
from crosstopic.project.tasks import Task, graphs_cost
from crosstopic.subjects.results import Results
from crosstopic_app.state import address, session
from crosstopic_app.state.server import job_queue, looks_ahead, visitor

_CHEAP_SECONDS = 60


def start(task: Task) -> None:
    draft = task.draft
    draft.store.check_room(draft.project.record()["owner"], added_bytes=0)  # each result adds to its project
    job_queue().submit(task, visitor())


def look_ahead(fit: Fit, results: Results, step: str) -> None:
    """Start the fit's "map", or its "graphs" where they are cheap. Once for each tab, so that a Cancel holds."""
    mark = f"looked-ahead-{fit.project.id}-{fit.id}-{step}"
    if mark in st.session_state or not looks_ahead():
        return
    st.session_state[mark] = True
    with suppress(CrosstopicError):  # a busy server leaves it to its button
        task = Task.of(fit, "map") if step == "map" else Task.of(fit, step, graph=session.draft().settings.graph)
        is_cheap = step == "map" or graphs_cost(task, results.model).seconds < _CHEAP_SECONDS
        if is_cheap and step not in fit.listed["stored"]:
            job_queue().submit(task, visitor(), ahead=True)


def fit_and_show(wanted: Task | Fit, topic: int | None = None, **query: object) -> None:
    """Go to a fit's topics, or to one of them, fitting them first if need be."""
    fit, project = (wanted, wanted.project) if isinstance(wanted, Fit) else (wanted.result(), wanted.draft.project)
    if fit:
        fit.take_in_hand()
    elif isinstance(wanted, Task):
        start(wanted)
    address.go("overview" if topic is None else "topic", project=project.id, fit=fit and fit.id, topic=topic, **query)


def of_project(*steps: str) -> list[Job]:
    """This visitor's waiting, running and failed jobs of these steps, in the open project."""
    project = session.project()
    jobs = job_queue().of_project(project) if project else []
    return [job for job in jobs if job.task.step in steps and visitor() in job.visitors]


def running(work: str | Task) -> bool:
    """Whether the open project has this task under way, or any task of this step."""
    step, key = (work, None) if isinstance(work, str) else (work.step, work.key)
    return any(job.active and key in (None, job.key) for job in of_project(step))
