"""The results that LDA and MTM share, so that scores, tables and figures serve both."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.corpus import Collection, Counts
from crosstopic.errors import InputError, SettingError, check_integer, check_number
from crosstopic.models.estimator import Documents, Estimator, Labels
from crosstopic.models.fold_in import complete, fold_in
from crosstopic.models.neighbours import has_neighbours, leaning_of_new
from crosstopic.models.sizes import has_short_texts
from crosstopic.runtime.memo import forget
from crosstopic.text.counting import count_like
from crosstopic.text.meaning import MODEL, embed

Texts: TypeAlias = Collection | Sequence[str] | pd.Series

DEFAULT_ALPHA = {"collapsed": 0.2, "variational": 2.0}  # 2 is the MTM paper's
_ROWS_AT_ONCE = 100_000
_SHORT_ALPHA = 0.05  # a short text is about one thing
RELEVANCE = 0.6  # Sievert and Shirley's λ, at the value that their readers did best with


@dataclass(frozen=True)
class TopicFit:
    """What an estimator returns. A pooled fit has one row on the corpus axes."""

    topic_terms: np.ndarray  # (corpora, topics, terms)
    doc_topics: np.ndarray  # (documents, topics)
    alpha: np.ndarray  # (corpora, topics)
    trace: pd.DataFrame  # iteration, objective (per word, higher is better)
    converged: bool


class TopicModel(Estimator):
    """A fitted topic model. Topics are numbered from 0, largest first, and keep their numbers in a repair.

    Attributes
    ----------
    counts_ : Counts
        What it was fitted to.
    corpora_, vocabulary_ : list of str
        The names along the corpus and term axes.
    topic_terms_ : ndarray of shape (corpora, topics, terms)
        Each corpus's wording of each topic. Rows sum to 1.
    shared_terms_ : ndarray of shape (topics, terms)
        Each topic pooled over the corpora.
    doc_topics_ : ndarray of shape (documents, topics)
        Topic proportions. Rows sum to 1.
    topic_tokens_ : ndarray of shape (corpora, topics)
        The expected number of words.
    alpha_ : ndarray of shape (corpora, topics)
        The Dirichlet prior on the proportions.
    trace_ : DataFrame
        iteration and objective: per word, the bound or the leave-one-out log probability.
    converged_ : bool
        Whether the objective settled before the limit on iterations.
    start_ : {"clusters", "given", "random", "outline"}
        What the pooled topics began from.
    software_ : str
        The versions that it was fitted with, for the methods text.
    """

    n_topics: int
    n_jobs: int | None
    random_state: int
    start_: str

    def top_terms(self, topic: int, n: int = 12) -> pd.DataFrame:
        """The `n` most probable terms of a topic, with a column per corpus."""
        self.check_topic(topic)
        check_integer("n", n, 1)
        order = np.argsort(-self.topic_terms_[:, topic], axis=1, kind="stable")[:, :n]
        return pd.DataFrame(
            {corpus: [self.vocabulary_[w] for w in row] for corpus, row in zip(self.corpora_, order, strict=True)}
        )

    def transform(self, counts: Documents | Texts, *, corpus: Labels = None) -> np.ndarray:
        """(documents, topics) proportions of new documents.

        They are Counts, a matrix, a Collection, a DataFrame with a text column, or a list of texts. Texts are counted
        by this fit's own rules, so a document gets the same weights in any batch. A document of an unknown corpus
        gets the shared topics.
        """
        counts = self._new_counts(counts, corpus)
        result = np.empty((len(counts.lengths), self.doc_topics_.shape[1]))
        leaning, given = None, self.vectors_of(counts) if has_neighbours(self.counts_) else None
        if given is not None:
            leaning = leaning_of_new(self.counts_, self.doc_topics_, counts.matrix_over(self.vocabulary_), given)
        for rows, matrix, topics, alpha in self._by_wording(counts):
            own = None if leaning is None else leaning[rows]
            result[rows] = fold_in(matrix, np.zeros(len(rows), int), topics[None], alpha, own)
        return result

    def vectors_of(self, new: Counts) -> np.ndarray | None:
        """Those of new documents, of the same kind as the fit's. None where either side has to go by its words."""
        own, model = self.counts_.vectors, self.counts_.preparation.get(MODEL)
        if own is None:
            return None
        if new.vectors is not None and new.preparation.get(MODEL) == model and new.vectors.shape[1] == own.shape[1]:
            return new.vectors
        return embed(new.documents["text"].tolist(), model, self.counts_) if model and new.has_text else None

    def score(self, counts: Documents, y: Any = None, *, corpus: Labels = None) -> float:
        """The mean log probability of a random half of each new document's words, given the other half.

        Higher is better, and exp(−score) is the held-out perplexity.
        """
        log_likelihood, words = 0.0, 0
        for rows, matrix, topics, alpha in self._by_wording(self._new_counts(counts, corpus)):
            scores, hidden = complete(matrix, np.zeros(len(rows), int), topics[None], alpha, seed=0)
            log_likelihood += scores.sum()
            words += hidden.sum()
        if not words:
            raise InputError("The documents hold none of the model's terms. Score others, or fit on these.")
        return float(log_likelihood / words)

    def _new_counts(self, counts: Documents | Texts, corpus: Labels) -> Counts:
        self.check_fitted()
        given: Any = counts.documents if isinstance(counts, Collection) else counts
        if isinstance(given, Counts) and corpus is None and given.has_text:
            if given.preparation == self.counts_.preparation:
                return given
            counted = count_like(self.counts_, given.documents["text"], given.documents["corpus"])
            is_alike = given.preparation.get(MODEL) == self.counts_.preparation.get(MODEL)
            return replace(counted, vectors=given.vectors if is_alike else None)
        if isinstance(given, pd.DataFrame) and "text" in given and not pd.api.types.is_numeric_dtype(given["text"]):
            return count_like(self.counts_, given["text"], given.get("corpus", "") if corpus is None else corpus)
        if isinstance(given, str | pd.Series) or _are_texts(given):
            return count_like(self.counts_, given, "" if corpus is None else corpus)
        return super()._new_counts(given, corpus)

    def _by_wording(self, counts: Counts) -> Iterator[tuple[np.ndarray, sparse.csr_matrix, np.ndarray, np.ndarray]]:
        """For each corpus: its rows, their counts over this vocabulary, its (topics, terms) wording and its α."""
        matrix = counts.matrix_over(self.vocabulary_)
        places = pd.Index(self.corpora_).get_indexer(counts.documents["corpus"])
        for place in np.unique(places):
            rows = np.flatnonzero(places == place)
            if place >= 0:
                yield rows, matrix[rows], self.topic_terms_[place], self.alpha_[place]
            else:
                yield rows, matrix[rows], self.shared_terms_, self.alpha_.mean(axis=0)

    def _keep(self, counts: Counts, fit: TopicFit) -> None:
        """Set the results from a fit whose topics are in their final order."""
        forget(self)
        shape = (len(counts.corpora), *fit.topic_terms.shape[1:])
        self.software_ = software()
        self.counts_, self.corpora_, self.vocabulary_ = counts, list(counts.corpora), list(counts.vocabulary)
        self.topic_terms_ = np.require(np.broadcast_to(fit.topic_terms, shape), requirements=["C", "W"])
        self.alpha_ = np.broadcast_to(fit.alpha, shape[:2]).copy()
        self.doc_topics_, self.trace_, self.converged_ = fit.doc_topics, fit.trace, bool(fit.converged)
        self.topic_tokens_ = np.zeros(shape[:2])
        for rows, words in expected_in_pieces(fit.doc_topics, counts.lengths, self.alpha_, counts.corpus_index):
            np.add.at(self.topic_tokens_, counts.corpus_index[rows], words)
        share = self.topic_tokens_ + 1e-9
        share /= share.sum(axis=0)
        pooled = len(fit.topic_terms) == 1
        self.shared_terms_ = fit.topic_terms[0] if pooled else np.einsum("vk,vkw->kw", share, fit.topic_terms)


