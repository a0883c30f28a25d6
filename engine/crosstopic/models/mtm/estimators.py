"""The two ways to fit an MTM, as objects that answer the same questions."""

from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.mtm.collapsed import fit_collapsed
from crosstopic.models.mtm.cost import Cost, collapsed_cost, variational_cost
from crosstopic.models.mtm.field import Field, Problem
from crosstopic.models.mtm.variational import fit_variational
from crosstopic.models.options import ESTIMATORS, NEWEST_METHOD
from crosstopic.models.topic_model import TopicFit
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap


class FieldEstimator(Protocol):
    share_of_start: ClassVar[float]
    """How much of the whole fit's time its start takes."""

    def cost(self, counts: Counts, n_topics: int, method: int = NEWEST_METHOD) -> Cost: ...

    def fit(self, counts: Counts, problem: Problem, run: ThreadMap, progress: Progress) -> tuple[TopicFit, Field]: ...


@dataclass(frozen=True)
class Collapsed:
    """Ours, and the default."""

    share_of_start: ClassVar[float] = 0.6

    def cost(self, counts: Counts, n_topics: int, method: int = NEWEST_METHOD) -> Cost:
        return collapsed_cost(counts, n_topics, method)

    def fit(self, counts: Counts, problem: Problem, run: ThreadMap, progress: Progress) -> tuple[TopicFit, Field]:
        return fit_collapsed(counts, problem, run, progress)


@dataclass(frozen=True)
class Variational:
    """The paper's."""

    learn_alpha: bool
    scale_precision: bool
    share_of_start: ClassVar[float] = 0.15

    def cost(self, counts: Counts, n_topics: int, method: int = NEWEST_METHOD) -> Cost:
        return variational_cost(counts, n_topics, method)

    def fit(self, counts: Counts, problem: Problem, run: ThreadMap, progress: Progress) -> tuple[TopicFit, Field]:
        if problem.learn_edges:
            # The paper's field hides the links under a shift common to all corpora, and removing links
            # midway would lower the bound. So the collapsed estimator chooses them first.
            _, field = fit_collapsed(counts, problem, run, progress_between(progress, 0, 0.1))
            problem = replace(problem, edges=field.edges)
            progress = progress_between(progress, 0.1, 1)
        return fit_variational(counts, problem, self.scale_precision, self.learn_alpha, run, progress)


def choose_estimator(name: str, learn_alpha: bool, scale_precision: bool) -> FieldEstimator:
    check_choice("estimator", name, list(ESTIMATORS))
    if name == "variational":
        return Variational(learn_alpha, scale_precision)
    if learn_alpha or not scale_precision:
        misplaced = "learn_alpha" if learn_alpha else "scale_precision=False"
        raise SettingError(
            f'{misplaced} belongs to the paper\'s estimator. Set estimator="variational", or leave it out.'
        )
    return Collapsed()
