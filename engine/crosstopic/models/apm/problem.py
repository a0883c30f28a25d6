"""The objective, apart from any solver.

For document i, words s and t, topic j and weights w_i on the simplex:

    η_is = offset_i + Σ_j w_ij (θ_sj + Σ_{t≠s} B_stj z_it)
    n F  = Σ_is [(1 + γ) exp(η_is) − (y_is + β_s) η_is] − Σ_ij (α_ij − 1) ln w_ij
           + (ridge / 2) Σ_sj (θ_sj − centre_s)² + n λ Σ_stj word_scale_s feature_scale_tj |B_stj|

As published, y = z = the counts, α is one number, both scales are 1, and offset and ridge are 0. On real text
that puts nearly every edge in one topic. The anchored objective departs from it in six ways:

- α_ij grows with the start's weights, which keeps each topic in place.
- y is the count clipped at 3, so that one bursty document cannot make an edge.
- z = log2(1 + y), which keeps η small.
- offset is the log of the document's relative length, or all words would depend on each other through length.
- A ridge keeps θ finite for a word that a topic never uses.
- The scales are standard deviations, so λ reads like a threshold on a correlation.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from crosstopic.data.matrices import holders, occurrences
from crosstopic.models.apm.options import GraphOptions

MAX_COUNT = 3
ANCHOR_STRENGTH = 20.0
UNIFORM_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Topics:
    """intercepts: (words, topics) θ. edges: (words, words · topics) CSR with B_stj at [s, t · topics + j]."""

    intercepts: np.ndarray
    edges: sparse.csr_matrix

    def over(self, words: np.ndarray) -> Self:
        """These words alone, as responses and as predictors."""
        n_topics = self.intercepts.shape[1]
        features = (words[:, None] * n_topics + np.arange(n_topics)).ravel()
        return type(self)(self.intercepts[words], self.edges[words][:, features])


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything in F but θ, B, w and λ. `responses` (y) and `predictors` (z) share one sparsity pattern."""

    responses: sparse.csr_matrix
    predictors: sparse.csr_matrix
    offset: np.ndarray  # (documents,)
    weight_prior: np.ndarray  # (documents, topics) α − 1
    mean_counts: np.ndarray  # (words,) the mean of y over the training documents
    pseudo_counts: np.ndarray  # (words,) β_s
    prior_strength: float  # γ
    ridge: float
    word_scale: np.ndarray  # (words,)
    feature_scale: np.ndarray  # (words, topics)
    candidates: list[np.ndarray] | None = None  # each word's features that may have an edge; None allows all

    @cached_property
    def centre(self) -> np.ndarray:
        """(words,) where the ridge pulls θ."""
        return np.log(self.mean_counts)

    @cached_property
    def log_exposure(self) -> np.ndarray:
        """(documents,) the offset with the factor 1 + γ folded in, which is all that the kernels need of either."""
        return self.offset + np.log1p(self.prior_strength)

    @cached_property
    def by_word(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The columns of y and z: starts, documents, y and z. Unsigned indices spare numba a wrap-around test."""
        y, z = self.responses.tocsc(), self.predictors.tocsc()
        return y.indptr.astype(np.uint32), y.indices.astype(np.uint32), y.data, z.data

    def over(self, words: np.ndarray) -> Self:
        """These words alone, of a problem with candidates."""
        n_topics, place = self.feature_scale.shape[1], np.full(len(self.mean_counts), -1)
        place[words] = np.arange(len(words))
        own = (np.divmod(self.candidates[s], n_topics) for s in words) if self.candidates else ()
        return replace(
            self,
            responses=self.responses[:, words],
            predictors=self.predictors[:, words],
            mean_counts=self.mean_counts[words],
            pseudo_counts=self.pseudo_counts[words],
            word_scale=self.word_scale[words],
            feature_scale=self.feature_scale[words],
            candidates=[(place[t] * n_topics + j)[place[t] >= 0] for t, j in own],
        )

    def edge_free(self) -> Topics:
        """Every topic at the words' overall rates."""
        n_words, n_topics = self.feature_scale.shape
        return Topics(
            np.repeat(self.centre[:, None], n_topics, axis=1), sparse.csr_matrix((n_words, n_words * n_topics))
        )

    def objective(self, word_losses: np.ndarray, weights: np.ndarray) -> float:
        """F, from each word's part of n F as the solvers count it: with η less its offset in the linear term."""
        totals = np.asarray(self.responses.sum(axis=1)).ravel() + self.pseudo_counts.sum()
        rest = (totals * self.offset).sum() + (self.weight_prior * np.log(weights)).sum()
        return float(word_losses.sum() - rest) / len(weights)


def edge_design(z: sparse.csr_matrix, weights: np.ndarray) -> sparse.csr_matrix:
    """(documents, words · topics) w_ij z_it: with the weights fixed, the regressors of each word's edges."""
    n_topics = weights.shape[1]
    values = z.data[:, None] * np.repeat(weights, np.diff(z.indptr), axis=0)
    columns = z.indices[:, None].astype(np.int64) * n_topics + np.arange(n_topics)
    starts = z.indptr.astype(np.int64) * n_topics
    return sparse.csr_matrix((values.ravel(), columns.ravel(), starts), (z.shape[0], z.shape[1] * n_topics))


def frequent_terms(matrix: sparse.csr_matrix, n_terms: int) -> np.ndarray:
    """The columns of the most frequent terms, in column order, leaving out those in over half of the documents."""
    documents = holders(matrix)
    usable = np.flatnonzero((documents > 0) & (2 * documents <= matrix.shape[0]))
    totals = occurrences(matrix)
    return np.sort(usable[np.argsort(-totals[usable], kind="stable")[:n_terms]])


def soften(weights: np.ndarray) -> np.ndarray:
    """Starting weights off the edge of the simplex, where the Dirichlet prior is infinite."""
    weights = np.ascontiguousarray(weights, dtype=np.float64)
    return (1 - UNIFORM_SHARE) * weights / weights.sum(axis=1, keepdims=True) + UNIFORM_SHARE / weights.shape[1]


def default_penalty(n_documents: int) -> float:
    """λ of the anchored objective: five standard errors of a correlation, and at least 0.1."""
    return max(5 / n_documents**0.5, 0.1)


def build_problem(
    matrix: sparse.csr_matrix, start: np.ndarray, options: GraphOptions, mean_counts: np.ndarray | None = None
) -> Problem:
    """The objective for (documents, words) counts and (documents, topics) starting weights.

    For documents outside the fit, pass the fit's `mean_counts`.
    """
    n_documents, n_words = matrix.shape
    y = matrix.astype(np.float64).sorted_indices()
    z = y.copy()
    weight_prior = np.full(start.shape, options.doc_topic_prior - 1.0)
    word_scale, feature_scale = np.ones(n_words), np.ones((n_words, start.shape[1]))
    if not options.published:
        y.data = np.minimum(y.data, MAX_COUNT)
        z.data = np.log2(1 + y.data)
        weight_prior += ANCHOR_STRENGTH * start
        word_scale = _deviations(y)
        feature_scale = np.outer(_deviations(z), np.sqrt((start**2).mean(axis=0)))
    if mean_counts is None:
        mean_counts = np.maximum(_means(y), 0.5 / n_documents)
    offset = np.zeros(n_documents)
    if options.has_length_term:
        offset = np.log((1 + np.asarray(y.sum(axis=1)).ravel()) / (1 + mean_counts.sum()))
    return Problem(
        responses=y,
        predictors=z,
        offset=offset,
        weight_prior=weight_prior,
        mean_counts=mean_counts,
        pseudo_counts=options.pseudo_counts * mean_counts,
        prior_strength=float(options.pseudo_counts if options.prior_strength is None else options.prior_strength),
        ridge=0.0 if options.published else 1.0,
        word_scale=word_scale,
        feature_scale=feature_scale,
    )


def _means(matrix: sparse.csr_matrix) -> np.ndarray:
    return np.asarray(matrix.sum(axis=0)).ravel() / matrix.shape[0]


def _deviations(matrix: sparse.csr_matrix) -> np.ndarray:
    return np.sqrt(np.maximum(_means(matrix.power(2)) - _means(matrix) ** 2, 1e-12))
