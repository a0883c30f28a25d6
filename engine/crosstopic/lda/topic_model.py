"""The results that LDA and MTM share, so that scores, tables and figures serve both."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crosstopic.corpus import Counts
from crosstopic.errors import SettingError, check_integer, check_positive
from crosstopic.estimator import Estimator, check_counts
from crosstopic.lda.fold_in import fold_in

ESTIMATORS = ("collapsed", "variational")
DEFAULT_ALPHA = {"collapsed": 0.2, "variational": 2.0}  # 2 is the MTM paper's


@dataclass(frozen=True)
class TopicFit:
    """What an estimator returns. A pooled fit has one row on the corpus axes."""

    topic_terms: np.ndarray  # (corpora, topics, terms)
    doc_topics: np.ndarray  # (documents, topics)
    alpha: np.ndarray  # (corpora, topics)
    trace: pd.DataFrame  # iteration, objective (per word, higher is better)
    converged: bool


class TopicModel(Estimator):
    """A fitted topic model. Topics are numbered from 0, largest first.

    Attributes
    ----------
    counts_ : the counts that it was fitted to.
    corpora_, vocabulary_ : the names along the corpus and term axes.
    topic_terms_ : (corpora, topics, terms) each corpus's wording of each topic. Rows sum to 1.
    shared_terms_ : (topics, terms) each topic pooled over the corpora.
    doc_topics_ : (documents, topics) topic proportions. Rows sum to 1.
    topic_tokens_ : (corpora, topics) the expected number of words.
    alpha_ : (corpora, topics) the Dirichlet prior on the proportions.
    trace_ : iteration and objective: per word, the bound or the leave-one-out log probability.
    converged_ : whether the objective settled before the limit on iterations.
    """

    def top_terms(self, topic: int, n: int = 12) -> pd.DataFrame:
        """The `n` most probable terms of a topic, with a column per corpus."""
        self._check_topic(topic)
        check_integer("n", n, 1)
        order = np.argsort(-self.topic_terms_[:, topic], axis=1, kind="stable")[:, :n]
        return pd.DataFrame(
            {corpus: [self.vocabulary_[w] for w in row] for corpus, row in zip(self.corpora_, order, strict=True)}
        )

    def transform(self, counts: Counts) -> np.ndarray:
        """(documents, topics) proportions of new documents.

        Terms are matched by name, and unknown ones ignored. A document of an unknown corpus gets the shared topics.
        """
        self._check_fitted()
        check_counts(counts)
        matrix = counts.matrix_over(self.vocabulary_)
        corpus = pd.Index(self.corpora_).get_indexer(counts.documents["corpus"])
        result = np.empty((len(corpus), self.doc_topics_.shape[1]))
        for v in np.unique(corpus):
            rows = np.flatnonzero(corpus == v)
            topics = self.topic_terms_[v] if v >= 0 else self.shared_terms_
            alpha = self.alpha_[v] if v >= 0 else self.alpha_.mean(axis=0)
            result[rows] = fold_in(matrix[rows], np.zeros(len(rows), int), topics[None], alpha)
        return result

    def _keep(self, counts: Counts, fit: TopicFit) -> None:
        """Set the results from a fit whose topics are in their final order."""
        shape = (len(counts.corpora), *fit.topic_terms.shape[1:])
        self.counts_, self.corpora_, self.vocabulary_ = counts, list(counts.corpora), list(counts.vocabulary)
        self.topic_terms_ = np.require(np.broadcast_to(fit.topic_terms, shape), requirements=["C", "W"])
        self.alpha_ = np.broadcast_to(fit.alpha, shape[:2]).copy()
        self.doc_topics_, self.trace_, self.converged_ = fit.doc_topics, fit.trace, bool(fit.converged)
        self.topic_tokens_ = np.zeros(shape[:2])
        alpha = self.alpha_[counts.corpus_index]
        np.add.at(self.topic_tokens_, counts.corpus_index, expected_tokens(fit.doc_topics, counts.lengths, alpha))
        share = self.topic_tokens_ + 1e-9
        share /= share.sum(axis=0)
        pooled = len(fit.topic_terms) == 1
        self.shared_terms_ = fit.topic_terms[0] if pooled else np.einsum("vk,vkw->kw", share, fit.topic_terms)

    def _check_topic(self, topic: int) -> None:
        self._check_fitted()
        check_integer("topic", topic, 0, self.doc_topics_.shape[1] - 1)


def expected_tokens(doc_topics: np.ndarray, lengths: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """(documents, topics) expected words: the proportions with their prior taken out again."""
    return np.maximum(doc_topics * (lengths + alpha.sum(axis=1))[:, None] - alpha, 0)


def size_order(fit: TopicFit, lengths: np.ndarray, corpus_index: np.ndarray) -> np.ndarray:
    """The fit's topics, largest first."""
    sizes = expected_tokens(fit.doc_topics, lengths, fit.alpha[corpus_index]).sum(axis=0)
    return np.argsort(-sizes, kind="stable")


def reordered(fit: TopicFit, order: np.ndarray) -> TopicFit:
    topic_terms, doc_topics = fit.topic_terms.take(order, axis=1), fit.doc_topics.take(order, axis=1)
    return TopicFit(topic_terms, doc_topics, fit.alpha[:, order], fit.trace, fit.converged)


def corpus_priors(prior: float | Mapping[str, float] | None, estimator: str, corpora: list[str]) -> np.ndarray:
    """(corpora,) the symmetric α of each corpus, from one number, one per corpus, or the estimator's default."""
    if not isinstance(prior, Mapping):
        prior = dict.fromkeys(corpora, DEFAULT_ALPHA[estimator] if prior is None else prior)
    for corpus in corpora:
        if corpus not in prior:
            raise SettingError(f"doc_topic_prior has no value for the corpus {corpus!r}. Give one for each corpus.")
        check_prior("doc_topic_prior", prior[corpus])
    return np.array([prior[corpus] for corpus in corpora], float)


def check_prior(name: str, value: float) -> None:
    check_positive(name, value)
    if not 1e-4 <= value <= 1e4:  # beyond this, float32 loses either the prior or the counts
        raise SettingError(f"{name} must lie between 0.0001 and 10000, not {value!r}.")
