"""Dates gathered into days, weeks, months, quarters, years or spans of years."""

import re
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np

from crosstopic.data.dates import PRECISIONS, Dates
from crosstopic.errors import SettingError

Period = str | int
"""One of `PERIODS`, or a number of years."""

PERIODS = ("day", "week", "month", "quarter", "year")

_NEEDS = {"day": "day", "week": "day", "month": "month", "quarter": "quarter"}  # how much of a date must be known
_TO_MONDAY = 3  # NumPy counts days from a Thursday
_SPELLINGS = {
    "day": r"\d{4}-\d\d-\d\d",
    "week": r"\d{4}-W\d\d",
    "month": r"\d{4}-\d\d",
    "quarter": r"\d{4}-Q\d",
    "year": r"\d{4}",
}


@dataclass(frozen=True)
class Periods:
    """steps: (periods,) the periods that have documents, numbered so that neighbours in time differ by 1.

    index: (documents,) each document's place in `steps`, or −1 if its date is missing or too rough.
    """

    period: Period
    steps: np.ndarray
    index: np.ndarray

    @classmethod
    def of(cls, dates: Dates, period: Period) -> "Periods":
        known = ~np.isnat(dates.days) & (dates.precision <= PRECISIONS.index(_NEEDS.get(str(period), "year")))
        return cls.from_steps(period, _steps(dates.days, period), known)

    @classmethod
    def from_steps(cls, period: Period, steps: np.ndarray, known: np.ndarray) -> "Periods":
        index = np.full(len(steps), -1)
        distinct, index[known] = np.unique(steps[known].astype(np.int64), return_inverse=True)
        return cls(period, distinct, index)

    @cached_property
    def names(self) -> np.ndarray:
        return np.array([period_name(step, self.period) for step in self.steps], object)


def checked_period(period: object) -> Period:
    """The period in its one spelling. A number of years may come as text, as it does from a flag."""
    if isinstance(period, str):
        period = period.strip().lower()
        period = int(years[1]) if (years := re.fullmatch(r"(\d{1,4})(?: years?)?", period)) else period
    if isinstance(period, str) and period in PERIODS:
        return period
    if isinstance(period, Integral) and not isinstance(period, bool) and 1 <= int(period) <= 1000:
        return "year" if period == 1 else int(period)
    raise SettingError(f"period must be {', '.join(PERIODS)} or a whole number of years, not {period!r}.")


def describe_period(period: Period) -> str:
    return period if isinstance(period, str) else f"{period} years"


def period_name(step: int, period: Period) -> str:
    """Such as 2024-12-31, 2025-W01, 2024-12, 2024-Q4, 2024 or 2020-2024. As text, they sort in time."""
    step = int(step)
    if isinstance(period, int):
        return f"{step * period:04}-{(step + 1) * period - 1:04}"
    if period == "week":
        return "{:04}-W{:02}".format(*np.datetime64(7 * step - _TO_MONDAY, "D").item().isocalendar()[:2])
    if period == "quarter":
        return f"{1970 + step // 4:04}-Q{step % 4 + 1}"
    return f"{step:04}" if period == "year" else str(np.datetime64(step, "D" if period == "day" else "M"))


def within(dates: Dates, name: str) -> np.ndarray:
    """(documents,) which are of the period with this name."""
    period: Period | None = next((kind for kind, form in _SPELLINGS.items() if re.fullmatch(form, name)), None)
    if (span := re.fullmatch(r"(\d{4})-(\d{4})", name)) and span[1] < span[2]:
        period = int(span[2]) - int(span[1]) + 1
    if period is None:
        raise SettingError(f"“{name}” is not a period. Write it as 2024, 2024-Q4, 2024-12 or 2024-12-31.")
    periods = Periods.of(dates, period)
    return np.isin(periods.index, np.flatnonzero(periods.names == name))


def _steps(days: np.ndarray, period: Period) -> np.ndarray:
    if period in ("day", "week"):
        return days.astype(np.int64) if period == "day" else (days.astype(np.int64) + _TO_MONDAY) // 7
    if period in ("month", "quarter"):
        return days.astype("datetime64[M]").astype(np.int64) // (3 if period == "quarter" else 1)
    return (days.astype("datetime64[Y]").astype(np.int64) + 1970) // (period if isinstance(period, int) else 1)
