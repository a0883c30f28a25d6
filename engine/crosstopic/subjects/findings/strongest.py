"""The few strongest results of a fit, in plain sentences.

Picking the strongest of thousands of comparisons would always find something. So each finding must lie beyond all that
shuffled labels give in comparisons of its kind. They are then ranked by the cautious end of their effect.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from typing import Literal

import numpy as np
from scipy import sparse

from crosstopic.errors import listing
from crosstopic.models.comparison import compared
from crosstopic.models.evidence import (
    compared_cells,
    compared_lengths,
    few_units,
    term_tests,
    tested_terms,
    topic_counts,
    topic_usage,
)
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.stats.distances import as_correlation
from crosstopic.stats.distinctive import Table, contrasts
from crosstopic.stats.units import MIN_UNITS, make_cells, membership
from crosstopic.subjects.findings.own_names import is_abbreviation, is_own_name
from crosstopic.subjects.shares.tables import corpus_shares, percent, shares_elsewhere, shares_in
from crosstopic.subjects.subthemes.groups import OTHER
from crosstopic.subjects.subthemes.tables import NOTABLE_RATIO, subtheme_tests, subthemes, with_others
from crosstopic.subjects.terms.tables import corpus_counts, times
from crosstopic.subjects.topics.labels import topic_labels
from crosstopic.subjects.wording.correlations import (
    ALIKE,
    MOST_NUMBERED,
    corpus_correlations,
    correlations_by_topic,
    figures_of,
    is_notable,
)

NO_FINDINGS = (
    "Too little evidence: no difference between the corpora is strong enough to rule out chance. "
    "That does not show that they are the same."
)
LABEL_MARK = "{label}"  # stands for its topic's label in a stored finding
_MOST_FINDINGS = 6
_MOST_TERMS = 3
_FAR_MORE = 3  # times as often
# Of a sub-theme's log ratio, with the mix of topics held fixed. The mix is known only roughly, so where it accounts for
# more than a fifth, it may account for all. Unlike use alone left up to 0.7, and real sub-themes 0.87 or more.
_LEAST_REMAINING = 0.8
_NOTABLE_RATIO = 1.25  # of two shares
_NOTABLE_PART_RATIO = 1.5  # of a term or sub-theme, at the cautious end. Unlike use of topics gives smaller ones


@dataclass(frozen=True)
class Finding:
    """A sentence, and where its evidence lies. `topic` is None for all topics together."""

    kind: Literal["usage", "subtheme", "wording", "likeness"]
    sentence: str
    topic: int | None
    corpora: tuple[str, ...]
    terms: tuple[str, ...] = ()
    subtheme: int | None = None


def strongest_findings(
    model: MTM,
    labels: Sequence[str] | None = None,
    topics: Sequence[int] | None = None,
) -> list[Finding]:
    """Up to six findings: on the use of topics and sub-themes, on their wording, and on which corpora are alike.

    Each has a `sentence`. `labels` names all topics, and `topics` chooses those to speak of.
    """
    model.check_fitted()
    labels = labels or topic_labels(model)
    if len(model.corpora_) < 2:
        return []
    if (stored := getattr(model, "findings_", None)) is not None:  # made while the text was still there
        found = [Finding(**one | {name: tuple(one[name]) for name in ("corpora", "terms")}) for one in stored]
        found = [one for one in found if one.topic is None or topics is None or one.topic in topics]
        return [replace(one, sentence=one.sentence.replace(LABEL_MARK, labels[one.topic or 0])) for one in found]
    return list(_findings(model, tuple(labels), tuple(range(len(labels)) if topics is None else topics)))


@remembered
def _findings(model: MTM, labels: tuple[str, ...], shown: tuple[int, ...]) -> list[Finding]:
    kinds = [
        _varied(_strongest_first(_usage(model, labels, shown))),
        _varied(_strongest_first(_subthemes(model, labels, shown))),
        _varied(_wording(model, labels, shown)),
    ]
    kinds.append(_likeness(model, labels, shown))
    chosen: list[list[Finding]] = [[] for _ in kinds]
    for _ in range(_MOST_FINDINGS):  # the kinds take turns, for as long as each has more to say
        for found, kind in zip(chosen, kinds, strict=True):
            if sum(map(len, chosen)) < _MOST_FINDINGS and (finding := next(kind, None)):
                found.append(finding)
    return [finding for found in chosen for finding in found]


def _strongest_first(found: list[tuple[float, Finding]]) -> list[Finding]:
    return [finding for _, finding in sorted(found, key=lambda pair: -pair[0])]


def _varied(ranked: Iterable[Finding]) -> Iterator[Finding]:
    """Each is on another topic and other terms and, as far as possible, on another corpus. It reads only that far."""
    told: list[Finding] = []
    while True:
        ranked, again = tee(ranked)
        left = (one for one in again if all(one.topic != o.topic and set(one.terms).isdisjoint(o.terms) for o in told))
        if (first := next(left, None)) is None:
            return
        told.append(next((one for one in chain([first], left) if all(one.corpora != o.corpora for o in told)), first))
        yield told[-1]


def _others(model: MTM, corpus: int) -> str:
    return model.corpora_[1 - corpus] if len(model.corpora_) == 2 else "the other corpora"


@remembered
def _sure_usage(model: MTM) -> list[tuple[float, int, int, float, float]]:
    """For each corpus that surely uses a topic more: the least gap, the corpus, the topic, its share and the rest's."""
    counts, usage = model.counts_, topic_usage(model)
    rows_compared = np.flatnonzero(compared_lengths(model))
    lengths = counts.lengths[rows_compared]
    table = Table(sparse.csr_matrix(usage.words[rows_compared]), lengths, ~few_units(model))
    (result,) = contrasts([table], counts.unit_index[rows_compared], counts.corpus_index[rows_compared], lengths)
    sure = result.sure & (result.log_ratio > np.log(_NOTABLE_RATIO)) & ~usage.thin
    (share, low, _), rest = corpus_shares(model), shares_elsewhere(model)
    rows = []
    for corpus in np.flatnonzero(sure.any(axis=1)).tolist():
        others = make_cells(counts.unit_index, (counts.corpus_index != corpus) - 1, compared_lengths(model), 1)
        _, _, (high,) = shares_in(model, others)
        for topic in np.flatnonzero(sure[corpus] & (low[corpus] > high)).tolist():
            rows.append((low[corpus, topic] - high[topic], corpus, topic, share[corpus, topic], rest[corpus, topic]))
    return rows


