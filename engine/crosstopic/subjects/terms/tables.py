"""How corpora word a topic: ranked terms, two corpora term by term, and terms that rise or fall."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from crosstopic.data.matrices import row_sums
from crosstopic.errors import SettingError, check_choice, check_integer
from crosstopic.models.evidence import (
    MIN_TERM_WORDS,
    compared_counts,
    compared_lengths,
    few_units,
    term_tests,
    tested_terms,
    topic_counts,
    topic_mixes,
    topic_usage,
)
from crosstopic.models.mtm.model import MTM
from crosstopic.models.topic_model import RELEVANCE, by_relevance, largest
from crosstopic.runtime.memo import remembered
from crosstopic.stats.attribution import said_in_topics
from crosstopic.stats.distinctive import Contrast, Table, contrasts
from crosstopic.stats.shuffles import discoveries
from crosstopic.stats.trends import trend_scores
from crosstopic.stats.units import make_cells, membership
from crosstopic.subjects.wording.correlations import is_ordered

_LEANING_TERMS = 3


@remembered
def term_names(model: MTM) -> pd.Index:
    return pd.Index(model.vocabulary_)


def corpus_place(model: MTM, corpus: str) -> int:
    check_choice("corpus", corpus, model.corpora_)
    return model.corpora_.index(corpus)


@remembered
def corpus_counts(model: MTM, topic: int) -> tuple[np.ndarray, np.ndarray]:
    """(corpora, tested terms) how often each is said within the topic, and (corpora, 1) all of the topic's words."""
    counts, corpora = topic_counts(model)[topic], membership(model.counts_.corpus_index, len(model.corpora_))
    return (corpora @ counts[:, tested_terms(model)[topic]]).toarray(), (corpora @ row_sums(counts))[:, None]


@remembered
def _said(model: MTM) -> np.ndarray:
    """(corpora, terms, topics) whether any document of the corpus would be listed for the term in the topic."""
    counts, uses = model.counts_, topic_usage(model).uses
    return said_in_topics(counts.matrix, counts.corpus_index, model.doc_topics_, model.shared_terms_, uses)


def ranked_terms(model: MTM, topic: int, n: int = 12, relevance: float = RELEVANCE) -> pd.DataFrame:
    """Each corpus's first `n` terms for a topic: corpus, rank, term, probability, peculiar, thin, borrowed.

    `relevance` is Sievert and Shirley's λ. At 1 terms rank by probability, and at 0 by how much likelier they are
    in this topic than in all text. A peculiar term is one that the corpus says significantly more than the others.
    A borrowed one it never says in this topic: the model gives it the term because the other corpora say it.
    """
    model.check_topic(topic)
    check_integer("n", n, 1)
    if not 0 <= relevance <= 1:
        raise SettingError(f"relevance must lie from 0 to 1, not {relevance!r}.")
    tested, result = tested_terms(model)[topic], term_tests(model)[topic]
    probability = model.topic_terms_[:, topic]
    peculiar = np.zeros(probability.shape, bool)
    peculiar[:, tested] = result.significant & (result.log_ratio > 0)
    score = by_relevance(model, probability, relevance)
    if relevance < RELEVANCE and len(tested) >= n:  # else terms seen once or twice would crowd the top
        score = score * np.isin(np.arange(score.shape[1]), tested)
    best = np.array([largest(row, n) for row in score])
    corpora, ranks = np.indices(best.shape).reshape(2, -1)
    terms = best.ravel()

    return pd.DataFrame(
        {
            "corpus": pd.Index(model.corpora_)[corpora],
            "rank": ranks + 1,
            "term": term_names(model)[terms],
            "probability": probability[corpora, terms],
            "peculiar": peculiar[corpora, terms],
            "thin": topic_usage(model).thin[corpora, topic],
            "borrowed": ~_said(model)[corpora, terms, topic],
        }
    )


def significant_terms(model: MTM, topic: int) -> pd.DataFrame:
    """The significant rows of `distinctive_terms`, with how often the corpus and the others say each in this topic."""
    rows = model.distinctive_terms(topic).query("significant")
    said, _ = corpus_counts(model, topic)
    terms = term_names(model)[tested_terms(model)[topic]].get_indexer(rows["term"])
    own = said[pd.Index(model.corpora_).get_indexer(rows["corpus"]), terms]
    return rows.assign(count=own.round().astype(int), others_count=(said.sum(axis=0)[terms] - own).round().astype(int))


