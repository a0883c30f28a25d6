"""The store's folder: its projects, its cache and its limits."""

import os
import re
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import platformdirs

from crosstopic.errors import StoreError, check_integer
from crosstopic.project.cache import ResultCache
from crosstopic.project.project import Project
from crosstopic.readers.archives import unpack_within
from crosstopic.readers.limits import TooLarge
from crosstopic.readers.source import Source
from crosstopic.storage.records import build, is_held, locked, read_record, write_record

MB = 10**6
_DAY = 24 * 3600


@dataclass(frozen=True)
class Limits:
    """limits.json. All but the first two apply in shared mode only."""

    cache_mb: int = 5000
    downloads_mb: int = 500
    upload_mb: int = 50
    visitor_mb: int = 200
    visitor_projects: int = 10
    visitor_jobs: int = 2
    all_visitors_mb: int = 20_000
    job_minutes: int = 10
    job_mb: int = 4000
    expiry_days: int = 7

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            check_integer(name, value, 1)


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def default(cls) -> Self:
        home = os.environ.get("CROSSTOPIC_HOME") or platformdirs.user_data_dir("crosstopic", appauthor=False)
        return cls(Path(home).expanduser().absolute())

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(project.folder.parents[1])

    @property
    def cache(self) -> ResultCache:
        return ResultCache(self.root / "cache" / "drafts")  # apart from an earlier format's, which no trim may touch

    def limits(self) -> Limits:
        return build(Limits, read_record(self.root / "limits.json", "limits")[1], "limits.json")

    def set_limits(self, **changes: int) -> None:
        limits = replace(self.limits(), **changes)
        write_record(self.root / "limits.json", "limits", asdict(limits))
        self.trim()

    def trim(self, keep: tuple[str, ...] = ()) -> None:
        self.cache.trim(self.limits().cache_mb * MB, keep)

    def trim_downloads(self) -> None:
        """Projects have their own copies, so a download that is gone only has to be fetched again."""
        ResultCache(self.root / "downloads").trim(self.limits().downloads_mb * MB, pattern="[!.]*")

    def unused_project(self) -> Project:
        """A place for a project, which exists once its record is written. Its id cannot be guessed."""
        return Project(self.root / "projects" / secrets.token_hex(16))

    def project(self, project_id: str) -> Project:
        if not re.fullmatch("[0-9a-f]{32}", project_id):
            raise StoreError("There is no project at this address. Check that the link is complete.")
        return Project(self.root / "projects" / project_id)

    def projects(self, owner: str | None = None) -> list[Project]:
        """One visitor's projects, or with None all of them. The last used comes first."""
        found = [Project(path.parent) for path in self.root.glob("projects/*/project.json")]
        owned = [project for project in found if owner is None or _owner(project) == owner]
        return sorted(owned, key=Project.last_used, reverse=True)

    def check_room(self, owner: str | None, added_bytes: int, new_project: bool = False) -> None:
        """Refuse an upload past a visitor's limits. A local user, whose `owner` is None, has none."""
        if owner is None:
            return
        limits, projects = self.limits(), self.projects(owner)
        cure = "Delete a project on the Projects page, or run Crosstopic on your own computer."
        if added_bytes > limits.upload_mb * MB:
            raise StoreError(
                f"This server takes at most {limits.upload_mb} MB at once. "
                "Upload less, or run Crosstopic on your own computer."
            )
        if new_project and len(projects) >= limits.visitor_projects:
            raise StoreError(f"This server keeps at most {limits.visitor_projects} projects for each visitor. {cure}")
        if sum(project.size() for project in projects) + added_bytes > limits.visitor_mb * MB:
            raise StoreError(f"This server keeps at most {limits.visitor_mb} MB for each visitor. {cure}")
        if sum(project.size() for project in self.projects()) + added_bytes > limits.all_visitors_mb * MB:
            raise StoreError("This server is full. Come back in a few days, or run Crosstopic on your own computer.")

    def most_read(self, owner: str | None) -> int | None:
        """The bytes that a visitor's project may hold, once unpacked and read."""
        return None if owner is None else self.limits().visitor_mb * MB

    def check_unpacked(self, owner: str | None, sources: Iterable[Source]) -> None:
        """Refuse a visitor's archives that would fill the server's memory when they are read."""
        if (most := self.most_read(owner)) and not unpack_within(sources, most):
            raise StoreError(str(TooLarge(most)))

    def expired(self) -> list[Project]:
        """Visitors' projects that nobody has opened for too long. Projects made locally never expire."""
        oldest = time.time() - self.limits().expiry_days * _DAY
        return [project for project in self.projects() if project.last_used() < oldest and _owner(project)]

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for this process's temporary files. If the process is killed, `clear_scratch` removes it."""
        self.clear_scratch()
        folder = self.root / "scratch" / secrets.token_hex(8)
        with locked(folder.with_suffix(".lock")):
            usual = tempfile.tempdir
            try:
                folder.mkdir()
                tempfile.tempdir = str(folder)  # for libraries too: the xlsx writer spools its cells to disk
                yield folder
            finally:
                tempfile.tempdir = usual
                shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # on Windows, another process may be looking at it
            folder.with_suffix(".lock").unlink()

    def clear_scratch(self) -> None:
        for folder in self.root.glob("scratch/*/"):
            if not is_held(folder.with_suffix(".lock")):
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    folder.with_suffix(".lock").unlink()

    def clear_litter(self) -> None:
        """Remove what killed processes left: temporary files, half-written files, uploads that never got a record."""
        self.clear_scratch()
        for path in [*self.root.glob("projects/*"), *self.root.glob("projects/**/.*.tmp")]:
            with suppress(OSError):
                # A folder with results may only have had its record taken out, to be mended.
                is_work = any((path / name).exists() for name in ("project.json", "fits", "outlines"))
                if time.time() - path.stat().st_mtime > _DAY and not is_work:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def _owner(project: Project) -> str | None:
    with suppress(StoreError):
        return read_record(project.record_path, "project")[1].get("owner")
    return None
