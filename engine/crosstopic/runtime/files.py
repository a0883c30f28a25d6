"""Windows refuses to replace, delete or open a file for as long as another process is at it."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0) if sys.platform == "win32" else ()


def patiently(action: Callable[[], T]) -> T:
    """Another tab's read or a virus scanner's look is soon over, so the action is tried again for a few seconds."""
    for pause in PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()
