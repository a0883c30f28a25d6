"""One fit with all that belongs to it. The app, the report, the command line and a notebook all hold this."""

import os
from collections.abc import Collection as Group, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, Self

import numpy as np
import pandas as pd

from crosstopic.data.corpus import Collection, Counts
from crosstopic.data.full_text import WITHOUT_TEXT, account_without_text
from crosstopic.errors import InputError, SettingError, check_choice
from crosstopic.models.apm.model import APM
from crosstopic.models.mtm.carry import carried
from crosstopic.models.mtm.history import CARRIED, Repair
from crosstopic.models.mtm.model import MTM
from crosstopic.models.mtm.options import model_settings
from crosstopic.models.mtm.repair import checked, repaired
from crosstopic.readers import Source, gather, read_sources
from crosstopic.runtime.memo import remember
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.spread import using
from crosstopic.runtime.tasks import Cache
from crosstopic.storage import parts
from crosstopic.storage.bundle import PathOrFile, file_name
from crosstopic.storage.project_file import (
    StoredFile,
    named_apart,
    read_project_file,
    refusing_damage,
    write_project_file,
)
from crosstopic.storage.records import build
from crosstopic.subjects import sharing
from crosstopic.subjects.history import before_last_step, can_carry_on, check_replay, with_step
from crosstopic.subjects.original_tests import restore_tests
from crosstopic.subjects.settings import FIT_GROUPS, Settings, read_settings
from crosstopic.subjects.steps import PARTS, Work, embedded, fit_topics, unfitted_model
from crosstopic.subjects.topics.labels import match_topics, topic_labels
from crosstopic.subjects.topics.notes import TopicNote, notes_as_json, notes_from_json, through_repair
from crosstopic.subjects.validation.refits import stability
from crosstopic.subjects.validation.tasks import CONCEPT, TaskSet, fingerprint, tasks_as_json, tasks_from_json
from crosstopic.text import prepare_with
from crosstopic.text.adding import with_added
from crosstopic.text.meaning import ENGLISH_MODEL, MODEL

