"""Markov topic models (Wang, Thiesson, Meek and Blei, 2009): corpora share topics, and each words them its way."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import entr
from sklearn.base import clone

from crosstopic.data.corpus import Collection, Counts
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.comparison import compared
from crosstopic.models.estimator import Documents, Estimator, Labels, as_counts
from crosstopic.models.evidence import distinctive_terms
from crosstopic.models.lda.model import LDA
from crosstopic.models.mtm.base import FieldModel
from crosstopic.models.mtm.carry import carried
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.regroup import as_first_grouped
from crosstopic.models.mtm.repair import adjusted, repaired
from crosstopic.models.naming import telling_phrases
from crosstopic.models.neighbours import has_neighbours, neighbourhood
from crosstopic.models.topic_model import reordered, size_order
from crosstopic.runtime.keepers import with_workers
from crosstopic.runtime.memo import forget
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.stats.distances import as_correlation
from crosstopic.stats.likeness import correlation
from crosstopic.text.adding import with_added

_SHARE_OF_START = {"collapsed": 0.6, "variational": 0.15}  # of the whole fit's time


class MTM(FieldModel):
    """A Markov topic model.

    Parameters
    ----------
    n_topics : int
        The number of topics that each corpus words in its own way, K.
    estimator : {"collapsed", "variational"}
        Ours, or the paper's.
    structure : {"dense", "chain", "none", "learned"} or networkx.Graph
        Which corpora the field links. A graph is over their names.
    n_background : int
        Further topics that all corpora word alike. They come last.
    random_state : int
        The seed.
    n_jobs : int, optional
        Threads, by default one for each core. It never changes the result.
    doc_topic_prior : float or dict, optional
        α, as one number or one for each corpus name. By default 0.2 when collapsed, or 0.05 for short texts,
        and 2 when variational.
    learn_alpha : bool
        Whether the variational estimator learns each corpus's α, starting from `doc_topic_prior`.
    scale_precision : bool
        False makes the variational estimator use g = 1 in place of equation 2.
    seeds : dict, optional
        Topics to ask for, such as {"Fairness": ["fair", "fairness"]}. They count among `n_topics`, and come last.

    Attributes
    ----------
    precision_, covariance_ : ndarray of shape (n_topics, corpora, corpora)
        The fitted field, Δ and Σ.
    posterior_covariance_ : ndarray of shape (n_topics, corpora, corpora)
        Σ̂, which the paper's Figure 4 shows.
    edges_ : ndarray of shape (n_topics, corpora, corpora)
        True where the field links two corpora.
    start_topics_ : ndarray of shape (topics,)
        The topic of the starting LDA that each grew from.
    seed_names_ : list of str
        Each topic's name in `seeds`, or "".
    phrases_ : list of list of str
        Each topic's telling terms and phrases, which its label is made of.
    repairs_ : list of str
        What has been done since the first fit, in order: repairs, regroupings, refits and additions.
    n_added_ : int
        How many documents, at the end, `extend` added last.
    origins_ : list of list of int
        For each topic, the numbers that it had before the last repair.
    warnings_ : list of str
        What a reader of the results should know.

    See Also
    --------
    TopicModel : The other attributes.

    Examples
    --------
    >>> mtm = MTM(n_topics=10).fit(counts)  # doctest: +SKIP
    >>> mtm.top_terms(0), mtm.correlation(0)  # doctest: +SKIP
    """

    def fit(
        self,
        counts: Documents,
        y: Any = None,
        *,
        start: "MTM | LDA | Labels" = None,
        corpus: Labels = None,
        progress: Progress | None = None,
        client: Any = None,
    ) -> Self:
        """Fit the topics and their fields.

        Parameters
        ----------
        counts : Counts, or matrix of shape (documents, terms)
        y : ignored
            It is here for scikit-learn, and is never taken for the corpus labels.
        start : MTM, list of labels, or LDA, optional
            An MTM to carry on from. Its topics keep their numbers, seeds and repairs, and any regrouping. For another
            `n_topics`, the largest are split or the most alike merged.
            Or a cluster for each document, from any tool. −1 or None is no cluster. Clusters are merged or halved until
            there is one for each topic.
            Or the pooled LDA, with n_topics + n_background topics, that would be fitted first. It saves that time.
        corpus : list, optional
            A corpus label for each row of a bare matrix. Without it there is one corpus.
        progress : callable, optional
            Called often as `progress(fraction, stage)`. It may raise to cancel.
        client : distributed.Client, optional
            Keeps the documents on this Dask cluster's workers, which then do the work on them. The result is the same.
        """
        counts, report = as_counts(counts, corpus), progress_between(progress)
        is_carried = isinstance(start, MTM)
        if isinstance(start, MTM):
            start.check_fitted()
            if start.n_background != self.n_background:
                raise SettingError(f"start has {start.n_background} background topics. Set n_background to as many.")
            model = carried(clone(self), start, counts, Repair("refit"), report)
        else:
            self.cost(counts)
            n_seeded = 0 if isinstance(start, Estimator) else len(self.seeds or ())
            model = clone(self).set_params(n_topics=max(self.n_topics - n_seeded, 1), seeds=None)
            model._fit_afresh(counts, start, report, client)
        model = adjusted(model, self.seeds, self.n_topics, lambda _, stage: report(1.0, stage))
        forget(self)
        for name in self._results():
            delattr(self, name)
        self.__dict__.update(model._results())
        if not is_carried:
            self.repairs_, self.origins_ = [], []
        report(1.0, "Done")
        return self

    def _fit_afresh(self, counts: Counts, start: LDA | Labels, progress: Progress, client: Any) -> None:
        share = 0.0 if isinstance(start, Estimator) else _SHARE_OF_START[self.estimator]
        if not isinstance(start, Estimator):
            report = progress_between(progress, 0, share)
            start = self.unfitted_start().fit(
                counts, start=start, client=client, progress=lambda done, _: report(done, "Finding the shared topics")
            )
        _check_start(start, counts, self.n_topics + self.n_background)
        origin = _background_last(start, counts, self.n_background)
        weights = start.doc_topics_.astype(np.float32 if self.estimator == "collapsed" else float)  # all that it reads
        began, terms = start.start_, start.shared_terms_[origin]
        del start
        problem = self._problem(counts, weights.take(origin, axis=1), terms)
        del weights
        if has_neighbours(counts):
            problem = replace(problem, leaning=neighbourhood(counts).leaning(problem.doc_topics))
        release_memory()
        work = partial(self._fit_fields, counts, problem)
        fit, field = with_workers(work, self.n_jobs, client, progress_between(progress, share, 1))
        del work, problem
        release_memory()
        order = size_order(fit, counts.lengths, counts.corpus_index)
        order = order[np.argsort(order >= self.n_topics, kind="stable")]
        fit = reordered(fit, order)
        self._keep(counts, fit)
        self._keep_field(field, order[: self.n_topics])
        self.start_, self.start_topics_, self.repairs_, self.origins_ = began, origin[order], [], []
        self.seed_names_ = [""] * len(order)
        self.phrases_ = telling_phrases(self, range(len(order)))

    def extend(self, new: Collection | pd.DataFrame, progress: Progress | None = None, vectors: Any = None) -> "MTM":
        """A new model with these documents after the others. The topics stay, and so do the earlier documents' weights.

        `new` is what `read` returned, or has corpus and text columns. It may bring new corpora, dates and terms.
        `vectors` are its own, for a fit that was given yours.
        """
        self.check_fitted()
        counts = with_added(as_first_grouped(self.counts_), new, progress_between(progress, 0, 0.5), vectors)
        return carried(clone(self), self, counts, Repair("extend"), progress_between(progress, 0.5))

    def correlation(self, topic: int | None = None, kind: str = "wording") -> pd.DataFrame:
        """Corpus by corpus: the correlation of their whole wordings of a topic, on which 1 is alike.

        It is missing where there is too little text to tell. `topic` None is over all topics, each weighted by how
        much both corpora use it. The kinds "posterior" (the paper's Figure 4) and "field" correlate only the
        departures from the shared wording, so they are relative to the corpora loaded, and need three or more.
        """
        self.check_fitted()
        check_choice("kind", kind, ("wording", "posterior", "field"))
        if kind == "wording":
            self._check_field_topic(topic)
            values = as_correlation(compared(self, topic).distance)
        else:
            values = self._of_topic(
                correlation(self.posterior_covariance_ if kind == "posterior" else self.covariance_), topic
            )
        np.fill_diagonal(values, 1)
        return pd.DataFrame(values, index=self.corpora_, columns=self.corpora_)

    def corpus_graph(self, topic: int | None = None) -> nx.Graph:
        """The field's links between corpora. An edge's weight is their partial correlation."""
        self.check_fitted()
        weight = self._of_topic(-correlation(self.precision_), topic)
        graph = nx.Graph()
        graph.add_nodes_from(self.corpora_)
        for a, b in np.argwhere(np.triu(self.edges_[topic or 0])):
            graph.add_edge(self.corpora_[a], self.corpora_[b], weight=float(weight[a, b]))
        return graph

    def distinctive_terms(self, topic: int) -> pd.DataFrame:
        """What each corpus says more or less than the others within a topic.

        Columns: corpus, term, log_ratio, low, high (its 95% interval) and significant.
        """
        self.check_topic(topic)
        return distinctive_terms(self, topic)

    def merge(self, topics: Iterable[int]) -> "MTM":
        """A new model in which these topics are one, under the lowest of their numbers.

        In every repair the other topics keep their wording. The last of them moves into a gap: see `origins_`.
        """
        return repaired(self, Repair("merge", tuple(topics) if isinstance(topics, Iterable) else (topics,)))

    def split(self, topic: int) -> "MTM":
        """A new model in which this topic is two. The larger keeps its number, and the other comes last."""
        return repaired(self, Repair("split", (topic,)))

    def drop(self, topic: int) -> "MTM":
        """A new model without this topic. Its words count for the topics that explain them best."""
        return repaired(self, Repair("drop", (topic,)))

    def regroup(self, by: str | Iterable[str]) -> "MTM":
        """A new model with the same topics, whose corpora are the values of a column or of a pair of columns."""
        return repaired(
            self, Repair("regroup", columns=tuple(map(str, by)) if pd.api.types.is_list_like(by) else (str(by),))
        )

    def _of_topic(self, matrices: np.ndarray, topic: int | None) -> np.ndarray:
        """One topic's (corpora, corpora) matrix, or the mean of all."""
        if topic is None:
            # A topic that either corpus barely uses says nothing of the pair, and would pull its mean toward 0.
            words = self.topic_tokens_.T[: len(matrices), :, None] + 1e-9
            weights = words * words.swapaxes(1, 2) / words.sum(axis=1, keepdims=True)
            return np.average(matrices, axis=0, weights=weights)
        self._check_field_topic(topic)
        return matrices[topic]

    def _check_field_topic(self, topic: int | None) -> None:
        self.check_topic(topic or 0)
        if topic is not None and topic >= len(self.precision_):
            raise SettingError(
                f"Topic {topic} is a background topic: all corpora word it alike, so it has no correlations. "
                f"Choose a topic from 0 to {len(self.precision_) - 1}."
            )


def _check_start(start: object, counts: Counts, n_topics: int) -> None:
    if isinstance(start, LDA):
        start.check_fitted()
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
    if not n_background:
        return np.arange(len(start.shared_terms_))
    use = np.stack([start.doc_topics_[counts.corpus_index == v].mean(axis=0) for v in range(len(counts.corpora))])
    by_evenness = np.argsort(entr(use / use.sum(axis=0)).sum(axis=0), kind="stable")
    n_fields = len(by_evenness) - n_background
    return np.concatenate([np.sort(by_evenness[:n_fields]), by_evenness[n_fields:]])
