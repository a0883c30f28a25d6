"""Join a table of metadata to the texts beside it, by their ids or by the names of their files."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from crosstopic.readers import names
from crosstopic.readers.columns import is_prose
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.part import Part

_KEY_NAME = re.compile(r"(?i)id$|^id|file|name$|^doc|datei|fichier|archivo")
_SAYS_SO = re.compile(r"(?i)(?<![a-z])meta(?:[ _-]?dat[a-z]+)?(?:-en)?$")
_ENDING = re.compile(r"\.(?:txt|md|pdf|docx?|odt|rtf|html?|xml|epub|eml|vtt|srt)$")
_Key = tuple[int, str]  # a table's place among the parts, and its column of ids
_Index = dict[str, dict[_Key, int]]  # the rows in which each id stands


def join_metadata(parts: list[Part], options: ReadOptions) -> tuple[list[Part], list[str]]:
    """The parts with the columns that were joined to them and without the tables that gave those, and remarks."""
    tables = {place for place, part in enumerate(parts) if len(parts) > 1 and _may_describe(part)}
    index: _Index = defaultdict(dict)
    for place in sorted(tables):
        for column in _key_columns(parts[place]):
            for row, cell in enumerate(parts[place].table.columns[column]):
                if cell.strip():
                    index[_spelling(cell)][place, column] = row
    if not index:
        return parts, []
    used: dict[_Key, set[int]] = defaultdict(set)
    joined = {}
    for place, part in enumerate(parts):
        for key, rows in ({} if place in tables else _matches(part, index)).items():
            part = joined[place] = _with_columns(part, parts[key[0]], key[1], rows, options)
            used[key].update(row for row in rows if row is not None)
    spent = {place for place, _ in used}
    remarks = [_remark(parts[place], column, rows) for (place, column), rows in used.items()]
    return [joined.get(place, part) for place, part in enumerate(parts) if place not in spent], remarks


def _may_describe(part: Part) -> bool:
    """A table with texts of its own is a corpus, unless its name says otherwise or it lists files."""
    table, text = part.table, part.roles.text
    if table.whole or len(table.columns) < 2 or (part.roles.export and text):
        return False
    if _SAYS_SO.search(part.path[-1]) or not text:
        return True
    lists_files = any(_ENDING.search(cells[0].lower()) for cells in table.columns.values() if cells)
    is_brief = max(map(len, table.columns[text]), default=0) < 300
    return names.key(text) != "text" and ((lists_files and is_brief) or not is_prose(table, text))


def _key_columns(part: Part) -> list[str]:
    """The first column, and those named like an id or a file, if no value in them repeats."""
    columns = part.table.columns
    likely = [name for place, name in enumerate(columns) if not place or _KEY_NAME.search(name)]
    filled = {name: list(filter(str.strip, columns[name])) for name in likely if name != part.roles.text}
    return [name for name, cells in filled.items() if len(set(cells)) == len(cells)]


def _spelling(cell: str) -> str:
    return _ENDING.sub("", cell.strip().casefold().replace("\\", "/").removeprefix("./"))


def _matches(part: Part, index: _Index) -> dict[_Key, list[int | None]]:
    """For each table that describes at least half of this part's records, its row for each of them."""
    if part.table.whole:
        paths = (_spelling("/".join(part.path[first:])) for first in range(len(part.path)))
        choices = {"": [next((path for path in paths if path in index), "")]}
    else:
        likely = [name for place, name in enumerate(part.table.columns) if not place or _KEY_NAME.search(name)]
        choices = {name: list(map(_spelling, part.table.columns[name])) for name in likely if name != part.roles.text}
    found: dict[int, tuple[_Key, list[int | None]]] = {}
    for own, ids in choices.items():
        # Any two tables may count from 1 or share a group's name, so then the columns' names must agree too.
        is_vague = bool(own) and (all(map(str.isdecimal, filter(None, ids))) or len(set(ids)) < len(ids))
        for key, hits in Counter(key for one in ids for key in index.get(one, ())).most_common():
            if 2 * hits >= len(ids) and (not is_vague or names.key(own) == names.key(key[1])):
                found.setdefault(key[0], (key, [index.get(one, {}).get(key) for one in ids]))
    return dict(found.values())


def _with_columns(part: Part, source: Part, key: str, rows: list[int | None], options: ReadOptions) -> Part:
    columns, taken = dict(part.table.columns), set(map(names.key, part.table.columns))
    for name, cells in source.table.columns.items():
        if name != key and names.key(name) not in taken:
            columns[name] = ["" if row is None else cells[row] for row in rows]
    notes = [note for note in part.table.notes if "no header row" not in note]
    if None in rows:
        notes.append(f"{rows.count(None):,} of its records have no row in {source.name}.")
    return Part.of(
        part.file,
        replace(part.table, columns=columns, notes=notes),
        replace(options, text=part.roles.text, text_columns=()),
    )


def _remark(source: Part, key: str, used: set[int]) -> str:
    left = [cell for row, cell in enumerate(source.table.columns[key]) if row not in used]
    rest = f" {len(left):,} of its rows match no text, such as {left[0]!r}." if left else ""
    return f"{source.name}: It was joined to the texts as their metadata, by its column {key!r}.{rest}"
