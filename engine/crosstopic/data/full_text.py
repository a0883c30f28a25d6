"""What is left of the documents in an export without the full text.

Nothing is searched for private matter. What the analysis used is copied, and everything else stays behind.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from crosstopic.data.columns import ORIGINAL, PASSAGE_OF
from crosstopic.data.corpus import Collection, Counts
from crosstopic.data.matrices import holders

LEAST_DOCUMENTS = 3  # a rarer term may be somebody's name
SHORT_WORDS = 30  # counted words. A shorter text can be guessed from its counts
# Keys of `Counts.preparation`: that this has been done, and the rows that have the concept which the effects are of.
WITHOUT_TEXT, SAVED_HITS = "without_text", "saved_hits"

_RULES = ("options", "languages", "units", "meaning")
_DETAIL = r"(?s)(?::|\.\s|\s['\"“(]|(?<=duplicate) of|(?<=copy) of).*"  # where a reason goes on to name or quote


def counts_without_text(counts: Counts, used: Mapping[str, pd.Series], masks: Mapping[str, str]) -> Counts:
    """The same matrix, with numbers for the ids and units, bare dates, and of the other columns only those in `used`.

    masks: what to call each rare term. Sentence vectors stay behind too, since a text can be guessed from its vector.
    """
    given = counts.documents.reset_index(drop=True)
    documents = given[["corpus"]].assign(text="")
    documents.insert(0, "id", _numbers(np.arange(len(given))))
    if PASSAGE_OF in given:
        documents[PASSAGE_OF] = _numbers(pd.factorize(given[PASSAGE_OF])[0])
    if counts.time_column is not None and counts.time_column not in documents:
        documents[counts.time_column] = written_dates(counts.dates, counts.parsed_dates.precision)
    documents = documents.assign(**used)
    if counts.unit is not None and counts.unit not in documents:
        documents[counts.unit] = _numbers(counts.unit_index)
    if ORIGINAL in given:
        documents[ORIGINAL] = given[ORIGINAL]

    rules = counts.preparation
    preparation = {name: rules[name] for name in _RULES if name in rules} | {WITHOUT_TEXT: True}
    if "options" in rules:
        preparation["options"] = rules["options"] | {"keep_sentences": []}
    if "forms" in rules:
        preparation["forms"] = {word: term for word, term in rules["forms"].items() if term not in masks}
        known = set(counts.vocabulary) - set(masks)
        preparation["phrases"] = [phrase for phrase in rules["phrases"] if phrase[2] in known]
    vocabulary, dropped = [masks.get(term, term) for term in counts.vocabulary], dropped_without_text(counts)
    bare = Counts(counts.matrix, vocabulary, documents, dropped, counts.steps, preparation, counts.unit, counts.time)
    if np.array_equal(bare.unit_index, counts.unit_index):
        return bare
    return replace(bare, documents=documents.assign(unit=_numbers(counts.unit_index)), unit="unit")


def rare_terms(counts: Counts) -> dict[str, str]:
    """For each term that few documents hold, a name that tells nothing."""
    rare = np.flatnonzero(holders(counts.matrix) < LEAST_DOCUMENTS)
    return {counts.vocabulary[column]: f"[rare {number}]" for number, column in enumerate(rare, 1)}


def short_texts(counts: Counts) -> np.ndarray:
    """(documents,) which are short. Where most are, as in a survey, the longer answers are no less private."""
    short = counts.lengths < SHORT_WORDS
    return short | (short.mean() > 0.5)


def written_dates(days: np.ndarray, precision: np.ndarray) -> pd.Series:
    """As 2024-12-31, 2024-12, 2024-Q4 or 2024. A time of day would tell who answered."""
    day, month, year = (np.datetime_as_string(days, unit) for unit in ("D", "M", "Y"))
    quarter = np.char.add(
        year, np.array(["-Q1", "-Q2", "-Q3", "-Q4"])[days.astype("datetime64[M]").astype(int) % 12 // 3]
    )
    written = np.choose(precision, [day, month, quarter, year])
    return pd.Series(np.where(np.isnat(days), "", written), dtype="str")


def dropped_without_text(counts: Counts) -> pd.DataFrame:
    """The corpus of each dropped document, and the kind of reason."""
    dropped = counts.dropped.reset_index(drop=True)
    ids = "dropped " + _numbers(np.arange(len(dropped)))
    return pd.DataFrame({"id": ids, "corpus": dropped["corpus"], "reason": _kinds(dropped["reason"])})


def account_without_text(collection: Collection) -> Collection:
    """How many records each file gave and why it gave no more, with numbers for the files' names."""
    skipped, sources = collection.skipped, collection.sources
    names = dict.fromkeys([*sources.get("source", ()), *skipped["source"]])
    numbered = {name: f"file {number}" for number, name in enumerate(names, 1)}
    skipped = skipped[["source", "record"]].assign(
        source=skipped["source"].map(numbered).astype("str"), reason=_kinds(skipped["reason"])
    )
    if "source" in sources:
        sources = sources.assign(source=sources["source"].map(numbered), problem=_kinds(sources["problem"]))
    return Collection(collection.documents[["corpus"]], skipped, sources)


def _kinds(reasons: pd.Series) -> pd.Series:
    return reasons.astype(object).str.replace(_DETAIL, "", regex=True).astype("str")


def _numbers(places: np.ndarray) -> pd.Series:
    return pd.Series(places + 1).astype("str")
