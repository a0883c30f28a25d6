"""The steps from texts to counts, each one recorded with what it removed."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.corpus import Collection, Counts, named_columns
from crosstopic.data.rows import take_rows
from crosstopic.errors import InputError, SettingError
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.text.counting import Rules
from crosstopic.text.documents import as_documents, check_corpora
from crosstopic.text.duplicates import find_duplicates
from crosstopic.text.options import TextOptions
from crosstopic.text.phrases import find_phrases
from crosstopic.text.stop_words import word_languages
from crosstopic.text.vocabulary import choose_forms, content_words, prune
from crosstopic.text.words import Stream, read_words


def prepare(
    collection: Collection | pd.DataFrame, *, unit: str | None = None, time: str | None = None, **settings: Any
) -> Counts:
    """Clean the texts, drop duplicates and count terms.

    Parameters
    ----------
    collection : what `read` returned, or a DataFrame with corpus and text columns.
    unit : the column that names what was sampled independently, such as the speech or the author.
    time : the column of dates. By default both are what `read` was given.
    language : a code such as "de", for stop words and word forms. Detected by default.
    stop_words, keep_words : words to leave out, and words to keep whatever the lists and thresholds say.
    drop_filler : also leave out words such as "propose" and "paper". True.
    min_count, min_documents : a term occurs at least 5 times, in at least 3 documents.
    max_share, max_terms : a term occurs in at most this share of documents (1.0), and is among the 50,000 commonest.
    merge_plurals : count the forms of a word under the commonest one. True.
    phrases : count frequent pairs such as "neural network" as one term. False.
    drop_duplicates : count a repeated document once. True.

    Returns
    -------
    Counts, whose `dropped` and `steps` account for every document that is not a row of its matrix.
    """
    known = [field.name for field in fields(TextOptions)]
    if unknown := [name for name in settings if name not in known]:
        raise SettingError(f"prepare has no setting {unknown[0]!r}. Its settings are unit, time, {', '.join(known)}.")
    return prepare_with(collection, TextOptions(**settings), unit=unit, time=time)


def prepare_with(
    collection: Collection | pd.DataFrame,
    options: TextOptions,
    progress: Progress | None = None,
    unit: str | None = None,
    time: str | None = None,
) -> Counts:
    """`prepare`, with the settings as one record."""
    report = progress_between(progress)
    documents = as_documents(collection)
    check_corpora(documents["corpus"])
    if isinstance(collection, Collection):
        unit, time = collection.unit if unit is None else unit, collection.time if time is None else time
    columns_named = named_columns(documents, unit, time)
    stream = read_words(documents["text"], options.phrases, progress_between(progress, 0, 0.7))
    ledger = _Ledger(documents)

    report(0.7, "Finding duplicates")
    matrix = stream.matrix()
    written = np.array([word[0].isalnum() for word in stream.words], bool)
    ledger.record("Cleaning", matrix, written, "no words once markup and notices are removed")
    if options.drop_duplicates:
        ids = documents["id"].tolist()
        for row, first in find_duplicates(documents, stream).items():
            ledger.reasons[row] = f"duplicate of {ids[first]}"
        ledger.record("Duplicates", matrix, written, "")
    distinct = np.flatnonzero(ledger.reasons == "")
    if not len(distinct):
        raise InputError("The texts hold no words. Choose another text column.")

    report(0.8, "Choosing terms")
    stream, ledger.rows = stream.take(distinct), distinct
    matrix = matrix[distinct] if len(distinct) < matrix.shape[0] else matrix
    rules, languages = _choose_rules(stream, matrix, options, ledger)
    del matrix  # of a million documents, each of these is a gigabyte
    matrix, terms = rules.count(stream)
    del stream
    ledger.record("Word forms and phrases" if options.phrases else "Word forms", matrix, np.ones(len(terms), bool), "")
    for step, kept in prune(matrix, terms, options):
        ledger.record(step, matrix, kept, "only common words" if "share" in step else "only rare words")

    report(1.0, "Counting")
    columns = sorted(np.flatnonzero(kept), key=terms.__getitem__)
    vocabulary = [terms[column] for column in columns]
    rows = ledger.reasons[distinct] == ""
    preparation = {"options": _as_json(options), "languages": languages, **_rules_for(vocabulary, rules)}
    matrix = matrix[:, columns][rows]
    matrix.sort_indices()
    release_memory()
    kept_documents = take_rows(documents, distinct[rows]).reset_index(drop=True)
    return Counts(matrix, vocabulary, kept_documents, ledger.dropped(), ledger.steps(), preparation, **columns_named)


class _Ledger:
    """Why each document was dropped, and how many documents and terms each step left."""

    def __init__(self, documents: pd.DataFrame) -> None:
        self.documents = documents
        self.rows = np.arange(len(documents))  # the documents that the matrices now hold
        self.reasons = np.full(len(documents), "", object)
        self.counted: list[tuple[str, int, int | None]] = [("Read", len(documents), None)]

    def record(self, step: str, matrix: sparse.csr_matrix, kept: np.ndarray, reason: str) -> None:
        """Note a step that leaves the columns `kept`. Documents that it empties are dropped for `reason`."""
        self.reasons[self.rows[(matrix @ kept == 0) & (self.reasons[self.rows] == "")]] = reason
        left = self.reasons[self.rows] == ""
        self.counted.append((step, int(left.sum()), int((kept & (left @ matrix > 0)).sum())))

    def dropped(self) -> pd.DataFrame:
        table = self.documents[["id", "corpus"]].assign(reason=self.reasons).astype(str)
        return table[self.reasons != ""].reset_index(drop=True)

    def steps(self) -> pd.DataFrame:
        return pd.DataFrame(self.counted, columns=["step", "documents", "terms"]).astype({"terms": "Int64"})


def _choose_rules(
    stream: Stream, matrix: sparse.csr_matrix, options: TextOptions, ledger: _Ledger
) -> tuple[Rules, dict[str, int]]:
    """The rules for counting, and the documents in each language."""
    words = stream.words
    if options.language:
        language, languages = [options.language] * len(words), {options.language: matrix.shape[0]}
    else:
        language, languages = word_languages(matrix, words)
    times = np.ones(matrix.shape[0], np.int32) @ matrix
    content = np.flatnonzero(content_words(words, language, options) & (times > 0))
    frequency = {words[word]: int(times[word]) for word in content}
    rules = Rules(choose_forms(frequency, dict(zip(words, language, strict=True)), options))
    if not rules.forms:
        raise InputError("The texts hold only stop words and numbers. Choose another text column, or keep some words.")
    is_counted = np.array([word in rules.forms for word in words], bool)
    ledger.record("Stop words and numbers", matrix, is_counted, "only stop words and numbers")
    if options.phrases:
        found = find_phrases(stream, *rules.number(words))
        rules = Rules(rules.forms, [phrase for phrase in found if phrase[2] not in options.stop_words])
    return rules, languages


def _rules_for(vocabulary: list[str], rules: Rules) -> dict[str, Any]:
    """As much of the rules as it takes to count this vocabulary again."""
    needed = {*vocabulary, *(term for phrase in rules.phrases for term in phrase[:2])}
    return {
        "forms": dict(sorted((word, term) for word, term in rules.forms.items() if term in needed)),
        "phrases": rules.phrases,
    }


def _as_json(options: TextOptions) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(options).items()}
