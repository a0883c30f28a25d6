"""Refuse work that cannot fit in this machine's memory, before it starts, and give back what is no longer used."""

import ctypes
import platform
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa

from crosstopic.errors import SettingError

_LITTLE = 600e6  # bytes
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """Bytes of memory in this machine, or in its container if that is less."""
    limit = psutil.virtual_memory().total
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limit = min(limit, int(Path(path).read_bytes()))
    return limit


def release_memory() -> None:
    """Return freed memory to the system. Arrow and the C library each keep theirs, which the other cannot use."""
    if psutil.Process().memory_info().rss < _LITTLE:
        return  # getting it back would cost a small fit a tenth of its time
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # after a million abstracts are read, it keeps 1.5 GB
        ctypes.CDLL(None).malloc_trim(0)


def check_memory(needed: float, cure: str) -> None:
    """Raise if `needed` bytes would not fit. `cure` names the setting to lower."""
    limit = memory_limit()
    if needed > 0.8 * limit:
        raise SettingError(
            f"This fit needs about {needed / 1e9:.1f} GB of memory, too much for a machine with "
            f"{limit / 1e9:.1f} GB. {cure}"
        )
