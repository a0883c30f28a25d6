"""The project file: one ZIP that holds a study with its results and topic names.

project.json       name, settings, the list of files, and the topics' names and notes
files/HASH         each upload, unless the text is left out
results/STEP.zip   each finished step, as a bundle
"""

import copy
import hashlib
import io
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from crosstopic.data.corpus import Collection, Counts
from crosstopic.errors import CrosstopicError, StoreError
from crosstopic.models.estimator import Estimator
from crosstopic.readers import Source
from crosstopic.report.full_text import record_without_text
from crosstopic.store import Project, Store, StoredFile
from crosstopic.store.home import MB
from crosstopic.store.records import build, dump_record, parse_record, write_durably
from crosstopic.workflow.notes import TopicNote
from crosstopic.workflow.settings import Settings
from crosstopic.workflow.steps import STEPS, read_result, write_result
from crosstopic.workflow.study import Study

SUFFIX = ".crosstopic"
MAX_UNPACKED_MB = 8000


def export_project(study: Study, with_text: bool = True, steps: Sequence[str] | None = None) -> bytes:
    """The project file of this study, with the results of `steps`: by default, all that are ready."""
    steps = [step for step in STEPS if study.ready(step)] if steps is None else steps
    files = study.files if with_text else ()
    manifest = {
        "name": study.name,
        "settings": asdict(study.settings),
        "files": [asdict(file) for file in files],
        "topics": {str(topic): asdict(note) for topic, note in sorted(study.topic_notes().items())},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        _add(archive, "project.json", dump_record("project archive", manifest).encode())
        for file in {file.digest: file for file in files}.values():
            _add(archive, f"files/{file.digest}", study.project.source(file).data)
        for step in dict.fromkeys(["collection", "counts", *steps]):
            result, bundle = study.run(step), io.BytesIO()
            write_result(step, result if with_text else _without_text(result), bundle)
            _add(archive, f"results/{step}.zip", bundle.getvalue())
    return packed.getvalue()


def import_project(
    store: Store, data: bytes, name: str, owner: str | None = None, project: Project | None = None
) -> Study:
    """Make a new project from a project file called `name`. A bad file leaves the store as it was."""
    project = project or store.unused_project()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_MB * MB:
                raise StoreError(f"{name} unpacks to over {MAX_UNPACKED_MB} MB. Ask for it without the full text.")
            store.check_room(owner, size, new_project=True)
            study = Study(store, project, (), Settings(), origin=hashlib.sha256(data).hexdigest())
            return _unpack(archive, name, study, owner)
    except Exception as error:  # foreign bytes can make any of the parsers fail, each in its own way
        if project.folder.exists():
            project.delete()
        if isinstance(error, CrosstopicError):
            raise
        raise StoreError(f"{name} is damaged or is not a Crosstopic project file. Get a fresh copy of it.") from error


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)  # a plain read would inflate past the stated size


def _unpack(archive: zipfile.ZipFile, name: str, study: Study, owner: str | None) -> Study:
    manifest = parse_record("project archive", _member(archive, "project.json"), name)
    settings = build(Settings, manifest["settings"], f"{name}: settings")
    topics = {int(topic): build(TopicNote, note, f"{name}: topics") for topic, note in manifest["topics"].items()}
    sources = [
        Source(file.name, _member(archive, f"files/{file.digest}"), file.problem)
        for file in build(tuple[StoredFile, ...], manifest["files"], f"{name}: files")
    ]
    if sum(len(source.data) for source in sources) > MAX_UNPACKED_MB * MB:
        raise ValueError("one member is listed over and over")
    study.store.check_unpacked(owner, sources)
    study = replace(study, files=tuple(map(study.project.keep, sources)), settings=settings)
    steps = [step for step in STEPS if f"results/{step}.zip" in archive.namelist()]
    results = {step: _unpack_result(archive, step, study.project) for step in steps}
    _check_results(results, topics)
    study.project.create(manifest["name"], owner, study.snapshot(), {step: study.key(step) for step in steps})
    study = Study.open(study.store, study.project)
    for step in steps:
        study.list_result(step, results[step])
    for topic, note in topics.items() if "fit" in results else ():
        study.annotate(topic, **{field: value for field, value in asdict(note).items() if value})
    return study


def _unpack_result(archive: zipfile.ZipFile, step: str, project: Project) -> Any:
    data = _member(archive, f"results/{step}.zip")
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        if any(member.compress_type != zipfile.ZIP_STORED for member in bundle.infolist()):
            raise ValueError("bundles are never compressed, so that their size is what it seems")
    write_durably(project.imported_path(step), data)
    try:
        return read_result(step, project.imported_path(step))
    except StoreError as error:  # its message would name the member, which the user has never seen
        raise ValueError(step) from error


def _check_results(results: dict[str, Any], topics: dict[int, TopicNote]) -> None:
    """Compiled kernels trust shapes, so refuse results whose parts do not belong together."""
    sound = isinstance(results["collection"], Collection) and _sound_counts(results["counts"])
    if model := results.get("fit"):
        counts, n_topics = model.counts_, model.n_topics + model.n_background
        sound &= _sound_counts(counts) and model.corpora_ == counts.corpora and model.vocabulary_ == counts.vocabulary
        sound &= model.topic_terms_.shape == (len(counts.corpora), n_topics, len(counts.vocabulary))
        sound &= model.shared_terms_.shape == (n_topics, len(counts.vocabulary))
        sound &= model.doc_topics_.shape == (len(counts.documents), n_topics)
        sound &= model.alpha_.shape == model.topic_tokens_.shape == (len(counts.corpora), n_topics)
        sound &= all(0 <= topic < n_topics for topic in topics)
    if not sound:
        raise ValueError("the results do not belong together")


def _sound_counts(counts: Counts) -> bool:
    return counts.matrix.shape == (len(counts.documents["corpus"]), len(counts.vocabulary))


def _without_text(result: Any) -> Any:
    if isinstance(result, Collection | Counts):
        return record_without_text(result)  # type: ignore[type-var]
    if isinstance(result, Estimator):
        result = copy.copy(result)
        vars(result).update({name: _without_text(value) for name, value in vars(result).items()})
    return result
