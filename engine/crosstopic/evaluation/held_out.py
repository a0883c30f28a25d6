"""Folds of the documents, and how well a model predicts those that it was not fitted to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.data.corpus import Counts
from crosstopic.errors import InputError, SettingError, check_integer
from crosstopic.models.fold_in import complete
from crosstopic.models.lda.variational import document_bounds

FOLD_IN_PRIOR = 0.2


def check_folds(counts: Counts, folds: int) -> None:
    """Refuse folds that would leave a corpus out of one of them."""
    check_integer("The number of folds (folds)", folds, 2)
    sizes = np.bincount(counts.corpus_index[counts.lengths > 0], minlength=len(counts.corpora))
    if len(sizes) and sizes.min() < folds:
        size, name = sizes.min(), counts.corpora[sizes.argmin()]
        fewer = f"Use at most {size} folds, or merge" if size >= 2 else "Merge"
        raise SettingError(
            f'The corpus "{name}" has {size} document{"" if size == 1 else "s"} with words, fewer than the '
            f"{folds} folds. {fewer} it with another corpus, or leave it out."
        )


def assign_folds(counts: Counts, folds: int, seed: int = 0) -> np.ndarray:
    """(documents,) the fold that holds each document out. Every corpus is dealt evenly over the folds.

    A unit is never parted. One that a corpus cannot do without is in every training set, and has the fold −1.
    """
    check_folds(counts, folds)
    if counts.unit_index.max() + 1 < len(counts.lengths):
        return _deal_units(counts, folds, seed)[counts.unit_index]
    shuffled = np.random.default_rng([seed, 0]).permutation(len(counts.lengths))
    # Empty documents are dealt last, so that each fold gets its share of every corpus's real ones.
    order = np.lexsort((shuffled, counts.corpus_index, counts.lengths == 0))
    fold = np.empty(len(order), dtype=np.int64)
    fold[order] = np.arange(len(order)) % folds
    return fold


def _deal_units(counts: Counts, folds: int, seed: int) -> np.ndarray:
    """(units,) each goes, in random order, to the fold that so far has the fewest words of its corpora."""
    words = sparse.csr_matrix((counts.lengths, (counts.unit_index, counts.corpus_index)))
    held = np.zeros((folds, len(counts.corpora)))
    fold = np.empty(words.shape[0], np.int64)
    for unit in np.random.default_rng([seed, 0]).permutation(len(fold)):
        own = slice(words.indptr[unit], words.indptr[unit + 1])
        corpora, sizes = words.indices[own], words.data[own]
        fold[unit] = np.lexsort((held.sum(axis=1), held[:, corpora] @ sizes))[0]
        held[fold[unit], corpora] += sizes
    in_one_fold = np.count_nonzero(held, axis=0) == 1
    fold[words @ in_one_fold > 0] = -1
    if (usable := len(np.unique(fold[(fold >= 0) & (words @ np.ones(held.shape[1]) > 0)]))) < folds:
        cure = f"Use at most {usable} folds" if usable > 1 else "Choose a smaller unit"
        raise SettingError(f"There are too few units to fill {folds} folds without parting one. {cure}.")
    return fold


def split_fold(counts: Counts, fold: int = 0, folds: int = 5, seed: int = 0) -> tuple[Counts, Counts]:
    """The training and the held-out documents of one fold, over the same vocabulary."""
    held_out = assign_folds(counts, folds, seed) == fold
    return counts.take(~held_out), counts.take(held_out)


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
