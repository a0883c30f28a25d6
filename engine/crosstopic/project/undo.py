"""Going back from a fit to the one before it. That undoes the step, and nothing that was written since."""

import time
from collections import Counter
from dataclasses import replace

from crosstopic.models.mtm.history import CARRIED
from crosstopic.project.draft import Draft
from crosstopic.project.fit import Fit
from crosstopic.project.project import Record
from crosstopic.project.tasks import Task
from crosstopic.subjects.history import before_last_step, check_replay
from crosstopic.subjects.topics.notes import NOTE_LENGTH, notes_as_json, notes_from_json, through_repair


def can_undo(fit: Fit) -> bool:
    return bool(fit.inputs.settings.repairs or fit.before)


def undo(fit: Fit, origins: list[list[int]]) -> Fit | Task:
    """The fit before the last step or, where the project lacks it, the task that makes it. `origins`: the model's."""
    if (before := fit.before) is None:
        return Task("fit", _inputs_before(fit.inputs))
    with fit.project.editing() as record:
        entry, earlier = record["fits"][fit.id], record["fits"][before.id]
        entry |= {"undone": True, "origins": origins}
        earlier["notice"] = "This is your previous fit. The newer one is still on the Projects page."
        if entry["parent"]:
            earlier["notice"] = _take_notes_back(entry, earlier, fit)
        earlier["undone"], record["last_fit"] = False, before.id
    return before


def _inputs_before(inputs: Draft) -> Draft:
    step, files = inputs.settings.repairs[-1], inputs.files
    if step.kind in CARRIED:
        check_replay(step, inputs.names)
        files = tuple(file for file in files if file.name in step.files)
    return replace(inputs, files=files, settings=before_last_step(inputs.settings))


def _take_notes_back(entry: Record, earlier: Record, fit: Fit) -> str:
    """Returns the notice. A name for a topic that the step made suits no earlier one, but a note on it is kept."""
    origins, own, notes = entry["origins"], entry["topics"], earlier["topics"]
    inherited = notes_as_json(through_repair(notes_from_json(notes), origins))
    uses, sentences = Counter(source for sources in origins for source in sources), []
    is_newer = entry.get("edited", 0) >= earlier.get("edited", 0)
    for topic, sources in enumerate(origins):
        written, given = own.get(str(topic), {}), inherited.get(str(topic), {})
        new = {field: value for field, value in written.items() if (value or None) != given.get(field)}
        if len(sources) == 1 and uses[sources[0]] == 1:
            kept = notes.get(str(sources[0]), {})
            if new:
                notes[str(sources[0])] = kept | new if is_newer else new | kept
        elif new.get("note") and sources:
            kept = notes.setdefault(str(sources[0]), {})
            if (added := new["note"].removeprefix(given.get("note", "")).strip()) not in kept.get("note", ""):
                kept["note"] = f"{kept.get('note', '')}\n{added}".strip()[:NOTE_LENGTH]
                sentences.append(f"Your note on the topic that it made is now with topic {sources[0]}.")
        elif new.get("name") or new.get("note"):
            sentences.append("What you wrote on the topic that it made comes back if you repeat the step.")
    earlier["edited"] = time.time()
    names = {int(topic): note.get("name", "") for topic, note in notes.items()}
    return " ".join([f"Undone: you {fit.inputs.settings.repairs[-1].describe(names)}.", *dict.fromkeys(sentences)])
