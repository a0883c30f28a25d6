"""The settings of reading."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crosstopic.data.columns import plain_name
from crosstopic.data.settings import check_settings, setting
from crosstopic.errors import SettingError

GROUPINGS = ("file", "folder", "year")


@dataclass(frozen=True)
class ReadOptions:
    """How files become documents. `read` describes each setting."""

    text: str | None = setting(None, "Text", unset="Guess")
    corpus: str | None = setting(
        None,
        "Corpora come from",
        "A corpus is a group of documents that you compare with the others: a venue, a party, a period.",
        unset="Guess",
    )
    title: str | None = setting(None, "Title", unset="Guess")
    year: str | None = setting(None, "Year", unset="Guess")
    doi: str | None = setting(None, "DOI", unset="Guess")
    encoding: str | None = setting(
        None,
        "Encoding",
        "Change this if letters look wrong. Files that are plainly Unicode are not affected.",
        unset="Guess",
    )
    add_title: bool = setting(False, "Add titles to the text")
    add_keywords: bool = setting(False, "Add keywords to the text")
    text_columns: tuple[str, ...] = setting((), "Several text columns")
    year_bin: int = setting(1, "Years in a period", low=1, high=1000)
    rename: tuple[tuple[str, str], ...] = setting((), "Renamed corpora")
    leave_out: tuple[str, ...] = setting((), "Corpora left out")
    largest: int | None = setting(None, "Corpora to keep", low=1, unset="All corpora")
    passage_words: int | None = setting(
        None,
        "Passage length",
        "Passages of about 200 words suit books, papers and long speeches.",
        low=20,
        unset="Keep whole, unless a corpus is one or two texts",
    )
    unit: str | None = setting(
        None,
        "Unit of evidence",
        "What was sampled independently: the speech that a passage is from, or the author of a post. "
        "Every test and interval counts these, so that one speaker's habit does not pass for a party's.",
        unset="Guess",
    )
    time: str | None = setting(None, "Date", unset="Guess")
    others: bool = setting(False, "Keep the rest as Other", when=lambda options: options.largest is not None)
    skip_files: tuple[str, ...] = setting((), "Files removed from archives")
    file_corpora: tuple[tuple[str, str], ...] = setting((), "Files put in a corpus")

    def __post_init__(self) -> None:
        for name in ("text", "corpus", "title", "year", "doi", "unit", "time"):
            if not isinstance(getattr(self, name), str | None):
                raise SettingError(f"{name} must be the name of a column, not {getattr(self, name)!r}.")
        check_settings(self)
        _check_encoding(self.encoding)
        if not isinstance(self.text_columns, list | tuple) or not all(isinstance(c, str) for c in self.text_columns):
            raise SettingError(f"text_columns must be a list of column names, not {self.text_columns!r}.")
        object.__setattr__(self, "text_columns", tuple(self.text_columns))
        for name in ("rename", "file_corpora"):
            object.__setattr__(self, name, _pairs(name, getattr(self, name)))
        for name in ("leave_out", "skip_files"):
            if not isinstance(listed := getattr(self, name), list | tuple | set):
                raise SettingError(f"{name} must be a list of names, not {listed!r}.")
            object.__setattr__(self, name, tuple(sorted(set(map(str, listed)))))

    @property
    def grouping(self) -> str:
        """What gives the corpora their names. `rename` and `leave_out` mean something only while this stays."""
        by_year = plain_name(self.corpus) in ("year", plain_name(self.year or "year"))
        return f"year {plain_name(self.year)} {self.year_bin}" if by_year else plain_name(self.corpus or "")

    def renamed(self, names: Mapping[str, str]) -> dict[str, str]:
        """`rename` after a further change, which speaks of the corpora by the names that they have now."""
        return {**names, **{old: names.get(new, new) for old, new in self.rename}}


def _check_encoding(encoding: str | None) -> None:
    try:
        if encoding is not None:
            "a".encode(encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise SettingError(f"encoding {encoding!r} is unknown. Use a name such as 'utf-8' or 'cp1252'.") from error


def _pairs(name: str, rename: Any) -> tuple[tuple[str, str], ...]:
    try:
        items = rename.items() if isinstance(rename, Mapping) else dict(rename).items()
    except (TypeError, ValueError) as error:
        raise SettingError(f"{name} must map names to the names of corpora, not {rename!r}.") from error
    pairs = {str(old): str(new).strip() for old, new in items}
    if not all(pairs.values()):
        raise SettingError(f"{name} gives a corpus an empty name. Type a name, or leave the corpus out.")
    return tuple(sorted((old, new) for old, new in pairs.items() if old != new))
