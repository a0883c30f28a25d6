"""Where a new text belongs: its topics, its nearest documents, and the corpus that it is likeliest to be from."""

import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.exceptions import ConvergenceWarning

from crosstopic.data.corpus import Counts
from crosstopic.errors import InputError, check_integer
from crosstopic.models.mtm.model import MTM
from crosstopic.models.neighbours import document_vectors, space_of
from crosstopic.models.topic_model import expected_tokens, largest
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import threads
from crosstopic.stats.clusters import sampled_rows, weighted
from crosstopic.text import count_like
from crosstopic.text.meaning import MODEL

MIN_NEW_WORDS = 3
_FOLDS = 6
_TELLING_TERMS = 5


@dataclass(frozen=True)
class Placement:
    """topics: topic, share. corpora: corpus, probability, terms (those that speak for it). The largest come first."""

    words: int
    topics: pd.DataFrame
    corpora: pd.DataFrame


def place_text(model: MTM, text: str) -> Placement:
    """A new text's topics, and how likely it is to be from each corpus."""
    new = _counted(model, [text])
    if (words := int(new.lengths[0])) < MIN_NEW_WORDS:
        raise InputError(
            f"Only {words} of these words are in the vocabulary. Paste a longer text in the language of the corpora."
        )
    share = expected_tokens(model.transform(new), new.lengths, model.alpha_.mean(axis=0, keepdims=True))[0] / words
    topics = pd.DataFrame({"topic": range(len(share)), "share": share})
    adviser, features, said = corpus_adviser(model), _features(model, new), new.matrix
    pulls = (adviser.weights * features.toarray())[:, said.indices]
    corpora = pd.DataFrame({"corpus": model.corpora_, "probability": adviser.probabilities(features)[0]})
    corpora["terms"] = [
        [model.vocabulary_[said.indices[at]] for at in largest(pull, _TELLING_TERMS) if pull[at] > 0] for pull in pulls
    ]
    return Placement(
        words,
        topics.sort_values("share", ascending=False, ignore_index=True),
        corpora.sort_values("probability", ascending=False, ignore_index=True),
    )


def suggest_corpus(model: MTM, texts: str | Iterable[str]) -> pd.DataFrame:
    """A row for each text, and for each corpus the probability that the text is from it.

    `attrs["accuracy"]` is how often the likeliest corpus is right for the fit's own documents, when they are held out.
    """
    new, adviser = _counted(model, texts), corpus_adviser(model)
    table = pd.DataFrame(adviser.probabilities(_features(model, new)), columns=model.corpora_)
    table.attrs["accuracy"] = adviser.accuracy
    return table


def similar_documents(model: MTM, text: str, n: int = 10) -> pd.DataFrame:
    """The `n` documents nearest to a text, with their `similarity`, a cosine. The index is their row."""
    new = _counted(model, [text])
    if not new.lengths[0] and new.vectors is None:
        raise InputError("None of these words is in the vocabulary. Try others, in the language of the corpora.")
    return _nearest(model, space_of(model.counts_).place(new.matrix, new.vectors)[0], n)


def more_like(model: MTM, row: int, n: int = 10) -> pd.DataFrame:
    """`similar_documents` for one of the fit's own. It needs no sentence model."""
    check_integer("The document's row", row, 0, len(model.doc_topics_) - 1)
    return _nearest(model, document_vectors(model.counts_)[row], n + 1).drop(row, errors="ignore").head(n)


def _nearest(model: MTM, vector: np.ndarray, n: int) -> pd.DataFrame:
    check_integer("n", n, 1)
    similarity = document_vectors(model.counts_) @ vector
    rows = largest(similarity, n)
    return pd.DataFrame({"similarity": similarity[rows].astype(float)}, rows)


def _counted(model: MTM, texts: str | Iterable[str]) -> Counts:
    model.check_fitted()
    new = count_like(model.counts_, texts, "")
    if not len(new.lengths):
        raise InputError("There are no texts. Give one or more.")
    return replace(new, vectors=model.vectors_of(new))


