"""Decide which words become terms, and which terms stay."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from crosstopic.data.matrices import holders, occurrences
from crosstopic.errors import SettingError, counted
from crosstopic.text.cleaning import respell
from crosstopic.text.forms import merge_forms, singulars
from crosstopic.text.options import TextOptions
from crosstopic.text.stop_words import is_scrap, stop_words
from crosstopic.text.words import is_term

_ALWAYS_STOP = frozenset({"the", "of", "and", "with", "from"})  # English titles are quoted in every language
_THRESHOLDS = [(5, 3), (3, 2), (2, 2), (1, 1)]  # count and documents. The first are the Markov topic model paper's
_MOST_EMPTIED = 0.01
_FEW_EMPTIED = 2


def content_words(words: list[str], languages: list[str], filler: frozenset[str], options: TextOptions) -> np.ndarray:
    """(words,) False for numbers, single letters and the built-in stop words, unless the user keeps them."""
    keep = set(map(respell, options.keep_words))
    extra = _ALWAYS_STOP | filler
    stop = {language: stop_words(language) | extra for language in set(languages)}
    pairs = zip(words, languages, strict=True)
    is_content = (word not in stop[language] and is_term(word) and not is_scrap(word) for word, language in pairs)
    return np.array([content or word in keep for word, content in zip(words, is_content, strict=True)], bool)


def choose_forms(frequency: dict[str, int], language: dict[str, str], options: TextOptions) -> dict[str, str]:
    """The term of each word. A stop word of the user's takes its other forms with it, and a kept word stays itself."""
    forms = merge_forms(frequency, language) if options.merge_plurals else {word: word for word in frequency}
    stop = set(map(respell, options.stop_words))
    stopped = {
        term
        for word, term in forms.items()
        if word in stop or (stop and options.merge_plurals and not stop.isdisjoint(singulars(word)))
    }
    kept = {word: word for word in map(respell, options.keep_words) if word in frequency}
    return {word: term for word, term in forms.items() if term not in stopped} | kept


def with_thresholds(matrix: sparse.csr_matrix, options: TextOptions) -> TextOptions:
    """The options with their automatic thresholds set: the highest that leave nearly every document a term."""
    times, documents = occurrences(matrix), holders(matrix)
    worded = int(np.count_nonzero(matrix.getnnz(axis=1)))
    # A threshold that the user has set is meant to bite, so the other is not lowered to make up for it.
    for count, spread in _THRESHOLDS[: 1 if options.min_count or options.min_documents else None]:
        emptied = worded - np.count_nonzero(matrix @ ((times >= count) & (documents >= spread)))
        if emptied <= max(_MOST_EMPTIED * worded, min(_FEW_EMPTIED, worded // 25)):
            break
    return replace(options, min_count=options.min_count or count, min_documents=options.min_documents or spread)


def prune(matrix: sparse.csr_matrix, terms: list[str], options: TextOptions) -> list[tuple[str, np.ndarray]]:
    """Each threshold's name and the (terms,) mask that is left after it. Raises if fewer than two terms are left."""
    times, documents = occurrences(matrix), holders(matrix)
    keep = set(map(respell, options.keep_words))
    kept = np.array([term in keep for term in terms], bool)
    left, steps = times > 0, []
    tests = [
        (times >= options.min_count, "Minimum count", "min_count", "Lower"),
        (documents >= options.min_documents, "Minimum documents", "min_documents", "Lower"),
        (documents <= options.max_share * matrix.shape[0], "Maximum share of documents", "max_share", "Raise"),
    ]
    for passes, label, setting, cure in tests:
        left = left & (passes | kept)
        if left.sum() < 2:
            raise SettingError(
                f"{label} ({setting}) is {getattr(options, setting)}, which leaves fewer than two terms "
                f"in {counted(matrix.shape[0], 'distinct document')}. {cure} it, or add documents."
            )
        steps.append((label, left))
    commonest = np.lexsort((-times, ~kept, ~left))[: options.max_terms]
    return [*steps, ("Maximum terms", left & np.isin(np.arange(len(terms)), commonest))]
