"""Cross-validation of MTM and its baselines over the number of topics.

A point is one model at one K on one fold. Each is cached by itself, so a sweep resumes and extends.
"""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.corpus import Counts
from crosstopic.errors import SettingError
from crosstopic.estimator import check_fit
from crosstopic.evaluation.coherence import exclusivity, npmi, top_words, umass
from crosstopic.evaluation.held_out import bound_score, completion_score
from crosstopic.evaluation.options import DEFAULT_MODELS, SweepOptions
from crosstopic.evaluation.splits import assign_folds, split_fold
from crosstopic.lda import LDA
from crosstopic.lda.topic_model import DEFAULT_ALPHA, TopicModel
from crosstopic.mtm import MTM
from crosstopic.mtm.cost import estimate_cost
from crosstopic.progress import Progress, span
from crosstopic.tasks import Cache, run_tasks

CURVE_COLUMNS = ["model", "n_topics", "fold", "corpus", "perplexity"]
QUALITY_COLUMNS = ["npmi", "umass", "exclusivity"]

# Models of one family grow from the same pooled LDA fit, so they are fitted in one task.
_FAMILIES = (("lda", "mtm", "mtm-no-edges"), ("mtm-bg",), ("lda-per-corpus",))
_COST = {"lda": 0.5, "mtm": 0.5, "mtm-no-edges": 0.5, "mtm-bg": 1.0, "lda-per-corpus": 0.5}  # in whole MTM fits
_SCORING_SECONDS = 0.15


@dataclass(frozen=True)
class _Trial:
    """Some models of one family, at one K on one fold."""

    models: tuple[str, ...]
    n_topics: int
    fold: int
    options: SweepOptions
    seed: int
    n_jobs: int | None = None

    def point_name(self, model: str) -> str:
        how = f"{self.options.estimator}-{self.options.measure}-seed{self.seed}"
        return f"{model}-k{self.n_topics}-fold{self.fold}of{self.options.folds}-{how}"


