"""JSON and JSON Lines, in the shapes that programs and web services give them, OpenAlex among them."""

import json
import re
from typing import Any

from crosstopic.errors import InputError
from crosstopic.readers import grid, names
from crosstopic.readers.social import posts
from crosstopic.readers.table import Table, from_records

_WRAPPERS = ("results", "data", "items", "records", "documents", "papers", "hits", "docs", "notes", "entry", "result")
_TEXTS = ("abstract", "text")
_DEPTH = 3
_ASSIGNMENT = r"\s*(?:window\.[\w.]{1,80} ?= ?)?"  # an archive of tweets is a script
_OPENING = re.compile(_ASSIGNMENT + r'(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\[\s*["\d\]]|"[^\n]*"\s*[,\]]|\]\s*$))')
_DECODER = json.JSONDecoder(strict=False, parse_float=lambda digits: digits.removesuffix(".0"), parse_int=str)


def is_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_json(text: str) -> Table:
    """The records of a JSON value, of several in a row, or of one on each line."""
    values = _values(re.sub(_ASSIGNMENT, lambda lead: "\n" * lead[0].count("\n"), text, count=1))
    if social := posts(values):
        table = from_records(social[0], map(_fields, social[1]))
        table.groupings = ["account"]
        return table
    if len(values) == 1 and (rows := _rows(values[0])):
        return grid.from_rows("JSON", [[_text(cell) for cell in row] for row in rows])
    found = [record for value in values for record in (_line_records(value) if len(values) > 1 else _records(value))]
    openalex = any(isinstance(record, dict) and "abstract_inverted_index" in record for record in found)
    format = "OpenAlex" if openalex else "JSON Lines" if len(values) > 1 else "JSON"
    return from_records(format, map(_fields, found), export=openalex)


