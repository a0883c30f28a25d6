"""A project's list of fits, with the names, notes and hidden flags of their topics."""

import time
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from crosstopic.analysis.labels import match_topics, topic_overlap
from crosstopic.data.bundle import read_bundle, write_bundle
from crosstopic.errors import SettingError, StoreError
from crosstopic.models.ranking import largest
from crosstopic.store import Project
from crosstopic.store.project import NAME_LENGTH
from crosstopic.store.records import build

NOTE_LENGTH = 20_000
_OUTLINE_TERMS = 300
_SAME_TOPIC = 0.05  # of its probability may have moved
_CAME_OUT_OTHERWISE = (
    "These topics were computed again, and did not come out exactly as before. "
    "Each name and note has moved to the nearest topic: please check them."
)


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


def annotate(project: Project, fit: str, topic: int, changes: dict[str, Any], seen: TopicNote | None = None) -> None:
    """`seen` is the note as the user saw it. What another tab has written in it since is kept above her words."""
    with project.editing() as record:
        if fit not in record["fits"]:
            raise StoreError("This fit was deleted, so nothing can be noted on it. Open another on the Projects page.")
        entry = record["fits"][fit]
        written = entry["topics"].get(str(topic), {})
        if seen and "note" in changes and written.get("note", "") not in ("", seen.note, changes["note"]):
            changes = changes | {"note": f"{written['note']}\n{changes['note']}".strip()}
        TopicNote(**written | changes)  # refuses what is too long
        entry["topics"][str(topic)] = written | changes
        entry["edited"] = time.time()


def fit_notice(project: Project, fit: str) -> str:
    """What became of earlier names in this fit, until the user dismisses it."""
    return project.record()["fits"].get(fit, {}).get("notice", "")


def edit_fit(project: Project, fit: str, **changes: str) -> None:
    """Change a fit's `name` or `notice`."""
    with project.editing() as record:
        record["fits"].get(fit, {}).update({key: value.strip()[:NAME_LENGTH] for key, value in changes.items()})


def record_fit(
    project: Project, fit: str, key: str, snapshot: dict[str, Any], model: Any, before: str | None = None
) -> None:
    """List a new fit, with the names that it inherits. Of a listed one, make sure that the names still hold.

    before: the fit that this one repairs.
    """
    if fit in project.record()["fits"]:
        _check_same_topics(project, fit, model)
        return
    write_bundle(project.outline_path(fit), "outline", _outline(model))
    with project.editing() as record:
        entry = {"name": "", "created": time.time(), "key": key, "study": snapshot, "topics": {}}
        if record["fits"].setdefault(fit, entry) is entry:
            if before in record["fits"]:
                entry["topics"] = _through_repair(record["fits"][before]["topics"], model.origins_)
                entry["notice"] = _repair_notice(model)
            else:
                entry["notice"] = _inherit(project, record["fits"], fit)
            record["last_fit"] = fit


def return_to_fit(project: Project, fit: str) -> None:
    """Make a listed fit the one in hand, and give its unnamed topics the names that they have gained elsewhere."""
    with project.editing() as record:
        if fit in record["fits"] and record.get("last_fit") != fit:
            record["fits"][fit]["notice"] = _inherit(project, record["fits"], fit, say_unmatched=False)
            record["last_fit"] = fit


def _through_repair(topics: dict[str, Any], origins: list[list[int]]) -> dict[str, Any]:
    """Each topic gets what was written on those that it comes from. Of two halves, the first does."""
    left, carried = dict(topics), {}
    for topic, sources in enumerate(origins):
        if written := [build(TopicNote, left.pop(str(one)), "note") for one in sources if str(one) in left]:
            name = " and ".join(one.name for one in written if one.name)[:NAME_LENGTH]
            note = "\n".join(one.note for one in written if one.note)[:NOTE_LENGTH]
            hidden = len(written) == len(sources) and all(one.hidden for one in written)
            fields = asdict(TopicNote(name, note, hidden))
            carried[str(topic)] = {field: value for field, value in fields.items() if value}
    return carried


