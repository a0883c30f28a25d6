"""Drafts as read and prepared, and the pieces of unfinished work. The least recently used are evicted first."""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crosstopic.errors import StoreError
from crosstopic.storage.bundle import read_bundle, write_bundle
from crosstopic.storage.records import digest, is_held

_LITTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class ResultCache:
    folder: Path

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.zip"

    def lock_path(self, key: str) -> Path:
        return self.folder / f".{key}.lock"

    def touch(self, key: str) -> None:
        """Note that a result was used, where the store may be written to."""
        with suppress(OSError):
            os.utime(self.path(key))

    def discard(self, key: str) -> None:
        _remove(self.path(key))

    def keep_only(self, keys: Collection[str]) -> None:
        """Delete all other results, with their parts and half-written copies, but for those being computed."""
        for path, _ in self._entries("*.zip") + self._entries(".*.tmp"):
            key = path.name.lstrip(".").partition(".")[0]
            if key not in keys and not is_held(self.lock_path(key)):
                _remove(path)

    def size(self) -> int:
        return sum(status.st_size for _, status in self._entries("*.zip"))

    def trim(self, limit: int, keep: Collection[str] = (), pattern: str = "*.zip") -> None:
        """Evict results, but for those in `keep`, until at most `limit` bytes remain."""
        entries = self._entries(pattern)
        excess = sum(status.st_size for _, status in entries) - limit
        for path, status in entries:
            if excess > 0 and path.stem not in keep:
                _remove(path)
                excess -= status.st_size
        for path, status in self._entries(".*"):  # old locks, and half-written files of killed processes
            if time.time() - status.st_mtime > _LITTER_SECONDS:
                _remove(path)

    def _entries(self, pattern: str) -> list[tuple[Path, os.stat_result]]:
        """Oldest first."""
        entries = []
        for path in self.folder.glob(pattern):
            with suppress(OSError):  # another process is evicting too
                entries.append((path, path.stat()))
        return sorted(entries, key=lambda entry: entry[1].st_mtime)


@dataclass(frozen=True)
class PartialResults:
    """The finished parts of a sweep or a check, by name: a `tasks.Cache` on disk.

    parent: the key of the result that they are computed from. They are deleted with it.
    """

    cache: ResultCache
    parent: str
    scope: str

    def get(self, name: str) -> Any:
        try:
            return read_bundle(self._path(name), "part")
        except StoreError:  # missing or damaged: either way it is computed again
            return None

    def __setitem__(self, name: str, value: Any) -> None:
        write_bundle(self._path(name), "part", value)

    def _path(self, name: str) -> Path:
        return self.cache.path(f"{self.parent}.{digest(self.scope, name)}")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
