"""Cross-validation of MTM and its baselines over the number of topics.

A point is one model at one K on one fold. Each is cached by itself, so a sweep resumes and extends.
"""

import json
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from crosstopic.data.corpus import Counts
from crosstopic.data.full_text import LEAST_DOCUMENTS
from crosstopic.data.matrices import holders
from crosstopic.errors import SettingError
from crosstopic.evaluation.coherence import exclusivity, npmi, top_words, umass
from crosstopic.evaluation.held_out import assign_folds, bound_score, completion_score, split_fold
from crosstopic.evaluation.options import DEFAULT_MODELS, SweepOptions
from crosstopic.models.estimator import as_counts, check_fit
from crosstopic.models.lda.model import LDA
from crosstopic.models.mtm.cost import COSTS
from crosstopic.models.mtm.model import MTM
from crosstopic.models.mtm.structure import adjacency
from crosstopic.models.topic_model import TopicModel, corpus_priors, default_alpha, relevant_terms
from crosstopic.runtime.progress import Progress, progress_between, stages
from crosstopic.runtime.tasks import Cache, run_tasks

CURVE_COLUMNS = ["model", "n_topics", "fold", "corpus", "perplexity"]
QUALITY_COLUMNS = ["npmi", "umass", "exclusivity"]

_COST = {"lda": 0.5, "mtm": 0.5, "mtm-no-edges": 0.5, "mtm-bg": 1.0, "lda-per-corpus": 0.5}  # in whole MTM fits
_SCORING_SECONDS = 0.15
_OUTLINED = 3000  # documents


@dataclass(frozen=True)
class Sweep:
    """What is compared. `template` is the unfitted MTM whose settings and seed every model gets, at each K."""

    options: SweepOptions
    template: MTM

    @property
    def estimator(self) -> str:
        return self.options.estimator or self.template.estimator

    def unfitted(self, name: str, n_topics: int) -> LDA | MTM:
        settings = self.template.get_params() | {"n_topics": n_topics}
        if self.estimator != self.template.estimator:  # the paper's own settings belong to its estimator
            settings |= {"estimator": self.estimator, "learn_alpha": False, "scale_precision": True}
        if name.startswith("lda"):
            shared = {key: value for key, value in settings.items() if key in LDA().get_params()}
            return LDA(per_corpus=name == "lda-per-corpus", **shared)
        if name == "mtm-bg":
            settings["n_background"] += 1
        if name == "mtm-no-edges":
            settings["structure"] = "none"
        return MTM(**settings)

    def families(self) -> list[list[str]]:
        """The models that grow from one pooled LDA, and so are fitted in one task."""
        families: dict[Any, list[str]] = {}
        for name in self.options.models:
            background = getattr(self.unfitted(name, 1), "n_background", 0)
            families.setdefault(name if name == "lda-per-corpus" else background, []).append(name)
        return list(families.values())

    def point_name(self, model: str, n_topics: int, fold: int) -> str:
        how = f"{self.estimator}-{self.options.measure}-seed{self.template.random_state}"
        return f"{model}-k{n_topics}-fold{fold}of{self.options.folds}-{how}"


@dataclass(frozen=True)
class _Trial:
    """Some models of one family, at one K on one fold."""

    sweep: Sweep
    models: tuple[str, ...]
    n_topics: int
    fold: int


def perplexity_curve(
    counts: Counts,
    n_topics: Iterable[int] = (3, 5, 10),
    folds: int = 5,
    *,
    models: Iterable[str] = DEFAULT_MODELS,
    measure: str = "completion",
    estimator: str | None = None,
    coherence: bool = False,
    random_state: int = 0,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    like: MTM | None = None,
) -> pd.DataFrame:
    """Held-out perplexity of each model at each number of topics, by cross-validation stratified by corpus.

    A unit is held out whole.

    models: any of "mtm", "mtm-bg" (one more background topic), "lda", "lda-per-corpus" and
        "mtm-no-edges" (the paper's LDA-idv). All get the same folds, vocabulary and fold-in.
    measure: "completion" scores half of each document given the other half; "bound" is the paper's.
    estimator: "collapsed", or the paper's "variational", for MTM and LDA alike. By default that of `like`.
    like: the MTM that you mean to fit. Its structure, background topics and prior are used at every K.
    coherence: adds each fit's npmi, umass and exclusivity, on its row for all corpora.
    executor: runs the fits, on other processes or machines. The result is the same without it.

    Returns model, n_topics, fold, corpus and perplexity. corpus is missing on the rows for all corpora together.
    """
    settings: dict[str, Any] = {"n_topics": n_topics, "models": models}  # SweepOptions makes tuples of them
    options = SweepOptions(folds=folds, measure=measure, estimator=estimator, **settings)
    if like is not None and not (isinstance(like, MTM) and isinstance(like.doc_topic_prior, Real | None)):
        raise SettingError("like must be an MTM with one doc_topic_prior for all corpora, which LDA can share.")
    template = clone(like or MTM()).set_params(random_state=random_state, n_jobs=n_jobs)
    points = run_sweep(as_counts(counts), Sweep(options, template), executor=executor, progress=progress)
    return points if coherence else points[CURVE_COLUMNS]


