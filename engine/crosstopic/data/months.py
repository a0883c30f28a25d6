"""The names of the months in common languages, as ICU writes them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from icu4py.messageformat import MessageFormat

# English first, so that it wins ties. Chinese, Japanese, Korean and Vietnamese number their months.
_LOCALES = """en de de_AT fr es pt it nl sv da nb fi pl cs sk sl hr hu ro bg ru uk el tr et lv lt ca gl eu ga cy is sq
    sr sr_Latn mk id ms fil sw af ar ar_SY ar_MA he fa ur hi bn th""".split()  # noqa: SIM905
_WORD = re.compile(r"[^\s\d.,;:/()\[\]'’،–-]+(?:(?<=[ก-๛])\.[ก-๛]+)?")  # Thai abbreviates with a full stop inside
_ACCENTS = re.compile("[\u0300-\u036f]")


def words_in(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def months_among(words: Iterable[str]) -> dict[str, int]:
    """The month that each word names, if any.

    The language that knows most of the words decides, since listopad is November in Polish and October in Croatian.
    """
    keys = {word: _key(word) for word in words}
    if not keys:
        return {}
    distinct, found = set(keys.values()), dict[str, int]()
    for months in sorted(map(_months, _LOCALES), key=lambda months: -len(distinct & months.keys()))[::-1]:
        found |= months
    return {word: found[key] for word, key in keys.items() if key in found}


@cache
def _months(locale: str) -> dict[str, int]:
    """Whole and short, as in a date and by themselves. A word that several months share names none."""
    pattern = MessageFormat("{d,date,MMMM MMM LLLL LLL} {d,date,long}", f"{locale}@calendar=gregorian")
    named: dict[str, set[int]] = {"sept": {9}}
    for month in range(1, 13):
        for word in _WORD.findall(pattern.format({"d": datetime.datetime(2001, month, 15)})):
            named.setdefault(_key(word), set()).add(month)
    return {
        word: min(months)
        for word, months in named.items()
        if len(months) == 1 and (len(word) > 2 or not word.isascii())
    }


def _key(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
