"""How to read each figure, in plain text. Pages and the report print these under the figures."""

from typing import TYPE_CHECKING

from crosstopic.analysis.pairs import corpus_correlations
from crosstopic.figures.distances import MOST_PAIRS

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

HOW_TO_READ = {
    "topic_timelines": "Each topic's share of a corpus's words, the most changed topic first. A thick line passes a "
    "test of its last third against its first. Up to eight corpora get 95% bands. Hollow: too little evidence.",
    "first_movers": "A dot is when a corpus was half-way up its own rise, with a 95% interval. Only corpora in which "
    "the rise is beyond chance appear. Hollow: its documents begin after the first had taken it up.",
    "convergence": "Two samples of one source would be at 0, whatever their sizes. Bands are 95% intervals.",
    "convergence_parts": "The topics and terms that surely moved it most. Blue: nearer. Orange: further apart.",
    "term_timeline": "The words in this order, in any letter case, plurals included. Up to eight corpora get 95% "
    "bands. Hollow: too little evidence.",
    "covariate_effects": "How many points a topic's share of a document changes, with the other columns held fixed, "
    "and its 95% interval. Orange: beyond chance, allowing for all topics and effects. The intervals leave out doubt "
    "about the topics themselves, and an effect is a cause only if the column was assigned at random.",
    "predicted_shares": "The mean share if all documents had this value and kept their others, with 95% intervals.",
    "topic_shares": "Each cell is the share of a corpus's words that belong to a topic, so a column sums to 100% "
    "over all topics. A grey column has too few units or documents to tell.",
    "share_intervals": "A dot is the share of a corpus's words in this topic, and its line the 95% interval. "
    "Where two lines overlap, the difference may be chance. Grey corpora have too few units or documents to tell.",
    "shares_over_time": "The share of each year's words in this topic, with 95% bands. "
    "Hollow dots rest on fewer than five documents or three units.",
    "correlation_heatmap": "Blue: two corpora depart from the shared wording in the same direction. "
    "Orange: in opposite directions. Values are relative to the corpora loaded.",
    "wording_distances": "How far apart the two corpora word each topic, with 95% intervals. Two samples of one source "
    "would be at 0, whatever their sizes. Grey: too little evidence of a difference.",
    "corpus_distances": "How far apart two corpora are, with 95% intervals. Two samples of one source would be at 0, "
    "whatever their sizes. Grey, or no dot: too little evidence of a difference.",
    "distances_by_topic": "Orange marks the topics that two corpora word differently, with their distance. "
    "A blank cell has too little evidence of a difference, and a grey one too little text to test.",
    "corpus_graph": "A blue line joins two corpora that are alike beyond chance, and stay so once all the others are "
    "allowed for. Thicker is stronger. A grey link is one of the model's that may be chance, dotted if it is negative.",
    "distinctive_terms": "Terms that a corpus says more often than the others within this topic, with 95% intervals. "
    "Only terms that pass the test appear, and over all topics at most one in twenty of them is chance, on average.",
    "compare_corpora": "Each dot is a term of this topic. The higher it lies, the more the first corpus says it; "
    "the lower, the more the second does. Coloured terms pass the test, and grey ones may be chance.",
    "term_trends": "Each line is a term's share of the topic's words, smoothed over neighbouring corpora. "
    "Coloured terms pass a test for trend. Grey, dotted ones only lean that way, and may be chance. "
    "Corpora with too little of the topic are left out.",
}
_RESCALED = (
    "Stronger blue: two corpora depart from the shared wording more alike. The paper's estimator makes every pair "
    "correlate highly, so colours are rescaled from the lowest pair to the highest, and only the order counts."
)


def heatmap_reading(model: "MTM", topic: int | None, kind: str) -> str:
    cells = corpus_correlations(model, topic, kind)
    if (cells["thin"] | cells["borrowed"]).all():
        return (
            "Too little evidence: no pair can be measured here. Fewer topics or more units would give each cell more."
        )
    scale = _RESCALED if model.estimator == "variational" else HOW_TO_READ["correlation_heatmap"]
    view = " These are the correlations of the fitted field, before any one term is seen." * (kind == "field")
    grey = "too little evidence" + ", so the value would only be borrowed from other topics" * (topic is not None)
    return f"{scale}{view} A star: beyond chance. Grey: {grey}."


def pairs_reading(name: str, model: "MTM") -> str:
    size = len(model.corpora_)
    some = " Of so many pairs, this shows each corpus with its neighbour in the heatmap. The table has all."
    return HOW_TO_READ[name] + some * (size * (size - 1) // 2 > MOST_PAIRS)