def _usage(model: MTM, labels: Sequence[str], topics: Sequence[int]) -> list[tuple[float, Finding]]:
    found = []
    for gap, corpus, topic, share, rest in _sure_usage(model):
        name = model.corpora_[corpus]
        sentence = (
            f"Topic “{labels[topic]}” makes up {percent(share)} of the words in {name}, "
            f"against {percent(rest)} in {_others(model, corpus)}."
        )
        if topic in topics:
            found.append((gap, Finding("usage", sentence, topic, (name,))))
    return found


def _subthemes(model: MTM, labels: Sequence[str], topics: Sequence[int]) -> list[tuple[float, Finding]]:
    table, tests, found = with_others(subthemes(model)), subtheme_tests(model, True), []
    plain = subtheme_tests(model)
    table = table[table["topic"].isin(topics) & (table["label"] != OTHER)].rename(columns={"others_share": "rest"})
    for row in table[table["low"] > NOTABLE_RATIO * table["rest"]].itertuples():
        test, cell = tests[row.topic], (corpus := model.corpora_.index(row.corpus), row.subtheme)
        remains = test.log_ratio[cell] >= _LEAST_REMAINING * plain[row.topic].log_ratio[cell]
        if remains and test.sure[cell] and test.low[cell] > np.log(_NOTABLE_PART_RATIO):
            sentence = (
                f"Within topic “{labels[row.topic]}”, {percent(row.share)} of {row.corpus}'s documents are about "
                f"“{row.label}”, against {percent(row.rest)} in {_others(model, corpus)}."
            )
            found.append(
                (row.low - row.rest, Finding("subtheme", sentence, row.topic, (row.corpus,), (), row.subtheme))
            )
    return found


