"""A project's folder: the user's own work, which is never evicted.

project.json   the record, below
files/         the uploads, named by their hashes
outlines/      each fit's leading terms, to carry names from a fit whose result was evicted
imported/      the results that came in a project file

The record holds `name`, `owner`, `include_text`, `came_without_text` and:

draft      the files and settings that the next fit will use. No fit changes it, and it changes no fit
fits       by id: the fit's own files and settings, its key, its name, and its topics' names and notes
last_fit   the fit to show where an address names none
results    every finished result, oldest first: its step, key, parent's key and settings
imported   by step: the key of the result in imported/
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crosstopic.errors import StoreError
from crosstopic.readers import Source
from crosstopic.runtime.files import patiently
from crosstopic.store.records import dump_record, locked, read_record, write_durably

NAME_LENGTH = 200


@dataclass(frozen=True)
class StoredFile:
    name: str = ""
    digest: str = ""
    size: int = 0
    problem: str = ""  # why its bytes could not be had


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def record_path(self) -> Path:
        return self.folder / "project.json"

    def record(self) -> dict[str, Any]:
        if record := self.record_if_any():
            return record
        raise StoreError("There is no project at this address. It was deleted, or has expired. Open another one.")

    def create(self, name: str, owner: str | None, draft: dict[str, Any], imported: dict[str, str]) -> None:
        name = name.strip()[:NAME_LENGTH] or "Untitled"
        contents = {"draft": draft, "fits": {}, "results": [], "imported": imported}
        self.write(
            {"name": name, "owner": owner, "came_without_text": bool(imported) and not draft["files"], **contents}
        )

    def record_if_any(self) -> dict[str, Any]:
        """The record, which is empty before the project is created and after it is deleted."""
        return read_record(self.record_path, "project")

    def write(self, record: dict[str, Any]) -> None:
        write_durably(self.record_path, dump_record("project", record).encode())

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """The newest record, to change in place. Edits from other tabs wait, so none is overwritten."""
        self.record()  # or taking the lock would bring back a deleted project's folder
        with locked(self.folder / ".lock"):
            record = self.record()
            yield record
            if record != self.record():
                self.write(record)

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

    def delete(self) -> None:
        try:
            # First, so that a crash leaves no half project.
            patiently(lambda: self.record_path.unlink(missing_ok=True))
        except OSError as error:
            raise StoreError(f"Could not delete {self.folder}: {error.strerror}. Check its permissions.") from error
        shutil.rmtree(self.folder, ignore_errors=True)

    def size(self) -> int:
        total = 0
        for path in self.folder.glob("*/*"):
            with suppress(OSError):
                total += path.stat().st_size
        return total

    def keep(self, source: Source) -> StoredFile:
        """Store an upload. Its name is only a label, never part of a path."""
        file = describe(source)
        write_durably(self.file_path(file), source.data)
        return file

    def source(self, file: StoredFile) -> Source:
        with suppress(OSError):
            source = Source(file.name, self.file_path(file).read_bytes(), file.problem)
            if describe(source) == file:
                return source
        raise StoreError(f"The stored copy of {file.name} is missing or damaged. Upload that file again.")

    def file_path(self, file: StoredFile) -> Path:
        return self.folder / "files" / file.digest

    def outline_path(self, fit: str) -> Path:
        return self.folder / "outlines" / f"{fit}.zip"

    def imported_path(self, step: str) -> Path:
        return self.folder / "imported" / f"{step}.zip"


def describe(source: Source) -> StoredFile:
    return StoredFile(source.name, hashlib.sha256(source.data).hexdigest(), len(source.data), source.problem)
