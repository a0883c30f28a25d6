"""How far apart a fit's corpora are: in their wording of the topics, in their use of them, or in all their words."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from crosstopic.models.evidence import (
    THIN_WORDS,
    compared_cells,
    compared_counts,
    few_units,
    topic_counts,
    topic_mixes,
    topic_usage,
    wording_rates,
)
from crosstopic.models.topic_model import TopicModel
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import serial_algebra, threads
from crosstopic.stats.distances import Distances, Rates, mean_over_topics, measure
from crosstopic.stats.units import Cells, membership

KINDS = {"wording": "In wording", "use": "In use of topics", "total": "In total"}


# Holding the mix fixed leaves a leak of about 0.001, which 30,000 documents would prove. This still rounds to 1.00.
_LEAST_WORDING = 0.01


@dataclass(frozen=True)
class Compared:
    """(corpora, corpora) each pair's distance with its 95% interval, and its verdict.

    thin: there is too little text to tell, or none that the two have in common. The numbers are then missing.
    """

    distance: np.ndarray
    low: np.ndarray
    high: np.ndarray
    significant: np.ndarray
    thin: np.ndarray


def compared(model: TopicModel, topic: int | None, kind: str = "wording") -> Compared:
    """Of one topic, or of all together."""
    if kind == "wording" or topic is not None:
        return _by_topic(model, kind)[-1 if topic is None else topic]
    return _whole(model, kind)


@remembered
def _whole(model: TopicModel, kind: str) -> Compared:
    cells = compared_cells(model)
    with serial_algebra:
        return _judged([measure(whole_rates(model, kind, cells), cells)], [_either(few_units(model))])[0]


@remembered
def _by_topic(model: TopicModel, kind: str) -> list[Compared]:
    """In wording, one more follows for all topics together."""
    cells, usage, few = compared_cells(model), topic_usage(model), _either(few_units(model))
    with threads(model.n_jobs) as run:
        parts = run(lambda rates: measure(rates(), cells), rates_of(model, kind, cells)[: len(usage.thin.T)])
    if kind != "wording":
        return _judged(parts, [few] * len(parts))
    said = (membership(cells.group, cells.n_groups) @ cells.members @ compared_counts(model).matrix > 0).astype(
        np.int32
    )
    no_common_term = (said @ said.T).toarray() == 0
    # Over all topics, a pair rests on the words of the topics that both use.
    used = model.topic_tokens_[:, : model.n_topics] * (usage.units[:, : model.n_topics] > 1)
    no_common_topic = np.minimum(used[:, None], used).sum(axis=2) < THIN_WORDS
    overall = _judged(
        [mean_over_topics(parts[: model.n_topics])], [few | no_common_topic | no_common_term], is_wording=True
    )
    return _judged(parts, [_either(thin) | no_common_term for thin in usage.thin.T], is_wording=True) + overall


def _judged(parts: list[Distances], thin: list[np.ndarray], is_wording: bool = False) -> list[Compared]:
    """All pairs of all parts are one family of tests. A wording stops at 0, so that no correlation exceeds 1."""
    thin = [own | _either(part.presence == 0) for part, own in zip(parts, thin, strict=True)]
    n_tests, judged = max(int(np.triu(~np.array(thin), 1).sum()), 1), []
    for part, own in zip(parts, thin, strict=True):
        values = np.maximum([part.value, *part.interval()], 0 if is_wording else -np.inf)
        # Rounding would make a pair's two cells differ in the last digit.
        distance, low, high = np.where(own, np.nan, (values + values.swapaxes(1, 2)) / 2)
        judged.append(
            Compared(distance, low, high, part.are_apart(n_tests) & (distance > _LEAST_WORDING * is_wording), own)
        )
    return judged


def _either(flags: np.ndarray) -> np.ndarray:
    return flags[:, None] | flags


def whole_rates(model: TopicModel, kind: str, cells: Cells) -> Rates:
    """Over all topics: for "use" the columns are the topics, and for "total" the terms."""
    counts = topic_usage(model).words if kind == "use" else compared_counts(model).matrix
    return Rates.of(counts, model.counts_.lengths, cells)


def rates_of(model: TopicModel, kind: str, cells: Cells) -> list[Callable[[], Rates]]:
    """For each topic, what makes them, as all at once can fill a gigabyte. For use and total, one more has all."""
    if kind == "wording":
        return [partial(wording_rates, words, cells, topic_mixes(model)) for words in topic_counts(model)]
    whole = whole_rates(model, kind, cells)
    if kind == "use":
        return [*(partial(whole.part, np.array([topic])) for topic in range(len(whole.common))), lambda: whole]

    def in_total(words: sparse.csr_matrix) -> Rates:
        """A topic's words as a share of all words, weighted as in the whole."""
        part = replace(Rates.of(words, model.counts_.lengths, cells), weights=whole.weights)
        return part.part(np.flatnonzero(part.common * part.sizes.sum() >= 2))

    return [*(partial(in_total, words) for words in topic_counts(model)), lambda: whole]
