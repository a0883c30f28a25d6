"""Give each record its corpus: from a column, its file, its folder or its year."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile

import pandas as pd

from crosstopic.errors import InputError
from crosstopic.readers import names
from crosstopic.readers.columns import best, find
from crosstopic.readers.options import GROUPINGS, ReadOptions
from crosstopic.readers.part import Part

_MOST_GUESSED = 40
_FEW_FILES = 10
_EDITION = re.compile(
    r"\((?:volume|vol\b|part)[^()]*\)|\b(?:vols?|volumes?|pts?|parts?)\b\.? ?[\divx]+(?:(?:-| and )[\divx]+)?\b"
    r"|(?<!\d)(?:19|20)\d\d(?:[-–]\d{2,4})?(?!\d)|['’]\d\d\b|\b\d+(?:st|nd|rd|th)\b|\bproceedings(?: of)?(?: the)?\b"
    r"|\b(?:(?:twenty|thirty|forty|fifty|sixty)[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven"
    r"|twelf|\w{3,5}teen|\w{3,5}tie)th)\b|\bannual\b",
    re.IGNORECASE,
)


def label_parts(parts: list[Part], options: ReadOptions) -> list[str]:
    """Set each part's `labels` and `grouping`, and return remarks. A record without a label has ""."""
    wanted = options.corpus
    columns = [find(part.table, wanted) for part in parts]
    if wanted is None:
        return _guess(parts)
    if wanted == "year" or (
        any(columns) and all(c == part.roles.year for c, part in zip(columns, parts, strict=True) if c)
    ):
        _by_year(parts, options.year_bin)
        return []
    if wanted in GROUPINGS and not any(columns):
        _by_place(parts, wanted)
        return []
    if not any(columns):
        offered = ", ".join(list(dict.fromkeys(name for part in parts for name in part.table.columns))[:30])
        raise InputError(
            f"There is no column {wanted!r} for the corpus. Choose file, folder, year or one of: {offered}."
        )
    _by_column(parts, columns, keep_blank=False)
    lacking = [part.name for part, column in zip(parts, columns, strict=True) if not column]
    return (
        [f"{len(lacking):,} files, such as {lacking[0]}, have no column {wanted!r}, so their own names are used."]
        if lacking
        else []
    )


def join_spellings(labels: list[str]) -> tuple[list[str], list[str]]:
    """The labels with ICML, icml and Icml under the commonest of them, and a remark for each such join."""
    spellings = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        spellings[unicodedata.normalize("NFKC", _tidy(label)).casefold().rstrip(".")].append(label)
    joined = {label: _tidy(forms[0]) for forms in spellings.values() for label in forms}
    remarks = [
        f"Joined {', '.join(map(repr, forms))} as one corpus, {joined[forms[0]]}."
        for name, forms in spellings.items()
        if name and len(forms) > 1
    ]
    if len(remarks) > 5:
        remarks[5:] = [f"Joined the spellings of {len(remarks) - 5:,} more corpora."]
    return [joined[label] for label in labels], remarks


def are_flags(labels: Iterable[str]) -> bool:
    return {label.strip().lower() for label in labels} - {"", "(blank)"} in ({"true", "false"}, {"true"}, {"false"})


def crowded_column(documents: pd.DataFrame) -> tuple[str, int] | None:
    """A column that is named like a corpus but has too many values to be guessed as one, with their number."""
    columns = [name for name in map(str, documents.columns) if name != "corpus"]
    for name in names.with_role(columns, "corpus") + names.with_role(columns, "journal")[:1] * (
        documents["corpus"].nunique() == 1
    ):
        if _MOST_GUESSED < (size := documents[name].nunique()) <= len(documents) / 2 and name != "source":
            return name, size
    return None


def propose_merges(corpora: Iterable[str]) -> dict[str, list[str]]:
    """Groups of names that differ only in edition, year or volume, each under the name that they share."""
    groups = defaultdict(list)
    for name in corpora:
        bare = " ".join(_EDITION.sub(" ", name.replace("_", " ")).split())
        bare = re.sub(r"\( ?\)| (?=[,:)])", "", bare).strip(" ,:;-–.")
        if any(map(str.isalpha, bare)):
            groups[names.key(bare)].append((bare, name))
    return {group[0][0]: [name for _, name in group] for group in groups.values() if len(group) > 1}


def _guess(parts: list[Part]) -> list[str]:
    """A column that names the corpus; else the files or folders, if they differ; else any column that makes groups."""
    named = [part.table.corpus or best(part.table, "corpus") for part in parts]
    _by_place(parts, None)
    one_place = len({part.labels[0] for part in parts}) == 1
    distinct = len(_values(parts, named))
    if any(named) and (one_place or distinct > 1):
        literal = any(column and names.key(column) == "corpus" for column in named)
        if literal or distinct == 1 or _makes_groups(parts, named, least=1.5 if distinct >= _FEW_FILES else 1):
            return _by_column(parts, named, keep_blank=True)
    remarks = []
    if one_place and _MOST_GUESSED < distinct <= sum(len(part.table) for part in parts) / 2:
        remarks.append(
            f"The column {next(filter(None, named))!r} has {distinct:,} values, too many to be guessed as the corpus. "
            "Choose it, and keep the largest few, with the rest as Other."
        )
    for columns in _other_columns(parts) if one_place else []:
        if (
            all(columns)
            and len(_values(parts, columns)) > 1
            and _makes_groups(parts, columns, 5 if parts[0].roles.export else 2)
        ):
            return remarks + _by_column(parts, columns, keep_blank=True)
    return remarks


