"""How stable a fit's topics are: it is made again from other seeds."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from crosstopic.data.corpus import Counts
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.tasks import Cache, run_tasks
from crosstopic.subjects.topics.labels import CLEAR_MATCH, topic_overlap

STABLE = CLEAR_MATCH


@dataclass(frozen=True)
class _Original:
    """What a refit needs of the fit."""

    counts: Counts
    unfitted: MTM
    shared_terms: np.ndarray


def check_stability(
    model: MTM,
    n_seeds: int = 3,
    executor: Executor | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
    n_jobs: int | None = None,
) -> np.ndarray:
    """(topics,) from 0 to 1: each topic's mean overlap with its counterpart in fits from other seeds.

    A `cache` must belong to this fit alone.
    """
    model.check_fitted()
    cache = {} if cache is None else cache
    overlaps: dict[int, Any] = {run: cache.get(f"seed-{run}") for run in range(n_seeds)}
    unfitted = type(model)(**model.get_params() | {"n_jobs": n_jobs if executor is None else 1})
    original = _Original(model.counts_.bare(), unfitted, model.shared_terms_)
    missing = [run for run, overlap in overlaps.items() if overlap is None]
    for run, overlap in run_tasks(_refit, original, missing, executor, progress):
        overlaps[run] = cache[f"seed-{run}"] = overlap
    return np.mean(list(overlaps.values()), axis=0)


def _refit(original: _Original, run: int, progress: Progress | None = None) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment
    from sklearn.base import clone

    model, vocabulary = clone(original.unfitted), original.counts.vocabulary
    model.set_params(random_state=model.random_state + 1 + run).fit(original.counts, progress=progress)
    overlap = topic_overlap(original.shared_terms, vocabulary, model.shared_terms_, vocabulary)
    return overlap[linear_sum_assignment(overlap, maximize=True)]
