"""A project's list of fits, with the names, notes and hidden flags of their topics."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from crosstopic.analysis.labels import largest, match_topics
from crosstopic.bundle import read_bundle, write_bundle
from crosstopic.errors import SettingError, StoreError
from crosstopic.store import Project
from crosstopic.store.cache import digest
from crosstopic.store.project import NAME_LENGTH
from crosstopic.store.records import build

NOTE_LENGTH = 20_000
_OUTLINE_TERMS = 300


@dataclass(frozen=True)
class TopicNote:
    name: str = ""
    note: str = ""
    hidden: bool = False

    def __post_init__(self) -> None:
        if len(self.name) > NAME_LENGTH or len(self.note) > NOTE_LENGTH:
            raise SettingError(f"A topic's name holds {NAME_LENGTH} characters and its note {NOTE_LENGTH}. Shorten it.")


def read_notes(project: Project, fit: str) -> dict[int, TopicNote]:
    topics = project.record()["fits"].get(fit, {}).get("topics", {})
    return {int(topic): build(TopicNote, note, "note") for topic, note in topics.items()}


def annotate(project: Project, fit: str, topic: int, changes: dict[str, Any]) -> None:
    with project.editing() as record:
        topics = record["fits"][fit]["topics"]
        topics[str(topic)] = asdict(replace(TopicNote(**topics.get(str(topic), {})), **changes))


def record_fit(project: Project, fit: str, snapshot: dict[str, Any], load_model: Callable[[], Any]) -> None:
    """Neither loads nor writes where there is nothing to do, so that every page may call it."""
    if _settled(project.record(), fit, snapshot):
        return
    model = load_model()
    write_bundle(project.outline_path(fit), "outline", _outline(model))
    with project.editing() as record:
        if _settled(record, fit, snapshot):
            return
        fits = record["fits"]
        # After an upgrade the same study has a new key, and its names lie under the old one.
        same_study = [other for other, entry in fits.items() if other != fit and _same(entry["study"], snapshot)]
        previous = record.pop("previous_fit", None) or max(same_study, key=lambda f: fits[f]["created"], default="")
        entry = fits.setdefault(fit, {"name": "", "created": time.time(), "study": snapshot, "topics": {}})
        if previous != fit and fits.get(previous, {}).get("topics"):
            entry["notice"] = _carry(fits[previous]["topics"], entry["topics"], _matches(project, previous, model))


def carry_notice(project: Project, fit: str) -> str:
    """What became of the previous fit's names, until the user dismisses it."""
    return project.record()["fits"].get(fit, {}).get("notice", "")


def edit_fit(project: Project, fit: str, **changes: str) -> None:
    """Change a fit's `name` or `notice`."""
    with project.editing() as record:
        record["fits"].get(fit, {}).update({key: value.strip()[:NAME_LENGTH] for key, value in changes.items()})


def _settled(record: dict[str, Any], fit: str, snapshot: dict[str, Any]) -> bool:
    return fit in record["fits"] and not ("previous_fit" in record and _same(record["current"], snapshot))


def _same(stored: dict[str, Any], snapshot: dict[str, Any]) -> bool:
    return digest(stored) == digest(snapshot)  # JSON has turned the stored tuples into lists


def _outline(model: Any) -> dict[str, Any]:
    terms = np.unique([largest(topic, _OUTLINE_TERMS) for topic in model.shared_terms_])
    vocabulary = [model.vocabulary_[term] for term in terms]
    return {"terms": model.shared_terms_[:, terms].astype(np.float32), "vocabulary": vocabulary}


def _matches(project: Project, previous: str, model: Any) -> dict[int, int]:
    try:
        old = read_bundle(project.outline_path(previous), "outline")
    except StoreError:
        return {}
    return match_topics(old["terms"], old["vocabulary"], model.shared_terms_, model.vocabulary_)


def _carry(old: dict[str, Any], new: dict[str, Any], matches: dict[int, int]) -> str:
    """Copy notes to matching topics that have none of their own, and say what happened."""
    carried, cleared = [], []
    for topic, note in old.items():
        label, match = f"“{note['name']}”" if note["name"] else f"topic {topic}", matches.get(int(topic))
        if not any(note.values()):
            continue
        if match is None:
            cleared.append(label)
        elif str(match) not in new:
            new[str(match)] = note
            carried.append(f"{label} is now topic {match}")
    sentences = [f"Names and notes were carried over: {', '.join(carried)}."] if carried else []
    if cleared:
        sentences.append(
            f"No topic here clearly matches {', '.join(cleared)}, so what you wrote there is cleared in this fit. "
            "The earlier fit keeps it: see Projects."
        )
    return " ".join(sentences)
