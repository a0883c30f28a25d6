"""Which documents are held out, and which of their words are hidden."""

import numpy as np
from scipy import sparse

from crosstopic.corpus import Counts
from crosstopic.errors import SettingError, check_integer


def check_folds(counts: Counts, folds: int) -> None:
    """Refuse folds that would leave a corpus out of one of them."""
    check_integer("The number of folds (folds)", folds, 2)
    sizes = np.bincount(counts.corpus_index[counts.lengths > 0], minlength=len(counts.corpora))
    if len(sizes) and sizes.min() < folds:
        size, name = sizes.min(), counts.corpora[sizes.argmin()]
        fewer = f"Use at most {size} folds, or merge" if size >= 2 else "Merge"
        raise SettingError(
            f'The corpus "{name}" has {size} document{"" if size == 1 else "s"} with words, fewer than the '
            f"{folds} folds. {fewer} it with another corpus, or leave it out."
        )


def assign_folds(counts: Counts, folds: int, seed: int = 0) -> np.ndarray:
    """(documents,) the fold that holds each document out. Every corpus is dealt evenly over the folds."""
    check_folds(counts, folds)
    shuffled = np.random.default_rng([seed, 0]).permutation(len(counts.lengths))
    # Empty documents are dealt last, so that each fold gets its share of every corpus's real ones.
    order = np.lexsort((shuffled, counts.corpus_index, counts.lengths == 0))
    fold = np.empty(len(order), dtype=np.int64)
    fold[order] = np.arange(len(order)) % folds
    return fold


def split_fold(counts: Counts, fold: int = 0, folds: int = 5, seed: int = 0) -> tuple[Counts, Counts]:
    """The training and the held-out documents of one fold, over the same vocabulary and corpora."""
    held_out = assign_folds(counts, folds, seed) == fold
    return counts.take(~held_out), counts.take(held_out)


def split_words(matrix: sparse.csr_matrix, seed: int = 0) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Deal each document's words at random into a seen and a hidden half. An odd word is hidden."""
    lengths = np.asarray(matrix.sum(axis=1), dtype=np.int64).ravel()
    document = np.repeat(np.arange(len(lengths)), lengths)
    entry = np.repeat(np.arange(matrix.nnz), matrix.data)
    entry = entry[np.lexsort((np.random.default_rng([seed, 1]).random(len(entry)), document))]
    place = np.arange(len(entry)) - (np.cumsum(lengths) - lengths)[document]
    seen = matrix.copy()
    seen.data = np.bincount(entry[place < lengths[document] // 2], minlength=matrix.nnz).astype(matrix.dtype)
    hidden = matrix - seen
    seen.eliminate_zeros()
    return seen, hidden
