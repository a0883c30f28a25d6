"""Join pairs of terms that mostly occur together, such as "neural network"."""

from collections import Counter

import numpy as np

from crosstopic.text.words import Stream

_LEAST_COUNT = 10
_LEAST_NPMI = 0.45


def find_phrases(stream: Stream, term_of: np.ndarray, terms: list[str]) -> list[list[str]]:
    """[first term, second term, commonest spelling] of each phrase, strongest first.

    term_of: (words,) each word's place in `terms`, or -1. A pair needs a normalised pointwise mutual information,
    log(p(ab) / (p(a) p(b))) / -log p(ab), of at least 0.45.
    """
    tokens = term_of[stream.ids]
    places, codes = _pairs(tokens, stream.offsets, len(terms))
    pairs, times = np.unique(codes, return_counts=True)
    pairs, times = pairs[times >= _LEAST_COUNT], times[times >= _LEAST_COUNT]
    first, second = np.divmod(pairs, max(len(terms), 1))
    share = np.bincount(tokens[tokens >= 0], minlength=len(terms)) / max(len(tokens), 1)
    joint = times / max(len(tokens), 1)
    npmi = np.log(joint / (share[first] * share[second])) / -np.log(joint)
    chosen = [pair for pair in np.argsort(-npmi, kind="stable") if npmi[pair] >= _LEAST_NPMI]

    found = np.isin(codes, pairs[chosen])
    written = zip(codes[found].tolist(), *(stream.ids[places[found] + step].tolist() for step in (0, 1)), strict=True)
    spelling = {
        code: f"{stream.words[a]} {stream.words[b]}" for (code, a, b), _ in Counter(written).most_common()[::-1]
    }
    return [[terms[first[pair]], terms[second[pair]], spelling[pairs[pair]]] for pair in chosen]


def join_phrases(tokens: np.ndarray, offsets: np.ndarray, terms: list[str], phrases: list[list[str]]) -> np.ndarray:
    """The tokens with phrase p as len(terms) + p at its first word and -1 at its second.

    Of two phrases that share a word, the stronger is joined.
    """
    if not phrases:
        return tokens
    number = {term: place for place, term in enumerate(terms)}
    wanted = np.array([number[first] * len(terms) + number[second] for first, second, _ in phrases])
    order = np.argsort(wanted)
    places, codes = _pairs(tokens, offsets, len(terms))
    found = np.isin(codes, wanted)
    rank = np.full(len(tokens) + 2, len(phrases))  # padded at both ends
    rank[places[found] + 1] = order[np.searchsorted(wanted[order], codes[found])]
    starts = np.flatnonzero((rank[1:-1] < rank[:-2]) & (rank[1:-1] < rank[2:]))
    joined = tokens.copy()
    joined[starts], joined[starts + 1] = len(terms) + rank[starts + 1], -1
    return joined


def _pairs(tokens: np.ndarray, offsets: np.ndarray, n_terms: int) -> tuple[np.ndarray, np.ndarray]:
    """Where two different terms are neighbours within a document, and one number for each such pair."""
    adjacent = (tokens[:-1] >= 0) & (tokens[1:] >= 0) & (tokens[:-1] != tokens[1:])
    adjacent[offsets[(offsets > 0) & (offsets < len(tokens))] - 1] = False
    places = np.flatnonzero(adjacent)
    return places, tokens[places].astype(np.int64) * n_terms + tokens[places + 1]
