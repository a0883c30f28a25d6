"""The topics that go together in documents."""

import networkx as nx
import numpy as np
import pandas as pd

from crosstopic.models.evidence import cells_of, topic_usage
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.stats.shares import Z_95
from crosstopic.stats.together import meetings
from crosstopic.stats.units import MIN_UNITS
from crosstopic.subjects.terms.tables import corpus_place
from crosstopic.subjects.topics.labels import topic_labels

_NOTABLE_LIFT = 1.25


def topic_network(model: MTM, corpus: str | None = None) -> nx.Graph:
    """Topics, linked where they share documents clearly more than independent topics would. In all corpora, or one.

    Nodes are topic numbers, with a `label` and a `share` of the words. An edge's `weight` is how many times more the
    two meet, from `low` to `high`, and `units` is how many hold both. Fewer than four topics can have no links.
    """
    links, graph = topic_links(model, corpus), nx.Graph()
    words = model.topic_tokens_.sum(axis=0) if corpus is None else model.topic_tokens_[corpus_place(model, corpus)]
    for topic, label in enumerate(topic_labels(model)):
        graph.add_node(topic, label=label, share=float(words[topic] / words.sum()))
    graph.add_edges_from((link.pop("first"), link.pop("second"), link) for link in links.to_dict("records"))
    return graph


@remembered
def topic_links(model: MTM, corpus: str | None) -> pd.DataFrame:
    """first, second, weight, low, high and units. All pairs together have a 5% chance of a false link."""
    groups = list(range(len(model.corpora_))) if corpus is None else [corpus_place(model, corpus)]
    words, n_topics = topic_usage(model).words, len(model.shared_terms_)
    found = meetings(words, cells_of(model), groups, np.maximum(model.counts_.lengths, 1))
    n_pairs = max(n_topics * (n_topics - 1) / 2, 1)
    low, high = found.lift - Z_95 * found.error, found.lift + Z_95 * found.error
    linked = (found.p_value < 0.05 / n_pairs) & (found.lift > _NOTABLE_LIFT) & (found.units >= MIN_UNITS)
    columns = {"weight": found.lift, "low": low, "high": high, "units": found.units.astype(int)}
    table = pd.DataFrame(np.argwhere(linked), columns=["first", "second"])
    table = table.assign(**{name: values[linked] for name, values in columns.items()})
    return table.sort_values("low", ascending=False, ignore_index=True)