def _other_columns(parts: list[Part]) -> list[list[str | None]]:
    """In an export, only the journal is a likely corpus. In someone's own table, any column is, and years come last."""
    first = parts[0]
    choices: list[list[str | None]] = [[best(part.table, "journal") for part in parts]]
    if not first.roles.export:
        listed = first.table.columns if first.table.groupings is None else first.table.groupings
        others = [name for name in listed if names.role(name) in (None, "corpus") and name != first.roles.text]
        wordy = [name for name in others if any(map(str.isalpha, "".join(first.table.columns.get(name, [])[:50])))]
        wordy.sort(key=lambda name: are_flags(first.table.columns[name][:50]))
        years = [name for name in first.table.columns if names.key(name) == "year"]
        choices += [[find(part.table, name) for part in parts] for name in wordy + years]
    return choices


def _values(parts: list[Part], columns: list[str | None]) -> Counter[str]:
    cells = (part.table.columns[column] for part, column in zip(parts, columns, strict=True) if column)
    return Counter(cell.strip().casefold() for column in cells for cell in column if cell.strip())


def _makes_groups(parts: list[Part], columns: list[str | None], least: float) -> bool:
    """Few enough values, with at least `least` records each on average, in at least half of the records."""
    values = _values(parts, columns)
    records = sum(
        len(part.table) - len(part.table.faults) for part, column in zip(parts, columns, strict=True) if column
    )
    most = 100 if values.total() >= 20 * len(values) else _MOST_GUESSED
    return len(values) <= most and values.total() >= max(least * len(values), records / 2)


def _by_column(parts: list[Part], columns: list[str | None], keep_blank: bool) -> list[str]:
    _by_place(parts, None)
    remarks = []
    for part, column in zip(parts, columns, strict=True):
        if column is None:
            continue
        part.grouping, part.labels = column, part.table.columns[column]
        blank = sum(not label.strip() for label, fault in zip(part.labels, part.reasons, strict=True) if not fault)
        if blank and keep_blank:
            part.labels = [label if label.strip() else "(blank)" for label in part.labels]
            remarks.append(
                f"{part.name}: {column!r} is blank in {blank:,} of its records. They are the corpus (blank)."
            )
    return remarks


def _by_year(parts: list[Part], width: int) -> None:
    """Bins start at multiples of their width, so that ten years are a decade. The outer ones end with the data."""
    years = [year for part in parts for year, fault in zip(part.years, part.reasons, strict=True) if year and not fault]
    if not years:
        raise InputError("No record has a year. Choose the year column, or take the corpus from somewhere else.")
    label: dict[int | None, str] = {}
    earliest, latest = min(years), max(years)
    for year in set(years):
        first, last = max(year - year % width, earliest), min(year - year % width + width - 1, latest)
        label[year] = str(first) if first == last else f"{first}-{last}"
    for part in parts:
        part.grouping, part.labels = "year", [label.get(year, "") for year in part.years]


def _by_place(parts: list[Part], grouping: str | None) -> None:
    """The file's name, or its folder. Each uploaded folder is looked at by itself, so that another changes nothing."""
    uploads = defaultdict(list)
    for part in parts:
        uploads[part.path[0] if len(part.path) > 1 else ""].append(part)
    folders = {id(part): folder for own in uploads.values() for part, folder in zip(own, _folders(own), strict=True)}
    stems = Counter(part.path[-1] for part in parts)
    shared = _shared_levels(parts)
    for name, own in uploads.items():
        inside, several = _shared_levels(own) + 1, len({folders[id(part)] for part in own}) > 1
        many = bool(name) or sum(part.table.whole for part in own) >= _FEW_FILES
        # Tables in one flat folder are the corpora, unless there are other folders to compare it with.
        beside_folders = bool(name) and len(uploads.keys() - {""}) > 1
        for part in own:
            if several:
                guess = len(part.path) > inside or (part.table.whole and len(own) >= _FEW_FILES)
            else:
                guess = many if part.table.whole else beside_folders
            part.grouping = grouping or ("folder" if guess else "file")
            file = "/".join(part.path[shared:]) if stems[part.path[-1]] > 1 else part.path[-1]
            part.labels = [(folders[id(part)] or "Documents") if part.grouping == "folder" else file] * len(part.table)


def _folders(parts: list[Part]) -> list[str]:
    """The first folder in which the paths differ, if there are several such. Else the last that they share."""
    shared, paths = _shared_levels(parts), [part.path for part in parts]
    several = len({path[shared] for path in paths if len(path) > shared + 1}) > 1
    return [
        path[shared] if several and len(path) > shared + 1 else path[shared - 1] if shared else "" for path in paths
    ]


def _shared_levels(parts: list[Part]) -> int:
    levels = zip(*(part.path[:-1] for part in parts), strict=False)
    return len(list(takewhile(lambda level: len(set(level)) == 1, levels)))


def _tidy(label: str) -> str:
    return unicodedata.normalize("NFC", " ".join(label.split()))
