"""How well topics predict documents that they were not fitted to.

The scorers take topics as a plain array, so that every model, ours or not, gets the same fold-in. Its shape is
(corpora, topics, terms) in the order of `test.corpora`, or (topics, terms) for topics that all corpora share.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.corpus import Counts
from crosstopic.errors import InputError
from crosstopic.evaluation.splits import split_words
from crosstopic.lda.fold_in import fold_in
from crosstopic.lda.variational import document_bounds

FOLD_IN_PRIOR = 0.2
_BLOCK = 65_536  # matrix entries scored at once; bounds the memory at any size


@dataclass(frozen=True)
class Score:
    """(corpora,) the log probability of the words that were scored, and their number."""

    log_likelihood: np.ndarray
    words: np.ndarray

    @property
    def perplexity(self) -> float:
        """Over all corpora together, as in equation 23 of the paper."""
        return float(np.exp(-self.log_likelihood.sum() / self.words.sum()))

    @property
    def corpus_perplexity(self) -> np.ndarray:
        return np.exp(-self.log_likelihood / self.words)


def completion_score(topic_terms: np.ndarray, test: Counts, seed: int = 0, alpha: float = FOLD_IN_PRIOR) -> Score:
    """Infer each document's topics from a random half of its words, and score the other half."""
    topics = _per_corpus(topic_terms, test)
    seen, hidden = split_words(test.matrix, seed)
    weights = fold_in(seen, test.corpus_index, topics, alpha)
    return _by_corpus(test, _log_likelihood(hidden, test.corpus_index, topics, weights), hidden)


def bound_score(topic_terms: np.ndarray, test: Counts, alpha: float = 2.0) -> Score:
    """The paper's measure: the variational lower bound on the log probability of each whole document."""
    bounds = document_bounds(test.matrix, test.corpus_index, _per_corpus(topic_terms, test), alpha)
    return _by_corpus(test, bounds, test.matrix)


def _per_corpus(topic_terms: np.ndarray, test: Counts) -> np.ndarray:
    topics = np.asarray(topic_terms)
    corpora, terms = len(test.corpora), len(test.vocabulary)
    if topics.ndim == 2:
        topics = np.broadcast_to(topics, (corpora, *topics.shape))
    if topics.ndim != 3 or topics.shape[::2] != (corpora, terms):
        raise InputError(f"The topics have shape {topics.shape}, but need {corpora} corpora and {terms} terms.")
    return topics


def _log_likelihood(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topics: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(documents,) Σ_w x_dw ln Σ_k θ_dk β_vkw."""
    entries = matrix.tocoo()
    probability = np.empty(entries.nnz)
    for start in range(0, entries.nnz, _BLOCK):
        block = slice(start, start + _BLOCK)
        rows, terms = entries.row[block], entries.col[block]
        probability[block] = np.einsum("nk,nk->n", weights[rows], topics[corpus_index[rows], :, terms], dtype=float)
    return np.bincount(entries.row, entries.data * np.log(probability), minlength=matrix.shape[0])


def _by_corpus(test: Counts, log_likelihood: np.ndarray, scored: sparse.csr_matrix) -> Score:
    words = np.asarray(scored.sum(axis=1)).ravel()
    return Score(np.bincount(test.corpus_index, log_likelihood), np.bincount(test.corpus_index, words))
