"""Finding and deleting projects and fits.

Cached results hold the documents' text. So a deletion ends by clearing the cache of all that no project lists, which
also takes what was once computed and then abandoned, and what finished commands left.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from crosstopic.errors import CrosstopicError
from crosstopic.readers import Source
from crosstopic.runtime.files import patiently
from crosstopic.store import Project, Store, StoredFile
from crosstopic.store.project import describe
from crosstopic.workflow.fits import listed_fits
from crosstopic.workflow.steps import MAIN_LINE, OPTIONAL_STEPS
from crosstopic.workflow.study import Study


def find_project(store: Store, sources: Iterable[Source], owner: str | None, exactly: bool = False) -> Study | None:
    """The draft of the owner's last used project that holds these files, and if `exactly` no others."""
    wanted = {describe(source).digest for source in sources}
    for project in store.projects(owner):
        with suppress(CrosstopicError):
            study = Study.open(store, project)
            held = {file.digest for file in study.files}
            if wanted and (held == wanted if exactly else held >= wanted) and not study.origin:
                return study
    return None


def files_only_in(store: Store, project: Project, fit: str) -> list[StoredFile]:
    """The files that the user has removed from the project, and that would be erased with this fit."""
    others = [Study.open(store, project), *(other.study for other in listed_fits(store, project) if other.id != fit)]
    kept = {file.digest for study in others for file in study.files}
    return [file for file in Study.open(store, project, fit).files if file.digest not in kept]


def delete_fit(store: Store, project: Project, fit: str, busy: Iterable[Study] = ()) -> None:
    """Forget a fit with its names and notes. The draft stays as it is."""
    with project.editing() as record:
        record["fits"].pop(fit, None)
    _erase([project.outline_path(fit)])
    forget_unused(store, project, busy)


def forget_unused(store: Store, project: Project, busy: Iterable[Study] = ()) -> None:
    """Erase the uploads and results that neither the draft, nor a fit, nor a `busy` study's job needs."""
    with project.editing() as record:  # held throughout, so that no tab adds a file in between
        draft = Study.open(store, project)
        fitted = [*(fit.study for fit in listed_fits(store, project)), *busy]
        needed = {draft.key("collection"), draft.key("counts")}
        needed |= {study.key(step) for study in fitted for step in MAIN_LINE}
        for result in record["results"]:
            if result["step"] in OPTIONAL_STEPS and result["parent"] in needed:
                needed.add(result["key"])
        record["results"] = [result for result in record["results"] if result["key"] in needed]
        digests = {file.digest for study in [draft, *fitted] for file in study.files}
        uploads = [path for path in project.folder.glob("files/*") if path.name not in digests]
        imported = [project.imported_path(step) for step, key in record["imported"].items() if key not in needed]
        project.write(record)
        _erase([*uploads, *imported])
    _clear_cache(store, {path.name for path in uploads})


def delete_project(store: Store, project: Project) -> None:
    digests = {path.name for path in project.folder.glob("files/*")}
    project.delete()
    _clear_cache(store, digests)


def keep_house(store: Store) -> None:
    """What a server does every hour."""
    for project in store.expired():
        delete_project(store, project)
    store.clear_litter()
    store.trim()
    store.trim_downloads()


def _clear_cache(store: Store, erased_uploads: set[str]) -> None:
    store.clear_scratch()
    projects = [*store.projects(), *store.running_commands()]
    store.cache.keep_only({key for project in projects for key in _keys(store, project)})
    gone = erased_uploads - {path.name for project in projects for path in project.folder.glob("files/*")}
    with suppress(OSError):
        downloads = store.root.glob("downloads/*") if gone else []
        _erase([path for path in downloads if hashlib.sha256(path.read_bytes()).hexdigest() in gone])


def _keys(store: Store, project: Project) -> set[str]:
    with suppress(CrosstopicError):  # a damaged project keeps nothing in the cache
        draft = Study.open(store, project)
        return {
            draft.key("collection"),
            draft.key("counts"),
            *(result["key"] for result in project.record()["results"]),
        }
    return set()


def _erase(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            patiently(path.unlink)
