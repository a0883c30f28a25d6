"""Finding and deleting projects, fits and uploads.

The cache holds the documents' text. So a deletion ends by clearing it of all but the projects' present drafts.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from crosstopic.errors import CrosstopicError
from crosstopic.project.draft import Draft, edit_draft
from crosstopic.project.fit import Fit, listed_fits
from crosstopic.project.project import Project
from crosstopic.project.store import Store
from crosstopic.readers import Source
from crosstopic.runtime.files import patiently
from crosstopic.storage import migrate
from crosstopic.storage.project_file import StoredFile


def find_project(store: Store, sources: Iterable[Source], owner: str | None, exactly: bool = False) -> Draft | None:
    """The draft of the owner's last used project that holds these files, and if `exactly` no others."""
    wanted = {StoredFile.of(source).digest for source in sources}
    for project in store.projects(owner):
        with suppress(CrosstopicError):
            draft = Draft.of(project)
            held = {file.digest for file in draft.files}
            if wanted and (held == wanted if exactly else held >= wanted):
                return draft
    return None


def files_only_in(fit: Fit) -> list[StoredFile]:
    """The files that the user has removed from the project, and that would be erased with this fit."""
    record = fit.project.record()
    others = [record["draft"], *(entry["inputs"] for other, entry in record["fits"].items() if other != fit.id)]
    kept = {file["digest"] for inputs in others for file in inputs["files"]}
    return [file for file in fit.inputs.files if file.digest not in kept]


def remove_file(project: Project, name: str, busy: Iterable[Draft] = ()) -> None:
    """Take a file out of the draft. It is erased unless a fit, or the job of a `busy` draft, reads it."""
    edit_draft(project, lambda draft: replace(draft, files=tuple(file for file in draft.files if file.name != name)))
    forget_unused(project, busy)


def delete_fit(fit: Fit, busy: Iterable[Draft] = ()) -> None:
    """Forget a fit with its names and notes. The draft stays as it is."""
    with fit.project.editing() as record:
        record["fits"].pop(fit.id, None)
    forget_unused(fit.project, busy)


def forget_unused(project: Project, busy: Iterable[Draft] = ()) -> None:
    """Erase the uploads and results that neither the draft, nor a fit, nor the job of a `busy` draft needs."""
    with project.editing() as record:  # held throughout, so that no tab adds a file in between
        used = [Draft.of(project), *(fit.inputs for fit in listed_fits(project)), *busy]
        counts, digests = {one.key("counts") for one in used}, {file.digest for one in used for file in one.files}
        record["sweeps"] = [one for one in record["sweeps"] if Draft.of(project, one["inputs"]).key("counts") in counts]
        uploads = [path for path in project.folder.glob("files/*") if path.name not in digests]
        _erase(uploads)
    project.clear_unlisted()
    _clear_cache(Store.of(project), {path.name for path in uploads})


def delete_project(project: Project) -> None:
    digests = {path.name for path in project.folder.glob("files/*")}
    project.delete()
    _clear_cache(Store.of(project), digests)


def keep_house(store: Store) -> None:
    """What a server does when it starts, and every hour."""
    migrate.store(store.root)
    for project in store.expired():
        delete_project(project)
    for project in store.projects():
        with suppress(CrosstopicError):
            project.clear_unlisted()
    store.clear_litter()
    store.trim()
    store.trim_downloads()


def _clear_cache(store: Store, erased_uploads: set[str]) -> None:
    migrate.store(store.root)
    store.clear_scratch()
    projects, keys = store.projects(), set()
    for project in projects:
        with suppress(CrosstopicError):  # a damaged project loses nothing that its files cannot give again
            keys |= set(map(Draft.of(project).key, ("collection", "counts")))
    store.cache.keep_only(keys)
    gone = erased_uploads - {path.name for project in projects for path in project.folder.glob("files/*")}
    with suppress(OSError):
        downloads = store.root.glob("downloads/*") if gone else []
        _erase([path for path in downloads if hashlib.sha256(path.read_bytes()).hexdigest() in gone])


def _erase(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            patiently(path.unlink)
