"""How well topics predict documents that they were not fitted to.

The scorers take topics as a plain array, so that every model, ours or not, gets the same fold-in. Its shape is
(corpora, topics, terms) in the order of `test.corpora`, or (topics, terms) for topics that all corpora share.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.data.corpus import Counts
from crosstopic.errors import InputError
from crosstopic.models.completion import complete
from crosstopic.models.lda.variational import document_bounds

FOLD_IN_PRIOR = 0.2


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
    return _by_corpus(test, *complete(test.matrix, test.corpus_index, topics, alpha, seed))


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


def _by_corpus(test: Counts, log_likelihood: np.ndarray, scored: sparse.csr_matrix) -> Score:
    words = np.asarray(scored.sum(axis=1)).ravel()
    return Score(np.bincount(test.corpus_index, log_likelihood), np.bincount(test.corpus_index, words))
