"""Find near copies, such as the reprints of one story. They all stay, and count as one unit of evidence.

Texts are compared by their runs of four words. MinHash (Broder, 1997) picks the pairs to compare, so time is linear.
"""

import numpy as np

from crosstopic.text.words import Stream

_RUN = 4
_FEWEST_WORDS = 12  # different people do give the same shorter answer
_OVERLAP = 0.6  # allows a dateline, a cut of a third, or one word in ten changed
_HASHES = 12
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
    pairs = []
    for column in signatures.T:
        _, earliest, bucket = np.unique(column, return_index=True, return_inverse=True)
        later = np.flatnonzero(earliest[bucket] != np.arange(len(column)))
        pair = np.column_stack([later, earliest[bucket[later]]])
        pairs.append(pair[(signatures[pair[:, 0]] == signatures[pair[:, 1]]).sum(axis=1) >= 2])
    for row, earlier in rows[np.unique(np.concatenate(pairs), axis=0)].tolist():
        if first[row] == row and _are_copies(stream[row], stream[earlier], overlap):
            first[row] = first[earlier]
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


def _are_copies(first: np.ndarray, second: np.ndarray, overlap: float) -> bool:
    shorter, longer = sorted((set(_runs(ids).tolist()) for ids in (first, second)), key=len)
    return len(shorter & longer) >= max(overlap * len(shorter), _OVERLAP * len(longer))
