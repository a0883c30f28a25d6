"""One step in the history of a fit's topics, as the JSON values that settings files, projects and models keep."""

from collections.abc import Mapping
from dataclasses import dataclass

from crosstopic.errors import SettingError, check_choice, counted

MAX_REPAIRS = 100
CARRIED = ("refit", "extend")
"""The kinds of step that carry the topics over to other counts."""
KINDS = ("merge", "split", "drop", "seed", "gather", "remove", "regroup", *CARRIED)


@dataclass(frozen=True)
class Repair:
    """topics: those merged, split or dropped, by their numbers just before this repair.

    about: the first terms of each of them, so that the repair is never replayed on another topic of that number.
    name, words: of a seeded topic. For "remove", the words are the terms to take out of all topics.
    columns: for "regroup", the one or two whose values become the corpora.
    rows: for "gather", the documents that a new topic called `name` is learned from.
    files, before: for "refit" and "extend", the files until then, and the path and JSON value of each setting that
        the step changed. changes: the same in words.
    """

    kind: str
    topics: tuple[int, ...] = ()
    about: tuple[tuple[str, ...], ...] = ()
    name: str = ""
    words: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()
    files: tuple[str, ...] = ()
    before: tuple[tuple[str, str], ...] = ()
    changes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("The kind of a repair", self.kind, KINDS)
        if self.kind == "merge" and len(set(self.topics)) < 2:
            raise SettingError("Merging needs two or more different topics. Choose another.")
        if self.kind in ("split", "drop") and len(self.topics) != 1:
            raise SettingError(f"To {self.kind} takes one topic. Give its number.")
        if self.kind in ("seed", "remove") and (self.topics or not self.words):
            raise SettingError(f"To {self.kind} takes one or more words. Give some.")
        if self.kind == "gather" and (self.topics or not self.rows):
            raise SettingError("To gather takes the rows of one or more documents. Give some.")
        if self.kind in ("seed", "gather") and not self.name.strip():
            raise SettingError("A new topic needs a name. Give it one.")
        if self.kind == "regroup" and (self.topics or len(set(self.columns)) not in (1, 2)):
            raise SettingError("To regroup takes one column, or two. Choose them.")

    def describe(self, names: Mapping[int, str] | None = None) -> str:
        """Such as "split topic 3 (graph, node, edge)". `names` are the user's, for the topics just before it."""
        about = [f" ({', '.join(terms)})" for terms in self.about] + [""] * len(self.topics)
        named = {topic: f"“{name}”" for topic, name in (names or {}).items() if name}
        topics = " and ".join(named.get(k, f"topic {k}{terms}") for k, terms in zip(self.topics, about, strict=False))
        changes = f" ({'; '.join(self.changes)})" if self.changes else ""
        words = ", ".join(f"“{word}”" for word in self.words)
        return {
            "merge": f"merged {topics}",
            "split": f"split {topics}",
            "drop": f"dropped {topics}",
            "seed": f"seeded a topic “{self.name}” with {words}",
            "gather": f"made a topic “{self.name}” of {counted(len(self.rows), 'document')}",
            "refit": f"fitted again, carrying the topics on{changes}",
            "extend": f"added documents, keeping the topics and the earlier documents' weights{changes}",
            "remove": f"removed {words} from all topics",
            "regroup": f"regrouped the documents by {' and '.join(self.columns)}",
        }[self.kind]
