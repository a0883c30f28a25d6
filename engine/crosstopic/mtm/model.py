"""Markov topic models (Wang, Thiesson, Meek and Blei, 2009): corpora share topics, and each words them its way."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import entr

from crosstopic.corpus import Counts
from crosstopic.errors import SettingError, check_choice, check_integer
from crosstopic.estimator import MAX_TOPICS, check_fit
from crosstopic.lda import LDA
from crosstopic.lda.topic_model import ESTIMATORS, TopicFit, TopicModel, corpus_priors, reordered, size_order
from crosstopic.memory import check_memory
from crosstopic.mtm import structure as structures
from crosstopic.mtm.cautions import split_topics
from crosstopic.mtm.collapsed import fit_collapsed
from crosstopic.mtm.cost import estimate_cost
from crosstopic.mtm.distinctive import distinctive_terms
from crosstopic.mtm.field import Field, Problem
from crosstopic.mtm.variational import fit_variational
from crosstopic.parallel import ThreadMap, threads
from crosstopic.progress import Progress, span


class MTM(TopicModel):
    """A Markov topic model.

    Parameters
    ----------
    n_topics : the number of topics that each corpus words in its own way, K.
    estimator : "collapsed" (ours), or "variational" (the paper's).
    structure : which corpora the field links: "dense", "chain", "none", "learned", or a graph over their names.
    n_background : further topics that all corpora word alike. They come last.
    random_state : the seed.
    n_jobs : threads. None means every core. It never changes the result.
    doc_topic_prior : α, as one number or one for each corpus name. None means 0.2 when collapsed, 2 when variational.
    learn_alpha : whether the variational estimator learns each corpus's α, starting from `doc_topic_prior`.
    scale_precision : False makes the variational estimator use g = 1 in place of equation 2.

    Attributes
    ----------
    precision_, covariance_ : (n_topics, corpora, corpora) the fitted field, Δ and Σ.
    posterior_covariance_ : (n_topics, corpora, corpora) Σ̂, which the heatmap shows.
    edges_ : (n_topics, corpora, corpora) True where the field links two corpora.
    start_topics_ : (topics,) the topic of the starting LDA that each grew from.
    warnings_ : what a reader of the results should know, in sentences.

    `TopicModel` lists the others.

    Examples
    --------
    >>> mtm = MTM(n_topics=10).fit(counts)  # doctest: +SKIP
    >>> mtm.top_terms(0), mtm.correlation(0)  # doctest: +SKIP
    """

    def __init__(
        self,
        n_topics: int = 10,
        estimator: str = "collapsed",
        structure: str | nx.Graph = "dense",
        n_background: int = 0,
        random_state: int = 0,
        n_jobs: int | None = None,
        *,
        doc_topic_prior: float | Mapping[str, float] | None = None,
        learn_alpha: bool = False,
        scale_precision: bool = True,
    ) -> None:
        self.n_topics = n_topics
        self.estimator = estimator
        self.structure = structure
        self.n_background = n_background
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.doc_topic_prior = doc_topic_prior
        self.learn_alpha = learn_alpha
        self.scale_precision = scale_precision

    def fit(self, counts: Counts, start: LDA | None = None, *, progress: Progress | None = None) -> Self:
        """Fit the topics and their fields.

        `start` saves time: it is the pooled LDA, with n_topics + n_background topics, that would be fitted first.
        `progress(fraction, stage)` is called often, and may raise to cancel.
        """
        self._check(counts)
        n_all = self.n_topics + self.n_background
        edges = structures.adjacency(self.structure, counts.corpora)
        alpha = corpus_priors(self.doc_topic_prior, self.estimator, counts.corpora)[:, None].repeat(n_all, axis=1)
        share = 0.0 if start is not None else 0.6 if self.estimator == "collapsed" else 0.15
        if start is None:
            start = LDA(n_all, random_state=self.random_state, n_jobs=self.n_jobs)
            start.fit(counts, progress=lambda done, _: span(progress, 0, share)(done, "Finding the shared topics"))
        _check_start(start, counts, n_all)
        origin = _background_last(start, counts, self.n_background)
        learn = isinstance(self.structure, str) and self.structure == "learned"
        problem = Problem(start.doc_topics_[:, origin], start.shared_terms_[origin], self.n_topics, alpha, edges, learn)
        del start
        with threads(self.n_jobs) as run:
            fit, field = self._estimate(counts, problem, run, span(progress, share, 1))
        order = size_order(fit, counts.lengths, counts.corpus_index)
        order = order[np.argsort(order >= self.n_topics, kind="stable")]
        self._keep(counts, reordered(fit, order))
        self._keep_field(field, order[: self.n_topics])
        self.start_topics_ = origin[order]
        span(progress)(1.0, "Done")
        return self

    def correlation(self, topic: int | None = None, kind: str = "posterior") -> pd.DataFrame:
        """Corpus by corpus: how far two depart from the shared topic in the same direction.

        `topic` None averages over the topics, weighted by their size in the two corpora. `kind` is "posterior"
        (the paper's Figure 4) or "field". With fewer than three corpora, the values say nothing.
        """
        self._check_fitted()
        check_choice("kind", kind, ("posterior", "field"))
        covariance = self.posterior_covariance_ if kind == "posterior" else self.covariance_
        values = self._of_topic(structures.correlation(covariance), topic)
        np.fill_diagonal(values, 1)
        return pd.DataFrame(values, index=self.corpora_, columns=self.corpora_)

    def corpus_graph(self, topic: int | None = None) -> nx.Graph:
        """The field's links between corpora. An edge's weight is their partial correlation."""
        self._check_fitted()
        weight = self._of_topic(-structures.correlation(self.precision_), topic)
        graph = nx.Graph()
        graph.add_nodes_from(self.corpora_)
        for a, b in np.argwhere(np.triu(self.edges_[topic or 0])):
            graph.add_edge(self.corpora_[a], self.corpora_[b], weight=float(weight[a, b]))
        return graph

    def distinctive_terms(self, topic: int) -> pd.DataFrame:
        """What each corpus says more or less than the others within a topic.

        Columns: corpus, term, log_ratio, low, high (its 95% interval) and significant.
        """
        self._check_topic(topic)
        return distinctive_terms(self, topic)

    def _check(self, counts: Counts) -> None:
        check_fit(counts, self.n_topics, self.random_state)
        check_choice("estimator", self.estimator, ESTIMATORS)
        room = min(MAX_TOPICS, int((counts.lengths > 0).sum())) - self.n_topics
        check_integer("The number of background topics (n_background)", self.n_background, 0, room)
        if self.estimator != "variational" and (self.learn_alpha or not self.scale_precision):
            name = "learn_alpha" if self.learn_alpha else "scale_precision=False"
            raise SettingError(
                f'{name} belongs to the paper\'s estimator. Set estimator="variational", or leave it out.'
            )
        check_memory(
            estimate_cost(counts, self.n_topics + self.n_background, self.estimator).bytes,
            "Lower the number of topics (n_topics), raise the minimum count of a term, or merge some corpora.",
        )

    def _estimate(self, counts: Counts, problem: Problem, run: ThreadMap, progress: Progress) -> tuple[TopicFit, Field]:
        if self.estimator == "collapsed":
            return fit_collapsed(counts, problem, run, progress)
        if problem.learn_edges:
            # The paper's field hides the links under a shift common to all corpora, and removing links
            # midway would lower the bound. So the collapsed estimator chooses them first.
            edges = fit_collapsed(counts, problem, run, span(progress, 0, 0.1))[1].edges
            problem, progress = replace(problem, edges=edges), span(progress, 0.1, 1)
        return fit_variational(counts, problem, self.scale_precision, self.learn_alpha, run, progress)

    def _keep_field(self, field: Field, order: np.ndarray) -> None:
        self.precision_, self.posterior_covariance_ = field.precision[order], field.posterior_covariance[order]
        self.covariance_ = structures.symmetric(np.linalg.inv(self.precision_))
        self.edges_ = np.tile(field.edges, (len(order), 1, 1))
        self.warnings_ = split_topics(self.topic_terms_, self.topic_tokens_, self.corpora_)
        if not self.converged_:
            self.warnings_.append("The fit was still changing at its limit of rounds. Check it against another seed.")

    def _of_topic(self, matrices: np.ndarray, topic: int | None) -> np.ndarray:
        """One topic's (corpora, corpora) matrix, or the mean of all."""
        if topic is None:
            # A topic that either corpus barely uses says nothing of the pair, and would pull its mean toward 0.
            words = self.topic_tokens_.T[: len(matrices), :, None] + 1e-9
            weights = words * words.swapaxes(1, 2) / words.sum(axis=1, keepdims=True)
            return np.average(matrices, axis=0, weights=weights)
        self._check_topic(topic)
        if topic >= len(self.precision_):
            raise SettingError(
                f"Topic {topic} is a background topic: all corpora word it alike, so it has no correlations. "
                f"Choose a topic from 0 to {len(self.precision_) - 1}."
            )
        return matrices[topic]


def _check_start(start: object, counts: Counts, n_topics: int) -> None:
    if isinstance(start, LDA):
        start._check_fitted()
    if not (
        isinstance(start, LDA)
        and not start.per_corpus
        and start.doc_topics_.shape == (len(counts.lengths), n_topics)
        and start.vocabulary_ == counts.vocabulary
    ):
        raise SettingError(
            f"start must be a pooled LDA with {n_topics} topics, fitted to these counts. Or leave it out."
        )


def _background_last(start: LDA, counts: Counts, n_background: int) -> np.ndarray:
    """The start's topics, with those that the corpora use most evenly at the end."""
    use = np.stack([start.doc_topics_[counts.corpus_index == v].mean(axis=0) for v in range(len(counts.corpora))])
    by_evenness = np.argsort(entr(use / use.sum(axis=0)).sum(axis=0), kind="stable")
    n_fields = len(by_evenness) - n_background
    return np.concatenate([np.sort(by_evenness[:n_fields]), by_evenness[n_fields:]])