def _features(model: MTM, counts: Counts) -> sparse.csr_matrix:
    """Weighted terms, then the vector. Of the user's own vectors a pasted text has none."""
    space, has_model = space_of(model.counts_), MODEL in model.counts_.preparation

    vectors = space.place(counts.matrix, counts.vectors if has_model else None)
    return sparse.hstack([weighted(counts.matrix, space.rarity), 0.5 * vectors], format="csr")


@dataclass(frozen=True)
class Adviser:
    """A logistic regression of the corpus, adjusted so that its probabilities hold for held-out units.

    weights: (corpora, features), less their mean over the corpora.
    held_out: (rows, corpora) the probabilities of the fit's own `rows`, each from a regression without its unit.
    accuracy, chance: how often the likeliest corpus is then right, and how often the largest corpus would be.
    """

    weights: np.ndarray
    offsets: np.ndarray
    rows: np.ndarray
    held_out: np.ndarray
    accuracy: float
    chance: float

    def probabilities(self, features: sparse.csr_matrix) -> np.ndarray:
        return special.softmax(features @ self.weights.T + self.offsets, axis=1)


@remembered
def corpus_adviser(model: MTM) -> Adviser:
    counts, size = model.counts_, len(model.corpora_)
    rows = sampled_rows(counts.matrix)
    features, corpus = _features(model, counts.take(rows)), counts.corpus_index[rows]
    fold = np.random.default_rng(0).permutation(counts.unit_index.max() + 1)[counts.unit_index[rows]] % _FOLDS
    with threads(model.n_jobs) as run, _stopping_early():
        fits = run(lambda left: _regression(features[fold != left], corpus[fold != left], size), range(_FOLDS))
    scores = np.zeros((len(rows), size))
    for left, (weights, offsets) in enumerate(fits):
        scores[fold == left] = features[fold == left] @ weights.T + offsets
    # A second regression turns those scores into probabilities. One scale would not do: like corpora are told apart
    # far less surely than unlike ones.
    with _stopping_early():
        mixing, base = _regression(scores, corpus, size)
    base += np.log(np.maximum(np.bincount(corpus, minlength=size), 1e-3))
    held_out = special.softmax(scores @ mixing.T + base, axis=1)
    weights, offsets = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
    accuracy, chance = np.mean(held_out.argmax(axis=1) == corpus), np.bincount(corpus).max() / len(rows)
    return Adviser(mixing @ weights, base + mixing @ offsets, rows, held_out, float(accuracy), float(chance))


def _stopping_early() -> AbstractContextManager[Any]:
    """The regressions get few iterations on purpose, so scikit-learn's warning is not for the user."""
    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


def _regression(
    features: sparse.csr_matrix | np.ndarray, corpus: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and offsets that leave out how large the corpora are."""
    weights, offsets, (seen, sizes) = np.zeros((size, features.shape[1])), np.zeros(size), np.unique_counts(corpus)
    if len(seen) > 1:
        from sklearn.linear_model import LogisticRegression  # slow to import, and seldom needed

        fit = LogisticRegression(C=1.5, max_iter=40, tol=1e-3).fit(features, corpus)
        own = seen[-len(fit.coef_) :]  # of two corpora, only the second has weights
        weights[own], offsets[own] = fit.coef_, fit.intercept_
        offsets[seen] -= np.log(sizes / sizes.mean())
    return weights - weights.mean(axis=0), offsets


def describe_advice(model: MTM, placement: Placement) -> str:
    adviser, best = corpus_adviser(model), placement.corpora.iloc[0]
    return (
        f"It is likeliest to be from {best['corpus']} ({best['probability']:.0%}). For your own documents, each held "
        f"out in turn, the likeliest corpus is right {adviser.accuracy:.0%} of the time. Always naming the largest "
        f"corpus would be right {adviser.chance:.0%} of the time."
    )
