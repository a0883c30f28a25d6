"""The settings of reading."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from crosstopic.errors import SettingError, check_integer

GROUPINGS = ("file", "folder", "year")


@dataclass(frozen=True)
class ReadOptions:
    """How files become documents. `read` describes each setting."""

    text: str | None = None
    corpus: str | None = None
    title: str | None = None
    year: str | None = None
    doi: str | None = None
    encoding: str | None = None
    add_title: bool = False
    add_keywords: bool = False
    year_bin: int = 1
    rename: tuple[tuple[str, str], ...] = ()
    leave_out: tuple[str, ...] = ()
    largest: int | None = None
    passage_words: int | None = None

    def __post_init__(self) -> None:
        for name in ("text", "corpus", "title", "year", "doi"):
            if not isinstance(getattr(self, name), str | None):
                raise SettingError(f"{name} must be the name of a column, not {getattr(self, name)!r}.")
        for name, least in (("largest", 1), ("passage_words", 20)):
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name), least)
        check_integer("year_bin", self.year_bin, 1, 1000)
        _check_encoding(self.encoding)
        object.__setattr__(self, "rename", _pairs(self.rename))
        if not isinstance(self.leave_out, list | tuple | set):
            raise SettingError(f"leave_out must be a list of corpus names, not {self.leave_out!r}.")
        object.__setattr__(self, "leave_out", tuple(sorted({str(name) for name in self.leave_out})))

    def renamed(self, names: Mapping[str, str]) -> dict[str, str]:
        """`rename` after a further change, which speaks of the corpora by the names that they have now."""
        return {**names, **{old: names.get(new, new) for old, new in self.rename}}


def _check_encoding(encoding: str | None) -> None:
    try:
        if encoding is not None:
            "a".encode(encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise SettingError(f"encoding {encoding!r} is unknown. Use a name such as 'utf-8' or 'cp1252'.") from error


def _pairs(rename: Any) -> tuple[tuple[str, str], ...]:
    try:
        items = rename.items() if isinstance(rename, Mapping) else dict(rename).items()
    except (TypeError, ValueError) as error:
        raise SettingError(f"rename must map old corpus names to new ones, not {rename!r}.") from error
    pairs = {str(old): str(new).strip() for old, new in items}
    if not all(pairs.values()):
        raise SettingError("rename gives a corpus an empty name. Type a name, or leave the corpus out.")
    return tuple(sorted((old, new) for old, new in pairs.items() if old != new))
