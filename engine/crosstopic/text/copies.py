"""Find near copies, such as the reprints of one story. They all stay, and count as one unit of evidence.

Texts are compared by their runs of four words. MinHash (Broder, 1997) picks the pairs to compare, so time is linear.
"""

import numpy as np

from crosstopic.runtime.threads import even_ranges, threads
from crosstopic.text.words import Stream

_RUN = 4
_FEWEST_WORDS = 12  # different people do give the same shorter answer
_OVERLAP = 0.6  # allows a dateline, a cut of a third, or one word in ten changed
_HASHES = 12
_WORDS_AT_ONCE = 100_000  # few enough to stay in the processor's cache
_MULTIPLIERS = np.random.default_rng(0).integers(2**31, size=_HASHES + 1, dtype=np.uint32) * np.uint32(2) + np.uint32(1)


def first_copies(stream: Stream, overlap: float = _OVERLAP) -> np.ndarray:
    """(documents,) the row of the first text that each is a near copy of, or else its own.

    Near copies share `overlap` of the shorter one's runs, and 60% of the longer one's.
    """
    first = np.arange(len(stream.offsets) - 1)
    rows = np.flatnonzero(np.diff(stream.offsets) >= _FEWEST_WORDS)
    if len(rows) < 2:
        return first
    signatures = np.concatenate([_signatures(piece) for piece in stream.pieces()])
    codes = []
    for column in signatures.T:
        _, earliest, bucket = np.unique(column, return_index=True, return_inverse=True)
        later = np.flatnonzero(earliest[bucket] != np.arange(len(column)))
        earlier = earliest[bucket[later]]
        codes.append((later * len(rows) + earlier)[(signatures[later] == signatures[earlier]).sum(axis=1) >= 2])
    pairs = rows[np.column_stack(np.divmod(np.unique(np.concatenate(codes)), len(rows)))]
    words = np.diff(stream.offsets)[pairs].sum(axis=1)
    with threads(None) as run:
        ranges = even_ranges(words, 1 + int(words.sum()) // _WORDS_AT_ONCE)
        found = run(lambda ends: _copies(stream, pairs[slice(*ends)], overlap), ranges)
    for row, original in (pair for some in found for pair in some.tolist()):
        if first[row] == row:
            first[row] = first[original]
    return first


def _runs(ids: np.ndarray) -> np.ndarray:
    """A hash of the run that starts at each word but the last three."""
    size = max(len(ids) - _RUN + 1, 0)
    hashes = np.zeros(size, np.uint32)
    for step in range(_RUN):
        hashes += ids[step : step + size].astype(np.uint32)
        hashes *= _MULTIPLIERS[-1]
        hashes ^= hashes >> 15
    return hashes


def _signatures(stream: Stream) -> np.ndarray:
    """(documents that are long enough, hashes) the least hash of their runs."""
    is_long = np.diff(stream.offsets) >= _FEWEST_WORDS
    if not is_long.any():
        return np.zeros((0, _HASHES), np.uint32)
    bounds = np.column_stack([stream.offsets[:-1][is_long], stream.offsets[1:][is_long] - _RUN + 1]).ravel()
    runs = np.append(_runs(stream.ids), np.uint32(0))  # reduceat needs a place after the last
    return np.column_stack([np.minimum.reduceat(runs * factor, bounds)[::2] for factor in _MULTIPLIERS[:-1]])


def _copies(stream: Stream, pairs: np.ndarray, overlap: float) -> np.ndarray:
    """Those of the (pairs, 2) rows that are near copies. One sort puts the runs that a pair shares side by side."""
    starts = stream.offsets[pairs.ravel()]
    lengths = stream.offsets[pairs.ravel() + 1] - starts
    ends, text = np.cumsum(lengths), np.arange(pairs.size, dtype=np.uint64)
    runs = _runs(stream.ids[np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1])])
    keys = np.repeat(text >> 1 << 33 | text & 1, lengths)[: len(runs)] | runs.astype(np.uint64) << 1  # pair, run, side
    keys = np.sort(np.delete(keys, ends[:-1, None] - np.arange(1, _RUN)))  # no run spans two texts
    step = keys[1:] ^ keys[:-1]
    repeated, shared = keys[1:][step == 0], np.bincount((keys[1:][step == 1] >> 33).astype(int), minlength=len(pairs))
    distinct = lengths - _RUN + 1 - np.bincount((repeated >> 33 << 1 | repeated & 1).astype(int), minlength=pairs.size)
    shorter, longer = np.sort(distinct.reshape(-1, 2)).T
    return pairs[shared >= np.maximum(overlap * shorter, _OVERLAP * longer)]
