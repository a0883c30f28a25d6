"""Dates as people write them."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.data.columns import plain_name
from crosstopic.data.months import months_among, words_in

PRECISIONS = ("day", "month", "quarter", "year")

_DATE_COLUMNS = """date datetime publicationdate dateofpublication datepublished published pubdate coverdate issued
    createdat createdutc created timestamp datum fecha recordeddate pdate cdate""".split()  # noqa: SIM905 (best first)
_DATE_WORD = re.compile(
    r"(?i)(?<!candi)(?<!man)(?<!vali)date(?![dr])|datum|fecha|timestamp|created|posted|published|submitted|zeitstempel|horodat"
    r"|marca temporal|日期|时间|日付|дата|^(?:time|day|month|when|data|sent)$|(?:start|completion)[ _]?time|_at$"
)
# Of the record and not of the text.
_OTHER_DATE = re.compile(r"(?i)birth|geburt|updat|modif|edited|retriev|access|export|load|added|user|author|account")
_DAY, _MONTH, _QUARTER, _YEAR = range(len(PRECISIONS))
_NO_DATE = np.datetime64("NaT", "D"), _DAY
_LONGEST = 100  # letters of a cell that are searched for its date
_TWO_WAYS = re.compile(r"\D{0,15}?(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4}|\d{2})(?!\d)")
_FOUR_DIGITS = re.compile(r"(?<![\d+])(?:1\d|2[01])\d\d(?!\d)")
_IN_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>\d{4})(?:[-/.;] ?| )(?P<month>\d\d?)(?:[-/.;] ?| )(?P<day>\d\d?)(?!\d)",
        r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:[T _-]?\d{4,6}Z?)?$",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?:(?P<day>\d\d?)(?!\d))?",
        r"(?i)(?:(?P<day>\d\d?) )?(?:tháng|thg) (?P<month>\d\d?),? (?:năm )?(?P<year>\d{4})",
        r"^(?P<day>\d\d?) (?P<month>\d\d?) (?P<year>\d{4})$",
        r"^(?P<year>\d{4})[-/.; M](?P<month>\d\d?)[/.]*$",
        r"^(?P<month>\d\d?)[-/. ](?P<year>\d{4})$",
    )
]
_DAY_BEFORE = re.compile(r"(?<![\d:])(\d\d?)[^\W\d]{0,2}[ ./-]*(?:(?:de|of) |d['’])?$")
_QUARTERS = re.compile(r"(?i)(?<![^\W\d])[QT] ?([1-4])(?!\d)|(?<!\d)([1-4])(?:Q|T\b|季度|(?:st|nd|rd|th|\.) quart)")
_TIME_OF_DAY = re.compile(
    r"[T, ]+\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)?( ?[AaPp]\.? ?[Mm]\b\.?)?( ?(Z|[A-Z]{3,4})\b)?( ?[+-]\d{1,2}:?(\d{2})?)?"
)


@dataclass(frozen=True)
class Dates:
    """days: (documents,) each date, or the first day of its month, quarter or year. NaT where there is none.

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
        is_date = ~np.isnat(read.days) & (column in usual or (read.precision < _YEAR))
        if is_date.sum() > len(sample) / 2:
            return column
    return None


def read_dates(values: pd.Series) -> Dates:
    """The time of day and the time zone are left out, so that a date stays as it was written."""
    places, distinct = pd.factorize(values)
    written = pd.Series([_without_time(str(value)) for value in distinct], dtype=object)
    again, written = pd.factorize(written)  # timestamps are many, and their days few
    places = np.append(again, -1)[places]
    day_first, note = _day_comes_first(list(written))
    months = months_among({word[0] for text in written for word in words_in(text[:_LONGEST])})
    read = [_read(text[:_LONGEST], day_first, months) for text in written] + [_NO_DATE]
    days, precision = zip(*read, strict=True)
    return Dates(np.array(days, "datetime64[D]")[places], np.array(precision)[places], note)


def _without_time(text: str) -> str:
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text))
        text = re.sub("[\u200e\u200f]", "", text)
    return _TIME_OF_DAY.sub("", text).strip()


