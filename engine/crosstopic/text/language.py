"""Tell languages apart by their function words."""

import numpy as np
from scipy import sparse

from crosstopic.text.stop_words import LANGUAGES, stop_words

_CODES = list(LANGUAGES)  # English first, so that it wins ties
_SHARE = 0.12  # running text in any language has at least this share of function words
_DISTINCT = 3  # one word proves nothing: sea is a function word in Spanish
_OWN_HITS = 5  # the evidence that a document needs to differ from the rest


def word_languages(matrix: sparse.csr_matrix, words: list[str]) -> tuple[list[str], dict[str, int]]:
    """The language in which each word mostly occurs, and the documents in each language, commonest first.

    Deciding by word keeps "war" and "die" in an English collection that holds a few German abstracts.
    """
    of_document = _document_languages(matrix, words)
    found, sizes = np.unique(of_document, return_counts=True)
    members = sparse.csr_matrix(of_document == found[:, None], dtype=np.int32)
    of_word = found[(members @ matrix).toarray().argmax(axis=0)]
    documents = {_CODES[found[place]]: int(sizes[place]) for place in np.argsort(-sizes, kind="stable")}
    return [_CODES[language] for language in of_word], documents


def _document_languages(matrix: sparse.csr_matrix, words: list[str]) -> np.ndarray:
    # Some lists hold every letter and digit, which would claim any text with formulas.
    column = {word: place for place, word in enumerate(words) if len(word) > 1 or not word.isascii()}
    listed = sparse.lil_matrix((len(_CODES), len(words)), dtype=np.int32)
    for language, code in enumerate(_CODES):
        listed[language, [column[word] for word in stop_words(code) if word in column and not word.isdigit()]] = 1
    used = np.unique(listed.tocsr().indices)
    said, lists = matrix[:, used], listed.tocsr()[:, used].T.toarray()
    hits = said @ lists
    hits[said.sign() @ lists < _DISTINCT] = 0
    lengths = matrix @ np.ones(len(words), np.int32)
    best, most = hits.argmax(axis=1), hits.max(axis=1)
    running = most > _SHARE * lengths
    main = np.bincount(best[running], minlength=1).argmax() if running.mean() >= 0.2 else 0
    differs = running & (most >= _OWN_HITS) & (most >= 1.5 * hits[:, main])
    return np.where(differs, best, main)
