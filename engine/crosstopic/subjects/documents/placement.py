"""Where a new text belongs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crosstopic.errors import InputError
from crosstopic.models.fold_in import fold_in
from crosstopic.models.mtm.model import MTM
from crosstopic.models.topic_model import expected_tokens
from crosstopic.stats.shares import Z_95
from crosstopic.text import count_like

MIN_NEW_WORDS = 5


@dataclass(frozen=True)
class Placement:
    """Where a new text belongs.

    topics: topic, share; largest first.
    corpora: corpus, gain (how much likelier each word is than in the shared topics), close (not clearly behind
    the first); nearest first.
    """

    words: int
    topics: pd.DataFrame
    corpora: pd.DataFrame


def place_text(model: MTM, text: str) -> Placement:
    """A new text's topics, and the corpus whose wording of those topics predicts it best."""
    matrix = count_like(model.counts_, [text], model.corpora_[0]).matrix
    words, prior = int(matrix.sum()), 0.2
    if words < MIN_NEW_WORDS:
        raise InputError(
            f"Only {words} of these words are in the vocabulary. Paste a longer text in the language of the corpora."
        )
    theta = fold_in(matrix, np.zeros(1, int), model.shared_terms_[None], prior)[0]
    # One set of proportions serves all corpora, so that only their wording tells them apart.
    own, shared = theta @ model.topic_terms_[:, :, matrix.indices], theta @ model.shared_terms_[:, matrix.indices]
    gains = np.log(own / shared) * matrix.data
    behind = gains[gains.sum(axis=1).argmax()] - gains
    close = behind.sum(axis=1) <= Z_95 * np.sqrt((behind**2).sum(axis=1))  # each distinct term is one witness
    share = expected_tokens(theta[None], np.array([words]), np.full((1, len(theta)), prior))[0] / words
    topics = pd.DataFrame({"topic": range(len(theta)), "share": share})
    corpora = pd.DataFrame({"corpus": model.corpora_, "gain": np.expm1(gains.sum(axis=1) / words), "close": close})
    return Placement(
        words,
        topics.sort_values("share", ascending=False, ignore_index=True),
        corpora.sort_values("gain", ascending=False, ignore_index=True),
    )


def describe_nearest(placement: Placement) -> str:
    nearest, *rivals = placement.corpora.query("close")["corpus"]
    if not rivals:
        return f"Its wording is nearest to {nearest}, clearly ahead of the rest."
    named = " or ".join(rivals) if len(rivals) <= 3 else f"{len(rivals)} other corpora"
    return f"Its wording is nearest to {nearest}, but this text is too little to rule out {named}."