def perplexity_curve(
    counts: Counts,
    n_topics: Iterable[int] = (3, 5, 10),
    folds: int = 5,
    *,
    models: Iterable[str] = DEFAULT_MODELS,
    measure: str = "completion",
    estimator: str = "collapsed",
    coherence: bool = False,
    random_state: int = 0,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Held-out perplexity of each model at each number of topics, by cross-validation stratified by corpus.

    models: any of "mtm", "mtm-bg" (one background topic on top of n_topics), "lda", "lda-per-corpus" and
        "mtm-no-edges" (the paper's LDA-idv). All get the same folds, vocabulary and fold-in.
    measure: "completion" scores half of each document given the other half; "bound" is the paper's.
    estimator: "collapsed", or the paper's "variational", for MTM and LDA alike.
    coherence: adds each fit's npmi, umass and exclusivity, on its row for all corpora.
    executor: runs the fits, on other processes or machines. The result is the same without it.

    Returns model, n_topics, fold, corpus and perplexity. corpus is missing on the rows for all corpora together.
    """
    settings: dict[str, Any] = {"n_topics": n_topics, "models": models}  # SweepOptions makes tuples of them
    options = SweepOptions(folds=folds, measure=measure, estimator=estimator, **settings)
    points = run_sweep(counts, options, random_state, executor=executor, progress=progress, n_jobs=n_jobs)
    return points if coherence else points[CURVE_COLUMNS]


def run_sweep(
    counts: Counts,
    options: SweepOptions,
    seed: int = 0,
    cache: Cache | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """The table of `perplexity_curve`, coherence included.

    `cache` must belong to these counts alone. Points that it holds are not fitted again.
    """
    check_sweep(counts, options, seed)
    cache = {} if cache is None else cache
    if executor is not None and n_jobs is None:
        n_jobs = 1  # the executor already spreads the work over the cores
    points: dict[str, pd.DataFrame] = {}  # held here too, since a cache may evict one before the sweep ends
    cached_points(options, seed, cache, points)
    trials = [replace(trial, n_jobs=n_jobs) for trial in _missing(options, seed, points)]
    bare = Counts(counts.matrix, counts.vocabulary, counts.documents[["id", "corpus"]])
    for trial, scored in run_tasks(_run_trial, bare, trials, executor, progress):
        for model, point in scored.items():
            cache[trial.point_name(model)] = points[trial.point_name(model)] = point
    return cached_points(options, seed, points)


def check_sweep(counts: Counts, options: SweepOptions, seed: int = 0) -> None:
    """Refuse a sweep that would fail part of the way through."""
    check_fit(counts, 1, seed)
    folds = assign_folds(counts, options.folds, seed)[counts.lengths > 0]
    most = len(folds) - np.bincount(folds).max() - ("mtm-bg" in options.models)
    if max(options.n_topics) > most:
        raise SettingError(
            f"The numbers of topics (n_topics) go up to {max(options.n_topics)}, but each fold trains on too few "
            f"documents for more than {most}. Try smaller numbers, or add documents."
        )


def cached_points(
    options: SweepOptions, seed: int, cache: Cache, seen: dict[str, pd.DataFrame] | None = None
) -> pd.DataFrame:
    """The rows of `run_sweep` that have finished so far. A caller that polls keeps `seen`, to read each point once."""
    seen = {} if seen is None else seen
    names = _names(options, seed)
    seen |= {name: point for name in names if name not in seen and (point := cache.get(name)) is not None}
    points = [seen[name] for name in names if name in seen]
    if not points:
        return pd.DataFrame(columns=CURVE_COLUMNS + QUALITY_COLUMNS)
    table = pd.concat(points, ignore_index=True).astype({"model": "str", "corpus": "str"})
    table.attrs = {"measure": options.measure, "estimator": options.estimator}  # for axis titles and the methods
    return table


def estimate_seconds(counts: Counts, options: SweepOptions, seed: int, cache: Cache) -> float:
    """Roughly how long the points that are not cached will take on this machine."""
    whole = {k: estimate_cost(counts, k, options.estimator).seconds for k in options.n_topics}
    points = [(model, trial.n_topics) for trial in _missing(options, seed, cache) for model in trial.models]
    return sum(_SCORING_SECONDS + (1 - 1 / options.folds) * _COST[model] * whole[k] for model, k in points)


def _names(options: SweepOptions, seed: int) -> list[str]:
    grid = product(options.models, options.n_topics, range(options.folds))
    return [_Trial((), k, fold, options, seed).point_name(model) for model, k, fold in grid]


def _missing(options: SweepOptions, seed: int, cache: Cache) -> list[_Trial]:
    """Fold by fold, so that whole curves show early and later folds only steady them."""
    trials = []
    for fold, k, family in product(range(options.folds), options.n_topics, _FAMILIES):
        trial = _Trial((), k, fold, options, seed)
        if models := tuple(m for m in family if m in options.models and cache.get(trial.point_name(m)) is None):
            trials.append(replace(trial, models=models))
    return trials


def _run_trial(counts: Counts, trial: _Trial, progress: Progress | None = None) -> dict[str, pd.DataFrame]:
    train, test = split_fold(counts, trial.fold, trial.options.folds, trial.seed)
    fitted = _fit_family(train, trial, progress)
    return {name: _score(name, model, train, test, trial) for name, model in fitted.items()}


def _fit_family(train: Counts, trial: _Trial, progress: Progress | None) -> dict[str, TopicModel]:
    estimator, k = trial.options.estimator, trial.n_topics
    common: dict[str, Any] = {"random_state": trial.seed, "n_jobs": trial.n_jobs}
    if trial.models == ("lda-per-corpus",):
        return {"lda-per-corpus": LDA(k, per_corpus=True, estimator=estimator, **common).fit(train, progress=progress)}
    n_background = int(trial.models == ("mtm-bg",))
    start = LDA(k + n_background, **common).fit(train, progress=span(progress, 0, 0.4))
    fitted: dict[str, TopicModel] = {}
    share = 0.6 / len(trial.models)
    for done, name in enumerate(trial.models):
        part = span(progress, 0.4 + done * share, 0.4 + (done + 1) * share)
        if name != "lda":
            structure = "none" if name == "mtm-no-edges" else "dense"
            model = MTM(k, estimator=estimator, structure=structure, n_background=n_background, **common)
            fitted[name] = model.fit(train, start=start, progress=part)
        elif estimator == "collapsed":
            fitted[name] = start
        else:
            fitted[name] = LDA(k, estimator=estimator, **common).fit(train, progress=part)
    return fitted


def _score(name: str, model: TopicModel, train: Counts, test: Counts, trial: _Trial) -> pd.DataFrame:
    alpha = DEFAULT_ALPHA[trial.options.estimator]
    if trial.options.measure == "bound":
        score = bound_score(model.topic_terms_, test, alpha)
    else:
        score = completion_score(model.topic_terms_, test, trial.seed, alpha)
    point = pd.DataFrame(
        {"model": name, "n_topics": trial.n_topics, "fold": trial.fold, "corpus": [None, *test.corpora]}
    )
    point["perplexity"] = [score.perplexity, *score.corpus_perplexity]
    point[QUALITY_COLUMNS] = np.nan
    if name != "lda-per-corpus":  # whose topic k is another topic in each corpus
        topics = model.shared_terms_[: trial.n_topics]
        words = top_words(topics)
        quality = npmi(train.matrix, words), umass(train.matrix, words), exclusivity(topics)
        point.loc[0, QUALITY_COLUMNS] = [float(np.mean(scores)) for scores in quality]
    return point
