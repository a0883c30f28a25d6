"""The steps from texts to counts, each one recorded with what it removed."""

import os
from dataclasses import asdict, fields, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.columns import NO_UNIT
from crosstopic.data.corpus import Collection, Counts, named_columns
from crosstopic.data.matrices import row_runs, stacked
from crosstopic.data.rows import keep_rows, take_rows
from crosstopic.errors import InputError, SettingError
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.text.boilerplate import blank_boilerplate, find_boilerplate
from crosstopic.text.copies import first_copies
from crosstopic.text.counting import Rules
from crosstopic.text.documents import as_documents, check_corpora
from crosstopic.text.duplicates import are_short_texts, find_duplicates
from crosstopic.text.meaning import vectors_for, with_meaning
from crosstopic.text.options import TextOptions
from crosstopic.text.phrases import find_phrases
from crosstopic.text.stop_words import filler_words, word_languages
from crosstopic.text.units import Units, assign_units, plan_units
from crosstopic.text.vocabulary import choose_forms, content_words, prune, with_thresholds
from crosstopic.text.words import Stream, is_term, read_words

_STOP_WORDS_LISTED = 1000


def prepare(
    collection: Collection | pd.DataFrame,
    *,
    unit: str | None = None,
    time: str | None = None,
    meaning: bool | str | os.PathLike[str] = False,
    vectors: Any = None,
    **settings: Any,
) -> Counts:
    """Clean the texts, drop duplicates and count terms.

    Parameters
    ----------
    collection : what `read` returned, or a DataFrame with corpus and text columns.
    unit : the column that names what was sampled independently, such as the speech or the author. Guessed by
        default. With "none", each document is independent, even a near copy of another.
    time : the column of dates. By default both are what `read` was given.
    meaning : True to embed the texts with an English sentence model, which is downloaded once. Or a model's name on the
        Hugging Face hub, or its folder. Documents that are near in meaning then inform each other's topics.
    vectors : your own from any tool, in place of those: an array with a row for each document given.
    language : a code such as "de", for stop words and word forms. Detected by default.
    stop_words, keep_words : words to leave out, and words to keep whatever the lists and thresholds say.
    drop_filler : also leave out words such as "propose" and "paper". True.
    min_count, min_documents : a term occurs at least 5 times, in at least 3 documents. Both are lowered by default
        where they would empty short texts.
    max_share, max_terms : a term occurs in at most this share of documents (1.0), and is among the 50,000 commonest.
    merge_plurals : count the forms of a word under the commonest one. True.
    phrases : count frequent pairs such as "neural network" as one term. False.
    drop_duplicates : count a repeated document once, unless it is a short answer. True.
    drop_boilerplate, keep_sentences : leave out sentences that many documents repeat (True), except these.

    Returns
    -------
    Counts, whose `dropped` and `steps` account for every document that is not a row of its matrix.
    """
    known = [field.name for field in fields(TextOptions)]
    if unknown := [name for name in settings if name not in known]:
        listed = ", ".join(["unit", "time", "meaning", "vectors", *known])
        raise SettingError(f"prepare has no setting {unknown[0]!r}. Its settings are {listed}.")
    if meaning and vectors is not None:
        raise SettingError("meaning and vectors both give the documents' vectors. Leave one out.")
    counts = prepare_with(collection, TextOptions(**settings), unit=unit, time=time)
    if vectors is not None:
        return replace(counts, vectors=vectors_for(counts, as_documents(collection), vectors))
    return with_meaning(counts, None if meaning is True else str(meaning)) if meaning else counts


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
    named = named_columns(documents, unit, time)
    documents, units = plan_units(documents, named["unit"])
    release_memory()
    report(0.0, "Finding boilerplate")
    texts, boilerplate = _without_boilerplate(documents, options)
    stream = read_words(texts, options.phrases, progress_between(progress, 0.1, 0.7))
    del texts
    ledger = _Ledger(documents, "Cut into passages" if units.passage_words else "Read")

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
    del matrix  # of a million documents, each of these is a gigabyte
    release_memory()
    stream, ledger.rows = stream.take(distinct), distinct
    copies = np.arange(len(distinct)) if units.asked == NO_UNIT else first_copies(stream)
    release_memory()
    rules, chosen = _choose_rules(stream, stream.matrix(), options, ledger)
    matrix, terms = rules.count(stream)
    del stream
    ledger.record("Word forms and phrases" if options.phrases else "Word forms", matrix, np.ones(len(terms), bool), "")
    options = with_thresholds(matrix, options)
    for step, kept in prune(matrix, terms, options):
        ledger.record(step, matrix, kept, "only common words" if "share" in step else "only rare words")

    report(1.0, "Counting")
    columns = sorted(np.flatnonzero(kept), key=terms.__getitem__)
    vocabulary = [terms[column] for column in columns]
    rows = ledger.reasons[distinct] == ""
    preparation = {"options": _as_json(options), "boilerplate": boilerplate, **chosen, **_rules_for(vocabulary, rules)}
    matrix = stacked((matrix[run][:, columns][rows[run]] for run in row_runs(matrix)), matrix.nnz, len(columns))
    matrix.sort_indices()
    release_memory()
    kept_documents = keep_rows(documents, distinct[rows])
    kept_documents, unit, moved = assign_units(kept_documents, units, copies[rows])
    preparation["units"] = _as_json(replace(units, copies=moved))
    return Counts(
        matrix, vocabulary, kept_documents, ledger.dropped(), ledger.steps(), preparation, unit, named["time"]
    )


