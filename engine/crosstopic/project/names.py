"""How names and notes pass from a project's other fits to a new one, and the notice that says so."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crosstopic.errors import StoreError
from crosstopic.models.mtm.history import CARRIED, Repair
from crosstopic.models.mtm.model import MTM
from crosstopic.project.project import Project, Record
from crosstopic.subjects.settings import Settings
from crosstopic.subjects.topics.labels import match_topics


def step_notice(model: MTM, step: Repair, names: Mapping[int, str]) -> str:
    """`names` are the user's, for the topics before the step."""
    sentences, seen = [f"You {step.describe(names)}."], set[int]()
    for topic, sources in enumerate(model.origins_):
        if seen.issuperset(sources):
            sentences.append(f"The new topic is number {topic}.")
        elif topic not in sources:
            called = f"“{names[sources[0]]}”" if names.get(sources[0]) else f"Topic {sources[0]}"
            sentences.append(f"{called} is now topic {topic}.")
        seen.update(sources)
    return " ".join(sentences)


def left_behind(settings: Settings) -> str:
    """What a fresh start loses of a fit with these settings, if anything."""
    steps = [step.describe() for step in settings.repairs if step.kind not in CARRIED]
    return f"These changes stay behind with the earlier fit: you {'; you '.join(steps)}." if steps else ""


def inherit(project: Project, fits: dict[str, Any], fit: str, say_unmatched: bool = True) -> str:
    """Copy notes from matching topics of the other fits, and say what happened. The last edited decides."""
    own, outline = fits[fit]["topics"], read_outline(project, fits[fit])
    carried: list[str] = []
    unmatched: list[str] = []
    others = [other for other in fits if other != fit and fits[other]["topics"]]
    others.sort(key=lambda other: (fits[other].get("edited", 0), fits[other]["created"]), reverse=True)
    for other in others:
        theirs = read_outline(project, fits[other])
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


def read_outline(project: Project, entry: Record) -> tuple[np.ndarray, list[str]] | None:
    try:
        outline = project.read(entry["stored"], "outline")["outline"]
    except StoreError:
        return None
    return outline["terms"], outline["vocabulary"]


def notes_since_undo(entry: Record, parent: Record | None) -> None:
    """For a step that is done again: each topic that it leaves alone gets what was last written on it."""
    sources = [source for origins in entry["origins"] for source in origins]
    for topic, origins in enumerate(entry["origins"]):
        if parent and len(origins) == 1 == sources.count(origins[0]) and str(origins[0]) in parent["topics"]:
            entry["topics"][str(topic)] = dict(parent["topics"][str(origins[0])])