def _are_texts(given: Any) -> bool:
    return isinstance(given, list | tuple | np.ndarray) and any(isinstance(one, str) for one in given[:100])


def expected_tokens(doc_topics: np.ndarray, lengths: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """(documents, topics) expected words: the proportions with their prior taken out again."""
    return np.maximum(doc_topics * (lengths + alpha.sum(axis=1))[:, None] - alpha, 0)


def expected_in_pieces(
    doc_topics: np.ndarray, lengths: np.ndarray, alpha: np.ndarray, corpus_index: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Runs of rows with their `expected_tokens`, from (corpora, topics) α. All at once take four times the memory."""
    for first in range(0, len(lengths), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        yield rows, expected_tokens(doc_topics[rows], lengths[rows], alpha[corpus_index[rows]])


def size_order(fit: TopicFit, lengths: np.ndarray, corpus_index: np.ndarray) -> np.ndarray:
    """The fit's topics, largest first."""
    pieces = expected_in_pieces(fit.doc_topics, lengths, fit.alpha, corpus_index)
    sizes = np.sum([words.sum(axis=0) for _, words in pieces], axis=0)
    return np.argsort(-sizes, kind="stable")


def reordered(fit: TopicFit, order: np.ndarray) -> TopicFit:
    topic_terms, doc_topics = fit.topic_terms.take(order, axis=1), fit.doc_topics.take(order, axis=1)
    return TopicFit(topic_terms, doc_topics, fit.alpha[:, order], fit.trace, fit.converged)


def default_alpha(counts: Counts, estimator: str) -> float:
    if estimator == "collapsed" and has_short_texts(counts):
        return _SHORT_ALPHA
    return DEFAULT_ALPHA[estimator]


def corpus_priors(prior: float | Mapping[str, float] | None, default: float, corpora: list[str]) -> np.ndarray:
    """(corpora,) the symmetric α of each corpus, from one number, one per corpus, or the default."""
    if not isinstance(prior, Mapping):
        prior = dict.fromkeys(corpora, default if prior is None else prior)
    for corpus in corpora:
        if corpus not in prior:
            raise SettingError(f"doc_topic_prior has no value for the corpus {corpus!r}. Give one for each corpus.")
        check_prior("doc_topic_prior", prior[corpus])
    return np.array([prior[corpus] for corpus in corpora], float)


def check_prior(name: str, value: float) -> None:
    check_number(name, value, above=0)
    if not 1e-4 <= value <= 1e4:  # beyond this, float32 loses either the prior or the counts
        raise SettingError(f"{name} must lie between 0.0001 and 10000, not {value!r}.")


@cache
def software() -> str:
    numpy, scipy, pandas, numba = (f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "Numba"))
    return (
        f"Crosstopic {version('crosstopic')} on Python {python_version()}, with {numpy}, {scipy}, {pandas} and {numba}"
    )


def largest(values: np.ndarray, n: int) -> np.ndarray:
    """The places of the `n` largest values, largest first."""
    places = np.sort(np.argpartition(-values, n)[:n]) if n < len(values) else np.arange(len(values))
    return places[np.argsort(-values[places], kind="stable")]


def by_relevance(model: TopicModel, probability: np.ndarray, relevance: float = RELEVANCE) -> np.ndarray:
    """Scores for (…, terms) probabilities. At 1 they rank by probability, and at 0 by lift over all text."""
    overall = model.topic_tokens_.sum(axis=0) @ model.shared_terms_
    return probability / np.maximum(overall, 1e-12) ** (1 - relevance)


def relevant_terms(model: TopicModel, n: int) -> list[np.ndarray]:
    """The columns of each topic's `n` most relevant terms, over all corpora."""
    return [largest(scores, n) for scores in by_relevance(model, model.shared_terms_)]
