"""How corpora word a topic: ranked terms, two corpora term by term, and terms that rise or fall."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import special

from crosstopic.analysis.labels import largest
from crosstopic.analysis.pairs import is_ordered
from crosstopic.errors import SettingError, check_choice, check_integer
from crosstopic.models.evidence import against_others, per_fit, term_sums, topic_usage
from crosstopic.stats.attribution import Sums
from crosstopic.stats.distinctive import contrast, discoveries

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

MIN_TREND_DOCUMENTS = 10
_LEANING_TERMS = 3


@per_fit
def term_names(model: "MTM") -> pd.Index:
    return pd.Index(model.vocabulary_)


def corpus_place(model: "MTM", corpus: str) -> int:
    check_choice("corpus", corpus, model.corpora_)
    return model.corpora_.index(corpus)


def ranked_terms(model: "MTM", topic: int, n: int = 12, relevance: float = 1.0) -> pd.DataFrame:
    """Each corpus's first `n` terms for a topic: corpus, rank, term, probability, peculiar, thin.

    `relevance` is Sievert and Shirley's λ. At 1 terms rank by probability, and at 0 by how much likelier they are
    in this topic than in all text. A peculiar term is one that the corpus says significantly more than the others.
    """
    check_integer("n", n, 1)
    if not 0 <= relevance <= 1:
        raise SettingError(f"relevance must lie from 0 to 1, not {relevance!r}.")
    tested, result = against_others(model, topic)
    probability = model.topic_terms_[:, topic]
    peculiar = np.zeros(probability.shape, bool)
    peculiar[:, tested] = discoveries(result.p) & (result.log_ratio > 0)
    score = probability
    if relevance < 1:
        overall = model.topic_tokens_.sum(axis=0) @ model.shared_terms_
        score = probability / np.maximum(overall, 1e-12) ** (1 - relevance)
        if len(tested) >= n:  # else terms seen once or twice would crowd the top
            score = score * np.isin(np.arange(len(overall)), tested)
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
        }
    )


def leading_terms(model: "MTM", topic: int, n: int = 8) -> pd.DataFrame:
    """The significant rows of `distinctive_terms`, cut to the surest `n` that each corpus says more, and less."""
    rows = model.distinctive_terms(topic).query("significant")
    more, less = rows[rows["log_ratio"] > 0], rows[rows["log_ratio"] < 0][::-1]
    return pd.concat([side.groupby("corpus").head(n) for side in (more, less)], ignore_index=True)


def compare_corpora(model: "MTM", topic: int, first: str, second: str) -> pd.DataFrame:
    """Two corpora term by term: term, first_rate, second_rate, log_ratio, low, high, significant.

    Rates are shares of the topic's words. The terms that `first` most surely says more come first.
    """
    model._check_topic(topic)
    places = _pair(model, first, second)
    terms, sums = term_sums(model)[topic]
    one, other = (_group(sums, [place]) for place in places)
    result = contrast(one, other)
    columns = {
        "first_rate": one.y / np.maximum(one.n, 1),
        "second_rate": other.y / np.maximum(other.n, 1),
        "log_ratio": result.log_ratio,
        "low": result.low,
        "high": result.high,
        "significant": discoveries(result.p) & ~topic_usage(model).thin[places, topic].any(),
    }
    frame = pd.DataFrame({"term": term_names(model)[terms]} | {name: values[0] for name, values in columns.items()})
    return frame.iloc[np.argsort(-result.score[0], kind="stable")].reset_index(drop=True)


def pair_terms(model: "MTM", topics: Sequence[int], first: str, second: str, n: int = 10) -> pd.DataFrame:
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
    side, topic, term, log_ratio, p = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.flatnonzero(p < 0.05)[np.argsort(p[p < 0.05], kind="stable")]
    sides = np.array(["second", "first", "neither", "both"])[side[order]]
    values = sides, topic[order], term_names(model)[term[order]], log_ratio[order], discoveries(p)[order]
    frame = pd.DataFrame(dict(zip(columns, values, strict=True)))
    frame = frame.drop_duplicates(["side", "term"])
    rank = frame.groupby("side").cumcount()
    return frame[rank < np.where(frame["significant"], n, _LEANING_TERMS)].reset_index(drop=True)


def _pair_evidence(model: "MTM", topic: int, places: list[int]) -> Sequence[tuple[np.ndarray, ...]]:
    terms, sums = term_sums(model)[topic]
    one, other = (_group(sums, [place]) for place in places)
    apart = contrast(one, other)
    topics = np.full(len(terms), topic)
    parts = [((apart.log_ratio[0] > 0).astype(int), topics, terms, apart.log_ratio[0], apart.p[0])]
    rest = [place for place in range(len(model.corpora_)) if place not in places]
    if not topic_usage(model).thin[rest, topic].all():
        a, b = (contrast(side, _group(sums, rest)) for side in (one, other))
        # Both must differ from the rest in one direction, so the weaker of the two decides.
        weaker = np.where(np.abs(a.log_ratio) < np.abs(b.log_ratio), a.log_ratio, b.log_ratio)[0]
        p = np.where(a.log_ratio * b.log_ratio > 0, np.maximum(a.p, b.p), 1.0)[0]
        parts.append((2 + (weaker > 0), topics, terms, weaker, p))
    return parts


def term_trends(model: "MTM", topic: int, n: int = 5) -> pd.DataFrame:
    """The `n` terms that most surely rise along the corpora, and fall: a row per term and corpus.

    Columns: term, direction, significant (by a test for trend), corpus, rate, probability, thin. The rate is counted
    in the corpus and, at half weight, in its neighbours. The probability is the model's, which changes far less.
    A direction with few significant terms is filled up to three with those that come nearest.
    """
    model._check_topic(topic)
    if not is_ordered(model):
        raise SettingError("Trends need three or more corpora in a natural order. Name the corpora by year or number.")
    terms, sums = term_sums(model)[topic]
    thin = topic_usage(model).thin[:, topic]
    score = _trend_scores(sums, np.flatnonzero(~thin))
    significant = discoveries(2 * special.ndtr(-np.abs(score)))
    near = sums.combine(np.eye(len(thin)) + (np.eye(len(thin), k=1) + np.eye(len(thin), k=-1)) / 2)
    rate, probability = near.y / np.maximum(near.n, 1), model.topic_terms_[:, topic, terms]
    names = term_names(model)[terms]
    rows = [
        (names[place], direction, significant[place], corpus, rate[v, place], probability[v, place], thin[v])
        for direction, sign in (("rising", 1), ("falling", -1))
        for rank, place in enumerate(largest(sign * score, n))
        if sign * score[place] > 0 and (significant[place] or rank < _LEANING_TERMS)
        for v, corpus in enumerate(model.corpora_)
    ]
    return pd.DataFrame(rows, columns=["term", "direction", "significant", "corpus", "rate", "probability", "thin"])


def _trend_scores(sums: Sums, places: np.ndarray) -> np.ndarray:
    """Cochran and Armitage's z for a trend over these corpora, with a variance taken from the documents."""
    if len(places) < 3:
        return np.zeros(sums.y.shape[1])
    sums = sums.combine(np.eye(len(sums.y))[places])
    total = np.maximum(sums.y.sum(axis=0), 1e-9)
    rate = total / sums.n.sum()
    step = places - np.average(places, weights=sums.n[:, 0])
    scatter = sums.scatter(rate)
    spread = np.maximum(scatter.sum(axis=0) / total, 1.0)
    variance = np.maximum(step**2 @ scatter, spread * rate * (step**2 @ sums.n))
    # The normal approximation fails for a term that few documents use.
    return np.where(total / spread >= MIN_TREND_DOCUMENTS, step @ sums.y / np.sqrt(variance), 0.0)


def _pair(model: "MTM", first: str, second: str) -> list[int]:
    if first == second:
        raise SettingError(f"Choose two different corpora, not {first!r} twice.")
    return [corpus_place(model, first), corpus_place(model, second)]


def _group(sums: Sums, places: list[int]) -> Sums:
    return sums.combine(np.isin(np.arange(len(sums.y)), places)[None].astype(float))
