"""A file as a name and its bytes. The name is a label: nothing is ever opened or written by it."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from crosstopic.errors import InputError
from crosstopic.readers import limits

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
# What browsers add to a page's name for the folder of its parts, in their commonest languages.
_PAGE_PARTS = re.compile(r"(?i)[_.-](?:files?|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|filer)(?=/)")


@dataclass(frozen=True)
class Source:
    """name: the file's name, after its folders with "/" between. problem: why its bytes could not be had."""

    name: str
    data: bytes = field(repr=False)
    problem: str = ""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix


def is_litter(name: str) -> bool:
    """True for what operating systems and editors leave in folders: hidden files, lock files, thumbnails."""
    parts = [part for part in name.lower().split("/") if part not in (".", "..")]
    return any(part in _LITTER or part.startswith((".", "~$")) for part in parts)


def saved_pages(sources: Iterable[Source]) -> set[str]:
    """The names of the web pages among these files, without their endings."""
    return {source.name.rpartition(".")[0] for source in sources if source.suffix in (".html", ".htm")}


def folder_of_page(name: str, pages: set[str]) -> str | None:
    """The folder in which a browser saved this file as a part of one of these pages, if it did."""
    return next((name[: end.end()] for end in _PAGE_PARTS.finditer(name) if name[: end.start()] in pages), None)


def gather(paths: Paths) -> list[Source]:
    """The files at these paths and in these folders, named so that it does not matter where they lie."""
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    is_table = hasattr(paths, "columns")  # whose headings would pass for paths
    if is_table or not listed or not all(isinstance(path, str | os.PathLike) and os.fspath(path) for path in listed):
        raise InputError("Give the path of a file or folder, or a list of paths. A DataFrame goes straight to prepare.")
    expanded = [match for path in listed for match in _matches(os.path.expanduser(path))]
    roots = list(dict.fromkeys(Path(os.path.abspath(path)) for path in expanded))
    sources = []
    for root, name in zip(roots, _names(roots), strict=True):
        if os.path.isdir(root):
            sources += [_load(file, f"{name}/{file.relative_to(root).as_posix()}") for file in _files_in(root)]
        elif os.path.exists(root):
            sources.append(_load(root, name))
        else:
            raise InputError(f"There is no file or folder {root}. Check the path.")
    if not sources:
        raise InputError(f"The folder {roots[0]} holds no files. Choose another.")
    return sources


def _matches(path: str) -> list[str]:
    """A pattern is expanded here, since the shells of Windows leave that to the program."""
    if os.path.lexists(path) or not re.search(r"[*?\[]", path):
        return [path]
    found = sorted(match for match in glob.glob(path, recursive=True) if not is_litter(os.path.basename(match)))
    found = list(filter(os.path.isfile, found)) if "**" in path else found  # or a folder's files would come twice
    if not found:
        raise InputError(f"There is no file or folder that matches {path}. Check the path.")
    return found


def _names(roots: list[Path]) -> list[str]:
    """Bare names, unless the files' folders tell them apart, as in 2019/a.txt and 2020/a.txt."""
    folders = {root.parent for root in roots}
    repeated = len({root.name for root in roots}) < len(roots)
    grouped = 1 < len(folders) <= len(roots) / 2
    if not (repeated or grouped) or len({root.anchor for root in roots}) > 1:
        return [root.name for root in roots]
    common = os.path.commonpath(list(folders))
    return [root.relative_to(common).as_posix() for root in roots]


def _files_in(root: Path) -> list[Path]:
    files = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not is_litter(name)]
        files += [Path(folder, name) for name in names if not is_litter(name)]
        if len(files) > limits.ARCHIVE_ENTRIES:
            raise InputError(f"{root} holds more than {limits.ARCHIVE_ENTRIES:,} files. Choose a smaller folder.")
    return sorted(files, key=Path.as_posix)


def _load(path: Path, name: str) -> Source:
    name = name.encode(errors="replace").decode()
    try:
        if not path.is_file():
            return Source(name, b"", "It is not a regular file. Save its content as one.")
        if path.stat().st_size > limits.FILE_BYTES:
            return Source(name, b"", f"It is larger than {limits.FILE_BYTES // limits.MB:,} MB. Split it.")
        return Source(name, path.read_bytes())
    except OSError as error:
        return Source(name, b"", f"It cannot be opened ({error.strerror}). Check that you may read it.")
