"""Which documents are held out."""

import numpy as np

from crosstopic.data.corpus import Counts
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
