"""How far apart corpora are: in their wording of the topics, in their use of them, and in total."""

import numpy as np
import pandas as pd

from crosstopic.data.periods import Period
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.comparison import KINDS, Compared, compared
from crosstopic.models.mtm.model import MTM
from crosstopic.subjects.time.distances import distances_by_period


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
        first, second, distance, low, high, significant, thin. The distance is 0 for two samples of one source. `thin`
        marks too little text to tell, and the numbers are then missing. With a period they are given all the same.
        An estimate can fall below 0 by chance, but in wording without a period it stops there.
    """
    model.check_fitted()
    check_choice("kind", kind, list(KINDS))
    if len(model.corpora_) < 2:
        raise SettingError("Distances need at least two corpora. Add one, or group the documents by a column.")
    if topic is not None:
        model.check_topic(topic)
    if period is not None:
        return distances_by_period(model, topic, kind, period)
    return pair_table(model, compared(model, topic, kind))


def pair_table(model: MTM, found: Compared) -> pd.DataFrame:
    pairs = first, second = np.triu_indices(len(model.corpora_), 1)
    names = {"first": pd.Index(model.corpora_)[first], "second": pd.Index(model.corpora_)[second]}
    return pd.DataFrame(names | {name: values[pairs] for name, values in vars(found).items()})


def distances_by_topic(model: MTM) -> pd.DataFrame:
    """`corpus_distances` in wording for every topic that has wordings, with a topic column."""
    parts = [corpus_distances(model, topic).assign(topic=topic) for topic in range(model.n_topics)]
    table = pd.concat(parts, ignore_index=True)
    return table[["topic", *table.columns[:-1]]]


def distances_of_each_kind(model: MTM) -> pd.DataFrame:
    """`corpus_distances` over all topics, with a kind column."""
    table = pd.concat([corpus_distances(model, None, kind).assign(kind=kind) for kind in KINDS], ignore_index=True)
    return table[["kind", *table.columns[:-1]]]
