"""How stable a fit's topics are: it is made again from other seeds."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from crosstopic.analysis.labels import CLEAR_MATCH, topic_overlap
from crosstopic.data.corpus import Counts
from crosstopic.errors import check_integer
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.tasks import Cache, run_tasks

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

STABLE = CLEAR_MATCH


@dataclass(frozen=True)
class ChanceOptions:
    """`n_shuffles` is here for old settings files, and has no effect: the tests shuffle without refits."""

    n_shuffles: int = 19
    n_seeds: int = 3

    def __post_init__(self) -> None:
        check_integer("The number of other seeds (n_seeds)", self.n_seeds, 1, 99)


@dataclass(frozen=True, eq=False)
class Chance:
    """stability: (topics,) from 0 to 1: each topic's mean overlap with its counterpart in the fits from other seeds."""

    stability: np.ndarray


@dataclass(frozen=True)
class _Original:
    """What a refit needs of the fit."""

    counts: Counts
    unfitted: "MTM"
    shared_terms: np.ndarray


def check_chance(
    model: "MTM",
    options: ChanceOptions | None = None,
    executor: Executor | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
    n_jobs: int | None = None,
) -> Chance:
    """Refit the model from other seeds. A `cache` must belong to this fit alone."""
    model._check_fitted()
    cache = {} if cache is None else cache
    overlaps: dict[int, Any] = {run: cache.get(f"seed-{run}") for run in range((options or ChanceOptions()).n_seeds)}
    unfitted = type(model)(**model.get_params() | {"n_jobs": n_jobs if executor is None else 1})
    original = _Original(model.counts_._bare(), unfitted, model.shared_terms_)
    missing = [run for run, overlap in overlaps.items() if overlap is None]
    for run, overlap in run_tasks(_refit, original, missing, executor, progress):
        overlaps[run] = cache[f"seed-{run}"] = overlap
    return Chance(np.mean(list(overlaps.values()), axis=0))


def _refit(original: _Original, run: int, progress: Progress | None = None) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment
    from sklearn.base import clone

    model, vocabulary = clone(original.unfitted), original.counts.vocabulary
    model.set_params(random_state=model.random_state + 1 + run).fit(original.counts, progress=progress)
    overlap = topic_overlap(original.shared_terms, vocabulary, model.shared_terms_, vocabulary)
    return overlap[linear_sum_assignment(overlap, maximize=True)]
