"""Dates as people write them."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.data.columns import plain_name

PRECISIONS = ("day", "month", "year")

_DATE_COLUMNS = """date datetime publicationdate dateofpublication datepublished published pubdate coverdate issued
    createdat createdutc created timestamp datum fecha recordeddate""".split()  # noqa: SIM905 (best first)
_DATE_WORD = re.compile(
    r"(?i)(?<!candi)(?<!man)(?<!vali)date(?![dr])|datum|fecha|timestamp|created|posted|published|submitted|zeitstempel|horodat"
    r"|marca temporal|日期|时间|日付|дата|^(?:time|day|month|when|data|sent)$|(?:start|completion)[ _]?time|_at$"
)
# Of the record and not of the text.
_OTHER_DATE = re.compile(r"(?i)birth|geburt|updat|modif|edited|retriev|access|export|load|added|user|author|account")
_TWO_WAYS = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4}|\d{2})(?!\d)")
_MONTH_ONLY = re.compile(r"\d{4}[-/. ]\d{1,2}|\d{1,2}[-/.]\d{4}|[^\W\d]+\.?[ ,-]*\d{4}|\d{4}[ -][^\W\d]+\.?")
_TIME_OF_DAY = re.compile(
    r"[T, ]+\d{1,2}:\d{2}(:\d{2}(\.\d+)?)? ?([AaPp][Mm])? ?(Z|[A-Z]{3,4})? ?([+-]\d{1,2}:?(\d{2})?)?"
)


@dataclass(frozen=True)
class Dates:
    """days: (documents,) each date, or the first day of its month or year. NaT where there is none.

    precision: (documents,) its place in `PRECISIONS`. note: which reading was taken, where there were two.
    """

    days: np.ndarray
    precision: np.ndarray
    note: str = ""


def guess_time_column(documents: pd.DataFrame) -> str | None:
    column = date_column(list(documents.columns), documents.__getitem__)
    return column or next((name for name in documents.columns if plain_name(name) == "year"), None)


def date_column(columns: list[Any], values: Callable[[Any], pd.Series]) -> str | None:
    """The best of the columns with a date's name, if most of it can be read."""
    named = {plain_name(name): name for name in columns}
    usual = [named[name] for name in _DATE_COLUMNS if name in named]
    others = [name for name in columns if _DATE_WORD.search(str(name)) and not _OTHER_DATE.search(str(name))]
    for column in dict.fromkeys(usual + others):
        sample = (cells := values(column)).iloc[:: len(cells) // 500 + 1]
        read = read_dates(sample)
        # Under a vague name, a number such as 1500 is more likely a duration than a year.
        is_date = ~np.isnat(read.days) & (column in usual or (read.precision < 2))
        if is_date.sum() > len(sample) / 2:
            return column
    return None


def read_dates(values: pd.Series) -> Dates:
    """The time of day and the time zone are left out, so that a date stays as it was written."""
    places, distinct = pd.factorize(values)
    written = pd.Series([_TIME_OF_DAY.sub("", str(value)).strip() for value in distinct], dtype=object)
    again, written = pd.factorize(written)  # timestamps are many, and their days few
    places = np.append(again, -1)[places]
    day_first, note = _day_comes_first(list(written))
    read = [_read(text, day_first) for text in written] + [(np.datetime64("NaT"), 0)]
    days, precision = zip(*read, strict=True)
    return Dates(np.array(days, "datetime64[D]")[places], np.array(precision)[places], note)


def _day_comes_first(written: list[str]) -> tuple[bool, str]:
    found = [match for text in written if (match := _TWO_WAYS.match(text))]
    day_first, month_first = (any(int(match[group]) > 12 for match in found) for group in (1, 3))
    unclear = next((match for match in found if int(match[1]) != int(match[3])), None)
    if day_first != month_first or unclear is None:
        return day_first, ""
    if unclear[2] == "." and not month_first:  # nobody puts the month first with full stops
        return True, ""
    cause = "Some dates put the day first and some the month" if day_first else "The dates do not show which is the day"
    return False, f"{cause}, so {unclear[0]} was read with the month first. Write them as 2024-12-31 to be sure."


def _read(text: str, day_first: bool) -> tuple[np.datetime64, int]:
    if re.fullmatch(r"\d+(\.\d+)?", text) and not re.fullmatch(r"\d{1,2}\.\d{4}|\d{4}\.(0\d|1[0-2])", text):
        return _read_number(float(text))
    two_ways = _TWO_WAYS.match(text)
    if not two_ways and not re.search(r"(?<!\d)\d{4}(?!\d)|\d[ -][^\W\d]{3,}[ -]\d\d$", text):
        return np.datetime64("NaT"), 0  # the parser would make up the year
    month_only = _MONTH_ONLY.fullmatch(text) is not None
    with warnings.catch_warnings(action="ignore"):  # it warns of a date that can only be read the other way round
        text = text.replace(".", "-") if month_only and text[0].isdigit() else text
        date = pd.to_datetime(text, format="mixed", dayfirst=day_first and bool(two_ways), errors="coerce")
    if pd.isna(date):
        year = re.search(r"(?<!\d)(1\d|20)\d\d(?!\d)", text)  # as in "Spring 2020", or a month in another language
        return (np.datetime64(year[0], "D"), 2) if year else (np.datetime64("NaT"), 0)
    return np.datetime64(date.date(), "D"), int(month_only)


def _read_number(number: float) -> tuple[np.datetime64, int]:
    """A year, a spreadsheet's serial, 20241231, or Unix seconds or milliseconds. Their ranges do not meet."""
    if 1000 <= number < 2200:
        return np.datetime64(str(int(number)), "D"), 2
    if 10_000 <= number < 80_000:
        return np.datetime64("1899-12-30") + int(number), 0
    if 1e7 <= number < 2.2e7:
        return pd.to_datetime(str(int(number)), format="%Y%m%d", errors="coerce").to_datetime64(), 0
    if 1e8 <= number < 4e12:
        return np.datetime64(int(number), "s" if number < 4e9 else "ms"), 0
    return np.datetime64("NaT"), 0
