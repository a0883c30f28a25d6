"""Leave the full text, which is often licensed, out of what is shared. Its copies and excerpts go with it."""

import hashlib
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from crosstopic.data.columns import PASSAGE_OF
from crosstopic.data.corpus import Counts
from crosstopic.data.rows import take_rows
from crosstopic.runtime.memo import remembered

_LONGEST_METADATA = 300
_PIECE = 12  # letters that must run alike to count as quoted
_SHORTEST_EXCERPT = 40  # letters. A shorter cell may be a name that its text happens to mention
_SAMPLE = 300
_WORD = re.compile(r"\w+")


def without_text(documents: pd.DataFrame) -> pd.DataFrame:
    """The documents with their text blank.

    A column whose cells mostly repeat the text is left out. In the others, a cell that repeats it, or is as long as
    an abstract, is blank.
    """
    if "text" not in documents:
        return documents
    documents = documents.reset_index(drop=True)
    kept = documents.assign(text="")
    if _ids_quote(documents):
        kept = _with_neutral_ids(kept)
    for name in documents.columns.difference(["id", "corpus", "text", PASSAGE_OF]):
        if not pd.api.types.is_string_dtype(documents[name].dtype):
            continue
        cells = documents[name].astype("str").fillna("")
        if _repeats_the_text(documents, cells, is_title=name == "title"):
            del kept[name]
        else:
            kept[name] = documents[name].mask(_quoting_cells(documents, cells, is_title=name == "title"), "")
    return kept


def counts_without_text(counts: Counts) -> Counts:
    """A unit or time in a column that goes is kept, as bare values."""
    documents = documents_without_text(counts).copy()
    if counts.unit is not None and not documents.get(counts.unit, pd.Series()).equals(counts.documents[counts.unit]):
        documents[counts.unit] = counts.unit_index
    if counts.time is not None and counts.time not in documents:
        documents[counts.time] = counts.dates
    return replace(counts, documents=documents, dropped=dropped_without_text(counts))


def dropped_without_text(counts: Counts) -> pd.DataFrame:
    """The list of dropped documents, whose ids and reasons name documents too."""
    if "text" not in counts.documents or not _ids_quote(counts.documents):
        return counts.dropped
    return _with_neutral_ids(counts.dropped).assign(
        reason=counts.dropped["reason"].str.replace(" of .*", "", regex=True, flags=re.DOTALL)
    )


def _ids_quote(documents: pd.DataFrame) -> bool:
    ids = _originals(documents)
    return ids.str.len().max() > _LONGEST_METADATA or _repeats_the_text(documents, ids, is_title=True)


def _with_neutral_ids(table: pd.DataFrame) -> pd.DataFrame:
    def neutral(name: object) -> str:
        return hashlib.sha256(str(name).encode(errors="replace")).hexdigest()[:16]

    return table.assign(**{name: table[name].map(neutral) for name in ("id", PASSAGE_OF) if name in table})


def shared_columns(counts: Counts) -> tuple[list[str], list[str]]:
    """The columns that an export without the text holds, and those that it leaves out."""
    kept = [str(name) for name in documents_without_text(counts).columns if name != "text"]
    return kept, [str(name) for name in counts.documents.columns if str(name) not in kept]


def _originals(documents: pd.DataFrame) -> pd.Series:
    """Which document each row is a passage of. Passages repeat its cells, though only one may hold the quoted words."""
    return documents[PASSAGE_OF if PASSAGE_OF in documents else "id"].astype("str")


def _repeats_the_text(documents: pd.DataFrame, cells: pd.Series, is_title: bool) -> bool:
    originals = _originals(documents)[cells != ""]
    distinct = originals.unique()
    sampled = originals[originals.isin(distinct[:: len(distinct) // _SAMPLE + 1])]
    texts = take_rows(documents["text"], sampled.index).groupby(sampled).agg(" ".join)
    firsts = cells[sampled.index].groupby(sampled).first()
    pairs = zip(firsts, texts, strict=True)
    if is_title:  # a title shares many words with its text, and may head it
        copies = [_is_quoted(cell, _without_heading(text, cell), 2 * _PIECE) for cell, text in pairs]
    else:
        copies = [_is_quoted(cell, text, _PIECE) or _has_its_words(cell, text) for cell, text in pairs]
    return sum(copies) > len(copies) / 2 or (not is_title and _quotes_other_rows(documents["text"], firsts))


def _quotes_other_rows(texts: pd.Series, cells: pd.Series) -> bool:
    """As a column does that holds the post which each row replies to."""
    tried = cells.drop_duplicates()
    tried = tried.iloc[:: len(tried) // 15 + 1]
    pieces = tried[tried.str.len() >= 60].str[10:60]
    return sum(texts.str.contains(piece, regex=False).any() for piece in pieces) > max(len(tried) / 2, 2)


def _quoting_cells(documents: pd.DataFrame, cells: pd.Series, is_title: bool) -> np.ndarray:
    lengths, texts = cells.str.len(), documents["text"]
    found = np.array(lengths > _LONGEST_METADATA)
    near_in_length = lengths >= 0.5 * texts.str.len()
    shortest = _SHORTEST_EXCERPT * (2 if is_title else 1)
    possible = ~found & (lengths > 0) & (near_in_length | (lengths >= shortest))
    pairs = zip(cells[possible], texts[possible], strict=True)
    found[possible] = [
        _is_quoted(cell, _without_heading(text, cell) if is_title else text, shortest) for cell, text in pairs
    ]
    places = pd.MultiIndex.from_arrays([_originals(documents), cells])
    return places.isin(places[found])


def _is_quoted(cell: str, text: str, shortest: int) -> bool:
    """Whether most of a cell runs as the text does, whatever the case, spaces and punctuation."""
    cell, text = _letters(cell), _letters(text)
    if not cell or not text:
        return False
    if len(cell) < shortest:  # only as nearly the whole of a short text
        shorter, longer = sorted((cell, text), key=len)
        return shorter in longer and len(shorter) >= 0.6 * len(longer)
    pieces = [cell[start : start + _PIECE] for start in range(0, len(cell) - _PIECE + 1, _PIECE // 2)]
    return text in cell or sum(piece in text for piece in pieces) >= 0.6 * len(pieces)


def _has_its_words(cell: str, text: str) -> bool:
    """As a copy does that was stemmed, or cleared of stop words."""
    words, text = _WORD.findall(cell.casefold()), text.casefold()
    return len(words) >= 8 and sum(word[:5] in text for word in words) >= 0.9 * len(words)


def _without_heading(text: str, title: str) -> str:
    heading, _, body = text.partition("\n")
    return body if _letters(heading) == _letters(title) and len(body) > len(heading) else text


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


@remembered
def documents_without_text(counts: Counts) -> pd.DataFrame:
    return without_text(counts.documents)
