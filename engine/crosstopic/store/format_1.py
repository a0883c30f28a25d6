"""Records and results of format 1, as today's. They are upgraded as they are read, and rewritten only when next edited.

Nothing here may follow today's code: it repeats how the first release made its keys, from the stored JSON alone.
"""

import hashlib
import json
from dataclasses import replace
from typing import Any

from crosstopic.data.columns import PASSAGE_OF
from crosstopic.data.corpus import Collection, Counts

Record = dict[str, Any]

# For each step: its parent, the settings in its key, and its version.
_STEPS = {
    "collection": (None, ("read",), 1),
    "counts": ("collection", ("text",), 1),
    "fit": ("counts", ("model", "seed"), 1),
    "graphs": ("fit", ("graph",), 2),
    "chance": ("fit", ("chance",), 1),
    "sweep": ("counts", ("sweep", "seed"), 1),
}
_GROUPS = {"read", "text", "model", "graph", "sweep", "chance", "seed"}


def upgrade(kind: str, record: Record) -> Record:
    if kind == "project":
        return _project(record)
    if kind == "project archive":
        return record | {"settings": _settings(record["settings"])}
    # A settings file that lists every group was exported from a fit, and must give that fit. A shorter one was typed,
    # and takes the defaults for what it leaves out, the method among them.
    return _settings(record) if kind == "settings" and set(record) == _GROUPS else record


def with_passage_units(result: Any) -> Any:
    """A stored result of split documents, in which each passage names its document. Format 1 had only ids like a#2."""
    if isinstance(result, Collection | Counts) and PASSAGE_OF not in result.documents:
        originals = result.documents["id"].str.replace(r"#\d+$", "", regex=True)
        return replace(result, documents=result.documents.assign(**{PASSAGE_OF: originals}))
    if hasattr(result, "counts_"):
        result.counts_ = with_passage_units(result.counts_)
    return result


def _project(record: Record) -> Record:
    fits = {fit: entry | {"key": _keys(entry["study"])["fit"]} for fit, entry in record["fits"].items()}
    imported = [record["imported"]] if "imported" in record else []
    snapshots = [*imported, *(entry["study"] for entry in fits.values()), record["current"]]
    results = {result["key"]: result for snapshot in snapshots for result in _results(snapshot)}
    return {
        "name": record["name"],
        "owner": record["owner"],
        "came_without_text": bool(imported) and not record["imported"]["files"],
        "draft": _snapshot(record["current"]),
        "fits": {fit: _fit(entry) for fit, entry in fits.items()},
        "last_fit": _keys(record["current"])["fit"][:12],
        "results": list(results.values()),
        "imported": _keys(record["imported"]) if imported else {},
    }


def _fit(entry: Record) -> Record:
    """A note now holds only the fields that were written."""
    topics = {topic: {name: value for name, value in note.items() if value} for topic, note in entry["topics"].items()}
    return entry | {"study": _snapshot(entry["study"]), "topics": topics}


def _snapshot(snapshot: Record) -> Record:
    return snapshot | {"settings": _settings(snapshot["settings"])}


def _settings(settings: Record) -> Record:
    return settings | {"model": settings.get("model", {}) | {"method": 1}}


def _results(snapshot: Record) -> list[Record]:
    keys, settings = _keys(snapshot), _settings(snapshot["settings"])
    return [
        {"step": step, "key": keys[step], "parent": keys[parent or "files"], "settings": settings}
        for step, (parent, _, _) in _STEPS.items()
    ]


def _keys(snapshot: Record) -> dict[str, str]:
    keys = {"files": _digest(snapshot["origin"], snapshot["files"])}
    for step, (parent, uses, version) in _STEPS.items():
        settings = [snapshot["settings"][name] for name in uses]
        keys[step] = _digest(step, keys[parent or "files"], [version, "0.1.0", *settings])
    return keys


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
