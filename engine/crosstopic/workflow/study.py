"""A project's files with one choice of settings, and the results that follow from them."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Self

from crosstopic.errors import InputError, StoreError
from crosstopic.progress import Progress, span
from crosstopic.readers import Source
from crosstopic.store import Project, Store, StoredFile
from crosstopic.store.cache import Parts, digest
from crosstopic.store.home import new_record
from crosstopic.store.records import build, locked
from crosstopic.workflow import notes
from crosstopic.workflow.settings import Settings
from crosstopic.workflow.steps import STEPS, Work, read_result, write_result

if TYPE_CHECKING:
    from crosstopic.report import Results

_SHARE_OF_PARENTS = 0.25


@dataclass(frozen=True)
class Study:
    """It never changes: other files or settings make another study, with other keys.

    origin: the hash of the project file that it came in, if any. Such a file's results cannot be trusted to follow
    from its inputs, so the origin is part of every key, and nothing computed from them reaches another project.
    """

    store: Store
    project: Project
    files: tuple[StoredFile, ...]
    settings: Settings
    origin: str = ""

    @classmethod
    def create(
        cls,
        store: Store,
        name: str,
        sources: Iterable[Source],
        settings: Settings | None = None,
        owner: str | None = None,
        project: Project | None = None,
    ) -> Self:
        """Make a project. `owner` is a visitor of a shared server, and `project` a place outside the store."""
        sources = list(sources)
        store.check_room(owner, sum(len(source.data) for source in sources), new_project=True)
        store.check_unpacked(owner, sources)
        study = cls(store, project or store.unused_project(), (), settings or Settings())._with_sources(sources)
        study.project.write(new_record(name or _name_after(study.files), owner, study.snapshot()))
        return study

    @classmethod
    def open(cls, store: Store, project: Project, fit: str | None = None) -> Self:
        """The project as it was last left, or as it was at one of its fits."""
        record = project.record()
        return cls.from_snapshot(store, project, record["fits"].get(fit, {}).get("study", record["current"]))

    @classmethod
    def from_snapshot(cls, store: Store, project: Project, snapshot: dict[str, Any]) -> Self:
        files = build(tuple[StoredFile, ...], snapshot["files"], "files")
        return cls(store, project, files, build(Settings, snapshot["settings"], "settings"), snapshot["origin"])

    def snapshot(self) -> dict[str, Any]:
        files = [asdict(file) for file in self.files]
        return {"files": files, "settings": asdict(self.settings), "origin": self.origin}

    def save(self, after: "Study | None" = None) -> None:
        """Make this the project's current study. Its fit will take topic names from the fit of `after`."""
        with self.project.editing() as record:
            record["current"] = self.snapshot()
            if self.fit_id in record["fits"]:
                record["fits"][self.fit_id]["study"] = self.snapshot()
            if after and after.fit_id != self.fit_id and after.fit_id in record["fits"]:
                record["previous_fit"] = after.fit_id

    @property
    def name(self) -> str:
        return self.project.record()["name"]

    @property
    def fit_id(self) -> str:
        """The short name of this study's fit, in addresses and in the project's record."""
        return self.key("fit")[:12]

    @property
    def has_text(self) -> bool:
        """False for a project file that came without its text."""
        return bool(self.files) or not self.origin

    def sources(self) -> list[Source]:
        if not self.has_text:
            raise InputError(
                "This project came without its text, so it cannot be read or prepared anew. "
                "Go back to the fit that came with it on the Projects page, or upload the original files."
            )
        return [self.project.source(file) for file in self.files]

    def with_settings(self, **changes: Any) -> Self:
        # Through JSON, so that 1 and 1.0 have one key, here and in a worker.
        return replace(self, settings=Settings.from_json(replace(self.settings, **changes).to_json(), "Settings"))

    def with_files(self, sources: Iterable[Source]) -> Self:
        """Store more uploads. One with a known name replaces the earlier one."""
        sources = list(sources)
        owner = self.project.record()["owner"]
        self.store.check_room(owner, sum(len(source.data) for source in sources))
        self.store.check_unpacked(owner, chain(map(self.project.source, self.files), sources))
        return self._with_sources(sources)

    def without_file(self, name: str) -> Self:
        return replace(self, files=tuple(file for file in self.files if file.name != name))

    def _with_sources(self, sources: list[Source]) -> Self:
        files = {file.name: file for file in [*self.files, *map(self.project.keep, sources)]}
        return replace(self, files=tuple(files[name] for name in sorted(files)))

    def key(self, step: str) -> str:
        """A hash of everything that the step's result depends on, through the key of its parent."""
        return self._keys[step]

    @cached_property
    def _keys(self) -> dict[str, str]:
        keys: dict[str, str] = {}
        root = digest(self.origin, [asdict(file) for file in self.files])
        for name, step in STEPS.items():
            keys[name] = digest(name, keys[step.parent] if step.parent else root, step.key_parts(self.settings))
        return keys

    def path(self, step: str) -> Path:
        return self.project.imported_path(step) if self.was_imported(step) else self.store.cache.path(self.key(step))

    def was_imported(self, step: str) -> bool:
        """Whether the result came in the project file. It may have no text to be recomputed from, so it is kept."""
        came = bool(self.origin) and self.project.imported_path(step).exists()
        return came and self._as_imported.key(step) == self.key(step)

    @cached_property
    def _as_imported(self) -> "Study":
        return self.from_snapshot(self.store, self.project, self.project.record()["imported"])

    def ready(self, step: str) -> bool:
        return self.path(step).is_file()

    def load(self, step: str) -> Any:
        """The stored result. A damaged one is thrown away, so that the next `run` computes it again."""
        try:
            result = read_result(step, self.path(step))
        except StoreError as error:
            self.store.cache.discard(self.key(step))
            raise StoreError(f"The saved copy of the {STEPS[step].title} is missing or damaged.") from error
        self.store.cache.touch(self.key(step))
        return result

    def run(self, step: str, progress: Progress | None = None, executor: Executor | None = None) -> Any:
        """The step's result: from the cache, or else computed, along with whatever it needs, and cached."""
        if (result := self._stored(step)) is not None:
            return result
        parent = STEPS[step].parent if self.has_text or step != "counts" else None  # then `sources` says why not
        share = _SHARE_OF_PARENTS if parent and not self.ready(parent) else 0.0
        given = self.run(parent, span(progress, 0.0, share)) if parent else self.sources()
        report = span(progress, share)
        with locked(self.store.cache.lock_path(self.key(step)), lambda: report(0.0, "Waiting for the same work")):
            if (result := self._stored(step)) is None:  # unless another process did it meanwhile
                result = STEPS[step].compute(given, Work(self.settings, report, executor, self.partial_cache(step)))
                write_result(step, result, self.store.cache.path(self.key(step)))
        self.store.trim(keep=tuple(self._keys.values()))
        return result

    def _stored(self, step: str) -> Any:
        with suppress(StoreError):
            return self.load(step) if self.ready(step) else None
        return None

    def partial_cache(self, step: str) -> Parts:
        """Where a step keeps its finished parts. They are shared by every choice of the step's own settings."""
        return Parts(self.store.cache, digest(step, STEPS[step].version, self.key(STEPS[step].parent or step)))

    def record_fit(self, load: Callable[[str], Any] | None = None) -> None:
        """List this study's fit in the project, and carry topic names over from the previous one."""
        notes.record_fit(self.project, self.fit_id, self.snapshot(), lambda: (load and load("fit")) or self.load("fit"))

    def topic_notes(self) -> dict[int, notes.TopicNote]:
        return notes.read_notes(self.project, self.fit_id)

    def annotate(self, topic: int, **changes: Any) -> None:
        """Change a topic's `name`, `note` or `hidden` flag, and nothing else."""
        self.record_fit()
        notes.annotate(self.project, self.fit_id, topic, changes)

    def results(self, load: Callable[[str], Any] | None = None) -> "Results":
        """The fit and whatever else is ready, for exports. `load` may be a faster way to a step's result, or None."""
        from crosstopic.report import Results

        load, written = load or self._stored, self.topic_notes().items()
        return Results(
            model=load("fit") or self.load("fit"),
            graphs=load("graphs"),
            sweep=load("sweep"),
            chance=load("chance"),
            collection=load("collection") or self.run("collection"),
            names={topic: note.name for topic, note in written if note.name},
            notes={topic: note.note for topic, note in written if note.note},
            hidden=frozenset(topic for topic, note in written if note.hidden),
            settings=asdict(self.settings),
            title=self.name,
        )


def _name_after(files: tuple[StoredFile, ...]) -> str:
    if not files:
        return ""
    first = PurePosixPath(files[0].name)
    if len(first.parts) > 1:
        return first.parts[0]
    return first.stem if len(files) == 1 else f"{first.stem} and {len(files) - 1} more"
