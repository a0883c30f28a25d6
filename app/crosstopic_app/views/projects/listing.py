"""The parts of the Projects page."""

import time
from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from crosstopic.errors import CrosstopicError
from crosstopic.workflow import (
    MB,
    NAME_LENGTH,
    ListedFit,
    Project,
    Store,
    Study,
    delete_fit,
    delete_project,
    edit_fit,
    files_only_in,
    fit_in_hand,
    listed_fits,
)
from crosstopic_app.state import address
from crosstopic_app.state.server import job_queue, shared_mode
from crosstopic_app.state.visitor import visitor
from crosstopic_app.widgets.text import message, plain

_LOST_WITH_A_PROJECT = "its uploads, fits, names and notes"


def project_list(store: Store) -> None:
    projects = store.projects(visitor())
    if not projects:
        message("info", "You have no projects yet. Upload your files, or open a sample.")
        if st.button("Choose files or a sample", type="primary"):
            address.go("corpora", project=None, fit=None, topic=None)
    for project in projects:
        with st.container(border=True, key=f"project-{project.id}"):
            try:
                study, fits = Study.open(store, project), listed_fits(store, project)
            except CrosstopicError as error:
                message("warning", f"The project in the folder {project.id} cannot be opened. {error}")
                _delete_button("project", project.id, _LOST_WITH_A_PROJECT, partial(_delete_project, store, project))
            else:
                _project(study, fits)


def storage_panel(store: Store) -> None:
    st.subheader("Storage", anchor=False)
    limits = store.limits()
    if shared_mode():
        used = sum(project.size() for project in store.projects(visitor()))
        st.progress(min(used / MB / limits.visitor_mb, 1.0), f"{used / MB:,.1f} of {limits.visitor_mb:,} MB")
        st.caption(
            f"This is a shared server. It keeps up to {limits.visitor_projects} projects for this browser, and deletes "
            f"one that nobody has opened for {limits.expiry_days} days. Whoever has a project's address can open and "
            "change it. To keep your work, export a project file."
        )
        return
    bar = st.empty()
    help_text = "Past this, the results used longest ago are deleted. Opening one computes it again."
    chosen = st.number_input("Limit for saved results (MB)", 1, None, limits.cache_mb, 500, help=help_text)
    if chosen != limits.cache_mb:
        store.set_limits(cache_mb=chosen)
    used = store.cache.size()
    bar.progress(min(used / MB / chosen, 1.0), f"Saved results take {used / MB:,.0f} of {chosen:,} MB")
    st.caption(f"Uploads, names and notes do not count, and stay until you delete them. All is in {plain(store.root)}")


def _project(study: Study, fits: list[ListedFit]) -> None:
    project, is_open = study.project, study.project.id == address.query("project")
    files = _count(len(study.files), "file") if study.has_text else "Imported without its text"
    with _row(f"**{plain(study.name)}**", f"{files} · {_count(len(fits), 'fit')} · {_when(project.last_used())}"):
        _open_button(project, fit_in_hand(project), project.id, "primary")
        _rename_button("project", project.id, study.name, project.rename)
        _delete_button("project", project.id, _LOST_WITH_A_PROJECT, partial(_delete_project, study.store, project))
    if fits:
        with st.expander("Fits", expanded=is_open):
            for fit in fits:
                with st.container(key=f"fit-{project.id}-{fit.id}"):
                    _fit(fit, is_open and fit.id == address.query("fit"))


def _fit(fit: ListedFit, is_open: bool) -> None:
    study, key = fit.study, f"{fit.study.project.id}-{fit.id}"
    facts = [
        _when(fit.created),
        fit.named_topics and _count(fit.named_topics, "named topic"),
        study.settings.text.stop_words and _count(len(study.settings.text.stop_words), "added stop word"),
        not study.ready("fit") and "computed again when opened",
    ]
    with _row(plain(fit.title) + (" :blue-badge[open]" if is_open else ""), " · ".join(map(str, filter(None, facts)))):
        _open_button(study.project, fit.id, key, "secondary")
        _rename_button("fit", key, fit.name, lambda name: edit_fit(study.project, fit.id, name=name))
        lost = "its topic names and notes, and its word graphs and checks"
        if files := files_only_in(study.store, study.project, fit.id):
            lost += (
                f", and the last copy of {', '.join(file.name for file in files)}, which you removed from the project"
            )
        _delete_button("fit", key, lost, partial(_delete_fit, study, fit.id))


def _row(title: str, facts: str) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(f"{title}  \n:small[{facts}]", width="stretch")
    return row


def _open_button(project: Project, fit: str | None, key: str, look: Literal["primary", "secondary"]) -> None:
    if st.button("Open", key=f"open-{key}", type=look):
        address.go("overview" if fit else "corpora", project=project.id, fit=fit, topic=None)


def _rename_button(what: str, key: str, name: str, rename: Callable[[str], None]) -> None:
    with st.popover("Rename", key=f"renaming-{key}"), st.form(f"rename-{key}", border=False):
        typed = st.text_input(f"Name of the {what}", name, max_chars=NAME_LENGTH)
        if st.form_submit_button("Save"):
            rename(typed)
            st.rerun()


def _delete_button(what: str, key: str, lost: str, delete: Callable[[], None]) -> None:
    # Without a key of its own, the open confirmation would pass to whichever row takes this one's place.
    with st.popover("Delete", key=f"deleting-{key}"):
        st.write(plain(f"Delete this {what}, with {lost}? This cannot be undone."))
        if st.button(f"Delete the {what}", key=f"delete-{key}", type="primary"):
            delete()
            st.rerun()


def _delete_project(store: Store, project: Project) -> None:
    job_queue().abandon(project)
    delete_project(store, project)
    if project.id == address.query("project"):
        address.set_query(project=None, fit=None, topic=None)


def _delete_fit(study: Study, fit: str) -> None:
    job_queue().abandon(study.project, study)
    delete_fit(study.store, study.project, fit, job_queue().spare(study.project))
    if (study.project.id, fit) == (address.query("project"), address.query("fit")):
        address.set_query(fit=None, topic=None)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _when(seconds: float) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(seconds))
