"""Search the documents' texts and titles for words and phrases."""

import difflib
from typing import TYPE_CHECKING

import numpy as np

from crosstopic.analysis.time.phrases import occurrences
from crosstopic.errors import InputError
from crosstopic.models.evidence import per_fit
from crosstopic.text.cleaning import respell
from crosstopic.text.search import phrase_pattern, phrase_words

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM


def search_parts(query: str) -> list[str]:
    """Commas part the words or phrases that must all occur."""
    return [part.strip() for part in query.split(",") if part.strip()]


@per_fit
def search_hits(model: "MTM", query: str) -> np.ndarray:
    """(documents,) 0 where a part is missing, and otherwise higher for a better match. Says what is nowhere."""
    hits = np.ones(len(model.doc_topics_))
    if "," in query and _has_titles(model) and (titled := _in_titles(model, query.replace(",", " "))).any():
        return titled.astype(float)  # a title with a comma in it
    for part in search_parts(query):
        if not (found := _hits(model, part)).any():
            raise InputError(f"No text or title has “{part}”. {_advice(model, part)}".strip())
        hits *= found
    return hits


def _hits(model: "MTM", phrase: str) -> np.ndarray:
    in_title = _in_titles(model, phrase) if _has_titles(model) else np.zeros(len(model.doc_topics_), bool)
    try:
        return np.log1p(occurrences(model, phrase)) + 10 * in_title
    except InputError:  # the project came without its text
        if not in_title.any():
            raise
        return in_title.astype(float)


def _has_titles(model: "MTM") -> bool:
    return "title" in model.counts_.documents


def _in_titles(model: "MTM", phrase: str) -> np.ndarray:
    """Punctuation within a title does not part its words."""
    pattern, titles = phrase_pattern(model.counts_, phrase), model.counts_.documents["title"].astype("str").fillna("")
    plain = titles.str.replace(r"[,:;.!?()\[\]\"“”/]", " ", regex=True)
    return np.array([pattern.search(respell(title)) is not None for title in plain], bool)


def _advice(model: "MTM", phrase: str) -> str:
    words = phrase_words(phrase)
    absent = words if len(words) == 1 else [word for word in words[:5] if not _hits(model, word).any()]
    if not absent:
        return "Its words occur, but not in this order. Part them with commas to find them anywhere."
    near = difflib.get_close_matches(absent[0], model.vocabulary_, 3, 0.75)
    advice = [f"“{absent[0]}” occurs nowhere."] * (len(words) > 1) + [f"Try {' or '.join(near)}."] * bool(near)
    return " ".join(advice)
