"""A project's files with one choice of settings, and the results that follow from them."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Self

from crosstopic.data.corpus import Collection
from crosstopic.errors import InputError, StoreError
from crosstopic.models.mtm.history import Repair
from crosstopic.models.options import NEWEST_METHOD
from crosstopic.readers import Source
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.store import Project, Store, StoredFile
from crosstopic.store.cache import PartialResults, digest
from crosstopic.store.format_1 import with_passage_units
from crosstopic.store.records import build, locked
from crosstopic.workflow import notes
from crosstopic.workflow.keys import listed_results, step_keys, with_result
from crosstopic.workflow.settings import Settings
from crosstopic.workflow.steps import OPTIONAL_STEPS, STEPS, StepContext, lineage, read_result, write_result

if TYPE_CHECKING:
    from crosstopic.report import Results

EXPORTED_STEPS = ("collection", *OPTIONAL_STEPS)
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
        """Make a project. `owner` is a visitor of a shared server, and `project` a place outside projects/."""
        sources = list(sources)
        store.check_room(owner, sum(len(source.data) for source in sources), new_project=True)
        store.check_unpacked(owner, sources)
        study = cls(store, project or store.unused_project(), (), settings or Settings())._with_sources(sources)
        study.project.create(name or _name_after(study.files), owner, study.snapshot(), imported={})
        return study

    @classmethod
    def open(cls, store: Store, project: Project, fit: str | None = None) -> Self:
        """One of the project's fits, with its newest optional results. Without such a fit, the project's draft."""
        record = project.record()
        if fit not in record["fits"]:
            return cls.from_snapshot(store, project, record["draft"])
        study = cls.from_snapshot(store, project, record["fits"][fit]["study"])
        # These change no stored result, so one choice serves all the project's fits.
        draft = build(Settings, record["draft"]["settings"], "settings")
        settings = replace(study.settings, effects=draft.effects, time=draft.time)
        return replace(study, settings=settings)._with_finished_results()

    @classmethod
    def from_snapshot(cls, store: Store, project: Project, snapshot: dict[str, Any]) -> Self:
        files = build(tuple[StoredFile, ...], snapshot["files"], "files")
        return cls(store, project, files, build(Settings, snapshot["settings"], "settings"), snapshot["origin"])

    def snapshot(self) -> dict[str, Any]:
        files = [asdict(file) for file in self.files]
        return {"files": files, "settings": asdict(self.settings), "origin": self.origin}

    @property
    def name(self) -> str:
        return self.project.record()["name"]

    @property
    def fit_id(self) -> str:
        """The name of this study's fit in addresses. It is given when the fit is listed, and never changes."""
        fits, key = self._record.get("fits", {}), self.key("fit")
        return next((fit for fit, entry in fits.items() if entry["key"] == key), key[:12])

    @property
    def is_fitted(self) -> bool:
        """Whether the project lists this study's fit, though the cache may have lost it."""
        return self.fit_id in self.project.record()["fits"]

    @property
    def has_text(self) -> bool:
        """False for a project file that came without its text."""
        return bool(self.files) or not self._record.get("came_without_text")

    @property
    def is_empty(self) -> bool:
        return self.has_text and not self.files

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

    def with_options(self, group: str, **changes: Any) -> Self:
        return self.with_settings(**{group: replace(getattr(self.settings, group), **changes)})

    def afresh(self) -> Self:
        """For a new fit: by the newest method, and without repairs, which belong to the topics they were made on."""
        model = replace(self.settings.model, method=NEWEST_METHOD)
        return replace(self, settings=replace(self.settings, model=model, repairs=()))

    def with_repair(self, repair: Repair, model: Any) -> Self:
        """This fit, which is `model`, with one more repair. An impossible one is refused here."""
        from crosstopic.models.mtm.repair import checked

        return self.with_settings(repairs=(*self.settings.repairs, checked(model, repair)))

    def before_repair(self) -> Self:
        return self.with_settings(repairs=self.settings.repairs[:-1])

    def with_files(self, sources: Iterable[Source]) -> Self:
        """Store more uploads. One with a known name replaces the earlier one."""
        sources = list(sources)
        owner = self.project.record()["owner"]
        self.store.check_room(owner, sum(len(source.data) for source in sources))
        self.store.check_unpacked(owner, chain(map(self.project.source, self.files), sources))
        return self._with_sources(sources)

    def _with_sources(self, sources: list[Source]) -> Self:
        files = {file.name: file for file in [*self.files, *map(self.project.keep, sources)]}
        return replace(self, files=tuple(files[name] for name in sorted(files)))

    def finished(self, step: str) -> list[Self]:
        """This study under each choice of the step's settings that has finished. Newest first, evicted ones last."""
        listed = listed_results(self._record.get("results", []), step, self.key(STEPS[step].parent or "files"))
        changes = ({name: getattr(settings, name) for name in STEPS[step].uses} for _, settings in listed)
        studies = [replace(self, settings=replace(self.settings, **change)) for change in changes]
        return sorted(studies, key=lambda study: not study.ready(step))

    def _with_finished_results(self) -> Self:
        chosen = {}
        for name in OPTIONAL_STEPS:
            step = STEPS[name]
            for other in self.finished(name):
                if step.borrowed_inputs(other.settings) == step.borrowed_inputs(self.settings):
                    chosen[step.uses[0]] = getattr(other.settings, step.uses[0])
                    break
        return replace(self, settings=replace(self.settings, **chosen))

    def key(self, step: str) -> str:
        return self._keys[step]

    @cached_property
    def _record(self) -> dict[str, Any]:
        return self.project.record_if_any()

    @cached_property
    def _keys(self) -> dict[str, str]:
        return step_keys(self.origin, self.files, self.settings, self._record.get("results", []))

    def path(self, step: str) -> Path:
        return self.project.imported_path(step) if self.was_imported(step) else self.store.cache.path(self.key(step))

    def was_imported(self, step: str) -> bool:
        """Whether the result came in the project file. It may have no text to be recomputed from, so it is kept."""
        came = self._record.get("imported", {}).get(step) == self.key(step)
        return came and self.project.imported_path(step).exists()

    def ready(self, step: str) -> bool:
        return self.path(step).is_file()

    def load(self, step: str) -> Any:
        """The stored result. A damaged one is thrown away, so that the next `run` computes it again."""
        release_memory()
        try:
            result = read_result(step, self.path(step))
        except StoreError as error:
            self.store.cache.discard(self.key(step))
            raise StoreError(f"The saved copy of the {STEPS[step].title} is missing or damaged.") from error
        self.store.cache.touch(self.key(step))
        return with_passage_units(result) if self.settings.read.passage_words else result

    def run(self, step: str, progress: Progress | None = None, executor: Executor | None = None) -> Any:
        """The step's result, from the cache or else computed. A fit or an optional result is then listed."""
        result = self._result(step, progress, executor)
        if step == "fit" or step in OPTIONAL_STEPS:
            self.list_result(step, result)
        return result

    def _result(self, step: str, progress: Progress | None, executor: Executor | None = None) -> Any:
        if (result := self._stored(step)) is not None:
            return result
        source, parent = self, STEPS[step].parent if self.has_text or step != "counts" else None  # `sources` says why
        if step == "fit" and self.settings.repairs:
            source, parent = self.before_repair(), "fit"
        share = _SHARE_OF_PARENTS if parent and not source.ready(parent) else 0.0
        given = source._result(parent, progress_between(progress, 0.0, share), executor) if parent else self.sources()
        context = StepContext(self.settings, progress_between(progress, share), executor, self.partial_results(step))
        lock = self.store.cache.lock_path(self.key(step))
        with locked(lock, waiting=lambda: context.progress(0.0, "Waiting for the same work")):
            if (result := self._stored(step)) is None:  # unless another process did it meanwhile
                release_memory()
                result = STEPS[step].compute(given, context)
                del given
                self._store(step, result)
        self.store.trim(keep=tuple(self._keys.values()))
        return result

    def _stored(self, step: str) -> Any:
        with suppress(StoreError):
            return self.load(step) if self.ready(step) else None
        return None

    def _store(self, step: str, result: Any) -> None:
        write_result(step, result, self.store.cache.path(self.key(step)))
        if not self.project.record_path.exists():  # it was deleted meanwhile, so its text must not come back
            self.store.cache.discard(self.key(step))
            raise StoreError("The project that began this work was deleted. Start it again if you need it.")

    def list_result(self, step: str, result: Any) -> None:
        """Make a result part of the project. This writes nothing if it is the newest of its kind already."""
        listed = [other["key"] for other in self.project.record()["results"] if other["step"] == step]
        if self.key(step) not in (listed[-1:] if step in OPTIONAL_STEPS else listed):
            with self.project.editing() as record:
                for name in lineage(step):
                    record["results"] = with_result(record["results"], name, self._keys, self.settings)
        if step == "fit":
            before = self.before_repair().fit_id if self.settings.repairs else None
            notes.record_fit(self.project, self.fit_id, self.key("fit"), self.snapshot(), result, before)

    def partial_results(self, step: str) -> PartialResults:
        """Where a step keeps its finished parts. They are shared by every choice of the step's own settings."""
        scope = digest(step, STEPS[step].version, STEPS[step].borrowed_inputs(self.settings))
        return PartialResults(self.store.cache, self.key(STEPS[step].parent or "files"), scope)

    def topic_notes(self) -> dict[int, notes.TopicNote]:
        return notes.read_notes(self.project, self.fit_id)

    def annotate(self, topic: int, seen: notes.TopicNote | None = None, **changes: Any) -> None:
        """Change a topic's `name`, `note` or `hidden` flag, and nothing else."""
        notes.annotate(self.project, self.fit_id, topic, changes, seen)

    def results(self, load: Callable[[str], Any] | None = None, steps: Iterable[str] = EXPORTED_STEPS) -> "Results":
        """The fit, and those of `steps` that are ready. `load` may be a faster way to a step's result, or to None."""
        from crosstopic.report import Results

        load, written = load or self._stored, self.topic_notes().items()
        loaded = {step: load(step) for step in steps}
        if "collection" in loaded:
            loaded["collection"] = _records_only(loaded["collection"] or self.run("collection"))
        return Results(
            model=load("fit") or self.load("fit"),
            names={topic: note.name for topic, note in written if note.name},
            notes={topic: note.note for topic, note in written if note.note},
            hidden=frozenset(topic for topic, note in written if note.hidden),
            settings=asdict(self.settings),
            title=self.name,
            effects=self.settings.effects,
            time=self.settings.time,
            **loaded,
        )


def _records_only(collection: Collection) -> Collection:
    """What an account of the records needs. The fit has its own copy of the texts."""
    return replace(collection, documents=collection.documents.assign(text=""))


def _name_after(files: tuple[StoredFile, ...]) -> str:
    if not files:
        return ""
    first = PurePosixPath(files[0].name)
    if len(first.parts) > 1:
        return first.parts[0]
    return first.stem if len(files) == 1 else f"{first.stem} and {len(files) - 1} more"
