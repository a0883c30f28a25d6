"""The columns that give a document its unit and its time."""

import re

import numpy as np
import pandas as pd

from crosstopic.errors import InputError

ORIGINAL = "original corpus"  # after a regrouping, the corpora that the topics were fitted to
PASSAGE_OF = "passage_of"
"""The column in which a passage names the document that it was cut from."""

_UNIT_NAMES = re.compile(
    r"(speech|author|thread|user|speaker|respondent|participant|interview|interviewee|subject|account|screen"
    r"|conversation|session|debate|book|document|article|paper|patient|student|channel)(name|id|no|number|handle)?"
)


def plain_name(name: object) -> str:
    """One spelling for Speech ID, speech_id and speechId."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def find_column(documents: pd.DataFrame, wanted: object, setting: str) -> str:
    """The column of this name in any spelling. `setting` is what asked for it, for the message."""
    names = [name for name in documents.columns if name != "text"]
    same = [name for name in names if name == wanted or plain_name(name) == plain_name(wanted)]
    if not isinstance(wanted, str) or not same:
        offered = ", ".join(map(str, names[:30]))
        raise InputError(f"There is no column {str(wanted)[:60]!r} for the {setting}. Choose one of: {offered}.")
    return wanted if wanted in same else same[0]


def unit_numbers(documents: pd.DataFrame, unit: str | None) -> np.ndarray:
    """(documents,) each row's unit, numbered from 0 in the order in which they appear.

    A row with no value in the `unit` column goes with the document that it is a passage of, or else by itself.
    """
    numbers = np.arange(len(documents))
    for name in (PASSAGE_OF, unit):
        if name is not None and name in documents:
            values = _value_numbers(documents[name], exactly=name == PASSAGE_OF)
            numbers = np.where(values >= 0, values + numbers.max(initial=0) + 1, numbers)
    return pd.factorize(numbers)[0]


def propose_unit(documents: pd.DataFrame) -> str | None:
    """A column that looks as if it groups documents that are not independent, such as the posts of one author."""
    corpora = documents["corpus"].nunique()
    nested = []
    for name in documents.columns.difference(["id", "corpus", "text", "year", PASSAGE_OF], sort=False):
        values = _value_numbers(documents[name])
        known = values >= 0
        size = len(np.unique(values[known]))
        if known.mean() < 0.5 or size < 3 * corpora or size > known.sum() / 1.5:
            continue
        if _UNIT_NAMES.fullmatch(plain_name(name)):
            return name
        in_one_corpus = documents["corpus"][known].groupby(values[known]).nunique().max() == 1
        if corpora > 1 and in_one_corpus and not re.search("date|year|time", plain_name(name)):
            nested.append(name)
    return nested[0] if nested else None


def _value_numbers(values: pd.Series, exactly: bool = False) -> np.ndarray:
    """Equal numbers for equal values, whatever their case and spacing. Blanks get −1."""
    text = values.astype("str").fillna("")
    if not exactly:
        text = text.str.strip().str.casefold()
    return pd.factorize(text.mask(text == ""))[0]
