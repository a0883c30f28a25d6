"""A project or a fit as a row that opens it."""

import time
from contextlib import suppress
from typing import Literal

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.project.fit import Fit, fit_in_hand
from crosstopic.project.project import Project
from crosstopic.project.store import Store
from crosstopic_app.state import address
from crosstopic_app.state.server import visitor
from crosstopic_app.widgets.text import plain

_RECENT = 3


def recent_projects(store: Store) -> None:
    """For the start screen."""
    if projects := store.projects(visitor())[:_RECENT]:
        st.subheader("Go on with a project", anchor=False)
    for project in projects:
        with suppress(CrosstopicError):
            name, fit = plain(project.name), fit_in_hand(project)
            with listed_row(
                f"**{name}**", f"{plain(fit.title) if fit else 'Not fitted yet'} · {when(project.last_used())}"
            ):
                open_button(project, fit, project.id, "secondary")


def listed_row(title: str, facts: str) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, wrap=False, vertical_alignment="center")
    row.markdown(f"{title}  \n:small[{facts}]", width="stretch")
    return row


def open_button(project: Project, fit: Fit | None, key: str, look: Literal["primary", "secondary"]) -> None:
    if st.button("Open", key=f"open-{key}", type=look):
        if fit and fit.listed.get("undone"):
            fit.take_in_hand()
        address.go("overview" if fit else "corpora", project=project.id, fit=fit and fit.id, topic=None)


def when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds))
