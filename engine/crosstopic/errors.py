"""Errors meant for a user. Each message names the file or setting at fault, and the cure."""

import errno
import logging
import math
from collections.abc import Sequence
from numbers import Integral, Real


class CrosstopicError(Exception):
    """Base of every error meant for a user."""


class InputError(CrosstopicError, ValueError):
    """A file or table cannot be used."""


class SettingError(CrosstopicError, ValueError):
    """A setting is impossible, by itself or for this data."""


class StoreError(CrosstopicError):
    """Something could not be written to disk, or read back."""


class Damaged(StoreError):
    """A stored file is missing, or is not what was written."""


class Cancelled(CrosstopicError):
    """Raised by a progress callback to stop the work that called it."""


def counted(number: int, one: str, several: str = "") -> str:
    """Such as "1 topic" or "2,598 documents"."""
    return f"{number:,} {one if number == 1 else several or one + 's'}"


def listing(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def explain(error: Exception) -> str:
    """One message for any exception. A fault of our own also goes to the log, with its traceback."""
    if isinstance(error, CrosstopicError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Nothing is lost. Use fewer topics, terms or documents."
    # The xlsx writer wraps the system's error in one of its own.
    if getattr(error.__context__ or error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Could not write a temporary file. Nothing is lost. Free some disk space, then try again."
    logging.getLogger("crosstopic").error("Unexpected fault", exc_info=error)
    return (
        f"Crosstopic met a fault of its own ({type(error).__name__}). Your files, names and notes are safe. "
        "If it happens again, please report it with the lines in the terminal."
    )


def check_integer(name: str, value: object, low: int, high: int | None = None) -> None:
    """Refuse a setting that is not a whole number from `low` to `high`."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or int(str(value)) < low or (high is not None and int(str(value)) > high):
        allowed = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise SettingError(f"{name} must be a whole number {allowed}, not {value!r}.")


def check_number(
    name: str, value: object, low: float | None = None, above: float | None = None, high: float | None = None
) -> None:
    """Refuse a setting that is not a finite number: of at least `low`, above `above` and at most `high`."""
    number = float(value) if isinstance(value, Real) else math.nan
    bounds = {}
    if low is not None:
        bounds[f"of at least {low:g}"] = number >= low
    if above is not None:
        bounds[f"above {above:g}"] = number > above
    if high is not None:
        bounds[f"at most {high:g}"] = number <= high
    if not (math.isfinite(number) and all(bounds.values())):
        raise SettingError(f"{name} must be a number {' and '.join(bounds)}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a setting that is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise SettingError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
