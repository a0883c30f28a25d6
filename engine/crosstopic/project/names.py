"""How names and notes pass from a project's other fits to a new one, and the notice that says so."""

from typing import Any

import numpy as np

from crosstopic.errors import StoreError
from crosstopic.models.mtm.model import MTM
from crosstopic.project.project import Project, Record
from crosstopic.subjects.topics.labels import match_topics


def repair_notice(model: MTM) -> str:
    sentences, seen = [f"You {model.repairs_[-1]}."], set[int]()
    for topic, sources in enumerate(model.origins_):
        if seen.issuperset(sources):
            sentences.append(f"The new topic is number {topic}.")
        elif topic not in sources:
            sentences.append(f"Topic {sources[0]} is now topic {topic}.")
        seen.update(sources)
    return " ".join(sentences)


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
