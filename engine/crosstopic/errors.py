"""Errors meant for a user. Each message names the file or setting at fault, and the cure."""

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


class Cancelled(CrosstopicError):
    """Raised by a progress callback to stop the work that called it."""


def check_integer(name: str, value: object, low: int, high: int | None = None) -> None:
    """Refuse a setting that is not a whole number from `low` to `high`."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or int(str(value)) < low or (high is not None and int(str(value)) > high):
        allowed = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise SettingError(f"{name} must be a whole number {allowed}, not {value!r}.")


def check_positive(name: str, value: object) -> None:
    """Refuse a setting that is not a finite number above zero."""
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise SettingError(f"{name} must be a number above 0, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a setting that is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise SettingError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
