"""Write files into a user's folder, in place of our earlier output there and of nothing else."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from crosstopic.errors import StoreError
from crosstopic.runtime.files import patiently, replacing

MANIFEST = ".crosstopic-files.json"
"""Lists the files that each command wrote in a folder: the only ones that may be replaced or removed."""

Content = bytes | Iterator[bytes]
"""Of a file. A very long one comes in pieces, which are made as they are written, and can be read only once."""

_SUMS = "checksums"  # beside the commands in the manifest: of the files as they were written
_STAGE = ".crosstopic-writing"
_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{32}\.tmp")  # what a killed `replacing` leaves behind


def check_folder(folder: str | os.PathLike[str]) -> None:
    """Refuse a folder that cannot be written to. Call this before a long fit."""
    whole = Path(folder).absolute()
    nearest = next(path for path in (whole, *whole.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise StoreError(f"{nearest} is a file, so results cannot go into {folder}. Choose a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise StoreError(f"You may not write to {nearest}. Choose another folder.")


def write_files(files: Mapping[str, Content], folder: str | os.PathLike[str], command: str = "fit") -> list[Path]:
    """Write relative path -> content, and remove what the same `command` wrote there before. Returns the paths."""
    check_folder(folder)
    root = Path(folder)
    listed = _read_manifest(root)
    earlier, sums = listed.pop(command, set()), listed.pop(_SUMS, set())
    of_others = set().union(*listed.values())
    for name in sorted(files.keys() - earlier - of_others):
        if os.path.lexists(root / name):
            raise StoreError(
                f"{root / name} was not written by Crosstopic, so it will not be replaced. "
                "Move it away, or choose another folder."
            )
    replaced = (earlier - of_others) | files.keys()
    old = {name: _checksum(root / name) for name in sorted(replaced) if (root / name).is_file()}
    if edited := [name for name, checksum in old.items() if sums and checksum not in sums]:
        raise StoreError(
            f"{root / edited[0]} was changed after Crosstopic wrote it, so it will not be replaced. "
            "Move it away, or choose another folder."
        )
    if not sums:  # the folder is of a release that kept none
        sums = {_checksum(root / name) for name in earlier | of_others}
    try:
        _stage(root, files)
        new = {_checksum(root / _STAGE / "new" / name) for name in files}
        # Listed before they move in, so that the next run also owns what a killed run left.
        _write_manifest(root, listed | {command: earlier | files.keys(), _SUMS: sums | new})
        _swap(root, old=list(old), new=list(files))
    except OSError as error:
        raise StoreError(
            f"Could not write the results in {root}: {error.strerror or error}. The folder is as it was. "
            "Free some disk space, close any of its files that are open, or choose another folder."
        ) from error
    finally:
        shutil.rmtree(root / _STAGE, ignore_errors=True)
    kept = sums & {_checksum(root / name) for name in of_others}
    _write_manifest(root, listed | {command: set(files), _SUMS: kept | new})
    _remove_leftovers(root, earlier | files.keys() | {MANIFEST})
    return [root / name for name in files]


def _checksum(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _stage(root: Path, files: Mapping[str, Content]) -> None:
    """Write the whole run aside, so that a full disk or a fault is met before anything is replaced."""
    shutil.rmtree(root / _STAGE, ignore_errors=True)  # of a killed run
    for name, content in files.items():
        path = root / _STAGE / "new" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            with path.open("wb") as file:
                file.writelines(content)


def _swap(root: Path, old: list[str], new: list[str]) -> None:
    """Move the old run out and then the new one in, so that the two never mix. A failure moves everything back."""
    moves = [(root / name, root / _STAGE / "old" / name) for name in old]
    moves += [(root / _STAGE / "new" / name, root / name) for name in new]
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            patiently(partial(source.replace, target))
            undo.callback(target.replace, source)
        undo.pop_all()


def _read_manifest(root: Path) -> dict[str, set[str]]:
    """A folder may have come from anyone, so names that lead out of it are ignored."""
    try:
        return {
            command: {name for name in names if (root / name).parent.resolve().is_relative_to(root.resolve())}
            for command, names in json.loads((root / MANIFEST).read_bytes()).items()
        }
    except (AttributeError, OSError, TypeError, ValueError):
        return {}


def _write_manifest(root: Path, listed: dict[str, set[str]]) -> None:
    with replacing(root / MANIFEST) as file:
        file.write(json.dumps(listed, default=sorted, indent=1, sort_keys=True).encode())


def _remove_leftovers(root: Path, ours: set[str]) -> None:
    """Half-written files of killed runs, and folders that are now empty."""
    paths = {root / name for name in ours}
    folders = {path.parent for path in paths}
    drafts = [
        path
        for folder in folders
        for path in folder.glob(".*.tmp")
        if (found := _DRAFT.fullmatch(path.name)) and folder / found[1] in paths
    ]
    for path in drafts:
        with suppress(OSError):
            path.unlink()
    for folder in folders - {root}:
        with suppress(OSError):  # not empty
            folder.rmdir()
