"""The columns that give a document its unit and its time."""

import re

import numpy as np
import pandas as pd

from crosstopic.errors import InputError

ORIGINAL = "original corpus"  # after a regrouping, the corpora that the topics were fitted to
PASSAGE_OF = "passage_of"
"""The column in which a passage names the document that it was cut from."""

UNIT = "unit of evidence"
"""The column that preparing adds where no other gives the units, as with near copies."""
NO_UNIT = "none"  # as a setting: guess nothing, and take each document as independent
FEWEST_UNITS = 3  # that a corpus can be tested on

_SUFFIX = "(name|id|no|nr|num|number|handle|title)?"
_TEXT_NAMES = re.compile(
    "(speech|interview|thread|conversation|debate|book|doc|document|article|manifesto|transcript|rede|discours|discurso)"
    + _SUFFIX
)
_SOURCE_NAMES = re.compile(
    "(author|user|speaker|respondent|participant|interviewee|subject|account|screen|session|paper|patient|student"
    "|channel|sender|reviewer|autor|auteur|redner|sprecher|orateur|orador)" + _SUFFIX
)
_NO_UNIT_NAMES = re.compile("date|year|time|month|quarter|^source$|volume|issue|issn|isbn|publisher|^articlenumber$")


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


def guess_unit(documents: pd.DataFrame) -> str | None:
    """The column that groups documents that are not independent, such as the posts of one author.

    It is named like one, or else each of its values lies in one corpus. Of several, the one with the fewest values.
    """
    if UNIT in documents:
        return UNIT
    if PASSAGE_OF in documents:  # passages repeat every cell of their document
        documents = documents.drop(columns="text").drop_duplicates(PASSAGE_OF)
    corpus = pd.factorize(documents["corpus"])[0]
    found: list[tuple[bool, bool, int, int, str]] = []
    for name in documents.columns.difference(["id", "corpus", "text", "doi", PASSAGE_OF], sort=False):
        plain = plain_name(name)
        names_texts = bool(_TEXT_NAMES.fullmatch(plain))
        is_named = names_texts or bool(_SOURCE_NAMES.fullmatch(plain))
        if _NO_UNIT_NAMES.search(plain) or (not is_named and documents[name].dtype.kind == "f"):
            continue
        values = _value_numbers(documents[name])
        known, size = values >= 0, values.max() + 1
        if known.mean() < 0.5 or size > known.sum() / (1.05 if is_named else 1.5):
            continue
        in_corpus = np.bincount(np.unique(corpus[known] * size + values[known]) // size, minlength=corpus.max() + 1)
        is_nested = corpus.max() > 0 and in_corpus.sum() == size and (is_named or not _is_measure(documents[name]))
        # One value for most rows stands for nobody, as Anonymous does.
        has_enough = np.median(in_corpus) >= FEWEST_UNITS and np.bincount(values[known]).max() <= known.sum() / 2
        if (has_enough and (is_named or is_nested)) or (names_texts and is_nested):
            found.append((not has_enough, not is_named, size, len(found), name))
    return min(found)[-1] if found else None


def _is_measure(column: pd.Series) -> bool:
    """Numbers whose equal values lie scattered, as ages do. They lie in one corpus if the corpora are age groups."""
    numbers = pd.to_numeric(column, errors="coerce").dropna()
    is_id = plain_name(column.name).endswith("id")
    return len(numbers) > len(column) / 2 and not is_id and (numbers.diff() != 0).sum() > 1.2 * numbers.nunique()


def _value_numbers(values: pd.Series, exactly: bool = False) -> np.ndarray:
    """Equal numbers for equal values, whatever their case and spacing. Blanks get −1."""
    text = values.astype("str").fillna("")
    if not exactly:
        text = text.str.strip().str.casefold()
    return pd.factorize(text.mask(text == ""))[0]
