"""The project and the fit that this tab's address names, and their results.

A project has one draft, which every tab edits, and any number of fits, which no edit changes.
"""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from crosstopic import analysis
from crosstopic.errors import StoreError
from crosstopic.report import Results
from crosstopic.workflow import OPTIONAL_STEPS, Project, Store, Study, export_file
from crosstopic_app.state.address import query
from crosstopic_app.state.server import errands, shared_mode

T = TypeVar("T")

_QUICK_STEPS = {"collection": "Reading the files", "counts": "Counting the words"}
_quick_work = threading.BoundedSemaphore(2)


def project() -> Project | None:
    named = query("project")
    return Store.default().project(named) if named else None


def draft() -> Study:
    """The files and settings of the next fit."""
    return Study.open(Store.default(), _open_project()).afresh()


def fit() -> Study:
    """The fit that the address names. A page that needs one asks `widgets.required` first."""
    return Study.open(Store.default(), _open_project(), query("fit"))


def _open_project() -> Project:
    return Store.default().project(query("project") or "")


def prepared(study: Study, step: str) -> Any:
    """The study's "collection" or "counts", computed here if need be."""

    def compute() -> Any:
        if shared_mode():
            return errands().run(study, step)
        with _quick_work:
            return study.run(step)

    with st.spinner(_QUICK_STEPS[step]):
        return _result(study.key(step), compute)


def exporter(study: Study, shown: Results, with_text: bool) -> Callable[..., bytes]:
    """Makes the download of a kind, perhaps with a progress callback. It needs no page, so it can run after one."""
    if shared_mode():
        return lambda kind, progress=None: errands().export(study, kind, with_text, progress)
    return lambda kind, progress=None: export_file(study, kind, with_text, progress, shown)


def result(study: Study, step: str) -> Any:
    """The step's result if it is ready, and otherwise None."""
    if not study.ready(step):
        return None
    try:
        return _result(study.key(step), lambda: study.load(step))
    except StoreError as error:
        st.session_state[f"damage-{study.key(step)}"] = str(error)
        return None


def damage(study: Study, step: str) -> str:
    """Why `result` could not read a stored result just now, if that is so."""
    return st.session_state.pop(f"damage-{study.key(step)}", "")


def results(*steps: str) -> Results:
    """The open fit with its names, and the results of those of `steps` that are ready."""
    study = fit()
    return study.results(partial(result, study), steps)


def covariates(study: Study, model: Any) -> dict[str, list[str]]:
    """The fit's columns that can have effects, with their levels."""
    return remember((study.key("fit"), "covariates"), lambda: analysis.usable_columns(model.counts_))


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """Compute once for all tabs. `key` must hold the key of the step that the value comes from."""
    return _derived(repr(key), compute)


def remember_of(shown: Results, key: Hashable, compute: Callable[[], T]) -> T:
    """`remember`, for what follows from the open fit's results, its labels and its hidden topics."""
    study = fit()
    steps = [step for step in OPTIONAL_STEPS if getattr(shown, step) is not None]
    return remember(
        (*map(study.key, ["fit", *steps]), *shown.labels, *shown.topics, shown.effects, shown.time, key), compute
    )


@st.cache_resource(max_entries=16, ttl=3600, show_spinner=False)
def _result(key: str, _load: Callable[[], Any]) -> Any:
    return _load()


@st.cache_resource(max_entries=400, ttl=3600, show_spinner=False)
def _derived(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()
