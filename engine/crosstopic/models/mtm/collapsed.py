"""The default MTM estimator. It is ours, not the paper's; docs/models.md derives it and gives the reasons.

A corpus words a topic as β_vw ∝ π_w exp(d_vw), with d_w ~ N(0, Σ / √g_w) and g = Wπ. Each term has its own
posterior covariance, the mean π is integrated out, and a token is left out of its own update.
"""

import numpy as np

from crosstopic.data.corpus import Counts
from crosstopic.models import simd
from crosstopic.models.assignments import Assignments
from crosstopic.models.lda.collapsed import PRIOR
from crosstopic.models.lda.variational import as_trace
from crosstopic.models.mtm import structure
from crosstopic.models.mtm.field import Field, Problem
from crosstopic.models.mtm.kernels import update_terms
from crosstopic.models.mtm.rare_terms import update_rare_terms
from crosstopic.models.shard import WordTables
from crosstopic.models.topic_model import TopicFit
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap, even_ranges
from crosstopic.stats.likeness import correlation, pin_common_shift

_USUAL_ROUNDS = 30
_MAX_VARIANCE = 2.0  # unbounded, a corpus can take a small topic over for a theme of its own
_MOST_CONDITION = 1e4  # of a field's largest variance over its smallest. The kernels have seven digits
_MAX_ROUNDS = 150
_LEARN_AFTER = 15  # rounds with a dense field, before a structure is chosen from it
_TOLERANCE = 3e-4  # change in the mean log probability of a token, per round
_FIELD_TOLERANCE = 5e-3  # root mean square change in the field's correlations, per round
_FLAT_ROUNDS = 3
_START_VARIANCES = 0.2, 1.5  # the least and the most
_HEAD_START = 10  # times the guess. Where corpora differ, the variance grows as the documents follow their wordings
_PRIOR_TERMS = 20  # the field is shrunk toward its `likeness` as if by this many terms
_FLOOR = 0.2  # of the probability that a topic gives a term it has never seen
_USUAL_ENTRIES = 12e6  # with more non-zero counts, a round costs more and must gain as much more
_HELD_AFTER = 3  # rounds, in which words settle under the wordings and the topics hardly move
_WIDE_FIELD = 12  # from this bandwidth on, rare terms take a cheaper step
_TERMS_PER_SHARD = 1000


def fit_collapsed(counts: Counts, problem: Problem, run: ThreadMap, progress: Progress) -> tuple[TopicFit, Field]:
    tokens = Assignments(counts.matrix, counts.corpus_index, problem.alpha, run)
    tokens.start(problem.doc_topics, problem.topic_terms)
    if problem.leaning is not None:
        tokens.lean(problem.leaning)
    topics = Topics(tokens.term_counts.shape, problem, burstiness(counts), run)
    scores: list[float] = []
    converged = False
    first_check = _LEARN_AFTER + 5 if problem.learn_edges else 10
    passes = 2 if tokens.keeps_tokens else 1  # without φ, one more pass comes first to recall it
    tolerance = _TOLERANCE * np.clip(counts.matrix.nnz / _USUAL_ENTRIES, 1, 5)
    while not converged and len(scores) < _MAX_ROUNDS:
        progress(1 - 0.1 ** (len(scores) / _USUAL_ROUNDS), "Fitting each corpus's wording")
        tables = topics.update_terms(tokens.term_counts, tokens.totals)
        moved = topics.update_field(learn=problem.learn_edges and len(scores) == _LEARN_AFTER)
        is_held = problem.holds_documents and len(scores) >= _HELD_AFTER
        scores.append(scores[-1] if is_held else tokens.update(tables, passes, score=True))
        # The score can dip and rise again, so one flat round shows nothing.
        is_flat = len(scores) > first_check and np.abs(np.diff(scores[-_FLAT_ROUNDS - 1 :])).max() < tolerance
        converged = is_flat and moved < _FIELD_TOLERANCE
    topics.update_terms(tokens.term_counts, tokens.totals)
    doc_topics = tokens.doc_topics()
    del tokens  # φ is the largest array by far
    return TopicFit(topics.topic_terms(), doc_topics, problem.alpha, as_trace(scores), converged), topics.field()


def burstiness(counts: Counts) -> float:
    """τ = Σx² / Σx. Words repeat within a document, so τ tokens are worth one independent observation."""
    repeats = counts.matrix.data
    return float(np.einsum("i,i", repeats, repeats, dtype=np.float64) / repeats.sum())


