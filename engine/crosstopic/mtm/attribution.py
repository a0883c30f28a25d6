"""Which topic each word belongs to, summed so that documents can serve as the units of evidence.

The corpora's own topics were fitted to the corpus labels, so words attributed through them would confirm whatever
the fit found. Here a word goes to topic k in proportion to θ_dk β_kw, with β the topic shared by all corpora.
"""

import functools
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from crosstopic.lda.topic_model import TopicModel, expected_tokens

T = TypeVar("T")

MIN_TERM_WORDS = 15  # rarer terms can hardly pass a test, and each test raises the bar for the others
THIN_WORDS = 100
THIN_DOCUMENTS = 5
_CHUNK = 2048  # entries of the count matrix at a time, so that their rows of θ and β stay in the cache


def per_fit(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """Remember `function(model)` until the model is fitted again or freed."""
    results: weakref.WeakKeyDictionary[Any, tuple[np.ndarray, T]] = weakref.WeakKeyDictionary()

    @functools.wraps(function)
    def remembered(model: Any) -> T:
        model._check_fitted()
        if model not in results or results[model][0] is not model.doc_topics_:
            results[model] = model.doc_topics_, function(model)
        return results[model][1]

    return remembered


@dataclass(frozen=True)
class Usage:
    """How much documents and corpora use each topic.

    words: (documents, topics) expected words.
    uses: (documents, topics) whether that is a tenth of the document, or at least 20 words.
    documents: (corpora, topics) how many documents use the topic.
    thin: (corpora, topics) too few words or documents to tell how the corpus words the topic.
    """

    words: np.ndarray
    uses: np.ndarray
    documents: np.ndarray
    thin: np.ndarray


@per_fit
def topic_usage(model: TopicModel) -> Usage:
    counts = model.counts_
    words = expected_tokens(model.doc_topics_, counts.lengths, model.alpha_[counts.corpus_index])
    uses = words >= np.clip(0.1 * counts.lengths[:, None], 0.5, 20)
    members = membership(counts.corpus_index, len(model.corpora_))
    documents = (members @ uses).astype(int)
    return Usage(words, uses, documents, (documents < THIN_DOCUMENTS) | (members @ words < THIN_WORDS))


def membership(groups: np.ndarray, n_groups: int) -> sparse.csr_matrix:
    """(groups, documents): multiplying by it sums the documents of each group."""
    return sparse.csr_matrix((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape=(n_groups, len(groups)))


@dataclass(frozen=True)
class Sums:
    """Sums over the documents of each group, within one topic.

    y is how often a document uses a term in the topic, and n how many of its words are in the topic.
    y, yy and yn are (groups, terms); n and nn are (groups, 1).
    """

    y: np.ndarray
    yy: np.ndarray
    yn: np.ndarray
    n: np.ndarray
    nn: np.ndarray

    def combine(self, weights: np.ndarray) -> "Sums":
        """Join the groups into new ones, given a (new groups, groups) matrix of weights."""
        return Sums(*(weights @ part for part in (self.y, self.yy, self.yn, self.n, self.nn)))

    def scatter(self, rate: np.ndarray) -> np.ndarray:
        """Σ (y − rate · n)²: how far the documents lie from using each term at this rate."""
        return np.maximum(self.yy - 2 * rate * self.yn + rate**2 * self.nn, 0.0)


@per_fit
def term_sums(model: TopicModel) -> list[tuple[np.ndarray, Sums]]:
    """For each topic, the terms that it uses often enough to test, and their sums in each corpus."""
    counts = model.counts_
    beta = np.ascontiguousarray(model.shared_terms_.T, dtype=np.float32)
    often = model.shared_terms_ * model.topic_tokens_.sum(axis=0)[:, None] >= MIN_TERM_WORDS
    topics, terms = np.nonzero(often)
    corpora = []
    for corpus in range(len(model.corpora_)):
        rows = counts.corpus_index == corpus
        theta = model.doc_topics_[rows].astype(np.float32)
        ratio = _count_ratio(counts.matrix[rows], theta, beta)  # y_dwk = ratio_dw θ_dk β_wk
        n = theta * (ratio @ beta)
        weight = beta[terms, topics].astype(np.float64)
        y = weight * (ratio.T @ theta)[terms, topics]
        yy = weight**2 * (ratio.power(2).T @ theta**2)[terms, topics]
        yn = weight * (ratio.T @ (theta * n))[terms, topics]
        corpora.append((y, yy, yn, n.sum(axis=0, dtype=np.float64), (n**2).sum(axis=0, dtype=np.float64)))
    y, yy, yn, n, nn = (np.array(part) for part in zip(*corpora, strict=True))
    runs = [slice(*np.searchsorted(topics, [topic, topic + 1])) for topic in range(len(often))]
    return [(terms[run], Sums(y[:, run], yy[:, run], yn[:, run], n[:, [k]], nn[:, [k]])) for k, run in enumerate(runs)]


def _count_ratio(matrix: sparse.csr_matrix, theta: np.ndarray, beta: np.ndarray) -> sparse.csr_matrix:
    """Each count over its probability Σ_k θ_dk β_wk."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    probability = np.empty(matrix.nnz, np.float32)
    for start in range(0, matrix.nnz, _CHUNK):
        part = slice(start, start + _CHUNK)
        probability[part] = np.einsum("ik,ik->i", theta.take(rows[part], 0), beta.take(matrix.indices[part], 0))
    values = matrix.data.astype(np.float32) / np.maximum(probability, 1e-12)
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)
