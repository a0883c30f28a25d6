"""LDA by collapsed variational inference (CVB0)."""

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic import simd
from crosstopic.lda.assignments import Assignments, WordTables
from crosstopic.lda.topic_model import TopicFit
from crosstopic.parallel import ThreadMap
from crosstopic.progress import Progress

PRIOR = 0.2  # α and η
USUAL_PASSES = 200
_MAX_PASSES = 600
_MIN_PASSES = 50  # a random start is a saddle, where progress is slow at first
_CHECK_EVERY = 10
_TOLERANCE = 5e-4  # relative fall in perplexity between two checks


def fit_collapsed(
    matrix: sparse.csr_matrix, alpha: np.ndarray, eta: float, seed: int, run: ThreadMap, progress: Progress
) -> TopicFit:
    """Fit one set of topics to all rows. alpha: (topics,)."""
    (n_documents, n_terms), n_topics = matrix.shape, len(alpha)
    state = Assignments(matrix, np.zeros(n_documents, np.intp), alpha[None], run)
    random = np.random.default_rng(seed)
    state.start(np.full((n_documents, n_topics), 1 / n_topics), random.gamma(100, 0.01, (n_topics, n_terms)))
    weight = simd.zeros(*state.term_counts.shape[1:])
    scores: list[float] = []
    converged = False
    while not converged and len(scores) * _CHECK_EVERY < _MAX_PASSES:
        for step in range(_CHECK_EVERY):
            done = len(scores) * _CHECK_EVERY + step
            progress(1 - 0.1 ** (done / USUAL_PASSES), "Finding the shared topics")
            np.add(state.term_counts[0], np.float32(eta), out=weight)
            scale = simd.pad(1 / (state.totals[0, :n_topics] + n_terms * eta))
            tables = [WordTables(weight, None, scale, scale * np.float32(eta))]
            score = state.update(tables, score=step == _CHECK_EVERY - 1)
        scores.append(score)
        converged = len(scores) * _CHECK_EVERY >= _MIN_PASSES and scores[-1] - scores[-2] < _TOLERANCE
    topics = state.term_counts[0, :, :n_topics].T.astype(np.float64, order="C") + eta
    trace = pd.DataFrame({"iteration": _CHECK_EVERY * np.arange(1, len(scores) + 1), "objective": scores})
    topics /= topics.sum(axis=1, keepdims=True)
    return TopicFit(topics[None], state.doc_topics(), alpha[None], trace, converged)
