"""How much each corpus uses each topic, with intervals that treat its documents as a sample."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse, special

from crosstopic.analysis.chance import Chance
from crosstopic.analysis.labels import is_background, key_terms, topic_labels
from crosstopic.errors import InputError
from crosstopic.models.evidence import THIN_DOCUMENTS, per_fit, topic_usage
from crosstopic.stats.attribution import membership
from crosstopic.stats.distinctive import wilson

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM


def share_sums(words: np.ndarray, lengths: np.ndarray, members: sparse.csr_matrix) -> np.ndarray:
    """(6, groups, topics) the sums over each group's documents that `share_interval` needs."""
    n = lengths[:, None].astype(float)
    return np.array(np.broadcast_arrays(*(members @ part for part in (words, words**2, words * n, n, n**2, n > 0))))


def share_interval(sums: np.ndarray, level: float = 0.95) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each group's share of words in each topic, with its low and high end.

    The variance is that of a ratio over documents. Wilson's interval for as many independent words as would give
    this variance then keeps the ends inside 0 to 1, as Korn and Graubard do for surveys.
    """
    y, yy, yn, n, nn, documents = sums
    n = np.maximum(n, 1.0)
    share = np.clip(y / n, 0, 1)
    freedom = np.maximum(documents - 1, 1)
    scatter = np.maximum(yy - 2 * share * yn + share**2 * nn, 0) * documents / freedom
    # A quarter of a document at each extreme is added: ten documents without a topic do not prove its share is zero.
    variance = (scatter + 0.25 * (share**2 + (1 - share) ** 2) * nn / np.maximum(documents, 1)) / n**2
    steady = (share * documents + 0.25) / (documents + 0.5)
    size = steady * (1 - steady) / np.maximum(variance, 1e-12)
    low, high = wilson(share, size, special.stdtrit(freedom, (1 + level) / 2))
    return share, np.where(documents > 1, low, 0.0), np.where(documents > 1, high, 1.0)


@per_fit
def corpus_sums(model: "MTM") -> np.ndarray:
    members = membership(model.counts_.corpus_index, len(model.corpora_))
    return share_sums(topic_usage(model).words, model.counts_.lengths, members)


def topic_shares(model: "MTM") -> pd.DataFrame:
    """A row per topic and corpus: topic, corpus, share, low, high, words, documents, thin.

    `documents` counts those that use the topic. `thin` marks a corpus with too few documents to trust any share.
    """
    sums = corpus_sums(model)
    share, low, high = share_interval(sums)
    columns = {"share": share, "low": low, "high": high, "words": sums[0].round().astype(int)}
    columns |= {"documents": topic_usage(model).documents, "thin": sums[5] < THIN_DOCUMENTS}
    rows = pd.MultiIndex.from_product([range(share.shape[1]), model.corpora_], names=["topic", "corpus"])
    return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()}, index=rows).reset_index()


def has_years(model: "MTM") -> bool:
    """Whether the documents come from more than one known year."""
    return _years(model).nunique() > 1


@per_fit
def _years(model: "MTM") -> pd.Series:
    documents = model.counts_.documents
    years = documents["year"] if "year" in documents else pd.Series(np.nan, index=documents.index)
    return pd.to_numeric(years, errors="coerce").astype(float).round()


def shares_over_time(model: "MTM", topic: int) -> pd.DataFrame:
    """A row per corpus and year: corpus, year, share, low, high, documents (all of that year), thin."""
    model._check_topic(topic)
    if not has_years(model):
        raise InputError("The documents do not span several years. Add a column named year to see shares over time.")
    counts, years = model.counts_, _years(model).to_numpy()
    dated = np.isfinite(years) & (counts.lengths > 0)
    distinct, year_index = np.unique(years[dated], return_inverse=True)
    cells, groups = np.unique(counts.corpus_index[dated] * len(distinct) + year_index, return_inverse=True)
    words = topic_usage(model).words[dated, topic, None]
    sums = share_sums(words, counts.lengths[dated], membership(groups, len(cells)))[:, :, 0]
    share, low, high = share_interval(sums)
    places = {"corpus": np.take(model.corpora_, cells // len(distinct)), "year": distinct[cells % len(distinct)]}
    frame = pd.DataFrame(places | {"share": share, "low": low, "high": high, "documents": sums[5]})
    return frame.astype({"year": int, "documents": int}).assign(thin=sums[5] < THIN_DOCUMENTS)


def topic_summary(model: "MTM", labels: Sequence[str] | None = None, chance: Chance | None = None) -> pd.DataFrame:
    """A row per topic: topic, label, share (of all words), background, terms, and with `chance` its stability."""
    words = corpus_sums(model)[0].sum(axis=0)
    topics = range(len(words))
    frame = pd.DataFrame(
        {
            "topic": topics,
            "label": labels or topic_labels(model),
            "share": words / words.sum(),
            "background": [is_background(model, topic) for topic in topics],
            "terms": [", ".join(terms) for terms in key_terms(model, 10)],
        }
    )
    return frame if chance is None else frame.assign(stability=chance.stability)
