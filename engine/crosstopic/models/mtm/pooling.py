"""Which words each topic has after a repair. None of this sees the corpus labels, so it cannot make up a difference."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.assignments import Assignments
from crosstopic.models.evidence import topic_usage
from crosstopic.models.fold_in import fold_in
from crosstopic.models.lda.clusters import NO_CLUSTER, cluster_documents
from crosstopic.models.lda.collapsed import PRIOR, Recipe, fit_from_clusters
from crosstopic.models.mtm.base import FieldModel
from crosstopic.models.shard import WordTables
from crosstopic.models.topic_model import expected_tokens
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap, serially

_SEED_PASSES = 30
_CORE_SHARE, _CORE_WORDS = 0.25, 20


@dataclass(frozen=True)
class Pooled:
    """A topic over all corpora.

    origins: the topics of the fit in hand that it comes from.
    is_new: whether its wording and field have to be fitted.
    """

    words: np.ndarray  # (documents,) expected
    terms: np.ndarray  # (terms,) summing to 1
    origins: tuple[int, ...]
    is_new: bool = False


def pooled_topics(model: FieldModel) -> list[Pooled]:
    words = topic_usage(model).words
    return [Pooled(words[:, topic], terms, (topic,)) for topic, terms in enumerate(model.shared_terms_)]


def merged(parts: list[Pooled]) -> Pooled:
    terms = np.average([part.terms for part in parts], axis=0, weights=[part.words.sum() + 1e-9 for part in parts])
    return Pooled(
        np.sum([part.words for part in parts], axis=0), terms, sum((part.origins for part in parts), ()), True
    )


def core_documents(model: FieldModel, topic: int) -> np.ndarray:
    """The rows that hold enough of the topic to be clustered by it."""
    words = topic_usage(model).words[:, topic]
    return np.flatnonzero((words > _CORE_SHARE * model.counts_.lengths) | (words >= _CORE_WORDS))


def halves(model: FieldModel, topics: list[Pooled], topic: int, run: ThreadMap, progress: Progress) -> list[Pooled]:
    """Two topics fitted to the words of one, the larger first."""
    matrix, core = drawn_words(model.counts_.matrix, topics, [topic], model.random_state), core_documents(model, topic)
    clusters = np.full(matrix.shape[0], NO_CLUSTER)
    clusters[core] = cluster_documents(matrix[core], 2, model.random_state, lambda *_: progress(0, "Splitting"))
    fit = fit_from_clusters(matrix, clusters, 2, Recipe(min(model.alpha_.mean(), PRIOR), PRIOR, run), progress)
    shares = expected_tokens(fit.doc_topics, np.asarray(matrix.sum(axis=1)).ravel(), fit.alpha) + 1e-6
    words = topics[topic].words[:, None] * shares / shares.sum(axis=1, keepdims=True)
    return [Pooled(words[:, half], fit.topic_terms[0, half], (topic,), True) for half in np.argsort(-words.sum(axis=0))]


def sharing_out(model: FieldModel, dropped: Pooled, kept: list[Pooled]) -> list[Pooled]:
    """The kept topics, each with the words of the dropped one that it explains best. Their terms stay."""
    gains = np.maximum(_folded_in(model, kept) - np.column_stack([topic.words for topic in kept]), 0) + 1e-9
    gains *= (dropped.words / gains.sum(axis=1))[:, None]
    return [Pooled(topic.words + gain, topic.terms, topic.origins) for topic, gain in zip(kept, gains.T, strict=True)]


def with_seeded(model: FieldModel, topics: list[Pooled], columns: list[int]) -> list[Pooled]:
    """The topics, less what they give up to a seeded one, which comes last."""
    matrix, others = model.counts_.matrix, []
    for topic in topics:
        terms = topic.terms.copy()
        terms[columns] = np.minimum(terms[columns], terms.min())
        others.append(Pooled(topic.words, terms / terms.sum(), topic.origins))
    return with_gathered(model, others, np.flatnonzero(matrix[:, columns].getnnz(axis=1)))


def with_gathered(model: FieldModel, others: list[Pooled], rows: np.ndarray) -> list[Pooled]:
    """The topics, less what they give up to one that is learned from these documents, which comes last."""
    lengths = model.counts_.lengths
    terms = _seeded_terms(model.counts_.matrix[rows], others, min(model.alpha_.mean(), PRIOR))
    words = _folded_in(model, [*others, Pooled(np.zeros(len(lengths)), terms, ())])[:, -1]
    left = np.maximum(1 - words / np.maximum(lengths, 1), 0)
    return [
        *(Pooled(topic.words * left, topic.terms, topic.origins) for topic in others),
        Pooled(words, terms, (), True),
    ]


def _seeded_terms(matrix: sparse.csr_matrix, others: list[Pooled], alpha: float) -> np.ndarray:
    """CVB0 for one more topic, with the others held. It learns only from these documents, so it cannot drift."""
    n_topics, (n_documents, n_terms) = len(others) + 1, matrix.shape
    said = np.asarray(matrix.sum(axis=0)).ravel() + PRIOR
    weight = np.array([*(topic.terms * (topic.words.sum() + n_terms * PRIOR) for topic in others), said])
    tokens = Assignments(matrix, np.zeros(n_documents, np.intp), np.full((1, n_topics), alpha), serially)
    tokens.start(np.full((n_documents, n_topics), 1 / n_topics), weight / weight.sum(axis=1, keepdims=True))
    for _ in range(_SEED_PASSES):
        scale = simd.pad(1 / weight.sum(axis=1))
        tokens.update([WordTables(simd.pad(weight.T), None, scale, scale * np.float32(PRIOR))])
        weight[-1] = tokens.term_counts[0, :, n_topics - 1] + PRIOR
    return weight[-1] / weight[-1].sum()


def _folded_in(model: FieldModel, topics: list[Pooled]) -> np.ndarray:
    """(documents, topics) the words that each document would give these topics, were they all there is."""
    counts, alpha = model.counts_, np.full(len(topics), model.alpha_.mean())
    terms = np.array([topic.terms for topic in topics])
    weights = fold_in(counts.matrix, np.zeros(len(counts.lengths), int), terms[None], alpha)
    return expected_tokens(weights, counts.lengths, alpha[None])


def drawn_words(matrix: sparse.csr_matrix, topics: list[Pooled], chosen: list[int], seed: int) -> sparse.csr_matrix:
    """(documents, terms) one draw of the words that belong to the chosen topics. Estimators need whole counts."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    own, whole = np.zeros(matrix.nnz), np.full(matrix.nnz, 1e-300)
    for place, topic in enumerate(topics):
        weight = (topic.words[rows] + 1e-6) * topic.terms[matrix.indices]
        whole += weight
        if place in chosen:
            own += weight
    drawn = matrix.copy()
    drawn.data = np.random.default_rng(seed).binomial(matrix.data, np.minimum(own / whole, 1)).astype(np.int32)
    drawn.eliminate_zeros()
    return drawn