def _without_boilerplate(documents: pd.DataFrame, options: TextOptions) -> tuple[pd.Series, dict[str, int]]:
    """The texts to count, and what `find_boilerplate` found in them."""
    texts = documents["text"]
    if not options.drop_boilerplate:
        return texts, {}
    found, rows = find_boilerplate(documents, options.keep_sentences)
    if found:
        texts = texts.copy()
        texts.iloc[rows] = [blank_boilerplate(text, found) for text in take_rows(texts, rows)]
    return texts, found


class _Ledger:
    """Why each document was dropped, and how many documents and terms each step left."""

    def __init__(self, documents: pd.DataFrame, first_step: str) -> None:
        self.documents = documents
        self.rows = np.arange(len(documents))  # the documents that the matrices now hold
        self.reasons = np.full(len(documents), "", object)
        self.counted: list[tuple[str, int, int | None]] = [(first_step, len(documents), None)]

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
) -> tuple[Rules, dict[str, Any]]:
    """The rules for counting, and for the record the documents in each language and the stop words that were met."""
    words = stream.words
    if options.language:
        language, languages = [options.language] * len(words), {options.language: matrix.shape[0]}
    else:
        language, languages = word_languages(matrix, words)
    times = np.ones(matrix.shape[0], np.int32) @ matrix
    filler = filler_words(matrix, words, are_short_texts(stream)) if options.drop_filler else frozenset()
    content = np.flatnonzero(content_words(words, language, filler, options) & (times > 0))
    frequency = {words[word]: int(times[word]) for word in content}
    rules = Rules(choose_forms(frequency, dict(zip(words, language, strict=True)), options))
    if not rules.forms:
        raise InputError("The texts hold only stop words and numbers. Choose another text column, or keep some words.")
    is_counted = np.array([word in rules.forms for word in words], bool)
    ledger.record("Stop words and numbers", matrix, is_counted, "only stop words and numbers")
    if options.phrases:
        found = find_phrases(stream, *rules.number(words))
        rules = Rules(rules.forms, [phrase for phrase in found if phrase[2] not in options.stop_words])
    stopped = (word for word in np.argsort(-times, kind="stable") if not is_counted[word] and times[word])
    met = islice((word for word in stopped if is_term(words[word])), _STOP_WORDS_LISTED)
    listed = [[words[word], int(times[word]), words[word] in filler] for word in met]
    return rules, {"languages": languages, "stopped": listed}


def _rules_for(vocabulary: list[str], rules: Rules) -> dict[str, Any]:
    """As much of the rules as it takes to count this vocabulary again."""
    needed = {*vocabulary, *(term for phrase in rules.phrases for term in phrase[:2])}
    return {
        "forms": dict(sorted((word, term) for word, term in rules.forms.items() if term in needed)),
        "phrases": rules.phrases,
    }


def _as_json(options: TextOptions | Units) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(options).items()}
