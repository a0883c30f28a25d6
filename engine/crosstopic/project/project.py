"""A project's folder: the user's own work and all its results. Nothing in it is ever evicted.

    project.json                the record, below
    coding.json                 the tasks for coders, and their answers
    files/                      the uploads, named by their hashes
    counts/, fits/, sweeps/     the parts of `storage/parts.py`

The record holds `name`, `owner`, `include_text` and:

    draft      the files and settings that the next fit will use. No fit changes it, and it changes no fit
    fits       by id: its `inputs`, the paths of its `stored` parts, the `parent` that it is one more step of or
               the fit that it `replaced`, whether it was `undone`, the `version` that fitted it, its name, and its
               topics' names and notes
    sweeps     the `inputs` and `stored` curves of each, oldest first
    last_fit   the fit to show where an address names none

Once corpora are renamed or unticked, `named_in` lists the files that they were of, and `corpus_names` keeps those of
the groupings that are not the draft's.
"""

import os
import secrets
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crosstopic.errors import StoreError
from crosstopic.readers import Source
from crosstopic.runtime.files import patiently, replacing
from crosstopic.storage import migrate
from crosstopic.storage.bundle import FORMAT_VERSION, read_bundle, write_bundle
from crosstopic.storage.parts import FOLDERS, Values, part_paths
from crosstopic.storage.project_file import StoredFile
from crosstopic.storage.records import locked, read_record, write_record
from crosstopic.subjects.topics.notes import NAME_LENGTH

Record = dict[str, Any]


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        return self.record()["name"]

    @property
    def record_path(self) -> Path:
        return self.folder / "project.json"

    def record(self) -> Record:
        """The newest record. That of an earlier format is migrated first."""
        version, record = read_record(self.record_path, "project")
        if version < FORMAT_VERSION:
            migrate.project(self.folder)
            return self.record()
        if not record:
            raise StoreError("There is no project at this address. It was deleted, or has expired. Open another one.")
        _listed_paths(record)
        return record

    def create(self, name: str, owner: str | None, draft: Record) -> None:
        name = name.strip()[:NAME_LENGTH] or "Untitled"
        record: Record = {"name": name, "owner": owner, "draft": draft, "fits": {}, "sweeps": []}
        write_record(self.record_path, "project", record)

    @contextmanager
    def editing(self) -> Iterator[Record]:
        """The newest record, to change in place. Edits from other tabs wait, so none is overwritten."""
        self.record()  # or taking the lock would bring back a deleted project's folder
        with locked(self.folder / ".lock"):
            record = self.record()
            yield record
            if record != self.record():
                write_record(self.record_path, "project", record)

    def rename(self, name: str) -> None:
        with self.editing() as record:
            record["name"] = name.strip()[:NAME_LENGTH] or record["name"]

    def includes_text(self) -> bool:
        """Whether exports hold the documents' full text."""
        return self.record().get("include_text", True)

    def include_text(self, include: bool) -> None:
        with self.editing() as record:
            record["include_text"] = include

    def touch(self) -> None:
        """Note a visit, which puts off expiry."""
        with suppress(OSError):
            os.utime(self.record_path)

    def last_used(self) -> float:
        with suppress(OSError):
            return self.record_path.stat().st_mtime
        return 0.0

    def mark_begun(self, key: str, title: str | None) -> None:
        """Note that a fit is under way, or with None that it has ended. A mark outlasts a server that is stopped."""
        with suppress(OSError):
            path = self.folder / f"begun-{key}"
            path.unlink(missing_ok=True) if title is None else path.write_text(title, encoding="utf-8")

    def begun(self) -> dict[str, str]:
        with suppress(OSError):
            return {path.name[6:]: path.read_text(encoding="utf-8") for path in self.folder.glob("begun-*")}
        return {}

    def size(self) -> int:
        """Bytes of uploads and results."""
        total = 0
        for folder, _, names in os.walk(self.folder):
            for name in names:
                with suppress(OSError):
                    total += os.path.getsize(os.path.join(folder, name))
        return total

    def delete(self) -> None:
        try:
            # First, so that a crash leaves no half project.
            patiently(lambda: self.record_path.unlink(missing_ok=True))
        except OSError as error:
            raise StoreError(f"Could not delete {self.folder}: {error.strerror}. Check its permissions.") from error
        shutil.rmtree(self.folder, ignore_errors=True)

    def keep(self, source: Source) -> StoredFile:
        """Store an upload."""
        file = StoredFile.of(source)
        with replacing(self.file_path(file), durable=True) as target:
            target.write(source.data)
        return file

    def source(self, file: StoredFile) -> Source:
        with suppress(OSError):
            source = Source(file.name, self.file_path(file).read_bytes(), file.problem)
            if StoredFile.of(source) == file:
                return source
        raise StoreError(f"The stored copy of {file.name} is missing or damaged. Upload that file again.")

    def file_path(self, file: StoredFile) -> Path:
        return self.folder / "files" / file.digest

    def read(self, paths: dict[str, str], *parts: str) -> Values:
        with ThreadPoolExecutor() as pool:
            values = pool.map(lambda part: read_bundle(self.folder / paths.get(part, f"{part}.zip"), part), parts)
            return dict(zip(parts, values, strict=True))

    @contextmanager
    def storing(self, values: Values, fit: str = "") -> Iterator[tuple[Record, dict[str, str]]]:
        """Write these parts, then give the record to list their paths in. What it does not list is removed again.

        So a kill or a full disk leaves the project as it was, and a part that is replaced stays until then.
        """
        paths = part_paths(values, fit, f"-{secrets.token_hex(4)}")
        with self._changing_results():
            for part, value in values.items():
                write_bundle(self.folder / paths[part], part, value, durable=True)
            with self.editing() as record:
                yield record, paths

    def clear_unlisted(self) -> None:
        """Remove the results of deleted fits, and what killed jobs left."""
        with self._changing_results():
            pass

    @contextmanager
    def _changing_results(self) -> Iterator[None]:
        self.record()
        with locked(self.folder / ".results.lock"):  # apart from the record's, so that no edit waits for a large fit
            try:
                yield
            finally:
                if not self.record_path.exists():  # it was deleted meanwhile, so its text must not come back
                    shutil.rmtree(self.folder, ignore_errors=True)
                with suppress(StoreError):  # a damaged record costs no result
                    self._keep_only(_listed_paths(self.record()))

    def _keep_only(self, listed: set[str]) -> None:
        found = [path for folder in FOLDERS for path in (self.folder / folder).rglob("*")]
        for path in sorted(found, reverse=True):  # a folder after what it holds
            if path.relative_to(self.folder).as_posix() not in listed:
                with suppress(OSError):
                    patiently(path.rmdir if path.is_dir() else path.unlink)


def _listed_paths(record: Record) -> set[str]:
    """Refuses a record that has lost its shape."""
    try:
        entries = list(record["fits"].values()) + record["sweeps"]
        tables = [record["draft"]["documents"], *(entry["stored"] for entry in entries)]
        return {path for table in tables for path in table.values()}
    except (KeyError, TypeError, AttributeError) as error:
        raise StoreError("project.json is damaged. Restore it from a backup: its results are untouched.") from error