def _values(text: str) -> list[Any]:
    values, place = [], 0
    try:
        while (place := json.decoder.WHITESPACE.match(text, place).end()) < len(text):  # type: ignore[attr-defined]
            value, place = _DECODER.raw_decode(text, place)
            values.append(value)
    except json.JSONDecodeError as error:
        lines = [_line(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if 2 * sum(isinstance(line, dict) for line in lines) >= len(lines) and text.lstrip().startswith("{"):
            return lines
        raise InputError(f"Its JSON is broken or cut short at line {error.lineno:,}. Export it again.") from error
    return values


def _line(line: str, number: int) -> Any:
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except json.JSONDecodeError:
        return InputError(f"line {number:,} is not valid JSON")


def _rows(value: Any) -> list[list[Any]] | None:
    """A list of lists, or pandas' "split" layout."""
    if isinstance(value, dict) and isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        value = [value["columns"], *value["data"]]
    return value if isinstance(value, list) and all(isinstance(row, list) for row in value) else None


def _line_records(value: Any) -> list[Any]:
    """The records of one line, each with the fields that stand beside it there."""
    records = _records(value)
    if not isinstance(value, dict) or any(isinstance(value.get(name), list) for name in _WRAPPERS):
        return records
    if not any(isinstance(item, list) and any(map(_has_text, item[:20])) for item in value.values()):
        is_one = sum(map(_has_text, value.values())) == 1 or (len(records) == 1 and _holds(value, records[0]))
        return [value] if is_one else records
    beside = {name: item for name, item in value.items() if isinstance(item, str) and names.role(name) != "id"}
    beside = {f"{name} of the line" if names.role(name) in _TEXTS else name: item for name, item in beside.items()}
    return [record if record is value or not isinstance(record, dict) else beside | record for record in records]


def _holds(value: Any, record: Any) -> bool:
    """Whether the record is nested in this value through objects alone, and so is no item of a list."""
    return value is record or (isinstance(value, dict) and any(_holds(member, record) for member in value.values()))


def _records(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, list):
        pages = [item for item in value if isinstance(item, dict) and isinstance(item.get("results"), list)]
        return [record for page in pages for record in page["results"]] if pages else value
    if not isinstance(value, dict) or depth > _DEPTH or not value:
        return [value]
    nested = {name: item for name, item in value.items() if isinstance(item, list | dict)}
    own = [name for name in value if name not in nested and names.role(name) in _TEXTS]
    if "abstract_inverted_index" in value or any(names.key(name) in _TEXTS for name in own):
        return [value]
    lists = {
        name: item for name, item in nested.items() if item and isinstance(item, list) and isinstance(item[0], dict)
    }
    with_text = [name for name, items in lists.items() if any(map(_has_text, items[:20]))]
    wrappers = [name for name in _WRAPPERS if name in lists] or with_text * (len(with_text) == 1)
    if wrappers:
        return lists[wrappers[0]]
    if len(nested) == len(value) > 1:
        return _from_parts(nested, by_column=_has_text(value))
    if own or not nested or any(names.role(name) == "title" for name in value):
        return [value]
    return _records(max(nested.values(), key=lambda item: len(str(item))), depth + 1)


def _has_text(record: Any) -> bool:
    return isinstance(record, dict) and any(names.role(name) in _TEXTS for name in record)


def _from_parts(parts: dict[str, Any], by_column: bool) -> list[Any]:
    """An object whose members are columns, or corpora, or records under their ids, or a header and the records."""
    if by_column:
        columns = {name: part if isinstance(part, dict) else dict(enumerate(part)) for name, part in parts.items()}
        rows = dict.fromkeys(row for column in columns.values() for row in column)
        return [{name: column.get(row) for name, column in columns.items()} for row in rows]
    if all(isinstance(part, list) for part in parts.values()):
        return [
            {"corpus": name, **(item if isinstance(item, dict) else {"text": item})}
            for name, part in parts.items()
            for item in part
        ]
    if all(isinstance(part, dict) and part.keys() & next(iter(parts.values())).keys() for part in parts.values()):
        return [{"id": name, **part} for name, part in parts.items()]
    return _records(max(parts.values(), key=lambda part: len(str(part))), _DEPTH)


def _fields(record: Any) -> dict[str, str] | str:
    if isinstance(record, InputError):
        return str(record)
    if not isinstance(record, dict):
        return {"text": _text(record)}
    if "abstract_inverted_index" in record:
        record = {**record, "abstract": record.get("abstract") or uninvert(record["abstract_inverted_index"])}
    fields = _flatten(record)
    for name in [name for name in fields if "." in name and not names.role(name)]:
        last = name.rpartition(".")[2]
        wrapped = names.role(last) in _TEXTS or last in ("title", "venue", "year")
        if wrapped and last not in fields:  # such as OpenReview's content.abstract
            fields[last] = fields.pop(name)
    return fields


def uninvert(index: Any) -> str:
    """OpenAlex gives each word with its places, in place of the abstract."""
    if not isinstance(index, dict):
        return ""
    lists = ((word, places) for word, places in index.items() if isinstance(places, list))
    placed = [(int(place), word) for word, places in lists for place in places if str(place).isdecimal()]
    return " ".join(word for _, word in sorted(placed))


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    fields = {}
    for name, value in record.items():
        if isinstance(value, dict) and not value.keys() & {"value", "date-parts"}:
            if name != "abstract_inverted_index" and prefix.count(".") < _DEPTH - 1 and len(value) < 100:
                fields.update(_flatten(value, f"{prefix}{name}."))
        else:
            fields[_text(prefix + name)] = _text(value)
    return fields


def _text(value: Any) -> str:
    if isinstance(value, str):  # JSON can spell half a character, which no table can hold
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list):
        return "; ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        shown = ("value", "text", "display_name", "name", "family", "date-parts", "author")
        return next((_text(value[name]) for name in shown if name in value), "")
    return str(value) if isinstance(value, bool) else ""
