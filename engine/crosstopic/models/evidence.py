"""A fitted model's words, summed as the statistics need them. Each sum is made once for a fit."""

import functools
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from crosstopic.models.topic_model import TopicModel, expected_tokens
from crosstopic.stats.attribution import Sums, count_ratio, membership
from crosstopic.stats.distinctive import Contrast, contrast, discoveries

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

T = TypeVar("T")

MIN_TERM_WORDS = 15  # rarer terms can hardly pass a test, and each test raises the bar for the others
THIN_WORDS = 100
THIN_DOCUMENTS = 5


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
        ratio = count_ratio(counts.matrix[rows], theta, beta)  # y_dwk = ratio_dw θ_dk β_wk
        n = theta * (ratio @ beta)
        weight = beta[terms, topics].astype(np.float64)
        y = weight * (ratio.T @ theta)[terms, topics]
        yy = weight**2 * (ratio.power(2).T @ theta**2)[terms, topics]
        yn = weight * (ratio.T @ (theta * n))[terms, topics]
        corpora.append((y, yy, yn, n.sum(axis=0, dtype=np.float64), (n**2).sum(axis=0, dtype=np.float64)))
    y, yy, yn, n, nn = (np.array(part) for part in zip(*corpora, strict=True))
    runs = [slice(*np.searchsorted(topics, [topic, topic + 1])) for topic in range(len(often))]
    return [(terms[run], Sums(y[:, run], yy[:, run], yn[:, run], n[:, [k]], nn[:, [k]])) for k, run in enumerate(runs)]


def against_others(model: "MTM", topic: int) -> tuple[np.ndarray, Contrast]:
    """The topic's tested terms, and each corpus against all others together.

    p is 1 where the evidence is thin, and in a background topic, which the model words alike everywhere.
    """
    model._check_topic(topic)
    terms, sums = term_sums(model)[topic]
    result = contrast(sums, sums.combine(1 - np.eye(len(model.corpora_))))
    thin = topic_usage(model).thin[:, topic]
    result.p[thin | (np.count_nonzero(~thin) < 2) | (topic >= model.n_topics)] = 1.0
    return terms, result


def distinctive_terms(model: "MTM", topic: int) -> pd.DataFrame:
    """A row per corpus and tested term: corpus, term, log_ratio, low, high, significant.

    Within a corpus, the terms that it most surely says more come first. One corpus alone has no rows.
    """
    terms, result = against_others(model, topic)
    order = np.argsort(-result.score, axis=1, kind="stable")[:, : None if len(model.corpora_) > 1 else 0]
    numbers = {"log_ratio": result.log_ratio, "low": result.low, "high": result.high}
    numbers["significant"] = discoveries(result.p)
    names = {
        "corpus": pd.Index(model.corpora_).repeat(order.shape[1]),
        "term": pd.Index([model.vocabulary_[term] for term in terms], dtype="str")[order.ravel()],
    }
    return pd.DataFrame(names | {name: np.take_along_axis(part, order, 1).ravel() for name, part in numbers.items()})