def _day_comes_first(written: list[str]) -> tuple[bool, str]:
    found = [match for text in written if (match := _TWO_WAYS.match(text))]
    day_first, month_first = (any(int(match[group]) > 12 for match in found) for group in (1, 3))
    unclear = next((match for match in found if int(match[1]) != int(match[3])), None)
    if day_first != month_first or unclear is None:
        return day_first, ""
    if unclear[2] == "." and not month_first:  # nobody puts the month first with full stops
        return True, ""
    cause = "Some dates put the day first and some the month" if day_first else "The dates do not show which is the day"
    return (
        False,
        f"{cause}, so {unclear[0].strip()} was read with the month first. Write them as 2024-12-31 to be sure.",
    )


def _read(text: str, day_first: bool, months: dict[str, int]) -> tuple[np.datetime64, int]:
    if re.fullmatch(r"\d+(\.\d+)?", text) and not re.fullmatch(r"\d{1,2}\.\d{4}|\d{4}\.(0\d|1[0-2])|\d{14}", text):
        return _read_number(float(text))
    found = _in_numbers(text, day_first) or _in_words(text, months)
    if found or (year := _FOUR_DIGITS.search(text)) is None:
        return found or _NO_DATE
    if quarter := _QUARTERS.search(text.replace(year[0], " ")):
        return np.datetime64(f"{year[0]}-{3 * int(quarter[1] or quarter[2]) - 2:02}", "D"), _QUARTER
    return np.datetime64(year[0], "D"), _YEAR  # as in "Spring 2020"


def _in_numbers(text: str, day_first: bool) -> tuple[np.datetime64, int] | None:
    if both := _TWO_WAYS.match(text):
        day, month = (both[1], both[3]) if day_first else (both[3], both[1])
        return _date(both[4], month, day) or _date(both[4], day, month)
    found = next(filter(None, (pattern.search(text) for pattern in _IN_NUMBERS)), None)
    return _date(**found.groupdict()) if found else None


def _in_words(text: str, months: dict[str, int]) -> tuple[np.datetime64, int] | None:
    """The month is the name that follows the day, if one does: in "mar. 3 janv. 2006" the first is a weekday."""
    named = [word for word in words_in(text) if word[0] in months]
    if not named:
        return None
    before = {word: _DAY_BEFORE.search(text[: word.start()]) for word in named}
    word = next((word for word in named if before[word]), named[0])
    day, rest = before[word], text[word.end() :]
    if year := _FOUR_DIGITS.search(text):
        day = day or re.match(r"[ .,/-]*(\d\d?)(?![\d:])", rest)
        return _date(year[0], months[word[0]], day[1] if day else None)
    # Without a day, two digits are a year only as a spreadsheet writes it: March 21 is a day of no year.
    if short := re.match(r"\.?[ /-]'?(\d\d)$" if day else r"\.?(?:-| ?['’])(\d\d)$", rest):
        return _date(short[1], months[word[0]], day[1] if day else None)
    short = re.match(r"\.? (\d\d?), '?(\d\d)$", rest)
    return _date(short[2], months[word[0]], short[1]) if short else None


def _date(year: str, month: str | int, day: str | None = None) -> tuple[np.datetime64, int] | None:
    """None if there is no such date. A year of two digits is the latest that is not in the future."""
    number = int(year)
    if len(year) == 2:
        now = datetime.date.today().year
        number = now - (now - number) % 100
    try:
        date = datetime.date(number, int(month), int(day or 1))
    except ValueError:
        return None
    return (np.datetime64(date, "D"), _DAY if day else _MONTH) if 1000 <= number < 2200 else None


def _read_number(number: float) -> tuple[np.datetime64, int]:
    """A year, a spreadsheet's serial, 202412, 20241231, or Unix seconds or milliseconds. Their ranges do not meet."""
    if 1000 <= number < 2200:
        return np.datetime64(str(int(number)), "D"), _YEAR
    if 10_000 <= number < 80_000:
        return np.datetime64("1899-12-30") + int(number), _DAY
    if 170_000 <= number < 220_000 or 1e7 <= number < 2.2e7:
        digits = str(int(number))
        return _date(digits[:4], digits[4:6], digits[6:]) or _NO_DATE
    if 1e8 <= number < 4e12:
        return np.datetime64(int(number), "s" if number < 4e9 else "ms"), _DAY
    return _NO_DATE
