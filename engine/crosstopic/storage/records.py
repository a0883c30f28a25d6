"""Small JSON files that several tabs and processes may change at once."""

import dataclasses
import hashlib
import json
import types
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, Union, get_args, get_origin, get_type_hints

from filelock import FileLock, Timeout

from crosstopic.errors import SettingError, StoreError
from crosstopic.runtime.files import patiently, replacing
from crosstopic.storage.bundle import FORMAT_VERSION

_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", types.NoneType: "null"}
_type_hints = cache(get_type_hints)


def digest(*parts: Any) -> str:
    """A key for these JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def dump_record(kind: str, content: dict[str, Any]) -> str:
    return json.dumps({"format": f"crosstopic {kind}", "version": FORMAT_VERSION, **content}, indent=2) + "\n"


def parse_record(kind: str, text: str | bytes, name: str) -> tuple[int, dict[str, Any]]:
    """The format version and the content that `dump_record` wrote. `name` is the file's, for messages."""
    try:
        record = json.loads(text)
        if record.pop("format") != f"crosstopic {kind}":
            raise ValueError(kind)
        version = record.pop("version")
        if version > FORMAT_VERSION:
            raise StoreError(f"{name} was saved by a newer Crosstopic. Update Crosstopic to open it.")
        return version, record
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise StoreError(f"{name} is damaged or is not a Crosstopic {kind} file. Get a fresh copy of it.") from error


def read_record(path: Path, kind: str) -> tuple[int, dict[str, Any]]:
    """As `parse_record`. The content is empty if there is no such file."""
    try:
        return parse_record(kind, patiently(path.read_bytes), path.name)
    except (FileNotFoundError, NotADirectoryError):
        return FORMAT_VERSION, {}
    except OSError as error:
        raise StoreError(f"Could not read {path}: {error.strerror}. Check its permissions.") from error


def write_record(path: Path, kind: str, content: dict[str, Any]) -> None:
    with replacing(path, durable=True) as file:
        file.write(dump_record(kind, content).encode())


@contextmanager
def locked(path: Path, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep other threads and processes out. The system frees the lock of a killed process."""
    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2, poll_interval=0.01)
            except Timeout:
                waiting()
    except OSError as error:
        raise StoreError(
            f"Could not write in {path.parent}: {error.strerror or error}. Free some disk space, or set "
            "CROSSTOPIC_HOME to a folder that you may write to. What was saved before is safe."
        ) from error
    try:
        yield
    finally:
        lock.release()


def is_held(path: Path) -> bool:
    """Whether a living process holds the lock at this path."""
    try:
        with FileLock(path, timeout=0) if path.exists() else nullcontext():
            return False
    except OSError:  # which a timeout is too
        return True


def build(hint: Any, value: Any, name: str) -> Any:
    """A value of the hinted type, from JSON that anyone may have edited. Missing fields take their defaults."""
    origin, parts = get_origin(hint), get_args(hint)
    if dataclasses.is_dataclass(hint) and isinstance(value, dict):
        return _build_dataclass(hint, value, name)
    if origin is tuple and isinstance(value, list | tuple):
        hints = [parts[0]] * len(value) if parts[-1] is Ellipsis else parts
        if len(hints) == len(value):
            return tuple(build(part, item, name) for part, item in zip(hints, value, strict=True))
    if origin is dict and isinstance(value, dict):
        return {key: build(parts[1], item, name) for key, item in value.items()}
    if origin in (Union, types.UnionType):
        for part in parts[:-1]:
            with suppress(SettingError):
                return build(part, value, name)
        if value is None or parts[-1] is not types.NoneType:
            return build(parts[-1], value, name)
        return build(parts[0], value, name)
    if type(value) is hint:
        return value
    if hint is float and type(value) is int and abs(value) < 2**53:
        return float(value)
    wanted = _KINDS.get(hint, "a list or table of its parts")
    raise SettingError(f"{name} must be {wanted}, not {repr(value)[:60]}.")


def _build_dataclass(cls: Any, value: dict[str, Any], name: str) -> Any:
    hints = _type_hints(cls)
    if unknown := sorted(set(value) - set(hints)):
        raise SettingError(f"{name} has no setting {unknown[0]!r}. It has {', '.join(hints)}.")
    return cls(**{key: build(hints[key], item, f"{name}.{key}") for key, item in value.items()})
