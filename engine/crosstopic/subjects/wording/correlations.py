"""How alike each pair of corpora words a topic, and whether chance would give as much."""

import numpy as np
import pandas as pd

from crosstopic.data.ordering import natural_order
from crosstopic.errors import SettingError, check_choice
from crosstopic.models.evidence import cells_of, topic_usage
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.stats.distinctive import SURE_LEVEL
from crosstopic.stats.likeness import correlation_errors, departure_noise, departures, own_evidence
from crosstopic.stats.shuffles import family_bounds
from crosstopic.subjects.wording.distances import Measured, corpus_distances, measured, pair_names


def is_ordered(model: MTM) -> bool:
    """Whether three or more corpora form a sequence, as years do and as every chain does."""
    return len(model.corpora_) > 2 and natural_order(model.corpora_) is not None


def thin_corpora(model: MTM, topic: int | None = None) -> np.ndarray:
    """(corpora,) which have too little of the topic (None: of every topic) to tell how they word it."""
    thin = topic_usage(model).thin
    return np.asarray(thin[:, : model.n_topics].all(axis=1)) if topic is None else thin[:, topic]


def corpus_words(model: MTM, topic: int | None = None) -> pd.DataFrame:
    """The evidence behind a view, a row per corpus: corpus, words, documents, units, thin."""
    usage = topic_usage(model)
    if topic is None:
        words, documents = model.topic_tokens_.sum(axis=1), np.bincount(model.counts_.corpus_index)
        units = np.bincount(cells_of(model).group, minlength=len(words))
    else:
        words, documents, units = model.topic_tokens_[:, topic], usage.documents[:, topic], usage.units[:, topic]
    sizes = {"words": words.round().astype(int), "documents": documents, "units": units}
    return pd.DataFrame({"corpus": model.corpora_} | sizes | {"thin": thin_corpora(model, topic)})


def corpus_correlations(model: MTM, topic: int | None = None, kind: str = "posterior") -> pd.DataFrame:
    """The cells of the heatmap, for one topic or by default for all. `kind` is as in `MTM.correlation`.

    Returns
    -------
    DataFrame
        first, second, correlation, low, high, and:
        thin: one of the two has too little of the topic.
        borrowed: the topic's own words say too little, so the value comes mostly from the other topics and the prior.
        own_correlation: what the topic's own words give, with no prior. Chance reaches from chance_low to chance_high.
        stands_out: that lies beyond chance, and the cell's interval lies on the same side of zero.
    """
    _check_field(model, topic)
    check_choice("kind", kind, ("posterior", "field"))
    cells = model.correlation(topic, kind).to_numpy()[np.triu_indices(len(model.corpora_), 1)]
    evidence = _evidence(model, topic)
    z = np.arctanh(cells.clip(-0.999, 0.999))
    low, high = np.minimum(np.tanh(z - evidence["error"]), cells), np.maximum(np.tanh(z + evidence["error"]), cells)
    own, reach = evidence["own"], evidence["reach"]
    return pair_names(model).assign(
        correlation=cells,
        low=low,
        high=high,
        thin=evidence["thin"],
        borrowed=own.isna() & ~evidence["thin"],
        own_correlation=own.clip(-1, 1),
        chance_low=-reach.clip(upper=1),
        chance_high=reach.clip(upper=1),
        stands_out=(own.clip(-1, 1).abs() > reach) & np.where(own > 0, low > 0, high < 0),
    )


@remembered
def _evidence(model: MTM, topic: int | None) -> pd.DataFrame:
    """For each pair: thin, error (on Fisher's z), own and reach. The last two are missing where nothing is known."""
    size, row = len(model.corpora_), -1 if topic is None else topic
    part, overall = measured(model, "wording")[row], measured(model, "wording")[-1]
    error, own, reach = np.full((size, size), np.inf), *np.full((2, size, size), np.nan)
    if len(kept := np.flatnonzero(~part.thin)) > 2:
        distances, cells = part.distances.among(kept), np.ix_(kept, kept)
        error[cells] = correlation_errors(overall.distances.among(kept), None if topic is None else distances)
        n_tests = len(kept) * (len(kept) - 1) // 2 * (1 if topic is None else model.n_topics)
        evidence = own_evidence(distances, _shuffled_reach(model)[row][cells], part.luck[cells], n_tests)
        own[cells], reach[cells] = np.where(evidence.known, [evidence.correlation, evidence.reach], np.nan)
    pairs = first, second = np.triu_indices(size, 1)
    thin = part.thin[first] | part.thin[second]
    return pd.DataFrame({"thin": thin, "error": error[pairs], "own": own[pairs], "reach": reach[pairs]})


