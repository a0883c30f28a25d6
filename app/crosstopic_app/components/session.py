"""The study that this tab's address names, and its results."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import streamlit as st

from crosstopic.errors import StoreError
from crosstopic.readers import Source
from crosstopic.store import Store
from crosstopic.workflow import Settings, Study
from crosstopic.workflow.housekeeping import drop_unused_files, find_project
from crosstopic.workflow.steps import STEPS
from crosstopic_app.components.address import address, go, page_link, query, set_query
from crosstopic_app.components.text import message
from crosstopic_app.components.visitor import visitor
from crosstopic_app.server import shared_mode

__all__ = ["address", "go", "page_link", "query", "set_query", "shared_mode"]

T = TypeVar("T")
# Reading and preparing are quick enough to run in the server, but not for every visitor at once.
_QUICK_STEPS = {"collection": "Reading the files", "counts": "Counting the words"}
_quick_work = threading.BoundedSemaphore(2)


def open_study() -> Study | None:
    store, project = Store.default(), query("project")
    return Study.open(store, store.project(project), query("fit")) if project else None


def current_study() -> Study:
    """The open study. Without one, or without files, the page ends here with a way to begin."""
    study = open_study()
    if study is None or (not study.files and not study.origin):
        message("info", "There is nothing to show yet. Upload your files, or open a sample.")
        if st.button("Choose files or a sample", type="primary"):
            go("corpora")
        st.stop()
    return study


def show_study(study: Study) -> None:
    """Point this tab at a project's current study."""
    shown = (query("project"), query("fit"))
    if shown != (study.project.id, study.fit_id):
        set_query(project=study.project.id, fit=None, topic=None)


def update_settings(**changes: Any) -> Study:
    study = current_study()
    return _move(study, study.with_settings(**changes))


def new_project(name: str, sources: Iterable[Source], **settings: Any) -> Study:
    """Open a new project, or the one that already holds just these files."""
    store, sources = Store.default(), list(sources)
    study = find_project(store, sources, visitor())
    study = study or Study.create(store, name, sources, Settings(**settings), visitor())
    show_study(study)
    return study


def add_files(sources: Iterable[Source]) -> Study:
    study = open_study()
    return _move(study, study.with_files(sources)) if study else new_project("", sources)


def remove_file(name: str) -> Study:
    study = current_study()
    changed = _move(study, study.without_file(name))
    drop_unused_files(study.store, study.project)
    return changed


def _move(old: Study, new: Study) -> Study:
    if new != old:
        new.save(after=old)
        show_study(new)
    return new


def result(step: str) -> Any:
    """The step's result if it is ready, and otherwise None."""
    study = current_study()
    if not study.ready(step):
        return None
    try:
        return _result(study.key(step), lambda: study.load(step))
    except StoreError as error:
        st.session_state[f"damage-{study.key(step)}"] = str(error)
        return None


def require(step: str) -> Any:
    """The step's result. If that needs a job, the page ends here with the job's button or progress."""
    from crosstopic_app.components import fit_panel, jobs  # both are built on this module

    study = current_study()
    if step in _QUICK_STEPS:
        with st.spinner(_QUICK_STEPS[step]):
            return _result(study.key(step), lambda: _run_here(study, step))
    if (found := result(step)) is not None:
        if step == "fit" and st.session_state.get("noted-fit") != study.fit_id:
            note_fit(study)  # it ended after the sidebar was drawn
            st.rerun()
        return found
    if STEPS[step].parent == "fit":
        require("fit")
    if damage := st.session_state.pop(f"damage-{study.key(step)}", None):
        if study.ready(step):
            cure = "Open the project file again." if study.was_imported(step) else "Make the store writable."
            raise StoreError(f"{damage} It cannot be replaced here. {cure} Your names and notes are safe.")
        message("warning", f"{damage} It is being computed again. Your files, names and notes are safe.")
        jobs.start(step)
    fit_panel.ask_for_fit() if step == "fit" else jobs.job_panel(step)
    if study.ready(step):  # it ended just now
        st.rerun()
    st.stop()


def note_fit(study: Study) -> None:
    """List a finished fit in its project, with the names that it inherits, and name it in the address."""
    st.session_state["noted-fit"] = study.fit_id
    try:
        study.record_fit(result)
        set_query(fit=study.fit_id)
    except StoreError as error:  # the results can still be read
        message("warning", error)


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """Compute once for all tabs. `key` must hold the key of the step that the value comes from."""
    return _derived(repr(key), compute)


def remember_of_fit(key: Hashable, compute: Callable[[], T], checked: bool = False) -> T:
    """`remember`, for what follows from the fit or, if `checked`, from its check against chance."""
    return remember((current_study().key("chance" if checked else "fit"), key), compute)


def _run_here(study: Study, step: str) -> Any:
    with _quick_work:
        return study.run(step)


@st.cache_resource(max_entries=16, ttl=3600, show_spinner=False)
def _result(key: str, _load: Callable[[], Any]) -> Any:
    return _load()


@st.cache_resource(max_entries=400, ttl=3600, show_spinner=False)
def _derived(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()