MOST_COPIED = 200_000  # documents
GivenSettings = Settings | Mapping[str, Any] | str | os.PathLike[str] | None
_FROM_THE_MODEL = Settings()


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A fitted MTM, with whatever else has been computed. Methods return new results, and leave these as they are.

    graphs: an APM started from the model.
    sweep: the table of `perplexity_curve`.
    robustness: whether each topic and finding holds, in each refit.
    names, notes: the user's words for each topic, by its number.
    hidden: topics to leave out of the report and the figures. The tables keep them.
    collection: what was read, for the account of skipped records.
    settings: every choice that was made. By default, those that the model can tell.
    map: the table of `document_map`, which is otherwise made when first needed.
    prepared: the counts before any repair, where they are known.
    files: the files that were read, for a project file to carry.
    tasks: the samples and questions for coders, with their answers.
    numbered: whether a topic's label begins with its number.
    """

    model: MTM
    graphs: APM | None = None
    sweep: pd.DataFrame | None = None
    robustness: pd.DataFrame | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    hidden: Group[int] = frozenset()
    collection: Collection | None = None
    settings: Settings = _FROM_THE_MODEL
    title: str = ""
    map: pd.DataFrame | None = None
    prepared: Counts | None = None
    files: Sequence[Source] = ()
    tasks: Sequence[TaskSet] = ()
    numbered: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.model, MTM):
            raise SettingError(f"Results need a fitted MTM, not a {type(self.model).__name__}. Fit one first.")
        self.model.check_fitted()
        for topic in [*self.names, *self.notes, *self.hidden]:
            self.model.check_topic(topic)
        given = self.settings
        object.__setattr__(
            self, "settings", _settings_of(self.model) if given is _FROM_THE_MODEL else read_settings(given)
        )

    @classmethod
    def fit(
        cls,
        files: Any,
        settings: GivenSettings = None,
        progress: Progress | None = None,
        executor: Executor | None = None,
    ) -> Self:
        """Read files, folders or ZIPs, prepare them, and fit the topics.

        settings: the path of a settings file, or a dict of its groups, such as {"model": {"n_topics": 20}}.
        """
        chosen = read_settings(settings)
        sources = _loaded(files)
        if any(step.kind in CARRIED for step in chosen.repairs):
            return cls._replayed(sources, chosen, progress_between(progress), executor)
        with using(executor):
            collection = read_sources(sources, chosen.read, progress_between(progress, 0, 0.1))
            title = name_after([source.name for source in sources])
            sources = sources if len(collection.documents) <= MOST_COPIED else []
            counts = prepare_with(collection, chosen.text, progress_between(progress, 0.1, 0.2))
        counts = embedded(counts, chosen.meaning, progress_between(progress, 0.2, 0.3))
        collection = parts.account_of(collection)
        release_memory()
        model = fit_topics(counts, Work(chosen, progress_between(progress, 0.3), executor))
        return cls(model, collection=collection, settings=chosen, title=title, prepared=counts, files=sources)

    @classmethod
    def _replayed(
        cls, sources: list[Source], settings: Settings, progress: Progress, executor: Executor | None
    ) -> Self:
        step, earlier = settings.repairs[-1], sources
        if step.kind in CARRIED:
            check_replay(step, [source.name for source in sources])
            earlier = [source for source in sources if source.name in step.files]
        before = cls.fit(earlier, before_last_step(settings), progress_between(progress, 0, 0.7), executor)
        progress = progress_between(progress, 0.7)
        if step.kind in CARRIED:
            return before._carried_to(sources, settings, progress)
        return before._with_model(repaired(before.model, step, progress), settings)

    def extend(self, files: Any, progress: Progress | None = None) -> Self:
        """With the documents of more files. The topics stay, and so do the earlier documents' weights."""
        old = [source.name for source in self.files]
        added, _ = named_apart(_loaded(files), map(StoredFile.of, self.files))
        sources = _loaded(list({source.name: source for source in [*self.files, *added]}.values()))
        settings = with_step("extend", self.settings, self.settings, old, [source.name for source in sources])
        new = self._carried_to(sources, settings, progress_between(progress))
        return new if self.files else replace(new, files=())

    def _carried_to(self, sources: Sequence[Source], settings: Settings, progress: Progress) -> Self:
        collection = read_sources(sources, settings.read, progress_between(progress, 0, 0.2))
        counts = None
        if settings.repairs[-1].kind == "refit":
            counts = prepare_with(collection, settings.text, progress_between(progress, 0.2, 0.5))
        new = self.carried_on(settings, collection, counts, progress_between(progress, 0.5))
        return replace(new, files=sources if len(collection.documents) <= MOST_COPIED else ())

    def carried_on(
        self, settings: Settings, collection: Collection | None, counts: Counts | None, progress: Progress
    ) -> Self:
        """The last of the settings' steps: a refit to `counts` or, without them, the collection's new files added."""
        if counts is None:
            assert collection is not None
            earlier, documents = self.prepared or self.counts, collection.documents
            read = self.collection.sources.get("source", ()) if self.collection and settings.repairs[-1].files else ()
            if (is_new := ~documents["source"].isin(read)).sum() == 0:
                raise InputError("These files give no new documents. Add others, or see what was left out of them.")
            counts = with_added(earlier, documents[is_new], progress_between(progress, 0, 0.5))
        else:
            counts = embedded(counts, settings.meaning, progress_between(progress, 0, 0.5), [self.counts])
        model = carried(
            unfitted_model(settings), self.model, counts, settings.repairs[-1], progress_between(progress, 0.5)
        )
        account = collection and parts.account_of(collection)
        new = replace(self._with_model(model, settings), collection=account, prepared=counts)
        return new.with_notes(self.topic_notes)

    def with_settings(
        self, settings: GivenSettings, progress: Progress | None = None, executor: Executor | None = None
    ) -> Self:
        """These results under other settings. A dict changes only those that it names.

        A part that depends on a changed setting is left out. If the topics do, they are carried on, with their
        numbers, names and repairs. Another number of topics or seed starts afresh, and so does {"repairs": []}. Names
        and notes then move to the topics that clearly match.
        """
        chosen = self.settings.changed(**settings) if isinstance(settings, Mapping) else read_settings(settings)
        changed = {name for name, value in vars(chosen).items() if value != getattr(self.settings, name)}
        if changed.isdisjoint(FIT_GROUPS):
            stale: dict[str, Any] = {name: None for name, part in PARTS.items() if part.group in changed}
            return replace(self, settings=chosen, **stale)
        is_named = isinstance(settings, Mapping) and "repairs" in settings
        if not is_named and chosen.repairs == self.settings.repairs and can_carry_on(self.settings, chosen):
            names, report = [source.name for source in self.files], progress_between(progress)
            chosen = with_step("refit", self.settings, chosen, names, names)
            if self.files:
                return self._carried_to(self.files, chosen, report)
            return self.carried_on(chosen, self.collection, self.counts_for(chosen), report)
        if isinstance(settings, Mapping) and not is_named:
            chosen = replace(chosen, repairs=())
        is_carried = any(step.kind in CARRIED for step in (*chosen.repairs, *self.settings.repairs))
        if self.files and (changed & {"read", "text"} or is_carried):
            new = replace(self.fit(self.files, chosen, progress, executor), title=self.title, tasks=self.tasks)
        else:
            work = Work(chosen, progress_between(progress), executor)
            counts = embedded(self.counts_for(chosen), chosen.meaning, work.progress)
            new = replace(self._with_model(fit_topics(counts, work), chosen), prepared=counts)
        old, notes = self.model, self.topic_notes
        matches = match_topics(old.shared_terms_, old.vocabulary_, new.model.shared_terms_, new.model.vocabulary_)
        return new.with_notes({matches[topic]: note for topic, note in notes.items() if topic in matches})

    def counts_for(self, settings: Settings) -> Counts:
        """The counts before any repair. Refuses settings that would read or prepare the documents otherwise."""
        if (settings.read, settings.text) != (self.settings.read, self.settings.text):
            raise InputError(
                "These results came without their original files, so the documents cannot be read or prepared anew. "
                "Keep the settings that they came with, or start from the original files."
            )
        return self.prepared or self.counts

    def repair(self, kind: str, progress: Progress | None = None, **details: Any) -> Self:
        """With one more repair, as a settings file lists it. Names and notes follow their topics.

        kind: "merge", "split" or "drop" with `topics`; "seed" with `name` and `words`; "gather" with `name` and
            the `rows` of documents; "remove" with `words`; or "regroup" with `columns`.
        """
        listed = {key: [one] if key != "name" and np.isscalar(one) else one for key, one in details.items()}
        repair: Repair = checked(self.model, Settings().changed(repairs=[{"kind": kind, **listed}]).repairs[0])
        settings = self.settings.changed(repairs=[*self.settings.repairs, repair])
        new = replace(self._with_model(repaired(self.model, repair, progress), settings), sweep=self.sweep)
        return new.with_notes(through_repair(self.topic_notes, new.model.origins_))

    def _with_model(self, model: MTM, settings: Settings) -> Self:
        kept = {name: getattr(self, name) for name in ("collection", "title", "files", "tasks")}
        return type(self)(model, settings=settings, prepared=self.prepared or self.counts, **kept)

    def compute(
        self,
        part: str,
        progress: Progress | None = None,
        executor: Executor | None = None,
        cache: Cache | None = None,
        **options: Any,
    ) -> Self:
        """With the "graphs", the "map", the "robustness" or the "sweep". `options` change that part's own settings."""
        check_choice("part", part, list(PARTS))
        settings = self.settings.changed(**{PARTS[part].group or part: options}) if options else self.settings
        work = Work(settings, progress_between(progress), executor, {} if cache is None else cache)
        given = (self.prepared or self.counts) if part == "sweep" else self.model
        return replace(self, settings=settings, **{part: PARTS[part].compute(given, work)})

    def save(self, path: PathOrFile, full_text: bool = True) -> None:
        """Write a project file, which `load` and the app's Projects page open."""
        kept = self if full_text else self.without_text()
        if not full_text:
            kept = replace(kept, **vars(sharing.with_pools(kept._shared())))
        manifest: dict[str, Any] = {
            "name": kept.title,
            "settings": asdict(kept.settings),
            "topics": notes_as_json(kept.topic_notes),
        }
        own = {fingerprint(kept.model), *(concept.sample for concept in kept.settings.concepts)}
        manifest["tasks"] = tasks_as_json(one for one in kept.tasks if own & {one.id, one.about})
        values = kept.stored()
        del values["outline"]
        write_project_file(path, manifest, kept.files, values)

    def without_text(self) -> Self:
        """With only the columns that the analysis used. Each text still has its word counts, which `save` pools."""
        if WITHOUT_TEXT in self.counts.preparation and not (self.counts.has_text or self.files):
            return self

        def make() -> Any:
            shared = sharing.without_text(self._shared(), self.topics, self.tasks)
            tasks = [one for one in self.tasks if one.about != CONCEPT]  # a short text could be guessed from its key
            account = self.collection and account_without_text(self.collection)
            return replace(self, **vars(shared), collection=account, files=(), tasks=tasks)

        return remember(self, "without text", (), make)

    def _shared(self) -> sharing.Shared:
        return sharing.Shared(self.model, self.prepared or self.counts, self.graphs, self.map, self.settings)

    @classmethod
    def load(cls, path: PathOrFile, most_mb: int | None = None) -> Self:
        """Read a project file of any release. This fits nothing, and runs no code from the file.

        most_mb: refuse a file that takes more than this once it is read. By default, half of the machine's memory.
        """
        with refusing_damage(path):
            manifest, files, values = read_project_file(path, most_mb)
            settings = build(Settings, manifest["settings"], f"{file_name(path)}: settings")
            notes = notes_from_json(manifest["topics"], f"{file_name(path)}: topics")
            fitted = cls.from_stored(values)
            if not isinstance(manifest["name"], str) or not set(notes) <= set(range(len(fitted.model.shared_terms_))):
                raise ValueError("the manifest does not belong to these topics")
            more = {name: part.unpack(values[name]) for name, part in PARTS.items() if name in values}
            more["tasks"] = tasks_from_json(manifest.get("tasks", []), f"{file_name(path)}: tasks")
            return replace(fitted, settings=settings, title=manifest["name"], files=files, **more).with_notes(notes)

    def stored(self) -> parts.Values:
        """The parts that a project or a project file keeps."""
        values = parts.document_parts(self.prepared or self.counts, self.collection)
        values |= parts.model_parts(self.model.saved())
        return values | {
            name: part.pack(one) for name, part in PARTS.items() if (one := getattr(self, name)) is not None
        }

    @classmethod
    def from_stored(cls, values: parts.Values) -> Self:
        """The model with its documents, and no more."""
        prepared, collection = parts.joined_documents(values)
        model = MTM.from_saved(parts.joined_model(values["model"], prepared))
        restore_tests(model)
        return cls(model, collection=collection, prepared=prepared)

    @property
    def topic_notes(self) -> dict[int, TopicNote]:
        written = sorted({*self.names, *self.notes, *self.hidden})
        return {k: TopicNote(self.names.get(k, ""), self.notes.get(k, ""), k in self.hidden) for k in written}

    def with_notes(self, notes: Mapping[int, TopicNote]) -> Self:
        return replace(
            self,
            names={topic: note.name for topic, note in notes.items() if note.name},
            notes={topic: note.note for topic, note in notes.items() if note.note},
            hidden={topic for topic, note in notes.items() if note.hidden},
        )

    @property
    def stability(self) -> np.ndarray | None:
        """(topics,) how much of each comes back from other seeds, once the robustness is checked."""
        return None if self.robustness is None else stability(self.robustness)

    @property
    def topic_tasks(self) -> TaskSet | None:
        """The newest questions on these topics."""
        return next((one for one in reversed(self.tasks) if one.about == fingerprint(self.model)), None)

    @property
    def counts(self) -> Counts:
        return self.model.counts_

    @property
    def is_huge(self) -> bool:
        """Whether there is so much text that the exports do not copy it."""
        return len(self.counts.lengths) > MOST_COPIED

    @property
    def labels(self) -> list[str]:
        asked = *self.names.items(), self.numbered
        return remember(self.model, "labels", asked, lambda: topic_labels(self.model, self.names, self.numbered))

    @property
    def topics(self) -> list[int]:
        """The topics to show. Hiding all of them hides none."""
        every = range(len(self.model.shared_terms_))
        return [topic for topic in every if topic not in self.hidden] or list(every)

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with each topic's label beside its number."""
        if "topic" not in table or "label" in table:
            return table
        table, labels = table.copy(deep=False), pd.array([*self.labels, "All topics"], "str")
        named = labels[table["topic"].astype("Int64").fillna(-1).to_numpy(int)]
        table.insert(list(table).index("topic") + 1, "label", named)
        return table

    def __repr__(self) -> str:
        computed = [part.title for name, part in PARTS.items() if getattr(self, name) is not None]
        sizes = f"{len(self.labels)} topics, {len(self.model.corpora_)} corpora"
        return f"<Results: {', '.join([sizes, *computed])}>"


def _loaded(files: Any) -> list[Source]:
    is_loaded = isinstance(files, list | tuple) and files and isinstance(files[0], Source)
    return sorted(files if is_loaded else gather(files), key=lambda source: source.name)


def name_after(files: Sequence[str]) -> str:
    """A title from the names of the files."""
    if not files:
        return ""
    first = PurePosixPath(files[0])
    if len(first.parts) > 1:
        return first.parts[0]
    return first.stem if len(files) == 1 else f"{first.stem} and {len(files) - 1} more"


def _settings_of(model: MTM) -> Settings:
    counts, name = model.counts_, model.counts_.preparation.get(MODEL)
    with suppress(SettingError):  # Python allows some values that a settings file does not
        return Settings().changed(
            read={"unit": counts.preparation.get("units", {}).get("asked", counts.unit), "time": counts.time},
            text=counts.preparation.get("options", {}),
            meaning={"use": name is not None, "model": None if name == ENGLISH_MODEL else name},
            model=model_settings(model.get_params()),
            seed=model.random_state,
        )
    return Settings()
