"""What the user has written on a topic, and how it follows the topic through a repair."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from crosstopic.errors import SettingError
from crosstopic.storage.records import build

NAME_LENGTH = 200
NOTE_LENGTH = 20_000


@dataclass(frozen=True)
class TopicNote:
    name: str = ""
    note: str = ""
    hidden: bool = False

    def __post_init__(self) -> None:
        if len(self.name) > NAME_LENGTH or len(self.note) > NOTE_LENGTH:
            raise SettingError(f"A topic's name holds {NAME_LENGTH} characters and its note {NOTE_LENGTH}. Shorten it.")


def notes_from_json(topics: Mapping[str, Any], name: str = "note") -> dict[int, TopicNote]:
    return {int(topic): build(TopicNote, note, name) for topic, note in topics.items()}


def notes_as_json(notes: Mapping[int, TopicNote]) -> dict[str, Any]:
    """Only the fields that hold something."""
    written = {
        str(topic): {key: value for key, value in asdict(note).items() if value} for topic, note in notes.items()
    }
    return {topic: note for topic, note in written.items() if note}


def through_repair(notes: Mapping[int, TopicNote], origins: list[list[int]]) -> dict[int, TopicNote]:
    """Each topic gets what was written on those that it comes from. Of two halves, the first does."""
    left, carried = dict(notes), {}
    for topic, sources in enumerate(origins):
        if written := [left.pop(source) for source in sources if source in left]:
            name = " and ".join(one.name for one in written if one.name)[:NAME_LENGTH]
            note = "\n".join(one.note for one in written if one.note)[:NOTE_LENGTH]
            carried[topic] = TopicNote(name, note, len(written) == len(sources) and all(one.hidden for one in written))
    return carried