def _sure_terms(model: MTM, topics: Sequence[int]) -> Iterator[tuple[int, int, list[int]]]:
    """Each corpus and topic with a sure term, by its least log ratio, and terms to name: places among those tested.

    The sure term comes first, and significant ones go with it. Whether a term is worth naming takes reading its texts,
    so a pair is looked into only once the best that it could give is ahead of all others.
    """
    tests, waiting = term_tests(model), list[tuple[float, int, int, list[int]]]()
    notable = [result.significant & (result.low > np.log(_NOTABLE_PART_RATIO)) for result in tests]
    for topic in topics:
        # One odd term is not worth telling where the wordings as a whole are alike.
        differs = (as_correlation(compared(model, topic).distance) < ALIKE).any(axis=1)
        best = np.max(tests[topic].low, axis=1, where=notable[topic] & tests[topic].sure, initial=0)
        waiting += [(-best[corpus], topic, corpus, []) for corpus in np.flatnonzero(differs & (best > 0)).tolist()]
    heapq.heapify(waiting)
    while waiting:
        _, topic, corpus, places = heapq.heappop(waiting)
        if places:
            yield corpus, topic, places
            continue
        low, sure = tests[topic].low[corpus], tests[topic].sure[corpus]
        order = np.lexsort((-low, ~sure))
        worth = (place for place in order[notable[topic][corpus, order]] if _worth_naming(model, corpus, topic, place))
        if (places := list(islice(worth, _MOST_TERMS))) and sure[places[0]]:
            heapq.heappush(waiting, (-low[places[0]], topic, corpus, places))


@remembered
def _units_saying(model: MTM, topic: int) -> np.ndarray:
    """(corpora, tested terms)"""
    cells = compared_cells(model)
    said = cells.members @ topic_counts(model)[topic][:, tested_terms(model)[topic]]
    return (membership(cells.group, cells.n_groups) @ (said >= 0.5)).toarray()


def _worth_naming(model: MTM, corpus: int, topic: int, place: int) -> bool:
    """Several of the corpus's units say the term, and it is neither the corpus's name nor an abbreviation."""
    cells, term = compared_cells(model), tested_terms(model)[topic][place]
    units = _units_saying(model, topic)[corpus, place]
    enough = np.clip(np.count_nonzero(cells.group == corpus) / 50, MIN_UNITS, 10)  # or it may be one much-quoted post
    word = model.vocabulary_[term]
    return bool(units >= enough) and not is_own_name(model, corpus, word) and not is_abbreviation(model, corpus, word)


def _wording(model: MTM, labels: Sequence[str], topics: Sequence[int]) -> Iterator[Finding]:
    for corpus, topic, places in _sure_terms(model, topics):
        (terms, claim), name = _wording_claim(model, corpus, topic, places), model.corpora_[corpus]
        yield Finding("wording", f"Within topic “{labels[topic]}”, {name} uses {claim}.", topic, (name,), terms)


def _wording_claim(model: MTM, corpus: int, topic: int, places: list[int]) -> tuple[tuple[str, ...], str]:
    """A ratio means nothing for a term that the others never say, so such terms are told by their counts."""
    said, _ = corpus_counts(model, topic)
    others = said.sum(axis=0) - said[corpus]
    never = others < 0.5
    places = [place for place in places if never[place] == never[places[0]]]
    terms = tuple(model.vocabulary_[term] for term in tested_terms(model)[topic][places])
    if never[places[0]]:
        counted = [f"“{term}” {uses:,.0f} times" for term, uses in zip(terms, said[corpus, places], strict=True)]
        return terms, f"{listing(counted)}, and {_others(model, corpus)} not once"
    ratios = np.exp(term_tests(model)[topic].log_ratio[corpus, places])  # the chart's, in which rare terms are shrunk
    quoted, how = listing([f"“{term}”" for term in terms]), "far more" if ratios.min() >= _FAR_MORE else "more"
    return terms, f"{quoted} {how} often than {_others(model, corpus)} ({listing(list(map(times, ratios)))})"


def _likeness(model: MTM, labels: Sequence[str], topics: Sequence[int]) -> Iterator[Finding]:
    """The pairs least and most alike over all topics, then the pair that parts most on each topic."""
    overall = corpus_correlations(model).dropna().sort_values("correlation", kind="stable")
    if len(overall) and is_notable(far := overall.iloc[0]):
        differ = "differ most" if len(overall) > 1 else "differ"
        sentence = f"Over all topics, {far['first']} and {far['second']} {differ} in wording ({figures_of(far)})"
        if (near := overall.iloc[-1]).low > far.high and len(model.corpora_) <= MOST_NUMBERED:
            sentence += f", while {near['first']} and {near['second']} are more alike ({near.correlation:.2f})"
        yield Finding("likeness", f"{sentence}.", None, (far["first"], far["second"]))
    cells = correlations_by_topic(model, topics).query("significant").sort_values("high", kind="stable")
    for cell in filter(is_notable, cells.drop_duplicates("topic").itertuples()):
        sentence = f"{cell.first} and {cell.second} word topic “{labels[cell.topic]}” differently ({figures_of(cell)})."
        yield Finding("likeness", sentence, cell.topic, (cell.first, cell.second))