def _repair_notice(model: Any) -> str:
    sentences, seen = [f"You {model.repairs_[-1]}."], set[int]()
    for topic, sources in enumerate(model.origins_):
        if seen.issuperset(sources):
            sentences.append(f"The new topic is number {topic}.")
        elif topic not in sources:
            sentences.append(f"Topic {sources[0]} is now topic {topic}.")
        seen.update(sources)
    return " ".join(sentences)


def _inherit(project: Project, fits: dict[str, Any], fit: str, say_unmatched: bool = True) -> str:
    """Copy notes from matching topics of the other fits, and say what happened. The last edited decides."""
    own, outline = fits[fit]["topics"], _read_outline(project, fit)
    carried: list[str] = []
    unmatched: list[str] = []
    others = [other for other in fits if other != fit and fits[other]["topics"]]
    others.sort(key=lambda other: (fits[other].get("edited", 0), fits[other]["created"]), reverse=True)
    for other in others:
        theirs = _read_outline(project, other)
        matches = match_topics(*theirs, *outline) if theirs and outline else {}
        for topic, note in fits[other]["topics"].items():
            label = f"“{note['name']}”" if note.get("name") else f"topic {topic}"
            match = matches.get(int(topic))
            if match is None:
                unmatched += [label] * (other == others[0] and any(note.values()))
                continue
            # Field by field. An emptied field is copied too, so that an older value does not come back.
            new = {name: value for name, value in note.items() if name not in own.get(str(match), {})}
            if new.get("name") in {mine.get("name") or "" for mine in own.values()} - {""}:
                del new["name"]
            if new:
                own[str(match)] = own.get(str(match), {}) | new
                carried += [f"{label} is now topic {match}"] * any(new.values())
    named = {f"“{note.get('name')}”" for note in own.values()}
    return _notice(carried, [label for label in unmatched if say_unmatched and label not in named])


def _notice(carried: list[str], unmatched: list[str]) -> str:
    sentences = [f"Names and notes were carried over: {', '.join(carried)}."] if carried else []
    if unmatched:
        sentences.append(
            f"No topic here clearly matches {', '.join(unmatched)}. What you wrote stays with the earlier fit, "
            "and comes back in any later fit that has the topic."
        )
    return " ".join(sentences)


def _check_same_topics(project: Project, fit: str, model: Any) -> None:
    """A fit that is computed again on another processor, or with other libraries, can end elsewhere."""
    if (outline := _read_outline(project, fit)) is None or len(outline[0]) != len(model.shared_terms_):
        return
    terms, vocabulary = outline
    places = pd.Index(model.vocabulary_).get_indexer(vocabulary)
    now = np.where(places >= 0, model.shared_terms_[:, places], 0.0)
    if np.all(np.abs(now - terms).sum(axis=1) <= _SAME_TOPIC * terms.sum(axis=1)):
        return
    from scipy.optimize import linear_sum_assignment  # slow to import, and rarely needed

    _, moved = linear_sum_assignment(topic_overlap(*outline, model.shared_terms_, model.vocabulary_), maximize=True)
    with project.editing() as record:
        entry = record["fits"][fit]
        entry["topics"] = {str(moved[int(topic)]): note for topic, note in entry["topics"].items()}
        entry["notice"] = _CAME_OUT_OTHERWISE
        write_bundle(project.outline_path(fit), "outline", _outline(model))


def _outline(model: Any) -> dict[str, Any]:
    terms = np.unique([largest(topic, _OUTLINE_TERMS) for topic in model.shared_terms_])
    vocabulary = [model.vocabulary_[term] for term in terms]
    return {"terms": model.shared_terms_[:, terms].astype(np.float32), "vocabulary": vocabulary}


def _read_outline(project: Project, fit: str) -> tuple[np.ndarray, list[str]] | None:
    try:
        outline = read_bundle(project.outline_path(fit), "outline")
    except StoreError:
        return None
    return outline["terms"], outline["vocabulary"]
