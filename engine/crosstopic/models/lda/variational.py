"""Mean-field variational inference for documents (Blei, Ng and Jordan, 2003), and LDA fitted with it.

γ is a document's Dirichlet over topics and φ a token's multinomial. Every update here is an exact coordinate
step from the last value, in float64, so the bound never falls.
"""

import math

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse
from scipy.special import digamma, gammaln, polygamma

from crosstopic.models.fold_in import kernel_arguments
from crosstopic.models.topic_model import TopicFit
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap, even_ranges, serially

USUAL_ROUNDS = 60
MAX_ROUNDS = 300
TOLERANCE = 2e-5  # relative rise of the bound in one round
_PASSES_PER_ROUND = 5
_GAMMA_TOLERANCE = 1e-3


class Documents:
    """The variational parameters γ of all documents. Documents fall into groups, each with its own α and topics."""

    def __init__(self, matrix: sparse.csr_matrix, group: np.ndarray, alpha: np.ndarray, run: ThreadMap) -> None:
        """group: (documents,) from 0. alpha: (groups, topics)."""
        self.alpha, self._group, self._run = alpha.copy(), group, run
        self._csr = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float64)
        self._lengths = np.asarray(matrix.sum(axis=1), float)
        self._shards = []
        for v in range(len(alpha)):
            rows = np.flatnonzero(group == v)
            parts = even_ranges(np.diff(matrix.indptr)[rows], max(1, 4 // len(alpha)))
            self._shards += [(v, rows[start:stop]) for start, stop in parts]
        self.start(np.full((len(group), alpha.shape[1]), 1 / alpha.shape[1]))

    def start(self, doc_topics: np.ndarray) -> None:
        self.gamma = self.alpha[self._group] + self._lengths * doc_topics

    def update(self, log_topics: np.ndarray, passes: int = _PASSES_PER_ROUND) -> tuple[np.ndarray, np.ndarray]:
        """Raise the bound in γ and φ, given E[log β] as (groups, topics, terms).

        Returns each document's part of the bound, and the expected counts (groups, topics, terms).
        """
        bounds, counts = np.zeros(len(self.gamma)), np.zeros(log_topics.shape)

        def update_shard(shard: tuple[int, np.ndarray]) -> np.ndarray:
            v, rows = shard
            word = np.exp(np.maximum(log_topics[v].T, -600), order="C")
            part = np.zeros_like(word)
            _update(rows, *self._csr, word, self.alpha[v], passes, self.gamma, bounds, part)
            return part

        for (v, _), part in zip(self._shards, self._run(update_shard, self._shards), strict=True):
            counts[v] += part.T
        return bounds + dirichlet_terms(self.alpha[self._group], self.gamma), counts

    def learn_alpha(self) -> None:
        """Raise the bound in each group's α, by Minka's fixed point."""
        log_theta = expected_log(self.gamma)
        mean = np.stack([log_theta[self._group == v].mean(axis=0) for v in range(len(self.alpha))])
        for _ in range(20):
            self.alpha = _inverse_digamma(digamma(self.alpha.sum(axis=1, keepdims=True)) + mean)

    def doc_topics(self) -> np.ndarray:
        return self.gamma / self.gamma.sum(axis=1, keepdims=True)


def document_bounds(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topic_terms: np.ndarray, alpha: float | np.ndarray
) -> np.ndarray:
    """(documents,) the lower bound on log p(document | topics) that equation 23 of the MTM paper uses."""
    *_, corpus, topics, prior = kernel_arguments(matrix, corpus_index, topic_terms, alpha)
    documents = Documents(matrix, corpus, prior, serially)
    return documents.update(np.log(np.maximum(topics, 1e-100)), passes=500)[0]


def fit_variational(
    matrix: sparse.csr_matrix, start: TopicFit, alpha: np.ndarray, eta: float, run: ThreadMap, progress: Progress
) -> TopicFit:
    """Smoothed LDA: each topic has a Dirichlet posterior λ = η + its expected counts."""
    documents = Documents(matrix, np.zeros(matrix.shape[0], np.intp), alpha[None], run)
    documents.start(start.doc_topics)
    _, counts = documents.update(np.log(start.topic_terms))
    bounds: list[float] = []
    while len(bounds) < MAX_ROUNDS and not settled(bounds):
        progress(1 - 0.1 ** (len(bounds) / USUAL_ROUNDS), "Raising the bound")
        posterior = counts + eta
        per_document, counts = documents.update(expected_log(posterior))
        bound = per_document.sum() + dirichlet_terms(np.full_like(posterior, eta), posterior).sum()
        bounds.append(bound / max(matrix.sum(), 1))
    topics = posterior / posterior.sum(axis=2, keepdims=True)
    return TopicFit(topics, documents.doc_topics(), documents.alpha, as_trace(bounds), settled(bounds))


def settled(bounds: list[float]) -> bool:
    return len(bounds) > 1 and bounds[-1] - bounds[-2] <= TOLERANCE * abs(bounds[-1])


def as_trace(objectives: list[float]) -> pd.DataFrame:
    return pd.DataFrame({"iteration": np.arange(1, len(objectives) + 1), "objective": objectives})


def expected_log(dirichlet: np.ndarray) -> np.ndarray:
    return digamma(dirichlet) - digamma(dirichlet.sum(axis=-1, keepdims=True))


def dirichlet_terms(prior: np.ndarray, posterior: np.ndarray) -> np.ndarray:
    """E[log p] − E[log q] for Dirichlets along the last axis: minus their KL divergence."""
    inner = (prior - posterior) * expected_log(posterior) + gammaln(posterior) - gammaln(prior)
    return inner.sum(axis=-1) + gammaln(prior.sum(axis=-1)) - gammaln(posterior.sum(axis=-1))


def _inverse_digamma(y: np.ndarray) -> np.ndarray:
    x = np.where(y >= -2.22, np.exp(y) + 0.5, -1 / np.minimum(y + np.euler_gamma, -1))
    for _ in range(5):
        x = x - (digamma(x) - y) / polygamma(1, x)
    return x


@njit(cache=True, nogil=True, error_model="numpy")
def _digamma(x: float) -> float:
    shift = 0.0
    while x < 10:
        shift -= 1 / x
        x += 1
    f = 1 / (x * x)
    return shift + math.log(x) - 0.5 / x - f * (1 / 12 - f * (1 / 120 - f * (1 / 252 - f * (1 / 240 - f / 132))))


# Reassociation lets LLVM vectorise the sums over topics.
@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def _update(
    rows: np.ndarray,
    indptr: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    word: np.ndarray,
    alpha: np.ndarray,
    passes: int,
    gamma: np.ndarray,
    bounds: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Alternate φ and γ, ending on φ. word and counts: (terms, topics). bounds gets the tokens' part."""
    n_topics = len(alpha)
    theta, sums = np.empty(n_topics), np.empty(n_topics)
    for row in rows:
        moved = np.inf
        for sweep in range(passes + 1):
            last = sweep == passes or moved < _GAMMA_TOLERANCE * n_topics
            whole = _digamma(gamma[row].sum())
            for k in range(n_topics):
                theta[k], sums[k] = math.exp(max(_digamma(gamma[row, k]) - whole, -100)), 0.0
            for entry in range(indptr[row], indptr[row + 1]):
                term, norm = terms[entry], 0.0
                for k in range(n_topics):
                    norm += theta[k] * word[term, k]
                share = repeats[entry] / norm
                if last:
                    bounds[row] += repeats[entry] * math.log(norm)
                    for k in range(n_topics):
                        counts[term, k] += share * theta[k] * word[term, k]
                else:
                    for k in range(n_topics):
                        sums[k] += share * word[term, k]
            if last:
                break
            moved = 0.0
            for k in range(n_topics):
                moved += abs(alpha[k] + theta[k] * sums[k] - gamma[row, k])
                gamma[row, k] = alpha[k] + theta[k] * sums[k]