def times(ratio: float) -> str:
    """A finding and its chart round alike."""
    return f"{ratio:,.{0 if ratio >= 10 else 1}f}×"


def leading_terms(model: MTM, topic: int, n: int = 8) -> pd.DataFrame:
    """`significant_terms`, cut to the surest `n` that each corpus says more, and less."""
    rows = significant_terms(model, topic)
    more, less = rows[rows["log_ratio"] > 0], rows[rows["log_ratio"] < 0][::-1]
    return pd.concat([side.groupby("corpus").head(n) for side in (more, less)], ignore_index=True)


def compare_corpora(model: MTM, topic: int | None, first: str, second: str) -> pd.DataFrame:
    """Two corpora term by term: term, first_rate, second_rate, log_ratio, low, high, significant, and their counts.

    Rates are shares of the topic's words, or with None of all words. The terms that `first` most surely says more
    come first.
    """
    model.check_topic(topic or 0)
    one, other = places = _pair(model, first, second)
    if topic is None:
        (result, terms, said, words), side = _in_all_words(model, min(places), max(places)), int(one > other)
    else:
        result, terms, side = _apart(model, places)[topic], tested_terms(model)[topic], int(one > other)
        said, words = corpus_counts(model, topic)
    rates = said / np.maximum(words, 1)
    frame = pd.DataFrame({"term": term_names(model)[terms]})
    frame = frame.assign(first_rate=rates[one], second_rate=rates[other])
    frame = frame.assign(**{name: getattr(result, name)[side] for name in ("log_ratio", "low", "high", "significant")})
    frame = frame.assign(first_count=said[one].round().astype(int), second_count=said[other].round().astype(int))
    return frame.iloc[np.argsort(-result.score[side], kind="stable")].reset_index(drop=True)


@remembered
def _in_all_words(model: MTM, one: int, other: int) -> tuple[Contrast, np.ndarray, np.ndarray, np.ndarray]:
    """The test, its terms, and their counts as `corpus_counts` has them. A difference in topics counts here too."""
    counts, lengths = compared_counts(model), compared_lengths(model).astype(float)
    members = membership(counts.corpus_index, len(model.corpora_))
    said = (members @ counts.matrix).toarray()
    terms = np.flatnonzero(said[[one, other]].sum(axis=0) >= MIN_TERM_WORDS)
    sides = np.select([counts.corpus_index == one, counts.corpus_index == other], [0, 1], -1)
    table = Table(counts.matrix[:, terms], lengths, np.full(2, not few_units(model)[[one, other]].any()))
    return contrasts([table], counts.unit_index, sides, lengths)[0], terms, said[:, terms], (members @ lengths)[:, None]


def _apart(model: MTM, places: list[int]) -> list[Contrast]:
    """The two corpora against each other, the earlier first. Only their own units are shuffled."""
    sides = dict(zip(sorted(places), (0, 1), strict=True))
    return term_tests(model, tuple(sides.get(corpus, -1) for corpus in range(len(model.corpora_))))


@remembered
def pair_terms(model: MTM, topics: tuple[int, ...], first: str, second: str, n: int = 10) -> pd.DataFrame:
    """The terms that make two corpora alike or different in these topics: side, topic, term, log_ratio, significant.

    side is "first" or "second" for what one says more than the other, and "both" or "neither" for what each says
    more, or less, than the remaining corpora. Each side has its surest `n` terms, and each term its surest topic.
    A side with few significant terms is filled up to three with those that come nearest.
    """
    places = _pair(model, first, second)
    usable = [topic for topic in topics if not topic_usage(model).thin[places, topic].any()]
    parts = [part for topic in usable for part in _pair_evidence(model, topic, places)]
    columns = ["side", "topic", "term", "log_ratio", "significant"]
    if not parts:
        return pd.DataFrame(columns=columns).astype({"significant": bool})
    frame = pd.concat(parts).sort_values(["significant", "strength"], ascending=False, kind="stable")
    frame = frame.drop_duplicates(["side", "term"])
    rank = frame.groupby("side").cumcount()
    return frame.loc[rank < np.where(frame["significant"], n, _LEANING_TERMS), columns].reset_index(drop=True)