@remembered
def _shuffled_reach(model: MTM) -> np.ndarray:
    """(topics + 1, corpora, corpora) how far shuffled labels take the `departures`, in any topic and pair."""
    shuffled, noise = np.stack([_departures_and_noise(part) for part in measured(model, "wording")], axis=2)
    size = len(model.corpora_)
    ratios = np.abs(shuffled / np.where(noise > 0, noise, np.inf)).reshape(*shuffled.shape[:2], -1)
    tested = (noise[0] > 0) & ~np.eye(size, dtype=bool)
    return noise[0] * family_bounds(ratios[1:], tested.reshape(len(tested), -1), SURE_LEVEL).reshape(tested.shape)


def _departures_and_noise(part: Measured) -> np.ndarray:
    """(2, labellings, corpora, corpora), and 0 for thin corpora, whose noise would spread to all."""
    result, kept = np.zeros((2, *part.shuffled.shape), np.float32), np.flatnonzero(~part.thin)
    if len(kept) > 2:
        rows, columns = np.ix_(kept, kept)
        result[:, :, rows, columns] = departures(part.shuffled[:, rows, columns]), departure_noise(part.noise[:, kept])
    return result


def describe_pair(model: MTM, topic: int | None, first: str, second: str, kind: str = "posterior") -> str:
    """One cell of the heatmap and the distance behind it, with what may be concluded."""
    cell, apart = (
        table[table["first"].isin([first, second]) & table["second"].isin([first, second])].iloc[0]
        for table in (corpus_correlations(model, topic, kind), corpus_distances(model, topic))
    )
    if cell["thin"]:
        return "Too little evidence: one of the two has too few units, documents or words here."
    if cell["borrowed"]:
        source = "the prior" if topic is None else "the other topics"
        likeness = f"Too little evidence for a correlation: the {cell['correlation']:z.2f} comes mostly from {source}."
    else:
        verdict = "stands out from chance" if cell["stands_out"] else "may be chance"
        likeness = f"They correlate at {_with_interval(cell, 'correlation')}, which {verdict}."
    verdict = "more than chance" if apart["significant"] else "too little evidence of a difference"
    return f"{likeness} Their distance is {_with_interval(apart, 'distance')}: {verdict}."


def _with_interval(row: pd.Series, column: str) -> str:
    return f"{row[column]:z.2f} ({row['low']:z.2f} to {row['high']:z.2f})"


def corpus_edges(model: MTM, topic: int | None = None) -> pd.DataFrame:
    """The edges of the fitted field, strongest first: first, second, weight (their partial correlation)."""
    _check_field(model, topic)
    edges = pd.DataFrame(list(model.corpus_graph(topic).edges(data="weight")), columns=["first", "second", "weight"])
    return edges.astype({"weight": float}).sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def farthest_pair(model: MTM, topic: int) -> tuple[str, str]:
    """The two corpora that word a topic most surely apart, among those that use it enough."""
    pair = corpus_distances(model, topic).sort_values(["thin", "low"], ascending=[True, False], kind="stable").iloc[0]
    return pair["first"], pair["second"]


def similarity_order(model: MTM, topic: int | None = None) -> list[str]:
    """The corpora with like beside like. Corpora that form a sequence keep its order."""
    from scipy.cluster import hierarchy  # slow to import, and only this needs it

    if is_ordered(model):
        return list(model.corpora_)
    gaps = np.maximum(1 - model.correlation(topic).to_numpy()[np.triu_indices(len(model.corpora_), 1)], 0)
    tree = hierarchy.linkage(gaps, "average", optimal_ordering=True)
    return [model.corpora_[place] for place in hierarchy.leaves_list(tree)]


def _check_field(model: MTM, topic: int | None) -> None:
    model.check_fitted()
    if len(model.corpora_) < 3:
        raise SettingError("Correlations need at least three corpora. For two, use corpus_distances.")
    if topic is not None:
        model.correlation(topic)  # refuses an unknown or background topic
