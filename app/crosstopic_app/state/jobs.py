"""Starting steps in the background, and finding those of the open project."""

import os
from contextlib import suppress
from typing import Any

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.workflow import Job, Study, graphs_cost, return_to_fit
from crosstopic_app.state import address, session
from crosstopic_app.state.server import job_queue
from crosstopic_app.state.visitor import visitor

_CHEAP_SECONDS = 60


def start(study: Study, step: str) -> None:
    """Compute the step, or list it at once if the cache has it."""
    if (found := session.result(study, step)) is not None:
        study.list_result(step, found)
    else:
        study.store.check_room(study.project.record()["owner"], added_bytes=0)  # each result adds to its project
        job_queue().submit(study, step, visitor())


def look_ahead(study: Study, model: Any) -> None:
    """Start the fit's map, and its word graphs where they are cheap. Once for each tab, so that a Cancel holds."""
    mark = f"looked-ahead-{study.project.id}-{study.key('fit')}"
    if mark in st.session_state or os.environ.get("CROSSTOPIC_LOOK_AHEAD") == "0":
        return
    st.session_state[mark] = True
    wanted = {"map": study, "graphs": study.with_settings(graph=session.draft().settings.graph)}
    with suppress(CrosstopicError):  # a busy server leaves them to their buttons
        for step, own in wanted.items():
            if not study.ready(step) and (step == "map" or graphs_cost(own, model).seconds < _CHEAP_SECONDS):
                job_queue().submit(own, step, visitor(), ahead=True)


def fit_and_show(study: Study, topic: int | None = None, **query: object) -> None:
    """Go to the study's topics, or to one of them, fitting them first if need be."""
    listed = study.is_fitted
    if listed:
        return_to_fit(study.project, study.fit_id)
    else:
        start(study, "fit")
    page = "overview" if topic is None else "topic"
    address.go(page, project=study.project.id, fit=study.fit_id if listed else None, topic=topic, **query)


def of_project(*steps: str) -> list[Job]:
    """This visitor's waiting, running and failed jobs of these steps, in the open project."""
    project = session.project()
    jobs = job_queue().of_project(project) if project else []
    return [job for job in jobs if job.step in steps and visitor() in job.visitors]


def running(step: str, key: str | None = None) -> bool:
    """Whether the open project has a job of this step under way: any, or the one with this key."""
    return any(job.active and key in (None, job.key) for job in of_project(step))
