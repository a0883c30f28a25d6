"""Check a fit against chance: refit it with shuffled corpus labels, and from other seeds."""

from concurrent.futures import Executor
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from crosstopic.analysis.labels import CLEAR_MATCH, topic_overlap
from crosstopic.data.corpus import Counts
from crosstopic.errors import check_integer
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.tasks import Cache, run_tasks

if TYPE_CHECKING:
    from crosstopic.models.lda.model import LDA
    from crosstopic.models.mtm.model import MTM

KINDS = ("posterior", "field")
STABLE = CLEAR_MATCH
_LEVEL = 0.05


@dataclass(frozen=True)
class ChanceOptions:
    """How many refits to make. Nineteen shuffles are the fewest that can show a result at the 5% level."""

    n_shuffles: int = 19
    n_seeds: int = 3

    def __post_init__(self) -> None:
        check_integer("The number of shuffles (n_shuffles)", self.n_shuffles, 19, 999)
        check_integer("The number of other seeds (n_seeds)", self.n_seeds, 1, 99)


@dataclass(frozen=True, eq=False)
class Chance:
    """What the refits gave.

    shuffled: (shuffles, kinds, topics + 1, pairs) the `pair_statistics` of each fit to shuffled labels.
    stability: (topics,) from 0 to 1: each topic's mean overlap with its counterpart in the fits from other seeds.
    """

    shuffled: np.ndarray
    stability: np.ndarray


@dataclass(frozen=True)
class _Original:
    """What a refit needs of the fit. It leaves the texts out, since it may travel to other machines."""

    counts: Counts
    settings: dict[str, Any]
    shared_terms: np.ndarray
    start: "LDA | None"


def check_chance(
    model: "MTM",
    options: ChanceOptions | None = None,
    executor: Executor | None = None,
    cache: Cache | None = None,
    progress: Progress | None = None,
    n_jobs: int | None = None,
) -> Chance:
    """Refit the model with shuffled labels and from other seeds. A `cache` must belong to this fit alone."""
    model._check_fitted()
    options = options or ChanceOptions()
    cache = {} if cache is None else cache
    shuffles = [f"shuffle-{number}" for number in range(options.n_shuffles if len(model.corpora_) > 1 else 0)]
    seeds = [f"seed-{number}" for number in range(options.n_seeds)]
    results: dict[str, Any] = {name: cache.get(name) for name in shuffles + seeds}
    if missing := [name for name, result in results.items() if result is None]:
        original = _original(model, bool(set(missing) & set(shuffles)), n_jobs, progress_between(progress, 0, 0.05))
        if executor is not None:
            original.settings["n_jobs"] = 1
        for name, result in run_tasks(_refit, original, missing, executor, progress_between(progress, 0.05, 1)):
            results[name] = cache[name] = result
    return Chance(np.array([results[name] for name in shuffles]), np.mean([results[name] for name in seeds], axis=0))


def _original(model: "MTM", with_start: bool, n_jobs: int | None, progress: Progress) -> _Original:

    source = model.counts_
    counts = Counts(source.matrix, source.vocabulary, source.documents[["id", "corpus"]])
    start = None
    if with_start:  # pooled LDA never sees the labels, so one start serves every shuffle
        start = model._unfitted_start().set_params(n_jobs=n_jobs)
        start.fit(counts, progress=progress)
    return _Original(counts, model.get_params() | {"n_jobs": n_jobs}, model.shared_terms_, start)


def _refit(original: _Original, name: str, progress: Progress | None = None) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment

    from crosstopic.models.mtm.model import MTM

    kind, number = name.split("-")
    counts, model = original.counts, MTM(**original.settings)
    if kind == "seed":
        model.set_params(random_state=model.random_state + 1 + int(number)).fit(counts, progress=progress)
    else:
        labels = np.random.default_rng([model.random_state, int(number)]).permutation(counts.documents["corpus"])
        model.fit(counts.relabel(labels), start=original.start, progress=progress)
    overlap = topic_overlap(original.shared_terms, counts.vocabulary, model.shared_terms_, counts.vocabulary)
    if kind == "seed":
        return overlap[linear_sum_assignment(overlap, maximize=True)]
    _, counterparts = linear_sum_assignment(overlap[: model.n_topics, : model.n_topics], maximize=True)
    return pair_statistics(model)[:, [*counterparts, -1]]


def pair_statistics(model: "MTM") -> np.ndarray:
    """(kinds, topics + 1, pairs) the correlation of each pair of corpora, in each topic and last over all topics.

    Two corpora have no correlation to speak of. For them it holds the share of a topic's words that would have
    to change for their wordings to agree (the total variation distance).
    """
    if len(model.corpora_) == 2:
        first, second = model.topic_terms_[:, : model.n_topics]
        distances = np.abs(first - second).sum(axis=1) / 2
        overall = np.average(distances, weights=model.topic_tokens_[:, : model.n_topics].sum(axis=0) + 1e-9)
        return np.append(distances, overall)[None, :, None]
    pairs = np.triu_indices(len(model.corpora_), 1)
    topics = [*range(model.n_topics), None]
    return np.array([[model.correlation(topic, kind).to_numpy()[pairs] for topic in topics] for kind in KINDS])


def chance_range(observed: np.ndarray, shuffled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (topics, pairs) bounds that chance reaches, given (shuffles, topics, pairs) values under shuffled labels.

    This is Westfall and Young's maximum test. If the labels mean nothing, at most one check in twenty finds any
    cell of any topic outside its bounds. For that to be exact, the real fit must be treated like one more shuffle.
    """
    fits = np.concatenate([observed[None], shuffled])
    centre = np.median(fits, axis=0)
    gaps = np.abs(fits - centre)
    scale = np.maximum(np.median(np.sqrt((gaps**2).mean(axis=2)), axis=0), 1e-6)[:, None]
    extremes = np.sort((gaps[1:] / scale).max(axis=(1, 2)))
    reach = extremes[-int(_LEVEL * len(fits))] * scale
    return centre - reach, centre + reach


def correlation_range(observed: np.ndarray, shuffled: np.ndarray, n_terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`chance_range`, widened to what unrelated corpora reach. `n_terms` is (topics,) the terms behind each row.

    Shuffling removes every difference between corpora, and with it two things that unrelated corpora do show.
    Their shared doubt about a topic's mean lifts all its posterior correlations, so a pair must also stand out from
    the topic's median pair. And departures on a limited number of terms correlate by luck, so it must do that by
    more than Fisher's sampling error, with Bonferroni's correction for the pairs.
    """
    low, high = chance_range(observed, shuffled)
    level = np.arctanh(np.median(observed, axis=1, keepdims=True).clip(-0.999, 0.999))
    luck = NormalDist().inv_cdf(1 - _LEVEL / 2 / observed.shape[1]) / np.sqrt(np.maximum(n_terms - 3, 1))[:, None]
    return np.minimum(low, np.tanh(level - luck)), np.maximum(high, np.tanh(level.clip(0) + luck))
