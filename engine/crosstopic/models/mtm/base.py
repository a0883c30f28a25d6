"""The settings and the fields of an MTM: what a first fit and a repair have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import networkx as nx
import numpy as np

from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError, check_choice, check_integer
from crosstopic.models.estimator import check_fit
from crosstopic.models.evidence import corpus_cells, wording_rates
from crosstopic.models.lda.model import LDA
from crosstopic.models.mtm import structure as structures
from crosstopic.models.mtm.collapsed import fit_collapsed
from crosstopic.models.mtm.cost import COSTS
from crosstopic.models.mtm.field import Field, Guess, Problem
from crosstopic.models.mtm.history import CARRIED, Repair
from crosstopic.models.mtm.variational import fit_variational
from crosstopic.models.options import ESTIMATORS, MAX_TOPICS
from crosstopic.models.seeds import Seeds, check_seeds
from crosstopic.models.sizes import Cost, evidence_rows
from crosstopic.models.topic_model import TopicFit, TopicModel, corpus_priors, default_alpha
from crosstopic.runtime.memory import check_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap, serial_algebra
from crosstopic.stats.attribution import attribute
from crosstopic.stats.distances import measure
from crosstopic.stats.likeness import field_priors, field_variance

_TOP = 12
_MIN_SHARED = 2  # of the top terms
_MIN_WORDS = 300  # with fewer, a corpus's top terms are mostly borrowed from the others


class FieldModel(TopicModel):
    """Topics with a field over the corpora for each. `MTM` describes the settings and the attributes."""

    start_topics_: np.ndarray
    seed_names_: list[str]
    phrases_: list[list[str]]
    repairs_: list[str]
    origins_: list[list[int]]
    field_prior_ = "likeness"  # a stored fit of format 1 has "identity"
    # What a later fit needs to carry on: the terms removed, and the columns of each regrouping.
    removed_terms_: Sequence[str] = ()
    regroupings_: Sequence[Sequence[str]] = ()
    n_added_ = 0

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
        seeds: Seeds = None,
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

        self.seeds = seeds

    def cost(self, counts: Counts) -> Cost:
        """The time and memory that the fit will take. Refuses one that is impossible, before any work is done."""
        check_fit(counts, self.n_topics, self.random_state)

        room = min(MAX_TOPICS, int((counts.lengths > 0).sum())) - self.n_topics
        check_integer("The number of background topics (n_background)", self.n_background, 0, room)
        check_choice("estimator", self.estimator, list(ESTIMATORS))
        if self.estimator == "collapsed" and (self.learn_alpha or not self.scale_precision):
            misplaced = "learn_alpha" if self.learn_alpha else "scale_precision=False"
            raise SettingError(
                f'{misplaced} belongs to the paper\'s estimator. Set estimator="variational", or leave it out.'
            )
        cost = COSTS[self.estimator](counts, self.n_topics + self.n_background)
        structures.adjacency(self.structure, counts.corpora)
        self._priors(counts)
        check_seeds(counts, self.seeds, self.n_topics)
        check_memory(
            cost.bytes,
            "Lower the number of topics (n_topics), raise the minimum count of a term, or merge some corpora.",
        )
        return cost

    def unfitted_start(self) -> LDA:
        n_topics = self.n_topics + self.n_background
        return LDA(n_topics, random_state=self.random_state, n_jobs=self.n_jobs)

    def _fit_fields(
        self, counts: Counts, problem: Problem, run: ThreadMap, progress: Progress
    ) -> tuple[TopicFit, Field]:
        """Each corpus's wording of the problem's topics, by our estimator or the paper's."""
        if self.estimator == "collapsed":
            return fit_collapsed(counts, problem, run, progress)
        if problem.learn_edges:
            # The paper's field hides the links under a shift common to all corpora, and removing links
            # midway would lower the bound. So the collapsed estimator chooses them first.
            _, field = fit_collapsed(counts, problem, run, progress_between(progress, 0, 0.1))
            problem, progress = replace(problem, edges=field.edges), progress_between(progress, 0.1, 1)
        return fit_variational(counts, problem, self.scale_precision, self.learn_alpha, run, progress)

    def _priors(self, counts: Counts) -> np.ndarray:
        return corpus_priors(self.doc_topic_prior, default_alpha(counts, self.estimator), counts.corpora)

    def _problem(
        self, counts: Counts, doc_topics: np.ndarray, topic_terms: np.ndarray, guess: Guess | None = None
    ) -> Problem:
        return Problem(
            doc_topics,
            topic_terms,
            n_fields=self.n_topics,
            alpha=self._priors(counts)[:, None].repeat(len(topic_terms), axis=1),
            edges=structures.adjacency(self.structure, counts.corpora),
            learn_edges=isinstance(self.structure, str) and self.structure == "learned",
            guess=guess or self._guess(counts, doc_topics, topic_terms),
        )

    def _guess(self, counts: Counts, doc_topics: np.ndarray, topic_terms: np.ndarray) -> Guess:
        """From how the corpora word the start's topics, which were fitted without their labels."""
        if len(counts.corpora) == 1:
            return Guess(np.ones((self.n_topics, 1, 1)))
        if (rows := evidence_rows(counts)) is not None:
            counts, doc_topics = counts.bare().take(rows), doc_topics[rows]
        cells, topics = corpus_cells(counts), attribute(counts.matrix, doc_topics, topic_terms)[: self.n_topics]
        with serial_algebra:
            distances = [measure(wording_rates(words, cells), cells, tests=False) for words in topics]
            return Guess(field_priors(distances), field_variance(distances, topic_terms[: self.n_topics]))

    def _record(self, earlier: "FieldModel", step: Repair) -> None:
        """The earlier model's history, with one more step."""
        self.repairs_ = [*earlier.repairs_, step.describe()]
        self.removed_terms_ = [*earlier.removed_terms_, *(step.words if step.kind == "remove" else ())]
        self.regroupings_ = [*earlier.regroupings_, *([list(step.columns)] if step.columns else [])]
        self.n_added_ = 0 if step.kind in CARRIED else earlier.n_added_

    def _keep_field(self, field: Field, order: np.ndarray) -> None:
        self.precision_, self.posterior_covariance_ = field.precision[order], field.posterior_covariance[order]
        self.covariance_ = structures.symmetric(np.linalg.inv(self.precision_))
        self.edges_ = np.tile(field.edges, (len(order), 1, 1))
        self.warnings_ = split_topics(self.topic_terms_, self.topic_tokens_, self.corpora_)
        if not self.converged_:
            self.warnings_.append("The fit was still changing at its limit of rounds. Check it against another seed.")


Model = TypeVar("Model", bound=FieldModel)


def split_topics(topic_terms: np.ndarray, topic_tokens: np.ndarray, corpora: list[str]) -> list[str]:
    """A warning if two corpora that both use a topic have hardly a top term of it in common."""
    n_top = min(_TOP, topic_terms.shape[2])
    split = []
    for topic in range(topic_terms.shape[1]):
        users = np.flatnonzero(topic_tokens[:, topic] >= _MIN_WORDS)
        tops = {v: set(np.argpartition(-topic_terms[v, topic], n_top - 1)[:n_top]) for v in users}
        shared = [(len(tops[a] & tops[b]), a, b) for a in users for b in users if a < b]
        if shared and min(shared)[0] < min(_MIN_SHARED, n_top):
            _, a, b = min(shared)
            split.append(f"topic {topic} ({corpora[a]} and {corpora[b]})")
    if not split:
        return []
    return [
        f"Two corpora share almost no top terms in {', '.join(split)}. Such a topic may hold different themes in "
        "different corpora: read it corpus by corpus, or try another number of topics."
    ]
