"""Split texts into words, and hold all of them as one array of numbers."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker
from scipy import sparse

from crosstopic.data.matrices import stacked
from crosstopic.runtime.memory import release_memory
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.spread import spread
from crosstopic.runtime.threads import even_ranges
from crosstopic.text.cleaning import clean_all

_ASCII_WORD = r"[a-z0-9]+(?:['-][a-z0-9]+)*"
_PAUSE = r"|[.,;:!?()。、]"  # kept as words only so that no phrase spans one
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|qu|(?:dell|all|nell|sull|dall|un|jusqu|lorsqu|puisqu))'(?=.)|'(?:s|re|ve|ll|d|m)$"
)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_LONGEST_WORD = 50
_ONLY_WORDS = bytes(byte if re.match(rb"[a-z0-9'-]", bytes([byte])) else ord(" ") for byte in range(256))
_TEXTS_AT_ONCE = 4000
MANY_TEXTS = 100_000  # which are worth sharing among processes
_TOKENS_AT_ONCE = 4_000_000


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
        if len(documents) == len(self.offsets) - 1:
            return self
        lengths = np.diff(self.offsets)
        chosen = np.repeat(np.isin(np.arange(len(lengths)), documents), lengths)
        return Stream(self.words, self.ids[chosen], np.concatenate([[0], np.cumsum(lengths[documents])]))

    def pieces(self) -> Iterator["Stream"]:
        """Runs of documents, so that what is worked out for each token never has to be held for all."""
        for first, stop in even_ranges(np.diff(self.offsets) + 1, 1 + len(self.ids) // _TOKENS_AT_ONCE) or [(0, 0)]:
            offsets = self.offsets[first : stop + 1]
            yield Stream(self.words, self.ids[offsets[0] : offsets[-1]], offsets - offsets[0])

    def matrix(self) -> sparse.csr_matrix:
        """(documents, words) counts."""
        return stacked((piece._counted() for piece in self.pieces()), len(self.ids), len(self.words))

    def _counted(self) -> sparse.csr_matrix:
        shape = (len(self.offsets) - 1, len(self.words))
        by_word = sparse.csr_matrix((np.ones(len(self.ids), np.int32), self.ids, self.offsets), shape=shape).tocsc()
        by_word.sum_duplicates()  # there and back is quicker than sorting each row
        return by_word.tocsr()


def read_words(texts: Sequence[str] | pd.Series, pauses: bool = False, progress: Progress | None = None) -> Stream:
    """Clean and split the texts. With `pauses`, punctuation marks count as words."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    ids, lengths = array("i"), [np.zeros(1, np.int64)]
    for batch in _batches(texts, pauses, progress_between(progress)):
        ids.frombytes(np.array([numbers[word] for word in batch.words], np.int32)[batch.ids].tobytes())
        lengths.append(np.diff(batch.offsets))
        if len(lengths) % 20 == 0:
            release_memory()  # or what the batches leave behind grows as large as all the text
    bare: dict[str, int] = defaultdict(count().__next__)
    renumber = np.array([bare[strip_clitics(word)] for word in numbers], np.int32)
    stream = Stream(list(bare), np.asarray(ids), np.cumsum(np.concatenate(lengths)))
    for piece in stream.pieces():
        piece.ids[:] = renumber[piece.ids]
    return stream


def _batches(texts: Sequence[str] | pd.Series, pauses: bool, progress: Progress) -> Iterator[Stream]:
    """Each with words of its own."""
    rest, starts, done = iter(texts), range(0, len(texts), _TEXTS_AT_ONCE), 0
    batches = (list(islice(rest, _TEXTS_AT_ONCE)) for _ in starts)

    def report() -> None:
        progress(done / max(len(starts), 1), "Finding words")

    report()
    for batch in spread(_batch_of, pauses, batches, len(texts) >= MANY_TEXTS, report):
        done += 1
        report()
        yield batch


def _batch_of(pauses: bool, texts: list[str]) -> Stream:
    return _numbered(_split(clean_all(texts), pauses))


def _numbered(split: pa.ListArray) -> Stream:
    words = split.flatten()
    is_word = pc.not_equal(words, "")
    found, places = words.filter(is_word).dictionary_encode(), pc.indices_nonzero(is_word).to_numpy().astype(np.int64)
    return Stream(found.dictionary.to_pylist(), found.indices.to_numpy(), np.searchsorted(places, split.offsets))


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


def _split(texts: list[str], pauses: bool) -> pa.ListArray:
    """Each text's words, with some empty ones among them.

    Plain texts get those of `_ASCII_WORD` several times faster: all else becomes a space, and then so does each hyphen
    or apostrophe that does not stand between two letters.
    """
    is_plain = np.array([text.isascii() and not pauses for text in texts])
    spaced = [
        text.encode().translate(_ONLY_WORDS) if plain else " ".join(_words(text, pauses)).encode()
        for text, plain in zip(texts, is_plain, strict=True)
    ]
    letters = np.frombuffer(bytearray(b" ").join([b"", *spaced, b""]), np.uint8)
    starts = np.cumsum([1, *(len(text) + 1 for text in spaced)], dtype=np.int64)
    marks = np.flatnonzero((letters == ord("-")) | (letters == ord("'")))
    is_loose = np.isin([letters[marks - 1], letters[marks + 1]], list(b" '-")).any(axis=0)
    letters[marks[is_loose & is_plain[np.searchsorted(starts, marks, "right") - 1]]] = ord(" ")
    joined = pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(starts), pa.py_buffer(letters))
    return pc.ascii_split_whitespace(joined)


def _words(text: str, pauses: bool) -> list[str]:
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
