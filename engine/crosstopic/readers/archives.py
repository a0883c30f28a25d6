"""Unpack ZIP and gzip files in memory, within limits. Nothing is written to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from crosstopic.errors import InputError
from crosstopic.readers import limits
from crosstopic.readers.source import Source, is_litter

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)
_READ_UNMEASURED = 100 * limits.MB
_DAMAGED = "It is damaged or incomplete. Pack or download it again."


def unpack(source: Source) -> list[Source]:
    """The files in an archive, or the file itself. What cannot be unpacked comes back with its problem."""
    try:
        return list(_unpack(source, _Allowance(limits.UNPACKED_BYTES), 0))
    except InputError as error:
        return [Source(source.name, b"", str(error))]


def unpack_within(sources: Iterable[Source], limit: int) -> bool:
    """Whether these files together unpack to at most `limit` bytes. No more than that is unpacked to find out."""
    allowance = _Allowance(limit)
    for source in sources:
        with suppress(InputError):
            list(_unpack(source, allowance, 0))
    return allowance.bytes >= 0


@contextmanager
def opened_office_file(data: bytes) -> Iterator[zipfile.ZipFile]:
    """The file as the ZIP that it is. What fails in unpacking it is damage."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not all(map(is_bounded, archive.infolist())):
                raise InputError("It is packed by an unusual method. Open it, and save it again.")
            yield archive
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("It is damaged. Export or save it again.") from error


def member_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    """One part of an opened office file."""
    if name not in archive.NameToInfo:
        raise InputError(f"Its part {name[:80]!r} is missing. Export or save it again.")
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size + 1)


def is_bounded(entry: zipfile.ZipInfo) -> bool:
    """Whether zipfile can stop unpacking it at a given size. With bzip2 or LZMA, it cannot."""
    return entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def office_kind(archive: zipfile.ZipFile) -> str | None:
    """Office files are ZIPs too: "workbook", "word", "odt", "epub" or "other" for those, None for a plain archive."""
    names = set(archive.namelist())
    if "META-INF/container.xml" in names:
        return "epub"
    if names & {"xl/workbook.xml", "xl/workbook.bin"}:
        return "workbook"
    if "[Content_Types].xml" in names:
        return "word" if any(name.startswith("word/document") for name in names) else "other"
    if {"mimetype", "content.xml"} <= names:
        if not is_bounded(archive.getinfo("mimetype")):
            return "other"
        with archive.open("mimetype") as file:
            kind = file.read(100)
        return "workbook" if b"spreadsheet" in kind else "odt" if b"opendocument.text" in kind else "other"
    return None


class _Allowance:
    """What one archive may still unpack to, shared with those nested in it."""

    def __init__(self, size: int) -> None:
        self.bytes, self.entries = size, limits.ARCHIVE_ENTRIES

    def spend(self, size: int, entries: int = 0) -> None:
        self.bytes, self.entries = self.bytes - size, self.entries - entries
        if self.entries < 0:
            raise InputError(f"It holds more than {limits.ARCHIVE_ENTRIES:,} files. Split it, or use one table.")
        if self.bytes < 0:
            raise InputError(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MB:,} MB. Split it.")


def _unpack(source: Source, allowance: _Allowance, depth: int) -> Iterator[Source]:
    if len(source.data) > limits.FILE_BYTES:
        yield Source(source.name, b"", f"It is larger than {limits.FILE_BYTES // limits.MB:,} MB. Split it.")
        return
    opener = {b"\x1f\x8b\x08": _gunzip, b"PK\x03": _unzip, b"PK\x05": _unzip}.get(source.data[:3])
    try:
        members = opener(source, allowance) if opener else None
    except InputError:
        raise
    except _DAMAGE:
        members = [Source(source.name, b"", _DAMAGED)]
    if members is None:
        yield source
    elif depth == limits.ARCHIVE_DEPTH:
        yield Source(source.name, b"", f"It lies inside {limits.ARCHIVE_DEPTH} other archives. Unpack those first.")
    else:
        for member in members:
            yield from _unpack(member, allowance, depth + 1)


def _gunzip(source: Source, allowance: _Allowance) -> list[Source]:
    with gzip.GzipFile(fileobj=io.BytesIO(source.data)) as file:
        start = file.read(min(_READ_UNMEASURED, max(allowance.bytes, 0) + 1))
        allowance.spend(len(start))
        if not file.peek(1):
            return [Source(source.name, start)]
        del start  # a longer file is measured first, so that one that is too large is refused without being held
        while chunk := file.read(limits.MB):
            allowance.spend(len(chunk))
        size = file.tell()
        file.seek(0)
        return [Source(source.name, file.read(size))]


def _unzip(source: Source, allowance: _Allowance) -> list[Source] | None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        allowance.spend(sum(entry.file_size for entry in entries), len(entries))
        if office_kind(archive):
            return None
        named = sorted(((_entry_name(entry), entry) for entry in entries), key=lambda pair: pair[0])
        members = [_member(archive, entry, f"{source.name}/{name}") for name, entry in named if not is_litter(name)]
    return members or [Source(source.name, b"", "The archive holds no files. Pack it again.")]


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Source:
    if entry.flag_bits & 1:
        return Source(name, b"", "It is encrypted. Pack it again without a password.")
    if not is_bounded(entry):
        return Source(name, b"", "It is packed by an unusual method. Pack it again as an ordinary ZIP.")
    try:
        with archive.open(entry) as file:
            return Source(name, file.read(entry.file_size + 1))  # a size that lies fails the checksum
    except _DAMAGE:
        return Source(name, b"", _DAMAGED)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        recoded = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in recoded else recoded
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))
