"""The admixture of Poisson MRFs as an estimator. problem.py has the objective and its departures from the slides."""

from dataclasses import fields, replace
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.data.corpus import Counts
from crosstopic.errors import InputError, SettingError, check_integer
from crosstopic.models.apm.candidates import candidate_edges, is_screened
from crosstopic.models.apm.cost import estimate_cost
from crosstopic.models.apm.edges import symmetric_edges, term_scores, weigh_evidence
from crosstopic.models.apm.held_out import choose_penalty, held_out_score
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import Problem, Topics, build_problem, default_penalty, frequent_terms, soften
from crosstopic.models.apm.solver import Solution, solve
from crosstopic.models.apm.weight_step import fit_weights
from crosstopic.models.estimator import Documents, Estimator, Labels, as_counts, check_fit
from crosstopic.models.fold_in import fold_in
from crosstopic.models.lda.collapsed import PRIOR
from crosstopic.models.lda.model import LDA
from crosstopic.models.sizes import evidence_rows
from crosstopic.models.topic_model import TopicModel
from crosstopic.runtime.memo import forget
from crosstopic.runtime.memory import check_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import threads


class APM(Estimator):
    """Admixture of Poisson MRFs: each topic is a graph of the words that depend on each other within it.

    Parameters
    ----------
    n_topics : the number of topics. A start's background topics come on top, and get graphs too.
    n_terms : how many of the most frequent terms to model. Terms in over half of the documents are left out.
    objective : "anchored" keeps the topics near the start's and guards against length and bursts.
        "published" is the objective of the slides, which on real text gives most edges to one topic.
    penalty : λ; higher is sparser. None is max(5 / √documents, 0.1) if anchored, and is chosen on held-out
        documents if published.
    adjust_length : allow for document length (anchored only). Negative edges are then left out of the graphs.
    pseudo_counts : β, as a multiple of each word's mean count.
    prior_strength : γ. None means the same as β.
    doc_topic_prior : α, at least 1. The anchor adds to it.
    random_state, n_jobs : the seed, and the number of threads, which never changes a result.

    Attributes
    ----------
    vocabulary_, terms_ : all terms, and the modelled ones.
    doc_topics_ : (documents, topics) weights. Rows sum to 1.
    intercepts_ : (terms, topics) θ.
    coefficients_ : (terms, terms · topics) sparse B before symmetry. Row s, column t · topics + j.
    edges_ : each symmetric edge with its evidence, best first within a topic. `drawn` marks those of `graph`.
    term_shares_, term_relevance_ : (topics, terms) a term's share of the topic, and the score of `top_terms`.
    presence_, corpora_, corpus_index_, unit_index_ : which terms each document holds, and its corpus and unit.
    penalty_, trace_, converged_ : the λ used, the objective after each round, and whether it settled.

    Examples
    --------
    >>> apm = APM(n_topics=10).fit(counts, start=mtm)  # doctest: +SKIP
    >>> apm.graph(3).edges(data="weight")  # doctest: +SKIP

    References
    ----------
    Inouye, Ravikumar and Dhillon. Admixture of Poisson MRFs: a topic model with word dependencies. ICML 2014.
    """

    def __init__(
        self,
        n_topics: int = 10,
        n_terms: int = 500,
        *,
        objective: str = "anchored",
        penalty: float | None = None,
        adjust_length: bool = True,
        pseudo_counts: float = 0.0,
        prior_strength: float | None = None,
        doc_topic_prior: float = 1.0,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.n_terms = n_terms
        self.objective = objective
        self.penalty = penalty
        self.adjust_length = adjust_length
        self.pseudo_counts = pseudo_counts
        self.prior_strength = prior_strength
        self.doc_topic_prior = doc_topic_prior
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        counts: Documents,
        y: Any = None,
        *,
        start: TopicModel | None = None,
        corpus: Labels = None,
        progress: Progress | None = None,
    ) -> Self:
        """Fit topics and weights. With a fitted MTM or pooled LDA as `start`, its topic numbers carry over.

        Without one, the anchored objective starts from pooled LDA and the published one from random weights.
        The other arguments are those of `MTM.fit`.
        """
        counts = as_counts(counts, corpus)
        options = self._options()
        check_fit(counts, self.n_topics, self.random_state)
        n_topics = self.n_topics if start is None else _check_start(start, self.n_topics)
        cost = estimate_cost(counts, n_topics, self.n_terms, self.objective, self.n_jobs)
        check_memory(cost.bytes, "Lower the vocabulary size of the word graphs (n_terms).")
        rng = np.random.default_rng(self.random_state)
        if start is None and not options.published:
            start = LDA(n_topics, random_state=self.random_state, n_jobs=self.n_jobs)
            start, progress = (
                start.fit(counts, progress=progress_between(progress, 0, 0.3)),
                progress_between(progress, 0.3, 1),
            )
        weights = soften(_weights_of(start, counts) if start else rng.dirichlet(np.ones(n_topics), len(counts.lengths)))
        columns = frequent_terms(counts.matrix, self.n_terms)
        matrix = counts.matrix[:, columns]
        rows = slice(None) if (sample := evidence_rows(counts)) is None else sample
        problem = build_problem(matrix[rows], weights[rows], options)
        penalty, solution = self._solve(matrix[rows], problem, weights[rows], rng, progress)
        self.terms_, self.penalty_ = [counts.vocabulary[column] for column in columns], penalty
        self.vocabulary_ = list(counts.vocabulary)
        self.corpora_, self.corpus_index_ = list(counts.corpora), counts.corpus_index
        self.presence_, self.unit_index_ = (matrix > 0).astype(np.int8), counts.unit_index
        # New documents are anchored as the training documents were: by the start's topics, over all its terms.
        self._anchor_ = None if options.published or not start else (start.vocabulary_, start.shared_terms_)
        self._anchor_alpha_ = min(float(start.alpha_.mean()), PRIOR) if start else PRIOR  # lower for short texts
        self._keep(problem, solution)
        weights[rows] = solution.weights  # documents outside a sample keep those of the start
        self.doc_topics_ = weights
        progress_between(progress)(1.0, "Fitting word graphs")
        return self

    def graph(self, topic: int) -> nx.Graph:
        """The edges of a topic that pass the test of evidence, best first.

        Nodes are terms, with their `share` of the topic. Edges have `weight` (B), `documents` (that hold both
        words), `support` (the same, each counted by its weight in the topic) and `evidence` (G).
        """
        self.check_topic(topic)
        edges = self.edges_[self.edges_["drawn"] & (self.edges_["topic"] == topic)]
        graph = nx.from_pandas_edgelist(edges, edge_attr=["weight", "documents", "support", "evidence"])
        nx.set_node_attributes(graph, dict(zip(self.terms_, self.term_shares_[topic].tolist(), strict=True)), "share")
        return graph

    def top_terms(self, topic: int, n: int = 12) -> list[str]:
        """The terms that are both frequent in the topic and more frequent there than elsewhere."""
        self.check_topic(topic)
        check_integer("n", n, 1)
        return [self.terms_[s] for s in np.argsort(-self.term_relevance_[topic], kind="stable")[:n]]

    def transform(self, counts: Documents, *, corpus: Labels = None) -> np.ndarray:
        """(documents, topics) weights of new documents. Terms are matched by name, and unknown ones ignored."""
        counts = self._new_counts(counts, corpus)
        matrix = self._matrix_of(counts)
        start = self._start_of(counts, hidden=np.zeros(0, int))
        problem = build_problem(matrix, start, self._options(), self._mean_counts_)
        with threads(self.n_jobs) as run:
            return fit_weights(problem, Topics(self.intercepts_, self.coefficients_), start, run)

    def score(self, counts: Documents, y: Any = None, *, corpus: Labels = None) -> float:
        """The leak-free pseudo-log-likelihood of a new document, on average. Higher is better.

        It is a diagnostic, not a perplexity, and compares only fits with the same terms and objective.
        """
        counts = self._new_counts(counts, corpus)
        matrix = self._matrix_of(counts)
        topics, options = Topics(self.intercepts_, self.coefficients_), self._options()
        with threads(self.n_jobs) as run:
            return held_out_score(
                matrix, topics, options, self._mean_counts_, lambda hidden: self._start_of(counts, hidden), run
            )

    def _options(self) -> GraphOptions:
        return GraphOptions(**{field.name: getattr(self, field.name) for field in fields(GraphOptions)})

    def _solve(
        self,
        matrix: sparse.csr_matrix,
        problem: Problem,
        weights: np.ndarray,
        rng: np.random.Generator,
        progress: Progress | None,
    ) -> tuple[float, Solution]:
        options = self._options()
        penalty = default_penalty(len(weights)) if self.penalty is None else float(self.penalty)
        if matrix.shape[1] < 2:  # no pair of words, so no edge
            trace = pd.DataFrame({"objective": np.zeros(0), "edges": np.zeros(0, int)})
            return penalty, Solution(problem.edge_free(), weights, trace, converged=True)
        with threads(self.n_jobs) as run:
            if options.published and self.penalty is None:
                penalty = choose_penalty(matrix, weights, options, rng, run, progress_between(progress, 0, 0.7))
                progress = progress_between(progress, 0.7, 1)
            if is_screened(matrix.shape[1], weights.shape[1], options):
                problem = replace(problem, candidates=candidate_edges(problem, weights, penalty))
            return penalty, solve(problem, weights, penalty, run, progress_between(progress, 0, 0.98))

    def _keep(self, problem: Problem, solution: Solution) -> None:
        forget(self)
        self.intercepts_, self.coefficients_ = solution.topics.intercepts, solution.topics.edges
        self.trace_, self.converged_ = solution.trace, bool(solution.converged)
        self._mean_counts_ = problem.mean_counts
        self.term_shares_, self.term_relevance_ = term_scores(problem.responses, solution.weights)
        edges = weigh_evidence(
            symmetric_edges(solution.topics), (problem.responses > 0).astype(np.int8), solution.weights
        )
        # The length term makes words compete for a document's length, which shows as false negative edges.
        trusted = (edges["weight"] > 0) | (not self._options().has_length_term)
        terms = pd.Index(self.terms_, dtype=str)
        self.edges_ = edges.drop(columns="supported").assign(
            source=terms[edges["source"]], target=terms[edges["target"]], drawn=edges["supported"] & trusted
        )

    def _matrix_of(self, counts: Counts) -> sparse.csr_matrix:
        if not counts.matrix.shape[0]:
            raise InputError("The counts hold no documents. Pass at least one.")
        return counts.matrix_over(self.terms_)

    def _start_of(self, counts: Counts, hidden: np.ndarray) -> np.ndarray:
        """Starting weights of new documents, made without the `hidden` ones of `terms_`."""
        n_documents, n_topics = counts.matrix.shape[0], self.doc_topics_.shape[1]
        if self._anchor_ is None:
            return np.full((n_documents, n_topics), 1 / n_topics)
        vocabulary, topic_terms = self._anchor_
        seen = np.flatnonzero(~pd.Index(vocabulary).isin([self.terms_[s] for s in hidden]))
        topic_terms = topic_terms[:, seen] / topic_terms[:, seen].sum(axis=1, keepdims=True)
        matrix = counts.matrix_over(vocabulary)[:, seen]
        return soften(fold_in(matrix, np.zeros(n_documents, int), topic_terms[None], self._anchor_alpha_))


def _check_start(start: object, n_topics: int) -> int:
    """The start's number of topics, background ones included."""
    if not isinstance(start, TopicModel) or not hasattr(start, "doc_topics_") or getattr(start, "per_corpus", False):
        raise SettingError("start must be a fitted MTM or pooled LDA. Fit one first, or leave start out.")
    own, total = start.get_params()["n_topics"], start.doc_topics_.shape[1]
    if n_topics not in (own, total):
        raise SettingError(f"n_topics is {n_topics}, but the start has {own} topics. Set n_topics={own}.")
    return total


def _weights_of(start: TopicModel, counts: Counts) -> np.ndarray:
    """The start's own weights if it was fitted to these counts, else those it infers."""
    seen = start.counts_
    if seen.vocabulary == counts.vocabulary and seen.matrix.shape == counts.matrix.shape:
        if not (seen.matrix != counts.matrix).nnz:
            return start.doc_topics_
    elif set(seen.vocabulary).isdisjoint(counts.vocabulary):
        raise InputError("The start knows none of these counts' terms. Fit it on the same counts.")
    return start.transform(counts)
