"""Split long documents into passages, which topic models treat better than whole books."""

import re

import pandas as pd

from crosstopic.data.columns import PASSAGE_OF

_SENTENCE = re.compile(r".+?(?:[.!?][\"'”’)]?\s+|[。！？।]\s*|\n\s*\n|$)", re.DOTALL)
# Scripts without spaces take about two (Chinese, Japanese) or four (Thai) characters to a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}\s*|[\u0e00-\u0e7f]{1,4}\s*|[^\s\u0e00-\u0e7f\u3040-\u9fff]+\s*")


def split_documents(documents: pd.DataFrame, words: int) -> pd.DataFrame:
    """A row for each passage, with its document's metadata. A document that was split gives ids id#1, id#2, ..."""
    passages = [split_text(text, words) for text in documents["text"]]
    ids = [
        f"{name}#{number + 1}" if len(parts) > 1 else name
        for name, parts in zip(documents["id"], passages, strict=True)
        for number in range(len(parts))
    ]
    # Blanked first, or each passage would for a moment hold a copy of its whole book.
    rows = documents.assign(text="").loc[documents.index.repeat([len(parts) for parts in passages])]
    rows = rows if PASSAGE_OF in rows else rows.assign(**{PASSAGE_OF: rows["id"]})
    return rows.assign(id=ids, text=[part for parts in passages for part in parts]).reset_index(drop=True)


def count_words(text: str) -> int:
    return sum(1 for _ in _WORD.finditer(text))


def split_text(text: str, words: int) -> list[str]:
    """Passages of about this many words, ending with a paragraph if one is near, else with a sentence."""
    passages: list[list[str]] = [[]]
    for sentence in _SENTENCE.findall(text):
        pieces = _WORD.findall(sentence)
        for start in range(0, len(pieces), words):
            passages[-1] += pieces[start : start + words]
            if len(passages[-1]) >= words * (0.6 if "\n" in passages[-1][-1] else 1):
                passages.append([])
    if len(passages) > 1 and len(passages[-1]) < words / 3:
        passages[-2:] = [passages[-2] + passages[-1]]
    return ["".join(passage).strip() for passage in passages] if len(passages) > 1 else [text]
