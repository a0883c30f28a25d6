"""LDA by collapsed variational inference (CVB0).

It starts from clusters of the documents, or else at random. From a random start, CVB0 often settles with two themes
in one topic and a third theme split over two. So that fit begins with spare topics, which gives every theme room, and
merges the most alike before it goes on.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr

from crosstopic.models import simd
from crosstopic.models.assignments import Assignments
from crosstopic.models.shard import WordTables
from crosstopic.models.topic_model import TopicFit
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap

PRIOR = 0.2  # α and η
_MAX_SPARE_TOPICS = 16
_SPARE_PASSES = 25
_USUAL_PASSES = 40
_MAX_PASSES = 300
_PASSES_AFTER_SAMPLE = 4
_CHECK_EVERY = 5
_MOMENTUM = 0.8  # of the last change in the topics. CVB0 creeps, and with this it needs half as many passes
_TOLERANCE = 6e-4  # relative fall in perplexity between two checks, for each visit in a pass


@dataclass(frozen=True)
class Recipe:
    """What every pass of one fit has in common. leaning: from the documents' topics, what is added to their α."""

    alpha: float
    eta: float
    run: ThreadMap
    leaning: Callable[[np.ndarray], np.ndarray] | None = None


def with_spares(n_topics: int) -> int:
    """How many topics the fit begins with."""
    return n_topics + min(-(-n_topics // 2), _MAX_SPARE_TOPICS)


def fit_collapsed(matrix: sparse.csr_matrix, n_topics: int, recipe: Recipe, seed: int, progress: Progress) -> TopicFit:
    """Fit one set of topics to all rows, from a random start."""
    (n_documents, n_terms), n_first = matrix.shape, with_spares(n_topics)
    noise = np.random.default_rng(seed).gamma(100, 0.01, (n_first, n_terms))
    passes = _Passes(matrix, np.full((n_documents, n_first), 1 / n_first), noise, recipe, progress, done=0)
    passes.run(_SPARE_PASSES)
    doc_topics, topic_counts = merge_topics(passes.tokens.doc_topics(), passes.topic_counts(), n_topics)
    del passes  # two copies of φ would double the memory
    passes = _Passes(matrix, doc_topics, _normalised(topic_counts + recipe.eta), recipe, progress, _SPARE_PASSES)
    return _settle(passes, _CHECK_EVERY, _MAX_PASSES)


def fit_from_clusters(
    matrix: sparse.csr_matrix, clusters: np.ndarray, n_topics: int, recipe: Recipe, progress: Progress
) -> TopicFit:
    """Fit a topic for each of the (documents,) clusters, which are numbered from 0. −1 is none."""
    members = (clusters[:, None] == np.arange(n_topics)).astype(np.float32)
    doc_topics, topic_counts = _normalised(members + 0.1 / n_topics), (matrix.T @ members).T
    passes = _Passes(matrix, doc_topics, _normalised(topic_counts + recipe.eta), recipe, progress, done=0)
    return _settle(passes, _CHECK_EVERY, _MAX_PASSES)


def fit_from_topics(matrix: sparse.csr_matrix, sample: TopicFit, recipe: Recipe, progress: Progress) -> TopicFit:
    """Carry topics that have settled on a sample over to all documents, which takes only a few passes."""
    passes = _Passes(matrix, None, sample.topic_terms[0], recipe, progress, done=0, usual=_PASSES_AFTER_SAMPLE)
    return replace(_settle(passes, _PASSES_AFTER_SAMPLE, _PASSES_AFTER_SAMPLE), converged=sample.converged)


def _settle(passes: "_Passes", check_every: int, most: int) -> TopicFit:
    scores: dict[int, float] = {}
    converged = False
    while not converged and passes.done < most:
        before, score = scores.get(passes.done, -np.inf), passes.run(check_every)
        scores[passes.done], converged = score, score - before < _TOLERANCE * passes.visits
    trace = pd.DataFrame(scores.items(), columns=["iteration", "objective"])
    topics = _normalised(passes.topic_counts() + passes.recipe.eta)
    alpha = np.full((1, len(topics)), passes.recipe.alpha)
    return TopicFit(topics[None], passes.tokens.doc_topics(), alpha, trace, converged)


def merge_topics(doc_topics: np.ndarray, topic_counts: np.ndarray, n_topics: int) -> tuple[np.ndarray, np.ndarray]:
    """Merge pairs of topics until `n_topics` are left, each time the pair whose difference explains least.

    doc_topics: (documents, topics). topic_counts: (topics, terms).
    """
    while len(topic_counts) > n_topics:
        sizes = topic_counts.sum(axis=1, keepdims=True) + 1e-9
        roots, joint = np.sqrt(topic_counts / sizes), sizes + sizes.T
        # The log likelihood lost: exact for equal or disjoint topics, and interpolated by their overlap.
        loss = joint * (entr(sizes / joint) + entr(sizes.T / joint)) * (1 - roots @ roots.T)
        np.fill_diagonal(loss, np.inf)
        keep, drop = sorted(np.unravel_index(loss.argmin(), loss.shape))
        dropped_weights, dropped_counts = doc_topics[:, drop], topic_counts[drop]
        doc_topics, topic_counts = np.delete(doc_topics, drop, axis=1), np.delete(topic_counts, drop, axis=0)
        doc_topics[:, keep] += dropped_weights
        topic_counts[keep] += dropped_counts
    return doc_topics, topic_counts


class _Passes:
    """CVB0 passes over all documents, from given topics."""

    def __init__(
        self,
        matrix: sparse.csr_matrix,
        doc_topics: np.ndarray | None,
        topic_terms: np.ndarray,
        recipe: Recipe,
        progress: Progress,
        done: int,
        usual: int = _USUAL_PASSES,
    ) -> None:
        self._n_topics, self.recipe, self._progress, self.done, self._usual = (
            len(topic_terms),
            recipe,
            progress,
            done,
            usual,
        )
        alpha = np.full((1, self._n_topics), recipe.alpha)
        self.tokens = Assignments(matrix, np.zeros(matrix.shape[0], np.intp), alpha, recipe.run)
        self.tokens.start(doc_topics, topic_terms)
        self.visits = 2 if self.tokens.keeps_tokens else 1  # to a document. The second finds its φ in the cache
        self._counts_before = self.tokens.term_counts[0].copy()
        self._totals_before = self.tokens.totals[0, : self._n_topics].copy()
        if recipe.leaning and doc_topics is not None:
            self.tokens.lean(recipe.leaning(doc_topics))

    def run(self, n_passes: int) -> float:
        """Returns a token's mean log probability in the last pass."""
        counts, eta = self.tokens.term_counts[0], np.float32(self.recipe.eta)
        weight, totals = simd.zeros(*counts.shape), self.tokens.totals[0, : self._n_topics]

        for left in reversed(range(n_passes)):
            self._progress(1 - 0.1 ** (self.done / self._usual), "Finding the shared topics")
            np.add(_ahead(self._counts_before, counts), eta, out=weight)
            scale = simd.pad(1 / (np.maximum(_ahead(self._totals_before, totals), 0) + len(counts) * self.recipe.eta))
            self._counts_before[:], self._totals_before[:] = counts, totals
            score = self.tokens.update([WordTables(weight, None, scale, scale * eta)], self.visits, score=not left)
            self.done += 1
        if self.recipe.leaning:
            self.tokens.lean(self.recipe.leaning(self.tokens.doc_topics()))
        return score

    def topic_counts(self) -> np.ndarray:
        return self.tokens.term_counts[0, :, : self._n_topics].T.astype(np.float64, order="C")


def _ahead(before: np.ndarray, now: np.ndarray) -> np.ndarray:
    """Where the counts are heading, in the memory of `before`. The kernel takes one below 0 for 0."""
    before -= now
    before *= -_MOMENTUM
    return np.add(before, now, out=before)


def _normalised(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)
