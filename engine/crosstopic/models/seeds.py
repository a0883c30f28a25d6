"""Topics that the user asks for by a name and a few words."""

import difflib
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from crosstopic.data.corpus import Counts
from crosstopic.errors import SettingError

Seeds: TypeAlias = Mapping[str, Iterable[str]] | None


def term_columns(counts: Counts, words: Iterable[str]) -> list[int]:
    """The columns that count these words, in any case or form. Unknown words are refused, with near matches."""
    places = {term: place for place, term in enumerate(counts.vocabulary)}
    forms = counts.preparation.get("forms", {})
    found: dict[str, int | None] = {}
    for word in words:
        plain = " ".join(word.lower().split())
        found[word] = next((places[term] for term in (word, plain, forms.get(plain)) if term in places), None)
    if unknown := [_with_near_matches(word, counts.vocabulary) for word, place in found.items() if place is None]:
        raise SettingError(f"Not in the vocabulary: {'; '.join(unknown)}. Choose other words, or leave these out.")
    return sorted({place for place in found.values() if place is not None})


def _with_near_matches(word: str, vocabulary: list[str]) -> str:
    parts = [part for part in word.lower().split() if part in vocabulary]
    near = parts or difflib.get_close_matches(word.lower(), vocabulary, n=3, cutoff=0.7)
    return f"“{word}” (near it: {', '.join(near)})" if near else f"“{word}”"


def check_seeds(counts: Counts, seeds: Seeds, n_topics: int) -> None:
    if seeds is None:
        return
    if not isinstance(seeds, Mapping) or not all(
        isinstance(name, str) and name.strip() and _are_words(seeds[name]) for name in seeds
    ):
        raise SettingError('seeds must give each name a list of words, such as {"Fairness": ["fair", "bias"]}.')
    if len(seeds) > n_topics:
        raise SettingError(f"seeds names {len(seeds)} topics, but n_topics is {n_topics}. Raise it, or seed fewer.")
    for words in seeds.values():
        term_columns(counts, words)


def _are_words(words: object) -> bool:
    return isinstance(words, list | tuple) and len(words) > 0 and all(isinstance(word, str) for word in words)
