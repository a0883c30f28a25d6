"""A project's files with one choice of settings: those that its next fit will use, or those that a fit was made from.

An edit changes only what it names, in the newest record. So a tab that shows an older state undoes nothing.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any, Self

import crosstopic
from crosstopic.data.settings import without_idle
from crosstopic.errors import InputError
from crosstopic.project.project import Project, Record
from crosstopic.project.store import Store
from crosstopic.readers import Source
from crosstopic.storage.project_file import StoredFile, named_apart
from crosstopic.storage.records import build, digest
from crosstopic.subjects.history import list_changes, setting_changes
from crosstopic.subjects.results import name_after
from crosstopic.subjects.settings import FIT_GROUPS, Settings

# The settings that each step depends on, besides the files. The curves do not depend on the number of topics.
_USED = {
    "collection": ("read",),
    "counts": ("read", "text"),
    "fit": FIT_GROUPS,
    "sweep": ("read", "text", "meaning", "model", "seed", "sweep"),
}
# Lists to which two tabs may both add. Any other setting has one value, and the later choice wins.
_MERGED = (
    "text.stop_words",
    "text.keep_words",
    "read.leave_out",
    "read.rename",
    "read.skip_files",
    "read.file_corpora",
)
_NAMES = ("read.rename", "read.leave_out")
_OPPOSITE = {"text.stop_words": "text.keep_words", "text.keep_words": "text.stop_words"}


@dataclass(frozen=True)
class Draft:
    """documents: for a project that came without its files, the paths of the stored counts that stand in for them."""

    project: Project
    files: tuple[StoredFile, ...]
    settings: Settings
    documents: dict[str, str] = field(default_factory=dict)

    @classmethod
    def create(
        cls,
        store: Store,
        name: str,
        sources: Iterable[Source],
        settings: Settings | None = None,
        owner: str | None = None,
    ) -> Self:
        """Make a project. `owner` is a visitor of a shared server."""
        sources = list(sources)
        store.check_room(owner, sum(len(source.data) for source in sources), new_project=True)
        store.check_unpacked(owner, sources)
        draft = cls(store.unused_project(), (), settings or Settings())._with_sources(sources)
        draft.project.create(name or name_after([file.name for file in draft.files]), owner, draft.snapshot())
        return draft

    @classmethod
    def of(cls, project: Project, snapshot: Record | None = None) -> Self:
        """The project's own draft, or the one in a snapshot."""
        snapshot = snapshot or project.record()["draft"]
        files = build(tuple[StoredFile, ...], snapshot["files"], "files")
        return cls(project, files, build(Settings, snapshot["settings"], "settings"), snapshot["documents"])

    def snapshot(self) -> Record:
        return {"files": list(map(asdict, self.files)), "settings": asdict(self.settings), "documents": self.documents}

    @property
    def store(self) -> Store:
        return Store.of(self.project)

    @property
    def came_without_files(self) -> bool:
        return bool(self.documents) and not self.files

    @property
    def names(self) -> list[str]:
        return [file.name for file in self.files]

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.documents)

    def sources(self) -> list[Source]:
        return [self.project.source(file) for file in self.files]

    def key(self, step: str, without: str = "") -> str:
        """A hash of all that the step depends on, but for the group of settings `without`.

        It holds Crosstopic's version, so a cached result is never that of other code. No record keeps such a key.
        """
        settings = self.settings.changed(model={"n_topics": 1}) if step == "sweep" else self.settings
        used = {name: value for name, value in asdict(settings).items() if name in _USED[step] and name != without}
        return digest(step, crosstopic.__version__, list(map(asdict, self.files)) or self.documents, used)

    def with_settings(self, **changes: Any) -> Self:
        """As `Settings.changed`. The project's own draft stays as it is."""
        old, new = self.settings, self.settings.changed(**changes)
        if self.came_without_files and (new.read, new.text) != (old.read, old.text):
            raise InputError(
                "This project came without its original files, so its documents cannot be read or prepared anew. "
                "Start a new project from those files."
            )
        return replace(self, settings=new)

    def with_files(self, sources: Iterable[Source]) -> Self:
        """Store more uploads. One with a known name replaces the earlier one."""
        sources, owner = list(sources), self.project.record()["owner"]
        self.store.check_room(owner, sum(len(source.data) for source in sources))
        self.store.check_unpacked(owner, chain(map(self.project.source, self.files), sources))
        return self._with_sources(sources)

    def _with_sources(self, sources: list[Source]) -> Self:
        files = {file.name: file for file in [*self.files, *map(self.project.keep, sources)]}
        return replace(self, files=tuple(files[name] for name in sorted(files)))


