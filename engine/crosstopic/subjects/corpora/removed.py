"""What preparing took out of the texts that stayed: boilerplate, stop words, and what cleaning removed."""

from collections import Counter

import pandas as pd

from crosstopic.data.corpus import Counts
from crosstopic.errors import counted
from crosstopic.runtime.memo import remembered
from crosstopic.text.boilerplate import boilerplate_wording
from crosstopic.text.cleaning import removed_pieces

INSPECTED_DOCUMENTS = 20_000  # about two seconds of cleaning


@remembered
def boilerplate_table(counts: Counts) -> pd.DataFrame:
    """sentence, and the documents that held it, commonest first. Without the text it has no rows."""
    found = counts.preparation.get("boilerplate", {})
    wording = boilerplate_wording(counts.documents["text"], found) if found and counts.has_text else {}
    rows = sorted(((sentence, found[key]) for key, sentence in wording.items()), key=lambda row: -row[1])
    return pd.DataFrame(rows, columns=["sentence", "documents"])


def boilerplate_sentence(counts: Counts) -> str:
    """Empty if there was none."""
    size = len(counts.preparation.get("boilerplate", {}))
    return f"{counted(size, 'sentence')} that many documents repeat word for word" if size else ""


def stop_word_table(counts: Counts) -> pd.DataFrame:
    """word, count and reason of the commonest words that a stop list left out."""
    own = set(counts.preparation.get("options", {}).get("stop_words", ()))
    rows = [
        (word, times, "your stop word" if word in own else "filler" if is_filler else "stop word")
        for word, times, is_filler in counts.preparation.get("stopped", [])
    ]
    return pd.DataFrame(rows, columns=["word", "count", "reason"])


@remembered
def cleaning_table(counts: Counts) -> pd.DataFrame:
    """removed, times and the first document of each piece. Those that cost the most words come first.

    Of a large collection, it reads about `INSPECTED_DOCUMENTS`, evenly spread.
    """
    times, first = Counter[str](), dict[str, str]()
    documents = counts.documents[:: 1 + (len(counts.documents) - 1) // INSPECTED_DOCUMENTS]
    for name, text in zip(documents["id"], documents["text"], strict=True) if counts.has_text else ():
        for piece in removed_pieces(text):
            times[piece] += 1
            first.setdefault(piece, name)
    pieces = sorted(times, key=lambda piece: -times[piece] * (1 + piece.count(" ")))
    rows = [(piece, times[piece], first[piece]) for piece in pieces]
    return pd.DataFrame(rows, columns=["removed", "times", "first in"])
