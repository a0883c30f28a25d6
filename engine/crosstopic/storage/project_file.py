"""The project file: one fit as a project keeps it, zipped.

project.json    the name, the settings, the topics' names and notes, and the lists of the uploads and the parts
files/HASH      each upload, unless the text is left out
…               the parts, under the paths of `parts.py`
"""

import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from crosstopic.errors import CrosstopicError, Damaged, StoreError
from crosstopic.readers import Source
from crosstopic.readers.archives import is_bounded
from crosstopic.runtime.files import replacing
from crosstopic.runtime.memory import memory_limit
from crosstopic.storage import migrate
from crosstopic.storage.bundle import (
    FORMAT_VERSION,
    Budget,
    PathOrFile,
    file_name,
    json_size,
    read_bundle,
    write_bundle,
)
from crosstopic.storage.parts import Values, part_paths
from crosstopic.storage.records import build, dump_record, parse_record

SUFFIX = ".crosstopic"
MAX_UNPACKED_MB = 8000


@dataclass(frozen=True)
class StoredFile:
    """An upload, as a record lists it. Its name is only a label, never part of a path."""

    name: str = ""
    digest: str = ""
    size: int = 0
    problem: str = ""  # why its bytes could not be had

    @classmethod
    def of(cls, source: Source) -> "StoredFile":
        return cls(source.name, hashlib.sha256(source.data).hexdigest(), len(source.data), source.problem)


def write_project_file(path: PathOrFile, manifest: dict[str, Any], sources: Sequence[Source], values: Values) -> None:
    files, paths = [StoredFile.of(source) for source in sources], part_paths(values, "1")
    manifest = manifest | {"files": list(map(asdict, files)), "stored": paths}
    target = replacing(path, durable=True) if isinstance(path, str | os.PathLike) else nullcontext(path)
    with target as file, zipfile.ZipFile(file, "w") as archive:

        def add(member: str, data: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add("project.json", dump_record("project archive", manifest).encode())
        for digest, source in {one.digest: source for one, source in zip(files, sources, strict=True)}.items():
            add(f"files/{digest}", source.data)
        for part, value in values.items():
            write_bundle(bundle := io.BytesIO(), part, value)
            add(paths[part], bundle.getvalue())


@contextmanager
def refusing_damage(path: PathOrFile) -> Iterator[None]:
    """Foreign bytes can make any of the parsers fail, each in its own way. All get one message."""
    try:
        yield
    except FileNotFoundError as error:
        raise StoreError(f"There is no file {path}. Check the path.") from error
    except Exception as error:
        if isinstance(error, CrosstopicError | MemoryError) and not isinstance(error, Damaged):
            raise
        message = f"{file_name(path)} is damaged or is not a Crosstopic project file. Get a fresh copy of it."
        raise Damaged(message) from error


def unpacked_size(path: PathOrFile) -> int:
    with refusing_damage(path), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def read_project_file(path: PathOrFile, most_mb: int | None = None) -> tuple[dict[str, Any], list[Source], Values]:
    """What `write_project_file` was given, from a file of any format. Call it inside `refusing_damage`."""
    name, most_mb = file_name(path), most_mb or min(MAX_UNPACKED_MB, memory_limit() // (2 * 10**6))
    budget = Budget(most_mb * 10**6, f"{name} unpacks to over {most_mb:,} MB. Ask for it without the full text.")
    if unpacked_size(path) > budget.left:
        raise StoreError(budget.refusal)
    with zipfile.ZipFile(path) as archive:

        def member(inner: str) -> bytes:
            if not is_bounded(archive.getinfo(inner)):
                raise ValueError("it would have to be unpacked whole to learn its size")
            with archive.open(inner) as opened:
                return opened.read(archive.getinfo(inner).file_size)  # a plain read would inflate past the stated size

        def bundle(inner: str, kind: str) -> Any:
            return read_bundle(io.BytesIO(member(inner)), kind, budget)

        budget.spend(json_size(record := member("project.json")))
        version, manifest = parse_record("project archive", record, name)
        files = build(tuple[StoredFile, ...], manifest["files"], f"{name}: files")
        budget.spend(sum(archive.getinfo(f"files/{file.digest}").file_size for file in files))
        data = {digest: member(f"files/{digest}") for digest in {file.digest for file in files}}
        if version < FORMAT_VERSION:
            values = migrate.project_file(manifest, archive.namelist(), bundle)
        else:
            values = {part: bundle(inner, part) for part, inner in manifest["stored"].items()}
    manifest["settings"] = migrate.settings(version, manifest["settings"])
    return manifest, [Source(file.name, data[file.digest], file.problem) for file in files], values


def named_apart(sources: Iterable[Source], others: Iterable[StoredFile] = ()) -> tuple[list[Source], dict[str, str]]:
    """Databases give every export the same name, so another file of a known name becomes "name (2)"."""
    taken = {file.name: file.digest for file in others}
    named, renamed = [], {}
    for source in sources:
        name, copy = source.name, 1
        digest, suffix = StoredFile.of(source).digest, PurePosixPath(name).suffix
        while taken.setdefault(name, digest) != digest:
            copy += 1
            name = f"{source.name.removesuffix(suffix)} ({copy}){suffix}"
        if copy > 1:
            renamed[name] = source.name
        named.append(replace(source, name=name))
    return named, renamed
