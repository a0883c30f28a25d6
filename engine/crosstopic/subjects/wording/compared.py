"""What is compared when corpora are said to be near or far: their wording of the topics, their use of them, or all."""

import numpy as np

from crosstopic.models.evidence import topic_counts, topic_usage, wording_rates
from crosstopic.models.mtm.model import MTM
from crosstopic.stats.distances import Rates
from crosstopic.stats.units import Cells

KINDS = {"wording": "In wording", "use": "In use of topics", "total": "In total"}


def whole_rates(model: MTM, kind: str, cells: Cells) -> Rates:
    """Over all topics: for "use" the columns are the topics, and for "total" the terms."""
    return Rates.of(topic_usage(model).words if kind == "use" else model.counts_.matrix, model.counts_.lengths, cells)


def rates_of(model: MTM, kind: str, cells: Cells) -> list[Rates]:
    """For each topic. For use and total, one more follows that holds all topics."""
    if kind == "wording":
        return [wording_rates(words, cells) for words in topic_counts(model)]
    whole = whole_rates(model, kind, cells)
    if kind == "use":
        return [*(whole.part(np.array([topic])) for topic in range(len(whole.common))), whole]
    parts = [Rates.of(words, model.counts_.lengths, cells) for words in topic_counts(model)]
    # A topic's words as a share of all words, weighted as in the whole.
    parts = [Rates(part.counts, part.sizes, part.common, whole.weights) for part in parts]
    return [*(part.part(np.flatnonzero(part.common * part.sizes.sum() >= 2)) for part in parts), whole]
