"""Each file to its tables, or to the reason why it has none. Files that take long are read on all cores."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow as pa

from crosstopic.errors import InputError
from crosstopic.readers import limits
from crosstopic.readers.archives import unpack
from crosstopic.readers.formats import read_tables
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.parquet_size import parquet_size
from crosstopic.readers.part import Part
from crosstopic.readers.source import Source, folder_of_page, is_litter, saved_pages
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.spread import spread

LONG_SECONDS = 5.0
BATCH_BYTES = 500_000
_ABOUT = re.compile(r"(?i)(?:^|/)(?:readme|licen[cs]e)(?:\.\w{1,8})?$")


@dataclass(frozen=True)
class _File:
    """name: its own, or with a number if an earlier file had that. place: how much of all reading it ends."""

    name: str
    source: Source
    place: float


@dataclass(frozen=True)
class _Read:
    name: str
    place: float
    parts: list[Part]
    size: int = 0
    problem: str = ""


def read_parts(
    sources: Sequence[Source], options: ReadOptions, report: Progress, most: int | None
) -> tuple[list[Part], dict[str, str]]:
    """The tables of the files that can be read, and the problem of each other file.

    most: bytes that all tables may hold. Small files can stand for very large ones, so each is then read in its turn.
    """
    parts, problems, used = list[Part](), dict[str, str](), 0
    files = _files(sources, options)
    report(0.0, "Reading")
    for one in (_read(options, file, most - used) for file in files) if most else _read_all(options, files, report):
        if most and (used := used + one.size) > most:
            raise limits.TooLarge(most)
        parts += one.parts
        problems |= {one.name: one.problem} if one.problem else {}
        report(one.place, "Reading")
    return parts, problems


def _read_all(options: ReadOptions, files: Iterator[_File], report: Progress) -> Iterator[_Read]:
    """Here, until the first files show that the rest are worth sharing among processes."""
    began = time.monotonic()
    for done, file in enumerate(files, 1):
        yield _read(options, file)
        seconds, times_as_much = time.monotonic() - began, 1 / file.place - 1
        if min(5 * seconds, seconds * times_as_much) > LONG_SECONDS and done * times_as_much > 3:
            break
    else:
        return
    places = [file.place]
    for batch in spread(_read_each, options, _batches(files), True, lambda: report(places[-1], "Reading")):
        places.append(batch[-1].place)
        yield from batch


def _batches(files: Iterator[_File]) -> Iterator[list[_File]]:
    batch, size = list[_File](), 0
    for file in files:
        batch.append(file)
        if (size := size + len(file.source.data)) >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield from [batch] * bool(batch)


def _read_each(options: ReadOptions, files: list[_File]) -> list[_Read]:
    return [_read(options, file) for file in files]


def _files(sources: Sequence[Source], options: ReadOptions) -> Iterator[_File]:
    seen, pages = Counter[str](), saved_pages(sources)
    for done, source in enumerate(sources):
        files = [] if "/" in source.name and is_litter(source.name) else unpack(source)
        pages |= saved_pages(files)
        for number, file in enumerate(files, 1):
            place = (done + number / len(files)) / len(sources)
            if folder := folder_of_page(file.name, pages):
                why = "It holds the styles, scripts and pictures of a saved page. To read it, rename it."
                yield _File(folder, Source(folder, b"", why), place)
                continue
            seen[file.name] += 1
            name = file.name if seen[file.name] == 1 else f"{file.name} ({seen[file.name]})"
            if "/" in name and _ABOUT.search(name):
                file = Source(name, b"", "It describes its folder. To count it as a document, rename it.")
            if name not in options.skip_files:
                yield _File(name, file, place)


def _read(options: ReadOptions, file: _File, room: int | None = None) -> _Read:
    """One that is larger than the `room` comes back with its size alone."""
    if room is not None and file.source.data.startswith(b"PAR1"):
        with suppress(pa.ArrowException, OSError):  # its reader will say that it is damaged
            if (size := parquet_size(file.source.data, room)) > room:
                return _Read(file.name, file.place, [], size)
    try:
        tables = read_tables(file.source, options.encoding)
        size = sum(table.size() for table in tables)
        if room is not None and size > room:
            return _Read(file.name, file.place, [], size)
        if size > limits.UNPACKED_BYTES:
            raise InputError(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MB:,} MB. Split it.")
        return _Read(file.name, file.place, [Part.of(file.name, table, options) for table in tables], size)
    except InputError as error:
        return _Read(file.name, file.place, [], problem=str(error))