def edit_draft(project: Project, change: Callable[[Draft], Draft]) -> None:
    with project.editing() as record:
        before = Draft.of(project, record["draft"])
        record["draft"] = _with_own_names(before, change(before), record).snapshot()


def _with_own_names(before: Draft, after: Draft, record: Record) -> Draft:
    """Each grouping has its own renamed and unticked corpora, which wait in the record while another is chosen."""
    old, new, none = before.settings.read, after.settings.read, {"rename": (), "leave_out": ()}
    if (old.rename, old.leave_out) != (new.rename, new.leave_out):
        record["named_in"] = [file.name for file in after.files]
        return after
    named_in = set(record.get("named_in") or (file.name for file in before.files))
    if named_in and named_in.isdisjoint(file.name for file in after.files):  # others may mean something else by 0 and 1
        record.pop("named_in", None)
        record.pop("corpus_names", None)
        return after.with_settings(read=none)
    if old.grouping == new.grouping:
        return after
    waiting = record.setdefault("corpus_names", {})
    waiting[old.grouping] = {"rename": old.rename, "leave_out": old.leave_out}
    return after.with_settings(read=waiting.pop(new.grouping, none))


def change_settings(seen: Draft, changes: Mapping[str, Any]) -> None:
    """Change settings, given by their paths. `seen` is the draft as the user saw it."""

    def change(draft: Draft) -> Draft:
        for path, value in changes.items():
            if path in _NAMES and seen.settings.read.grouping != draft.settings.read.grouping:
                continue  # she named corpora that another tab has since replaced
            if path in _MERGED:
                before, after = seen.settings.at(path)[1], _with_setting(seen, path, value).settings.at(path)[1]
                kept = [entry for entry in draft.settings.at(path)[1] if entry in after or entry not in before]
                value = kept + [entry for entry in after if entry not in before]
                if other := _OPPOSITE.get(path):  # of keeping a word and dropping it, the later choice wins
                    added = set(after) - set(before)
                    draft = _with_setting(draft, other, set(draft.settings.at(other)[1]) - added)
            draft = _with_setting(draft, path, value)
        return draft

    edit_draft(seen.project, change)


def _with_setting(draft: Draft, path: str, value: Any) -> Draft:
    group, _, name = path.rpartition(".")
    if not group:
        return draft.with_settings(**{name: value})
    return draft.with_settings(**{group: without_idle(replace(getattr(draft.settings, group), **{name: value}))})


def add_files(project: Project, sources: Iterable[Source]) -> dict[str, str]:
    """Add uploads to the draft. Returns the new name and the old of each that had to be renamed."""
    renamed: dict[str, str] = {}

    def add(draft: Draft) -> Draft:
        named, clashes = named_apart(sources, draft.files)
        renamed.update(clashes)
        return draft.with_files(named)

    edit_draft(project, add)
    return renamed


def changes_since(before: Draft, after: Draft, always: bool = False) -> list[str]:
    """How the files, the reading and the preparing differ and, if they do or `always`, the model too."""
    old, new = before.settings, after.settings
    added = [file.name for file in after.files if file not in before.files]
    removed = [file.name for file in before.files if file not in after.files]
    changes = list_changes("Files", added, removed) + setting_changes(old, new, ("read", "text"))
    # Trying other models is how the page is used, and needs no notice by itself.
    return changes + setting_changes(old, new, ("meaning", "model", "")) if changes or always else []
