"""The project and the fit that this tab's address names, and their results.

A project has one draft, which every tab edits, and any number of fits, which no edit changes.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from crosstopic.errors import Damaged, StoreError
from crosstopic.project.draft import Draft
from crosstopic.project.fit import Fit, find_fit
from crosstopic.project.project import Project
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file
from crosstopic.subjects.results import Results
from crosstopic_app.state.address import query
from crosstopic_app.state.server import errands, shared_mode

_QUICK_STEPS = {"collection": "Reading the files", "counts": "Counting the words"}
_quick_work = threading.BoundedSemaphore(2)


def project() -> Project | None:
    return _open_project() if query("project") else None


def _open_project() -> Project:
    return Store.default().project(query("project") or "")


def draft() -> Draft:
    """The files and settings of the next fit."""
    return Draft.of(_open_project())


def fit() -> Fit:
    """The fit that the address names. A page that needs one asks `widgets.required` first."""
    if (found := find_fit(_open_project(), query("fit"))) is None:
        raise StoreError("This fit was deleted. Open another on the Projects page.")
    return found


def results(*parts: str) -> Results:
    """The open fit with its names, and those of `parts` that it has."""
    return fit().results(parts, kept)


def results_if_any(*parts: str) -> Results | None:
    """None where the address names no fit, or one whose topics are lost."""
    with suppress(Damaged):
        return results(*parts) if query("fit") else None
    return None


def prepared(draft: Draft, step: str) -> Any:
    """The draft's "collection" or "counts", computed here if need be."""
    task = Task(step, draft)

    def compute() -> Any:
        if shared_mode():
            return errands().run(task)
        with _quick_work:
            return task.run()

    with st.spinner(_QUICK_STEPS[step]):
        return kept(task.key, compute)


def exporter(shown: Results, with_text: bool) -> Callable[..., bytes]:
    """Makes the download of a kind, perhaps with a progress callback. It needs no page, so it can run after one."""
    open_fit = fit()
    if shared_mode():
        return lambda kind, progress=None: errands().export(open_fit, kind, with_text, progress)
    return lambda kind, progress=None: export_file(open_fit, kind, with_text, progress, shown)


@st.cache_resource(max_entries=16, ttl=3600, show_spinner=False)
def kept(key: str, _load: Callable[[], Any]) -> Any:
    """What was loaded from the store, shared by all tabs. All that is computed from it is remembered on it."""
    return _load()
