"""Finding, listing and deleting projects and their fits."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from crosstopic.errors import CrosstopicError
from crosstopic.readers import Source
from crosstopic.store import Project, Store
from crosstopic.store.project import describe
from crosstopic.workflow.steps import STEPS
from crosstopic.workflow.study import Study


@dataclass(frozen=True)
class EarlierFit:
    id: str
    name: str
    created: float
    named_topics: int
    study: Study

    @property
    def title(self) -> str:
        """The user's name for it, or else the settings that differ from the defaults."""
        settings = self.study.settings
        model = settings.model
        parts = [
            f"{model.n_topics} topics",
            model.n_background and f"{model.n_background} background",
            model.estimator != "collapsed" and model.estimator,
            model.structure != "dense" and f"structure: {model.structure}",
            settings.seed and f"seed {settings.seed}",
        ]
        return self.name or ", ".join(str(part) for part in parts if part)


def earlier_fits(store: Store, project: Project) -> list[EarlierFit]:
    """The newest first."""
    fits = []
    for fit, entry in project.record()["fits"].items():
        named = sum(bool(note["name"]) for note in entry["topics"].values())
        study = Study.from_snapshot(store, project, entry["study"])
        fits.append(EarlierFit(fit, entry["name"], entry["created"], named, study))
    return sorted(fits, key=lambda fit: -fit.created)


def find_project(store: Store, sources: Iterable[Source], owner: str | None) -> Study | None:
    """The owner's project that holds just these files, if there is one."""
    wanted = set(map(describe, sources))
    for project in store.projects(owner):
        with suppress(CrosstopicError):
            study = Study.open(store, project)
            if wanted and set(study.files) == wanted and not study.origin:
                return study
    return None


def delete_fit(store: Store, project: Project, fit: str) -> None:
    """Forget a fit and its names. If it was the current one, the project goes back to the newest that remains."""
    deleted, others = Study.open(store, project, fit), [f for f in earlier_fits(store, project) if f.id != fit]
    was_current = Study.open(store, project).fit_id == deleted.fit_id
    with project.editing() as record:
        record["fits"].pop(fit, None)
        if was_current and others:
            record["current"] = others[0].study.snapshot()
    project.outline_path(fit).unlink(missing_ok=True)
    steps = ("fit", "graphs", "chance")
    for step in filter(deleted.was_imported, steps):
        project.imported_path(step).unlink()
    _discard(store, set(map(deleted.key, steps)), project)
    drop_unused_files(store, project)


def drop_unused_files(store: Store, project: Project) -> None:
    """Delete uploads that neither the current study nor any fit reads."""
    used = {file.digest for study in _studies(store, project) for file in study.files}
    for path in project.folder.glob("files/[!.]*"):
        with suppress(OSError):
            # One newer than the record is an upload that another tab is about to list.
            if path.name not in used and path.stat().st_mtime < project.last_used():
                path.unlink()


def delete_project(store: Store, project: Project) -> None:
    """Delete a project, and its cached results too, since they hold its text."""
    keys = _keys(store, project)
    project.delete()
    _discard(store, keys, project)


def expire_projects(store: Store) -> None:
    for project in store.expired():
        delete_project(store, project)


def _discard(store: Store, keys: set[str], project: Project) -> None:
    """Delete a project's cached results, but for those that another project has too."""
    for key in keys.difference(*(_keys(store, other) for other in store.projects() if other != project)):
        store.cache.discard(key)


def _studies(store: Store, project: Project) -> list[Study]:
    return [Study.open(store, project), *(fit.study for fit in earlier_fits(store, project))]


def _keys(store: Store, project: Project) -> set[str]:
    with suppress(CrosstopicError):  # a damaged project can still be deleted
        return {study.key(step) for study in _studies(store, project) for step in STEPS}
    return set()
