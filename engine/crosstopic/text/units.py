"""Settle the units of evidence: a column, runs of the passages of a few long texts, and near copies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crosstopic.data.columns import FEWEST_UNITS, NO_UNIT, PASSAGE_OF, UNIT, guess_unit, unit_numbers
from crosstopic.data.rows import take_rows
from crosstopic.readers.passages import count_words, split_documents

_LONG_TEXT = 450  # words: three runs of three short passages
_PASSAGE_WORDS = 50, 200
_PASSAGES_IN_A_RUN = 3  # at least, since neighbouring passages share their subject
_MOST_RUNS = 20  # in a corpus


@dataclass(frozen=True)
class Units:
    """How the units came about. `Counts.preparation` holds this under "units".

    asked: the user's choice, if any. column: the one that was named or guessed.
    in_runs: the corpora whose units are runs of passages. passage_words: their length, if preparing cut them.
    copies: the documents that were moved to the unit of a text that they nearly copy.
    """

    asked: str | None = None
    column: str | None = None
    in_runs: tuple[str, ...] = ()
    passage_words: int | None = None
    copies: int = 0


def plan_units(documents: pd.DataFrame, asked: str | None) -> tuple[pd.DataFrame, Units]:
    """Unless the user has chosen, guess the column, and cut the texts of corpora that could not be compared whole."""
    if asked is not None:
        return documents, Units(asked, None if asked == NO_UNIT else asked)
    column = guess_unit(documents)
    sizes = pd.Series(unit_numbers(documents, column)).groupby(documents["corpus"]).nunique()
    few = sizes.index[sizes < FEWEST_UNITS]
    if 2 * len(few) < len(sizes):  # the others can be compared, on better evidence
        return documents, Units(None, column)
    thin = take_rows(documents, documents["corpus"].isin(few))
    words = thin["text"].map(count_words).astype(int).groupby(thin["corpus"]).sum()
    words = words[words >= _LONG_TEXT]
    is_cut = documents["corpus"].isin(words.index)
    if words.empty or PASSAGE_OF in documents:
        return documents, Units(None, column, tuple(words.index))
    length = int(np.clip(words.min() // (_PASSAGES_IN_A_RUN * _MOST_RUNS), *_PASSAGE_WORDS))
    passages = split_documents(take_rows(documents, is_cut), length)
    if len(passages) == is_cut.sum():
        return documents, Units(None, column, tuple(words.index))
    whole = take_rows(documents, ~is_cut).assign(**{PASSAGE_OF: lambda table: table["id"]})
    cut = pd.concat([whole, passages], ignore_index=True)
    order = pd.Index(documents["id"]).get_indexer(cut[PASSAGE_OF]).argsort(kind="stable")
    return take_rows(cut, order).reset_index(drop=True), Units(None, column, tuple(words.index), length)


def assign_units(documents: pd.DataFrame, units: Units, first: np.ndarray) -> tuple[pd.DataFrame, str | None, int]:
    """The documents, the column of their units, and how many changed their unit as copies.

    first: (documents,) a number that near copies share. A copy moves to the unit of the first. Joining their two units
    instead would chain all the papers that print one agency's stories.
    """
    numbers = unit_numbers(documents, units.column)
    for corpus in units.in_runs:
        rows = np.flatnonzero(documents["corpus"] == corpus)
        runs = np.clip(len(rows) // _PASSAGES_IN_A_RUN, FEWEST_UNITS, _MOST_RUNS)
        numbers[rows] = numbers.max(initial=0) + 1 + np.arange(len(rows)) * runs // max(len(rows), 1)
    _, earliest, story = np.unique(first, return_index=True, return_inverse=True)
    moved = numbers[earliest[story]]
    copies = int(np.count_nonzero(moved != numbers))
    if not copies and not units.in_runs:
        return documents, units.column, 0
    return documents.assign(**{UNIT: pd.factorize(moved)[0] + 1}), UNIT, copies
