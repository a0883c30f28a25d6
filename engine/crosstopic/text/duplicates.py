"""Find documents that are there twice."""

import hashlib
import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pandas as pd

from crosstopic.text.words import Stream

_NOT_WORD = re.compile(r"\W+")
_OVERLAP = 0.7
_MOST_COMPARISONS = 20  # a title like "Editorial" can be shared by thousands


def find_duplicates(documents: pd.DataFrame, stream: Stream) -> dict[int, int]:
    """The row of each repeat, and the earlier row that it repeats.

    A repeat has the same words in the same order, or the same DOI or title and most of the same words. A DOI alone
    proves nothing: journals give one to a whole supplement of conference abstracts.
    """
    is_word = np.array([word[0].isalnum() for word in stream.words], bool)
    only_words = is_word.all()
    names = [_names(documents[column], column) for column in ("doi", "title") if column in documents]
    same_text: dict[bytes, int] = {}
    same_name: dict[str, list[int]] = defaultdict(list)
    repeats: dict[int, int] = {}
    for row, (start, stop) in enumerate(pairwise(stream.offsets.tolist())):
        words = stream.ids[start:stop]
        words = words if only_words else words[is_word[words]]
        if not len(words):
            continue
        keys = [column[row] for column in names if column[row]]
        first = same_text.setdefault(hashlib.blake2b(words.tobytes(), digest_size=16).digest(), row)
        if first == row and keys:
            namesakes = (other for key in keys for other in same_name[key][:_MOST_COMPARISONS])
            first = next((other for other in namesakes if _overlap(stream[other], stream[row]) >= _OVERLAP), row)
        if first != row:
            repeats[row] = repeats.get(first, first)
            continue
        for key in keys:
            same_name[key].append(row)
    return repeats


def _names(values: pd.Series, column: str) -> list[str]:
    """Each value's letters and digits, or "" where no other document has the same."""
    bare = (_NOT_WORD.sub("", value.lower()) if isinstance(value, str) else "" for value in values.tolist())
    names = pd.Series([name and column + name for name in bare], dtype=object)
    return names.where(names.duplicated(keep=False), "").tolist()


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    a, b = set(first.tolist()), set(second.tolist())
    return len(a & b) / len(a | b)
