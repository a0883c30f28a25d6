"""The few strongest results of a fit, in plain sentences.

Picking the strongest of thousands of comparisons would always find something. So each finding must hold at the 5%
level after Bonferroni's correction for all comparisons of its kind, or stand out from fits to shuffled labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from crosstopic.analysis.chance import Chance
from crosstopic.analysis.labels import largest, topic_labels
from crosstopic.analysis.pairs import corpus_pairs
from crosstopic.analysis.shares import corpus_sums, share_interval
from crosstopic.models.evidence import against_others, per_fit, term_sums, topic_usage

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

NO_FINDINGS = (
    "No difference between the corpora is strong enough to rule out chance. "
    "They may be alike, or there may be too few documents to tell."
)
METHODS = (
    "Topic shares are shares of words, with 95% Wilson intervals whose variance treats documents as the sampled "
    "units. Terms were compared between corpora within a topic after attributing words to the topics shared by all "
    "corpora, by a binomial test on counts divided by their dispersion over documents, at a false discovery rate of "
    "5% per topic (Benjamini and Hochberg, 1995). Intervals and tests take the fitted topics as given."
)
_LEVEL = 0.05
_NOTABLE_RATIO = 1.25


@dataclass(frozen=True)
class Finding:
    """A sentence, and where its evidence lies. `topic` is None for all topics together."""

    kind: Literal["usage", "wording", "likeness"]
    sentence: str
    topic: int | None
    corpora: tuple[str, ...]
    terms: tuple[str, ...] = ()


def strongest_findings(
    model: "MTM",
    labels: Sequence[str] | None = None,
    topics: Sequence[int] | None = None,
    chance: Chance | None = None,
) -> list[Finding]:
    """Up to six findings about these topics: on usage, on wording and, given `chance`, on which corpora are alike."""
    labels = labels or topic_labels(model)
    if len(model.corpora_) < 2:
        return []
    shown = range(len(labels)) if topics is None else topics
    likeness = _varied(_likeness(model, labels, shown, chance), 2) if chance and len(model.corpora_) > 2 else []
    each = 2 if likeness else 3
    return _varied(_usage(model, labels, shown), each) + _varied(_wording(model, labels, shown), each) + likeness


def _varied(ranked: list[tuple[float, Finding]], n: int) -> list[Finding]:
    """The strongest `n`, each on another topic and, as far as possible, on other corpora."""
    left = [finding for _, finding in sorted(ranked, key=lambda pair: -pair[0])]
    chosen: list[Finding] = []
    while left and len(chosen) < n:
        told = {finding.corpora for finding in chosen}
        chosen.append(next((finding for finding in left if finding.corpora not in told), left[0]))
        left = [finding for finding in left if finding.topic != chosen[-1].topic]
    return chosen


def _others(model: "MTM", corpus: int) -> str:
    return model.corpora_[1 - corpus] if len(model.corpora_) == 2 else "the other corpora"


def _usage(model: "MTM", labels: Sequence[str], topics: Sequence[int]) -> list[tuple[float, Finding]]:
    sums = corpus_sums(model)
    level = 1 - _LEVEL / sums[0].size
    share, low, _ = share_interval(sums, level)
    rest, _, high = share_interval(sums.sum(axis=1, keepdims=True) - sums, level)
    found = []
    for corpus, topic in np.argwhere(
        (low > high) & (share > _NOTABLE_RATIO * rest) & ~topic_usage(model).thin
    ).tolist():
        name, cell = model.corpora_[corpus], (corpus, topic)
        sentence = (
            f"{name} gives {percent(share[cell])} of its words to topic “{labels[topic]}”, "
            f"against {percent(rest[cell])} in {_others(model, corpus)}."
        )
        if topic in topics:
            found.append((low[cell] - high[cell], Finding("usage", sentence, topic, (name,))))
    return found


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}"


@per_fit
def _sure_terms(model: "MTM") -> list[tuple[float, int, int, list[int], np.ndarray]]:
    """For each corpus and topic with sure terms: strength, corpus, topic, its surest terms and their ratios."""
    tests = sum(sums.y.size for _, sums in term_sums(model))
    rows = []
    for topic in range(len(model.shared_terms_)):
        terms, result = against_others(model, topic)
        sure = (result.p * tests < _LEVEL) & (result.log_ratio > np.log(_NOTABLE_RATIO))
        strength = np.where(sure, -np.log(result.p + 1e-300), 0.0)
        for corpus in np.flatnonzero(sure.any(axis=1)).tolist():
            best = [place for place in largest(strength[corpus], 3) if sure[corpus, place]]
            ratios = np.exp(result.log_ratio[corpus, best])
            rows.append((strength[corpus, best].sum(), corpus, topic, terms[best].tolist(), ratios))
    return rows


def _wording(model: "MTM", labels: Sequence[str], topics: Sequence[int]) -> list[tuple[float, Finding]]:
    found = []
    for strength, corpus, topic, places, ratios in _sure_terms(model):
        name, terms = model.corpora_[corpus], tuple(model.vocabulary_[place] for place in places)
        quoted = " and ".join(filter(None, [", ".join(f"“{term}”" for term in terms[:-1]), f"“{terms[-1]}”"]))
        ends = dict.fromkeys(f"{ratio:.{0 if ratio >= 10 else 1}f}" for ratio in (ratios.min(), ratios.max()))
        amount = f"{' to '.join(ends)} times as often as {_others(model, corpus)}"
        sentence = f"Within topic “{labels[topic]}”, {name} says {quoted} {amount}."
        if topic in topics:
            found.append((strength, Finding("wording", sentence, topic, (name,), terms)))
    return found


def _likeness(
    model: "MTM", labels: Sequence[str], topics: Sequence[int], chance: Chance
) -> list[tuple[float, Finding]]:
    found = []
    for topic in [None, *(topic for topic in topics if topic < model.n_topics)]:
        pairs = corpus_pairs(model, topic, chance=chance).query("stands_out and correlation > chance_high")
        for pair in pairs.query("correlation > 0").nlargest(2, "correlation").itertuples():
            where = "Over all topics" if topic is None else f"Within topic “{labels[topic]}”"
            sentence = (
                f"{where}, {pair.first} and {pair.second} are alike in wording: they correlate at "
                f"{pair.correlation:.2f}, where chance reaches {pair.chance_high:.2f}."
            )
            strength = pair.correlation - pair.chance_high + 2 * (topic is None)  # all topics together come first
            found.append((strength, Finding("likeness", sentence, topic, (pair.first, pair.second))))
    return found