def run_sweep(
    counts: Counts,
    sweep: Sweep,
    cache: Cache | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The table of `perplexity_curve`, coherence included.

    `cache` must belong to these counts and this template alone. Points that it holds are not fitted again.
    """
    check_sweep(counts, sweep)
    cache = {} if cache is None else cache
    if executor is not None and sweep.template.n_jobs is None:  # the executor already spreads the work over the cores
        sweep = replace(sweep, template=clone(sweep.template).set_params(n_jobs=1))
    points: dict[str, pd.DataFrame] = {}  # held here too, since a cache may evict one before the sweep ends
    cached_points(sweep, cache, points)
    for trial, scored in run_tasks(_run_trial, counts.bare(), _missing(sweep, points), executor, progress):
        for model, point in scored.items():
            name = sweep.point_name(model, trial.n_topics, trial.fold)
            cache[name] = points[name] = point
    table = cached_points(sweep, points)
    table.attrs["alpha"] = _alpha(sweep, counts)
    return table


def check_sweep(counts: Counts, sweep: Sweep) -> None:
    """Refuse a sweep that would fail part of the way through."""
    options = sweep.options
    check_fit(counts, 1, sweep.template.random_state)
    adjacency(sweep.template.structure, counts.corpora)
    folds = assign_folds(counts, options.folds, sweep.template.random_state)[counts.lengths > 0]
    most = (
        len(folds) - np.bincount(folds[folds >= 0]).max() - sweep.template.n_background - ("mtm-bg" in options.models)
    )
    if max(options.n_topics) > most:
        raise SettingError(
            f"The numbers of topics (n_topics) go up to {max(options.n_topics)}, but each fold trains on too few "
            f"documents for more than {most}. Try smaller numbers, or add documents."
        )


def cached_points(sweep: Sweep, cache: Cache, seen: dict[str, pd.DataFrame] | None = None) -> pd.DataFrame:
    """The rows of `run_sweep` that have finished so far. A caller that polls keeps `seen`, to read each point once."""
    seen, options = {} if seen is None else seen, sweep.options
    names = [sweep.point_name(*point) for point in product(options.models, options.n_topics, range(options.folds))]
    seen |= {name: point for name in names if name not in seen and (point := cache.get(name)) is not None}
    points = [seen[name] for name in names if name in seen]
    if not points:
        return pd.DataFrame(columns=CURVE_COLUMNS + QUALITY_COLUMNS)
    table = pd.concat(points, ignore_index=True).astype({"model": "str", "corpus": "str"})
    # For axis titles and the methods text.
    table.attrs = {"measure": options.measure, "estimator": sweep.estimator}
    table.attrs |= {
        name: value for point in points for name, value in point.attrs.items() if name.startswith("outline")
    }
    table.attrs["structure"] = sweep.template.structure if isinstance(sweep.template.structure, str) else "custom"
    return table


def estimate_seconds(counts: Counts, sweep: Sweep, cache: Cache) -> float:
    """Roughly how long the points that are not cached will take on this machine."""
    training = 1 - 1 / sweep.options.folds
    return sum(
        _SCORING_SECONDS + training * _COST[model] * COSTS[sweep.estimator](counts, trial.n_topics).seconds
        for trial in _missing(sweep, cache)
        for model in trial.models
    )


def _missing(sweep: Sweep, cache: Cache) -> list[_Trial]:
    """Fold by fold, so that whole curves show early and later folds only steady them."""
    trials = []
    for fold, k, family in product(range(sweep.options.folds), sweep.options.n_topics, sweep.families()):
        if models := tuple(model for model in family if cache.get(sweep.point_name(model, k, fold)) is None):
            trials.append(_Trial(sweep, models, k, fold))
    return trials


def _run_trial(counts: Counts, trial: _Trial, progress: Progress | None = None) -> dict[str, pd.DataFrame]:
    train, test = split_fold(counts, trial.fold, trial.sweep.options.folds, trial.sweep.template.random_state)
    fitted = _fit_family(train, trial, progress)
    return {name: _score(name, model, train, test, trial) for name, model in fitted.items()}


def _fit_family(train: Counts, trial: _Trial, progress: Progress | None) -> dict[str, TopicModel]:
    models = {name: trial.sweep.unfitted(name, trial.n_topics) for name in trial.models}
    starts = [model.unfitted_start() for model in models.values() if isinstance(model, MTM)]
    start = starts[0].fit(train, progress=progress_between(progress, 0, 0.4)) if starts else None
    fitted: dict[str, TopicModel] = {}
    for (name, model), part in zip(models.items(), stages(progress_between(progress, 0.4), len(models)), strict=True):
        if isinstance(model, MTM):
            fitted[name] = model.fit(train, start=start, progress=part)
        elif start is not None and start.get_params() == model.get_params():
            fitted[name] = start
        else:
            fitted[name] = model.fit(train, progress=part)
    return fitted


def _alpha(sweep: Sweep, counts: Counts) -> float:
    default = default_alpha(counts, sweep.estimator)
    return float(corpus_priors(sweep.template.doc_topic_prior, default, [""])[0])


def _score(name: str, model: TopicModel, train: Counts, test: Counts, trial: _Trial) -> pd.DataFrame:
    sweep = trial.sweep
    topics = model.topic_terms_[pd.Index(model.corpora_).get_indexer(test.corpora)]  # one of few units may be missing
    if sweep.options.measure == "bound":
        score = bound_score(topics, test, _alpha(sweep, train))
    else:
        score = completion_score(topics, test, sweep.template.random_state, _alpha(sweep, train))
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
        if trial.fold == 0:
            point.attrs[f"outline {name} {trial.n_topics}"] = _outline(model, train)
    return point


def _outline(model: TopicModel, train: Counts) -> str:
    """Each topic's leading terms, and the main topic of some documents. As JSON, which pandas need not copy."""
    spread, rows = holders(train.matrix), np.flatnonzero(train.lengths)
    leading = [terms[spread[terms] >= LEAST_DOCUMENTS][:2] for terms in relevant_terms(model, 8)]
    labels = [", ".join(model.vocabulary_[term] for term in terms) for terms in leading]
    return json.dumps([labels, model.doc_topics_[rows[:: 1 + len(rows) // _OUTLINED]].argmax(axis=1).tolist()])
