"""The settings of text preparation."""

from collections.abc import Iterable
from dataclasses import dataclass

from crosstopic.errors import SettingError, check_choice, check_integer, check_positive
from crosstopic.text.stop_words import LANGUAGES

MAX_TERMS = 200_000
MAX_CORPORA = 100


@dataclass(frozen=True)
class TextOptions:
    """How texts become counts. `prepare` describes each setting."""

    language: str | None = None
    stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    drop_filler: bool = True
    min_count: int = 5
    min_documents: int = 3
    max_share: float = 1.0
    max_terms: int = 50_000
    merge_plurals: bool = True
    phrases: bool = False
    drop_duplicates: bool = True

    def __post_init__(self) -> None:
        for name in ("stop_words", "keep_words"):
            object.__setattr__(self, name, _word_list(name, getattr(self, name)))
        for name in ("min_count", "min_documents"):
            check_integer(name, getattr(self, name), 1)
        if self.language is not None:
            check_choice("language", self.language, list(LANGUAGES))
        check_integer("max_terms", self.max_terms, 2, MAX_TERMS)
        check_positive("max_share", self.max_share)
        if self.max_share > 1:
            raise SettingError(f"max_share is a share of the documents, at most 1, not {self.max_share!r}.")


def _word_list(name: str, words: object) -> tuple[str, ...]:
    """Sorted and distinct, so that the same words in another order are the same setting."""
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [None]
    if not all(isinstance(word, str) for word in listed):
        raise SettingError(f"{name} must be a list of words, such as ['model', 'data'], not {words!r}.")
    return tuple(sorted({" ".join(str(word).lower().split()) for word in listed} - {""}))
