"""Sentences that many documents repeat word for word, such as a footer or a signature.

Counts know them by digests alone, so that a project that is shared without its text holds none of them.
"""

import hashlib
import zlib
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from crosstopic.data.rows import take_rows
from crosstopic.text.cleaning import clean
from crosstopic.text.copies import first_copies
from crosstopic.text.words import is_term, read_words, word_spans

_FEWEST_WORDS = 4
_FEWEST_DOCUMENTS = 5, 8  # half of a small corpus, within these bounds
_LEAST_SHARE = 0.02  # of a corpus. Below it lie the lines that the replies in a thread quote
_MOST_ALONE = 0.2  # a sentence that more often stands in texts with nothing of their own is a stock answer
_REPRINT = 0.85  # stricter than for units, or a long footer would make its documents look like reprints
_END_LETTERS = 11  # four words have at least these
_ENDS = [(f"{end} ", f"{end}\n") for end in (".", "?", "!", "।", '."', ".”", ".)")]


def find_boilerplate(documents: pd.DataFrame, keep: Collection[str] = ()) -> tuple[dict[str, int], list[int]]:
    """The digest of each such sentence with the number of documents that hold it, and the rows that may hold any."""
    texts, corpus = documents["text"], pd.factorize(documents["corpus"])[0]
    sizes = np.bincount(corpus)
    needed = np.maximum(np.clip(sizes / 2, *_FEWEST_DOCUMENTS), _LEAST_SHARE * sizes)

    def common(uses: pd.DataFrame, by: str) -> pd.DataFrame:
        times = uses.drop_duplicates(["sentence", "corpus", by]).groupby(["sentence", "corpus"]).size().reset_index()
        return uses[uses["sentence"].isin(times["sentence"][times[0] >= needed[times["corpus"]]])]

    uses = _repeated_sentences(texts)
    uses = common(uses.assign(corpus=corpus[uses["row"]]), "row")
    uses = uses[uses.groupby("sentence")["alone"].transform("mean") <= _MOST_ALONE]
    examples = take_rows(texts, uses.drop_duplicates("sentence")["row"].unique())
    wording = {hash(sentence): sentence for text in examples for sentence in sentences(text)}
    wanted = [key for key in uses["sentence"].unique() if wording[key] not in keep and _is_wordy(wording[key])]
    uses = uses[uses["sentence"].isin(wanted)]
    if len(uses):  # the copies of one text are one witness
        rows, place = np.unique(uses["row"], return_inverse=True)
        holding = take_rows(texts, rows)
        _, earliest, same = np.unique(pd.factorize(holding)[0], return_index=True, return_inverse=True)
        uses = common(uses.assign(story=first_copies(read_words(holding), _REPRINT)[earliest[same]][place]), "story")
    found = {digest(wording[key]): int(size) for key, size in uses.groupby("sentence")["row"].nunique().items()}
    ends = {wording[key][-_END_LETTERS:] for key in uses["sentence"].unique()}
    held = (any(sentence[-_END_LETTERS:] in ends for sentence in sentences(text)) for text in (texts if ends else ()))
    return dict(sorted(found.items())), [row for row, is_held in enumerate(held) if is_held]


def blank_boilerplate(text: str, digests: Collection[str]) -> str:
    """The text with spaces over these sentences. One that has nothing else stays whole."""
    if not digests:
        return text
    lengths = defaultdict(list)
    for ending, length, _ in (key.split(":") for key in digests):
        lengths[int(ending)].append(int(length))
    pieces, place = [], 0
    for sentence in filter(None, sentences(text)):
        start = text.index(sentence, place)
        # A footer may follow a last sentence that has no full stop.
        cuts = (len(sentence) - length for length in lengths.get(_ending(sentence), ()) if length <= len(sentence))
        cuts = (cut for cut in cuts if (not cut or sentence[cut - 1] == " ") and digest(sentence[cut:]) in digests)
        pieces += [text[place:start], sentence[: min(cuts, default=len(sentence))].ljust(len(sentence))]
        place = start + len(sentence)
    left = "".join(pieces) + text[place:]
    return left if left.strip() else text


def boilerplate_wording(texts: Iterable[str], digests: Collection[str]) -> dict[str, str]:
    """The sentence of each digest, as far as the texts hold them."""
    found: dict[str, str] = {}
    for text in texts:
        if len(found) == len(digests):
            break
        found |= {key: sentence for sentence in sentences(text) if (key := digest(sentence)) in digests}
    return found


def sentences(text: str) -> list[str]:
    """A line break ends one too, since headers and signatures have no full stops."""
    for end, broken in _ENDS:
        if end[-2] in text:
            text = text.replace(end, broken)
    return list(map(str.strip, text.replace("。", "。\n").split("\n")))


def digest(sentence: str) -> str:
    """Its ending and length, which rule most others out quickly, and its hash."""
    hashed = hashlib.blake2b(sentence.encode(errors="replace"), digest_size=8).hexdigest()
    return f"{_ending(sentence)}:{len(sentence)}:{hashed}"


def _ending(sentence: str) -> int:
    return zlib.crc32(sentence[-_END_LETTERS:].encode(errors="replace")) % 4096


def _repeated_sentences(texts: pd.Series) -> pd.DataFrame:
    """sentence (a hash), row and alone (whether its text has only such sentences), for each use of a common one."""
    hashes, sizes = array("q"), array("q")
    for text in texts:
        own = set(sentences(text)) - {""}
        hashes.extend(map(hash, own))
        sizes.append(len(own))
    _, sentence, times = np.unique(hashes, return_inverse=True, return_counts=True)
    often = times[sentence] >= _FEWEST_DOCUMENTS[0]
    rows = np.repeat(np.arange(len(sizes)), sizes)[often]
    alone = np.bincount(rows, minlength=len(sizes)) == np.asarray(sizes)
    return pd.DataFrame({"sentence": np.asarray(hashes)[often], "row": rows, "alone": alone[rows]})


def _is_wordy(sentence: str) -> bool:
    cleaned = clean(sentence)
    return sum(is_term(cleaned[start:end]) for start, end in word_spans(cleaned)) >= _FEWEST_WORDS
