"""The check of near copies, against plain sets of runs of words."""

import numpy as np

from crosstopic.text import copies
from crosstopic.text.words import read_words


def test_the_sorted_check_agrees_with_sets():
    random = np.random.default_rng(0)
    originals = [[f"w{word}" for word in random.integers(500, size=size)] for size in (20, 60, 60, 200)]
    originals.append(originals[0] * 4)  # a run that repeats counts once
    texts = [[word for word in text if random.random() < kept] for text in originals for kept in (1, 0.97, 0.9, 0.8)]
    runs = [{tuple(text[at : at + 4]) for at in range(len(text) - 3)} for text in texts]
    pairs = np.transpose(np.tril_indices(len(texts), -1))
    for overlap in (0.6, 0.85):
        sizes = (sorted([len(runs[a]), len(runs[b])]) for a, b in pairs)
        plain = [
            [a, b]
            for (a, b), (shorter, longer) in zip(pairs.tolist(), sizes, strict=True)
            if len(runs[a] & runs[b]) >= max(overlap * shorter, 0.6 * longer)
        ]
        assert 3 < len(plain) < 30
        assert copies._copies(read_words(list(map(" ".join, texts))), pairs, overlap).tolist() == plain
