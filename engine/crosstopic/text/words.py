"""Split texts into words, and hold all of them as one array of numbers."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
from icu4py.breakers import WordBreaker
from scipy import sparse

from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.text.cleaning import clean

_ASCII_WORD = r"[a-z0-9]+(?:['-][a-z0-9]+)*"
_PAUSE = r"|[.,;:!?()。、]"  # kept as words only so that no phrase spans one
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|qu|(?:dell|all|nell|sull|dall|un|jusqu|lorsqu|puisqu))'(?=.)|'(?:s|re|ve|ll|d|m)$"
)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_LONGEST_WORD = 50


@dataclass(frozen=True)
class Stream:
    """Every word of every document, in order.

    words: the distinct words. ids: (tokens,) places in `words`. offsets: (documents + 1,) where each document starts.
    """

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    def __getitem__(self, document: int) -> np.ndarray:
        return self.ids[self.offsets[document] : self.offsets[document + 1]]

    def take(self, documents: np.ndarray) -> "Stream":
        """These documents alone, given in rising order."""
        lengths = np.diff(self.offsets)
        chosen = np.repeat(np.isin(np.arange(len(lengths)), documents), lengths)
        return Stream(self.words, self.ids[chosen], np.concatenate([[0], np.cumsum(lengths[documents])]))

    def matrix(self) -> sparse.csr_matrix:
        """(documents, words) counts."""
        shape = (len(self.offsets) - 1, len(self.words))
        matrix = sparse.csr_matrix((np.ones(len(self.ids), np.int32), self.ids, self.offsets), shape=shape, copy=True)
        matrix.sum_duplicates()
        return matrix


def read_words(texts: Sequence[str], pauses: bool = False, progress: Progress | None = None) -> Stream:
    """Clean and split the texts. With `pauses`, punctuation marks count as words."""
    report = progress_between(progress)
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids, offsets = array("i"), [0]
    for row, text in enumerate(texts):
        if row % 500 == 0:
            report(row / len(texts), "Finding words")
        ids.extend(map(numbers.__getitem__, _split(clean(text), pauses)))
        offsets.append(len(ids))
    bare: dict[str, int] = defaultdict(count().__next__)
    renumber = np.array([bare[strip_clitics(word)] for word in numbers], np.int32)
    return Stream(list(bare), renumber[np.asarray(ids)], np.array(offsets))


def word_spans(text: str, pauses: bool = False) -> Iterator[tuple[int, int]]:
    """Where each word of a text starts and ends."""
    for match in _pattern(False, pauses).finditer(text):
        if _UNSPACED.search(match[0]):
            place = match.start()
            for word in WordBreaker(match[0], "und"):
                yield place, place + len(word)
                place += len(word)
        else:
            yield match.span()


def is_unspaced(text: str) -> bool:
    """Whether it has a script that is written without spaces between words."""
    return _UNSPACED.search(text) is not None


def strip_clitics(word: str) -> str:
    """Nation for nation's, and état for l'état."""
    return _CLITIC.sub("", word) if "'" in word else word


def is_term(word: str) -> bool:
    """False for numbers, punctuation and single letters. One Chinese character can be a word."""
    if len(word) == 1:
        return "\u3400" <= word <= "\u9fff"
    return len(word) <= _LONGEST_WORD and any(map(str.isalpha, word)) and not _ORDINAL.fullmatch(word)


def _split(text: str, pauses: bool) -> list[str]:
    if text.isascii() or not _UNSPACED.search(text):
        return _pattern(text.isascii(), pauses).findall(text)
    return [text[start:end] for start, end in word_spans(text, pauses)]


@cache
def _pattern(ascii_only: bool, pauses: bool) -> re.Pattern[str]:
    if ascii_only:
        return re.compile(_ASCII_WORD + _PAUSE * pauses)
    # Python's \w leaves out combining marks, which would break Hindi and Thai words at every vowel.
    marks = "".join(mark for mark in map(chr, range(0x300, 0x30A0)) if unicodedata.category(mark) in ("Mn", "Mc"))
    part = rf"[^\W_]+(?:[{marks}\u200c\u200d\u00ad]+[^\W_]*)*"
    return re.compile(rf"{part}(?:['’‐-]{part})*" + _PAUSE * pauses)
