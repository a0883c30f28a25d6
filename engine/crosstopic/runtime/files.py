"""Replace a file whole or not at all."""

import os
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from crosstopic.errors import StoreError

T = TypeVar("T")

PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0) if sys.platform == "win32" else ()


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace, delete or open a file while another process is at it.

    Another tab's read or a virus scanner's look is soon over, so the action is tried again for a few seconds.
    """
    for pause in PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


@contextmanager
def replacing(path: str | os.PathLike[str], durable: bool = False) -> Iterator[IO[bytes]]:
    """Write beside `path`, then rename, so that a crash leaves the old file or the new one, never half.

    durable: for the user's own work, which must outlast a power cut too.
    """
    target = Path(path)
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        patiently(lambda: draft.replace(target))
    except OSError as error:
        raise StoreError(
            f"Could not write {target.name} in {target.parent}: {error.strerror or error}. "
            "Free some disk space or choose a folder that you may write to, then try again."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
