"""Edits to a project's draft: the files and settings that its next fit will use.

Each edit changes only what it names, in the newest record. So a tab that shows an older state undoes nothing.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from crosstopic.data.settings import without_idle
from crosstopic.readers import Source
from crosstopic.store.project import StoredFile, describe
from crosstopic.workflow.housekeeping import forget_unused
from crosstopic.workflow.study import Study

# Lists to which two tabs may both add. Any other setting has one value, and the later choice wins.
_MERGED = ("text.stop_words", "text.keep_words", "read.leave_out", "read.rename")


def change_settings(seen: Study, changes: Mapping[str, Any]) -> None:
    """Change settings, given by their paths. `seen` is the draft as the user saw it."""

    def change(draft: Study) -> Study:
        for path, value in changes.items():
            if path in _MERGED:
                before, after = seen.settings.at(path)[1], _with_setting(seen, path, value).settings.at(path)[1]
                kept = [entry for entry in draft.settings.at(path)[1] if entry in after or entry not in before]
                value = kept + [entry for entry in after if entry not in before]
            draft = _with_setting(draft, path, value)
        return draft

    _edit(seen, change)


def add_files(study: Study, sources: Iterable[Source]) -> dict[str, str]:
    """Add uploads to the draft. Returns the new name and the old of each that had to be renamed."""
    renamed: dict[str, str] = {}

    def add(draft: Study) -> Study:
        named, clashes = named_apart(sources, draft.files)
        renamed.update(clashes)
        return draft.with_files(named)

    _edit(study, add)
    return renamed


def named_apart(sources: Iterable[Source], others: Iterable[StoredFile] = ()) -> tuple[list[Source], dict[str, str]]:
    """Databases give every export the same name, so another file of a known name becomes "name (2)"."""
    taken = {file.name: file.digest for file in others}
    named, renamed = [], {}
    for source in sources:
        name, copy = source.name, 1
        digest, suffix = describe(source).digest, PurePosixPath(name).suffix
        while taken.setdefault(name, digest) != digest:
            copy += 1
            name = f"{source.name.removesuffix(suffix)} ({copy}){suffix}"
        if copy > 1:
            renamed[name] = source.name
        named.append(replace(source, name=name))
    return named, renamed


def remove_file(study: Study, name: str, busy: Iterable[Study] = ()) -> None:
    """Take a file out of the draft. It is erased unless a fit, or a `busy` study's job, reads it."""
    _edit(study, lambda draft: replace(draft, files=tuple(file for file in draft.files if file.name != name)))
    forget_unused(study.store, study.project, busy)


def _with_setting(study: Study, path: str, value: Any) -> Study:
    group, _, name = path.rpartition(".")
    if not group:
        return study.with_settings(**{name: value})
    return study.with_settings(**{group: without_idle(replace(getattr(study.settings, group), **{name: value}))})


def _edit(study: Study, change: Callable[[Study], Study]) -> None:
    with study.project.editing() as record:
        draft = change(Study.from_snapshot(study.store, study.project, record["draft"]))
        record["draft"] = draft.snapshot()
