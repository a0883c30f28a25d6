"""How far apart corpora are: in their wording of the topics, in their use of them, and in total."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crosstopic.data.periods import Period
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.evidence import compared_cells, few_units, topic_usage
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import threads
from crosstopic.stats.distances import Distances, Rates, mean_over_topics, measure, topic_weights, under_shuffles
from crosstopic.stats.likeness import term_luck
from crosstopic.stats.shuffles import family_bounds, labellings
from crosstopic.stats.units import Cells
from crosstopic.subjects.time.distances import distances_by_period
from crosstopic.subjects.wording.compared import KINDS, rates_of


@dataclass(frozen=True)
class Measured:
    """The distances of one topic, or of all, with what shuffled labels give in their place.

    shuffled: (labellings, corpora, corpora). noise: (labellings, corpora). The real labelling comes first.
    thin: (corpora,) too little evidence. luck: see `term_luck`.
    """

    distances: Distances
    shuffled: np.ndarray
    noise: np.ndarray
    thin: np.ndarray
    luck: np.ndarray


def corpus_distances(
    model: MTM, topic: int | None = None, kind: str = "wording", period: Period | None = None
) -> pd.DataFrame:
    """How far apart each pair of corpora is, on a scale that does not depend on their sizes.

    Parameters
    ----------
    topic : int, optional
        One topic, or by default all together.
    kind : {"wording", "use", "total"}
        How they word the topics, how much they use them, or their words whatever the topic.
    period : {"day", "week", "month", "quarter", "year"} or int, optional
        Gives a row for each period in which both corpora have two units or more. An int is a number of years.

    Returns
    -------
    DataFrame
        first, second, distance, low, high, significant, thin, chance_high. The distance is 0 for two samples of one
        source, and can fall below that by chance. `thin` marks too little evidence, and `chance_high` is what shuffled
        labels reach. It is missing where a corpus has a single unit.
    """
    model.check_fitted()
    check_choice("kind", kind, list(KINDS))
    if len(model.corpora_) < 2:
        raise SettingError("Distances need at least two corpora. Add one, or group the documents by a column.")
    if topic is not None:
        model.check_topic(topic)
    if period is not None:
        return distances_by_period(model, topic, kind, period)
    row = -1 if topic is None else topic
    return pair_table(model, measured(model, kind)[row], _chance_reach(model, kind)[row])


def pair_table(model: MTM, part: Measured, reach: np.ndarray) -> pd.DataFrame:
    pairs = first, second = np.triu_indices(len(model.corpora_), 1)
    known = (part.distances.presence[first] > 0) & (part.distances.presence[second] > 0)
    values = (np.where(known, values[pairs], np.nan) for values in (part.distances.value, *part.distances.interval()))
    table = pair_names(model).assign(**dict(zip(["distance", "low", "high"], values, strict=True)))
    thin = part.thin[first] | part.thin[second]
    significant = ~thin & (table["distance"] > reach) & (table["low"] > 0)
    return table.assign(significant=significant, thin=thin, chance_high=np.where(thin, np.nan, reach))


def pair_names(model: MTM) -> pd.DataFrame:
    first, second = np.triu_indices(len(model.corpora_), 1)
    return pd.DataFrame({"first": pd.Index(model.corpora_)[first], "second": pd.Index(model.corpora_)[second]})


def distances_by_topic(model: MTM) -> pd.DataFrame:
    """`corpus_distances` in wording for every topic that has wordings, with a topic column."""
    parts = [corpus_distances(model, topic).assign(topic=topic) for topic in range(model.n_topics)]
    table = pd.concat(parts, ignore_index=True)
    return table[["topic", *table.columns[:-1]]]


def distances_of_each_kind(model: MTM) -> pd.DataFrame:
    """`corpus_distances` over all topics, with a kind column."""
    table = pd.concat([corpus_distances(model, None, kind).assign(kind=kind) for kind in KINDS], ignore_index=True)
    return table[["kind", *table.columns[:-1]]]


@remembered
def measured(model: MTM, kind: str) -> list[Measured]:
    """For each topic, and last for all together."""
    cells, usage = compared_cells(model), topic_usage(model)
    rates = rates_of(model, kind, cells)
    work = sum(part.counts.nnz + 10 * cells.n_groups * part.counts.shape[1] for part in rates)
    labels = labellings(cells.group, work)
    thin = usage.thin.T if kind == "wording" else [few_units(model)] * len(rates)
    with threads(model.n_jobs) as run:
        parts = run(lambda place: _measure(rates[place], cells, labels, thin[place]), range(len(rates)))
    return [*parts, _mean(parts[: model.n_topics])] if kind == "wording" else parts


def _measure(rates: Rates, cells: Cells, labels: np.ndarray, thin: np.ndarray) -> Measured:
    distances = measure(rates, cells)
    thin = thin | (distances.presence == 0)
    return Measured(distances, *under_shuffles(rates, cells, labels), thin, term_luck(rates, cells, ~thin))


def _mean(parts: list[Measured]) -> Measured:
    distances = [part.distances for part in parts]
    weights = topic_weights(distances)
    return Measured(
        mean_over_topics(distances),
        np.einsum("kab,klab->lab", weights, [part.shuffled for part in parts]),
        np.einsum("kaa,kla->la", weights, [part.noise for part in parts]),
        np.all([part.thin for part in parts], axis=0),
        np.einsum("kab,kab->ab", weights**2, [part.luck for part in parts]),
    )


@remembered
def _chance_reach(model: MTM, kind: str) -> np.ndarray:
    """(topics + 1, pairs) the distance that shuffled labels exceed, in any topic and pair, once in twenty."""
    parts = measured(model, kind)
    first, second = np.triu_indices(len(model.corpora_), 1)
    # A corpus that barely uses a topic is noisier there than shuffles make it, so each is measured against its noise.
    noise = np.stack([part.noise[:, first] + part.noise[:, second] + 1e-12 for part in parts], axis=1)
    shuffled = np.stack([part.shuffled[:, first, second] for part in parts], axis=1) / noise
    tested = np.array([~(part.thin[first] | part.thin[second]) for part in parts])
    return noise[0] * family_bounds(shuffled[1:], tested)
