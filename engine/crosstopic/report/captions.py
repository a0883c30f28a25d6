"""How to read each figure, in plain text. Pages and the report print these under the figures."""

from typing import TYPE_CHECKING

from crosstopic.analysis.pairs import corpus_pairs

if TYPE_CHECKING:
    from crosstopic.analysis.chance import Chance
    from crosstopic.models.mtm.model import MTM

HOW_TO_READ = {
    "topic_shares": "Each cell is the share of a corpus's words that belong to a topic, so a column sums to 100% "
    "over all topics. A grey column has too few documents to tell.",
    "share_intervals": "A dot is the share of a corpus's words in this topic, and its line the 95% interval. "
    "Where two lines overlap, the difference may be chance. Grey corpora have too few documents to tell.",
    "shares_over_time": "The share of each year's words in this topic, with 95% intervals. "
    "Grey dots rest on fewer than five documents.",
    "correlation_heatmap": "Blue: two corpora depart from the shared wording in the same direction. "
    "Orange: in opposite directions. Unrelated corpora can be pale blue, and values are relative to those loaded. "
    "Grey: one of the two uses the topic too little to tell.",
    "wording_distances": "A bar is the share of a topic's words that would have to change for the two corpora to "
    "word it alike, by the model's cautious estimate. Chance alone gives some distance. "
    "Grey: too little evidence, or no more than chance.",
    "corpus_graph": "A line joins two corpora that stay alike once all the others are allowed for. "
    "Thicker is stronger, and a dotted link is zero or negative. In a full graph, only the strongest are drawn.",
    "distinctive_terms": "Terms that a corpus says more often than the others within this topic, with 95% intervals. "
    "Only terms that pass the test appear, and on average at most one in twenty of them is chance.",
    "compare_corpora": "Each dot is a term of this topic. The higher it lies, the more the first corpus says it; "
    "the lower, the more the second does. Coloured terms pass the test, and grey ones may be chance.",
    "term_trends": "Each line is a term's share of the topic's words, smoothed over neighbouring corpora. "
    "Coloured terms pass a test for trend. Grey, dotted ones only lean that way, and may be chance. "
    "Corpora with too little of the topic are left out.",
}
_PALE = 0.05
_ALL_PALE = (
    "Every value is near zero: no two corpora share a wording of their own here. "
    "Fewer topics or larger corpora would give each cell more evidence."
)
_RESCALED = (
    "Stronger blue: two corpora depart from the shared wording more alike. The paper's estimator makes every pair "
    "correlate highly, so colours are rescaled from the lowest pair to the highest, and only the order counts. "
    "Grey: one of the two uses the topic too little to tell."
)


def heatmap_reading(model: "MTM", topic: int | None, kind: str, chance: "Chance | None") -> str:
    """The heatmap's sentence, for this estimator and for what has been checked."""
    scale = _RESCALED if model.estimator == "variational" else HOW_TO_READ["correlation_heatmap"]
    if (corpus_pairs(model, topic, kind)["correlation"].abs() < _PALE).all():
        scale = f"{_ALL_PALE} {scale}"
    view = " These are the correlations of the fitted field, before any one term is seen." * (kind == "field")
    if chance is None:
        return f"{scale}{view} No cell has been checked against chance yet."
    fits = f"{len(chance.shuffled)} fits to shuffled labels"
    return f"{scale}{view} A star marks a cell that stands out both from {fits} and from the typical pair."