def _pair_evidence(model: MTM, topic: int, places: list[int]) -> Iterator[pd.DataFrame]:
    def leaning(result: Contrast, row: int, more: str, less: str, agreed: np.ndarray | bool = True) -> pd.DataFrame:
        kept = ((result.low[row] > 0) | (result.high[row] < 0)) & agreed
        log_ratio, terms = result.log_ratio[row, kept], term_names(model)[tested_terms(model)[topic][kept]]
        frame = pd.DataFrame({"side": np.where(log_ratio > 0, more, less), "topic": topic, "term": terms})
        strength = np.abs(result.score[row, kept])
        return frame.assign(log_ratio=log_ratio, significant=result.significant[row, kept], strength=strength)

    yield leaning(_apart(model, places)[topic], int(places[0] > places[1]), "first", "second")
    rest = [corpus for corpus in range(len(model.corpora_)) if corpus not in places]
    if not topic_usage(model).thin[rest, topic].all():
        together = term_tests(model, tuple(int(corpus in rest) for corpus in range(len(model.corpora_))))[topic]
        said, words = corpus_counts(model, topic)
        rates = (said[places] + 0.01) / words[places] / ((said[rest].sum(axis=0) + 0.01) / words[rest].sum())
        # Neither may owe it to the other: each must by itself be at least half as far from the rest as both are.
        agreed = (np.log(rates) * together.log_ratio[0] >= together.log_ratio[0] ** 2 / 2).all(axis=0)
        yield leaning(together, 0, "both", "neither", agreed)


def term_trends(model: MTM, topic: int, n: int = 5) -> pd.DataFrame:
    """The `n` terms that most surely rise along the corpora, and fall: a row per term and corpus.

    Columns: term, direction, significant (by a test for trend), corpus, rate, probability, thin. The rate is counted
    in the corpus and, at half weight, in its neighbours. The probability is the model's, which changes far less.
    A direction with few significant terms is filled up to three with those that come nearest.
    """
    model.check_topic(topic)
    if not is_ordered(model):
        raise SettingError("Trends need three or more corpora in a natural order. Name the corpora by year or number.")
    terms, thin = tested_terms(model)[topic], topic_usage(model).thin[:, topic]
    score = _trend_scores(model, topic)
    significant = discoveries(2 * special.ndtr(-np.abs(score)))
    near = np.eye(len(thin)) + (np.eye(len(thin), k=1) + np.eye(len(thin), k=-1)) / 2
    said, words = corpus_counts(model, topic)
    rate, probability = near @ said / np.maximum(near @ words, 1), model.topic_terms_[:, topic, terms]
    names = term_names(model)[terms]
    rows = [
        (names[place], direction, significant[place], corpus, rate[v, place], probability[v, place], thin[v])
        for direction, sign in (("rising", 1), ("falling", -1))
        for rank, place in enumerate(largest(sign * score, n))
        if sign * score[place] > 0 and (significant[place] or rank < _LEANING_TERMS)
        for v, corpus in enumerate(model.corpora_)
    ]
    return pd.DataFrame(rows, columns=["term", "direction", "significant", "corpus", "rate", "probability", "thin"])


def _trend_scores(model: MTM, topic: int) -> np.ndarray:
    counts, terms, thin = model.counts_, tested_terms(model)[topic], topic_usage(model).thin[:, topic]
    if np.count_nonzero(~thin) < 3:
        return np.zeros(len(terms))
    groups = np.where(thin[counts.corpus_index], -1, counts.corpus_index)
    words, cells = topic_counts(model)[topic], make_cells(counts.unit_index, groups, compared_lengths(model), len(thin))
    return trend_scores(words[:, terms], row_sums(words), cells, topic_mixes(model))


def _pair(model: MTM, first: str, second: str) -> list[int]:
    if first == second:
        raise SettingError(f"Choose two different corpora, not {first!r} twice.")
    return [corpus_place(model, first), corpus_place(model, second)]
