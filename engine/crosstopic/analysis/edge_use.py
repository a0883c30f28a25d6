"""A word graph's edges in one corpus, and those that two corpora use differently."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from crosstopic.analysis.terms import corpus_place
from crosstopic.analysis.word_graph import documents_with_both, edge_table
from crosstopic.models.evidence import compared_cells
from crosstopic.stats.units import MIN_UNITS

if TYPE_CHECKING:
    from crosstopic.models.apm.model import APM
    from crosstopic.models.mtm.model import MTM

_SHUFFLES = 399


def edges_by_corpus(model: "MTM", apm: "APM", topic: int, corpora: Sequence[str]) -> pd.DataFrame:
    """A row for each edge of the topic and each of one or two corpora: source, target, corpus, rate, units, more.

    rate: the share of the corpus's part of the topic that holds both words.
    more: whether that is above the other's, beyond what shuffled units give for any edge but once in twenty.
    """
    edges, cells, weights = edge_table(apm, topic), compared_cells(model), apm.doc_topics_[:, topic]
    places = [corpus_place(model, corpus) for corpus in corpora]
    own = np.isin(cells.group, places)
    both = documents_with_both(apm, edges).tocsr()
    support, sizes = (
        cells.weighted_sums(both.multiply(weights[:, None]).tocsr())[own],
        cells.weighted_sums(weights)[own],
    )
    holds, sides = (cells.members @ both)[own] > 0, [cells.group[own] == place for place in places]
    rates = np.array([side @ support / max(sizes[side].sum(), 1e-12) for side in sides])
    units = np.array([side.astype(int) @ holds for side in sides])
    differs = np.zeros(len(edges), bool)
    if len(sides) == 2 and min(side.sum() for side in sides) >= MIN_UNITS and len(edges):
        differs = _differ(support, sizes, sides[0])
    more = differs & (rates == rates.max(axis=0)) & (units >= MIN_UNITS)
    parts = zip(corpora, rates, units, more, strict=True)
    tables = [edges[["source", "target"]].assign(corpus=name, rate=r, units=u, more=m) for name, r, u, m in parts]
    return pd.concat(tables, ignore_index=True)


def _differ(support: sparse.csr_matrix, sizes: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """(edges,) from (units, edges) support and (units,) weights in the topic."""
    random, rate = np.random.default_rng(0), np.ones(len(sizes)) @ support / sizes.sum()
    sides = [is_first, *(random.permutation(is_first) for _ in range(_SHUFFLES))]
    excess = np.array([side @ support - rate * (side @ sizes) for side in sides])
    scores = np.abs(excess) / np.maximum(excess.std(axis=0), 1e-12)
    return scores[0] > np.quantile(scores.max(axis=1), 0.95, method="higher")
