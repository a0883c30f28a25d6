"""The settings of text preparation."""

from collections.abc import Iterable
from dataclasses import dataclass

from crosstopic.data.settings import check_settings, setting
from crosstopic.errors import SettingError
from crosstopic.text.stop_words import LANGUAGES

MAX_TERMS = 200_000
MAX_CORPORA = 100
_LANGUAGES_BY_NAME = dict(sorted(LANGUAGES.items(), key=lambda item: item[1]))


@dataclass(frozen=True)
class TextOptions:
    """How texts become counts. `prepare` describes each setting."""

    language: str | None = setting(
        None, "Language", "Decides the stop words and word forms.", choices=_LANGUAGES_BY_NAME, unset="Detect"
    )
    stop_words: tuple[str, ...] = setting(
        (), "Your stop words", "Left out, along with the language's own. Part them with commas or spaces."
    )
    keep_words: tuple[str, ...] = setting((), "Words to keep", "Kept whatever the stop lists and thresholds say.")
    drop_filler: bool = setting(
        True, "Drop filler", "Words that any abstract or transcript has, such as propose, paper and applause."
    )
    min_count: int = setting(5, "Minimum count", "A term must occur this often in all.", low=1)
    min_documents: int = setting(3, "Minimum documents", "A term must occur in this many documents.", low=1)
    max_share: float = setting(
        1.0, "Maximum share of documents", "0.5 drops terms that are in over half of them.", above=0, high=1, step=0.01
    )
    max_terms: int = setting(50_000, "Maximum terms", "The commonest are kept.", low=2, high=MAX_TERMS)
    merge_plurals: bool = setting(
        True, "Merge plurals", "Count network and networks as one term, under the commoner spelling."
    )
    phrases: bool = setting(
        False, "Join phrases", "Count pairs such as neural network as one term. Word graphs then lose those edges."
    )
    drop_duplicates: bool = setting(True, "Drop duplicates", "Count a document once, even if it is in several files.")

    def __post_init__(self) -> None:
        for name in ("stop_words", "keep_words"):
            object.__setattr__(self, name, _word_list(name, getattr(self, name)))
        check_settings(self)


def _word_list(name: str, words: object) -> tuple[str, ...]:
    """Sorted and distinct, so that the same words in another order are the same setting."""
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [None]
    if not all(isinstance(word, str) for word in listed):
        raise SettingError(f"{name} must be a list of words, such as ['model', 'data'], not {words!r}.")
    return tuple(sorted({" ".join(str(word).lower().split()) for word in listed} - {""}))
