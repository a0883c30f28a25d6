"""How alike each pair of corpora words a topic, and whether chance would give as much."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from crosstopic.analysis.chance import KINDS, Chance, chance_range, correlation_range, pair_statistics
from crosstopic.data.ordering import natural_order
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.evidence import per_fit, term_sums, topic_usage

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_statistics = per_fit(pair_statistics)


def is_ordered(model: "MTM") -> bool:
    """Whether three or more corpora form a sequence, as years do and as every chain does."""
    return len(model.corpora_) > 2 and natural_order(model.corpora_) is not None


def thin_corpora(model: "MTM", topic: int | None = None) -> np.ndarray:
    """(corpora,) which have too little of the topic (None: of every topic) to tell how they word it."""
    thin = topic_usage(model).thin
    return np.asarray(thin[:, : model.n_topics].all(axis=1)) if topic is None else thin[:, topic]


def corpus_words(model: "MTM", topic: int | None = None) -> pd.DataFrame:
    """The evidence behind a heatmap, a row per corpus: corpus, words, documents, thin."""
    counts = model.counts_
    if topic is None:
        words, documents = model.topic_tokens_.sum(axis=1), np.bincount(counts.corpus_index)
    else:
        words, documents = model.topic_tokens_[:, topic], topic_usage(model).documents[:, topic]
    columns = {"words": words.round().astype(int), "documents": documents, "thin": thin_corpora(model, topic)}
    return pd.DataFrame({"corpus": model.corpora_} | columns)


def corpus_pairs(
    model: "MTM", topic: int | None = None, kind: str = "posterior", chance: Chance | None = None
) -> pd.DataFrame:
    """A row per pair: first, second, correlation, thin. `chance` adds chance_low, chance_high and stands_out."""
    _check_field(model, topic)
    check_choice("kind", kind, KINDS)
    first, second = np.triu_indices(len(model.corpora_), 1)
    observed, row = _statistics(model)[KINDS.index(kind)], -1 if topic is None else topic
    thin = thin_corpora(model, topic)
    names = np.array(model.corpora_, dtype=object)
    frame = pd.DataFrame({"first": names[first], "second": names[second], "correlation": observed[row]})
    frame["thin"] = thin[first] | thin[second]
    if chance is None:
        return frame
    n_terms = [len(terms) for terms, _ in term_sums(model)[: model.n_topics]]
    shuffled = _shuffled(model, chance)[:, KINDS.index(kind)]
    low, high = (bound[row] for bound in correlation_range(observed, shuffled, np.append(n_terms, sum(n_terms))))
    outside = (observed[row] < low) | (observed[row] > high)
    return frame.assign(chance_low=low.clip(-1), chance_high=high.clip(max=1), stands_out=outside & ~frame["thin"])


def describe_pair(
    model: "MTM", topic: int | None, first: str, second: str, kind: str = "posterior", chance: Chance | None = None
) -> str:
    """One cell of the heatmap, and what may be concluded from it."""
    pairs = corpus_pairs(model, topic, kind, chance)
    cell = pairs[pairs["first"].isin([first, second]) & pairs["second"].isin([first, second])].iloc[0]
    value = f"They correlate at {cell['correlation']:z.2f}"
    if cell["thin"]:
        return "One of the two uses this topic too little to tell how alike they are."
    if chance is None:
        return f"{value}. This is not checked against chance yet."
    verdict = "stands out" if cell["stands_out"] else "may be chance"
    return f"{value}, which {verdict}: chance reaches from {cell['chance_low']:z.2f} to {cell['chance_high']:z.2f}."


def wording_distances(model: "MTM", chance: Chance | None = None) -> pd.DataFrame:
    """For two corpora, a row per topic: topic, distance, thin. `chance` adds chance_high and stands_out.

    The distance is the share of the topic's words that would have to change for the two wordings to agree.
    """
    model._check_fitted()
    if len(model.corpora_) != 2:
        raise SettingError(f"Distances are for two corpora, not {len(model.corpora_)}. Use the correlation heatmap.")
    observed = _statistics(model)[0]
    thin = topic_usage(model).thin[:, : model.n_topics].any(axis=0)
    frame = pd.DataFrame({"topic": range(model.n_topics), "distance": observed[:-1, 0], "thin": thin})
    if chance is None:
        return frame
    high = chance_range(observed, _shuffled(model, chance)[:, 0])[1][:-1, 0]
    return frame.assign(chance_high=high, stands_out=(frame["distance"] > high) & ~thin)


def corpus_edges(model: "MTM", topic: int | None = None) -> pd.DataFrame:
    """The edges of the fitted field, strongest first: first, second, weight (their partial correlation)."""
    _check_field(model, topic)
    edges = pd.DataFrame(list(model.corpus_graph(topic).edges(data="weight")), columns=["first", "second", "weight"])
    return edges.astype({"weight": float}).sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def farthest_pair(model: "MTM", topic: int) -> tuple[str, str]:
    """The two corpora that word a topic least alike, among those that use it enough."""
    if len(model.corpora_) == 2:
        return model.corpora_[0], model.corpora_[1]
    pair = corpus_pairs(model, topic).sort_values(["thin", "correlation"], kind="stable").iloc[0]
    return pair["first"], pair["second"]


def similarity_order(model: "MTM", topic: int | None = None) -> list[str]:
    """The corpora with like beside like. Corpora that form a sequence keep its order."""
    from scipy.cluster import hierarchy  # slow to import, and only this needs it

    if is_ordered(model):
        return list(model.corpora_)
    gaps = np.maximum(1 - corpus_pairs(model, topic)["correlation"].to_numpy(), 0)
    tree = hierarchy.linkage(gaps, "average", optimal_ordering=True)
    return [model.corpora_[place] for place in hierarchy.leaves_list(tree)]


def _check_field(model: "MTM", topic: int | None) -> None:
    model._check_fitted()
    if len(model.corpora_) < 3:
        raise SettingError("Correlations need at least three corpora. For two, use wording_distances.")
    if topic is not None:
        model.correlation(topic)  # refuses an unknown or background topic


def _shuffled(model: "MTM", chance: Chance) -> np.ndarray:
    if chance.shuffled.shape[1:] != _statistics(model).shape:
        raise SettingError("This check against chance belongs to another fit. Run check_chance on this model.")
    return chance.shuffled