class Topics:
    """The deviations d and the field Σ of every topic, in the layout of the kernels."""

    def __init__(self, shape: tuple[int, ...], problem: Problem, tau: float, run: ThreadMap) -> None:
        """shape: (corpora, terms, padded topics)."""
        size, n_terms, width = shape
        self._n_topics, self._n_fields, self._tau, self._run = problem.alpha.shape[1], problem.n_fields, tau, run
        self._varies = ((np.arange(width) < problem.n_fields) & (size > 1)).astype(np.float32)
        self._shards = even_ranges(np.ones(n_terms), min(32, -(-n_terms // _TERMS_PER_SHARD)))
        self.deviation, self.weight, self.slope = simd.zeros(*shape), simd.zeros(*shape), simd.zeros(*shape)
        self.norms = np.ones((size, width))  # Z
        self.edges, self._likeness = problem.edges, problem.guess.likeness
        variance = np.clip(0 if problem.holds_documents else _HEAD_START * problem.guess.variance, *_START_VARIANCES)
        self.covariance = np.tile(variance * np.eye(size), (problem.n_fields, 1, 1))
        self.precision = np.linalg.inv(self.covariance)

    def update_terms(self, counts: np.ndarray, totals: np.ndarray) -> list[WordTables]:
        """One Newton step for every term, from expected counts (corpora, terms, width) and their sums."""
        size, n_terms, width = counts.shape
        exposure, precision = simd.pad(totals / self.norms), _to_lanes(self.precision, width)
        band = structure.bandwidth(self.edges)
        skips_rare = band >= _WIDE_FIELD
        variance = np.ones((size, width), np.float32)
        variance[:, : self._n_fields] = np.einsum("kvv->vk", self.covariance)
        shared = self._varies, PRIOR, self._tau, self.deviation, self.weight, self.slope

        def update_shard(terms: tuple[int, int]) -> tuple[np.ndarray, ...]:
            sums = np.zeros_like(exposure), np.zeros_like(precision), np.zeros_like(precision), simd.zeros(width)
            update_terms(terms[0], terms[1], counts, exposure, precision, band, skips_rare, *shared, *sums)
            if skips_rare:
                update_rare_terms(terms[0], terms[1], counts, exposure, precision, variance, *shared, sums[0])
            return sums

        parts = zip(*self._run(update_shard, self._shards), strict=True)
        self.norms, spread, uncertainty, n_frequent = (np.array(part, np.float64).sum(axis=0) for part in parts)
        self.spread, self.uncertainty = _from_lanes(spread, self._n_fields), _from_lanes(uncertainty, self._n_fields)
        self.n_frequent = n_frequent[: self._n_fields, None, None]
        floor = simd.pad(_FLOOR * PRIOR / (totals.sum(axis=0) + n_terms * PRIOR)[: self._n_topics])
        scale = simd.pad(1 / self.norms[:, : self._n_topics])
        return [WordTables(self.weight[v], self.slope[v], scale[v], floor) for v in range(size)]

    def update_field(self, learn: bool = False) -> float:
        """Re-estimate Σ from the frequent terms. Returns how far its correlations moved."""
        size = len(self.edges)
        # Only the variance is borrowed from the other topics' fields: their noise would be taken for a pattern.
        usual = np.median(np.einsum("kvv->k", self.covariance)) / size
        scatter = self.spread + self.uncertainty + _PRIOR_TERMS * usual * self._likeness
        terms = self.n_frequent + _PRIOR_TERMS
        # EM creeps when the posterior is mostly prior. Dividing its step by the largest share of variance that the
        # data explain keeps its fixed point, and keeps the matrix positive definite.
        if size > _WIDE_FIELD:  # the same values, from a symmetric problem that is far quicker
            root = np.linalg.cholesky(self.precision)
            explained = 1 - np.linalg.eigvalsh(root.mT @ self.uncertainty @ root / terms)[:, 0]
        else:
            explained = 1 - np.linalg.eigvals(self.precision @ self.uncertainty / terms).real.min(axis=1)
        step = (scatter / terms - self.covariance) / explained[:, None, None]
        target = self.covariance + step
        # Missing links already fix the common shift. Pinning it as well would wear the links down, round by round.
        if structure.is_dense(self.edges):
            target = pin_common_shift(target)
        variance = np.einsum("kvv->k", target) / size
        target *= np.minimum(1, _MAX_VARIANCE / variance)[:, None, None]
        # While one corpus presses against that bound, every round shrinks all the other directions.
        least, most = np.linalg.eigvalsh(target)[:, [0, -1]].T
        target += np.maximum(most / _MOST_CONDITION - least, 0)[:, None, None] * np.eye(size)
        if learn:
            self.edges = structure.learn_edges(target, self.n_frequent.ravel())
        self.precision = structure.fit_precision(target, self.edges, tolerance=1e-6)
        before, self.covariance = self.covariance, np.linalg.inv(self.precision)
        return float(np.sqrt(np.mean((correlation(self.covariance) - correlation(before)) ** 2)))

    def topic_terms(self) -> np.ndarray:
        topics = self.weight[:, :, : self._n_topics].transpose(0, 2, 1).astype(np.float64, order="C")
        topics /= topics.sum(axis=2, keepdims=True)
        return topics

    def field(self) -> Field:
        posterior = structure.symmetric((self.uncertainty + self.covariance) / (self.n_frequent + 1))
        return Field(self.precision, posterior, self.edges)


def _to_lanes(matrices: np.ndarray, width: int) -> np.ndarray:
    """(topics, V, V) as (width / LANES, V, V, LANES), with the identity for topics that have no field."""
    size = matrices.shape[1]
    full = np.concatenate([matrices, np.tile(np.eye(size), (width - len(matrices), 1, 1))])
    return simd.pad(full.reshape(-1, simd.LANES, size, size).transpose(0, 2, 3, 1))


def _from_lanes(lower: np.ndarray, n_topics: int) -> np.ndarray:
    """Symmetric (topics, V, V) matrices, from lower triangles in lanes."""
    matrices = lower.transpose(0, 3, 1, 2).reshape(-1, *lower.shape[1:3])[:n_topics]
    return matrices + np.tril(matrices, -1).transpose(0, 2, 1)
