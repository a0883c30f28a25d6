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
_SHORT = 25  # words. Different people give the same answer, but not a longer one
_SHORT_MEDIAN = 40  # among answers, even a long one that repeats is somebody's
_SHORTEST_NAME = 16  # letters of a title that identifies a short text, as Mrs or Great! does not
_FEWEST_IN_A_FILE = 10
_MOST_COMPARISONS = 20  # a title like "Editorial" can be shared by thousands


def find_duplicates(documents: pd.DataFrame, stream: Stream) -> dict[int, int]:
    """The row of each repeat, and the earlier row that it repeats.

    A repeat has the same words in the same order, or the same DOI or title and most of the same words. A DOI alone
    proves nothing: journals give one to a whole supplement of conference abstracts. Short answers repeat by
    nature, so for them the words alone prove nothing, unless their whole file is there twice.
    """
    is_word = np.array([word[0].isalnum() for word in stream.words], bool)
    only_words = is_word.all()
    names = [_names(documents[column], column) for column in ("doi", "title") if column in documents]
    same_text: dict[bytes, int] = {}
    same_name: dict[str, list[int]] = defaultdict(list)
    repeats = _repeated_files(documents)
    among_answers = are_short_texts(stream)
    for row, (start, stop) in enumerate(pairwise(stream.offsets.tolist())):
        words = stream.ids[start:stop]
        words = words if only_words else words[is_word[words]]
        if not len(words) or row in repeats:
            continue
        is_answer = among_answers or len(words) < _SHORT
        keys = [key for column in names if (key := column[row]) and (not is_answer or _identifies(key))]
        text = hashlib.blake2b(words.tobytes(), digest_size=16).digest()
        first = row if is_answer else same_text.setdefault(text, row)
        if first == row and keys:
            namesakes = (other for key in keys for other in same_name[key][:_MOST_COMPARISONS])
            first = next((other for other in namesakes if _overlap(stream[other], stream[row]) >= _OVERLAP), row)
        if first != row:
            repeats[row] = repeats.get(first, first)
            continue
        for key in keys:
            same_name[key].append(row)
    return repeats


def are_short_texts(stream: Stream) -> bool:
    return bool(np.median(np.diff(stream.offsets)) < _SHORT_MEDIAN)


def _identifies(name: str) -> bool:
    return name.startswith("doi") or len(name.removeprefix("title")) >= _SHORTEST_NAME


def _repeated_files(documents: pd.DataFrame) -> dict[int, int]:
    """The rows of each file that has the texts of an earlier file, in the same order."""
    repeats: dict[int, int] = {}
    if "source" not in documents or documents["source"].nunique() < 2:
        return repeats
    hashes, seen = np.fromiter(map(hash, documents["text"]), np.int64), dict[bytes, list[int]]()
    for rows in documents.groupby("source", sort=False).indices.values():
        if len(np.unique(hashes[rows])) >= _FEWEST_IN_A_FILE:
            earlier = seen.setdefault(hashes[rows].tobytes(), rows.tolist())
            repeats |= {row: first for row, first in zip(rows.tolist(), earlier, strict=True) if row != first}
    return repeats


def _names(values: pd.Series, column: str) -> list[str]:
    """Each value's letters and digits, or "" where no other document has the same."""
    bare = (_NOT_WORD.sub("", value.lower()) if isinstance(value, str) else "" for value in values.tolist())
    names = pd.Series([name and column + name for name in bare], dtype=object)
    return names.where(names.duplicated(keep=False), "").tolist()


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    a, b = set(first.tolist()), set(second.tolist())
    return len(a & b) / len(a | b)
