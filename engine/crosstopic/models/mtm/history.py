"""One repair of a fit's topics, as the JSON values that settings files, projects and models keep."""

from dataclasses import dataclass

from crosstopic.errors import SettingError, check_choice

MAX_REPAIRS = 100
KINDS = ("merge", "split", "drop", "seed", "remove", "regroup")


@dataclass(frozen=True)
class Repair:
    """topics: those merged, split or dropped, by their numbers just before this repair.

    about: the first terms of each of them, so that the repair is never replayed on another topic of that number.
    name, words: of a seeded topic. For "remove", the words are the terms to take out of all topics.
    columns: for "regroup", the one or two whose values become the corpora.
    """

    kind: str
    topics: tuple[int, ...] = ()
    about: tuple[tuple[str, ...], ...] = ()
    name: str = ""
    words: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("The kind of a repair", self.kind, KINDS)
        if self.kind == "merge" and len(set(self.topics)) < 2:
            raise SettingError("Merging needs two or more different topics. Choose another.")
        if self.kind in ("split", "drop") and len(self.topics) != 1:
            raise SettingError(f"To {self.kind} takes one topic. Give its number.")
        if self.kind in ("seed", "remove") and (self.topics or not self.words):
            raise SettingError(f"To {self.kind} takes one or more words. Give some.")
        if self.kind == "seed" and not self.name.strip():
            raise SettingError("A seeded topic needs a name. Give it one.")
        if self.kind == "regroup" and (self.topics or len(set(self.columns)) not in (1, 2)):
            raise SettingError("To regroup takes one column, or two. Choose them.")

    def describe(self) -> str:
        """Such as "split topic 3 (graph, node, edge)"."""
        about = [f" ({', '.join(terms)})" for terms in self.about] + [""] * len(self.topics)
        topics = " and ".join(f"topic {topic}{terms}" for topic, terms in zip(self.topics, about, strict=False))
        words = ", ".join(f"“{word}”" for word in self.words)
        return {
            "merge": f"merged {topics}",
            "split": f"split {topics}",
            "drop": f"dropped {topics}",
            "seed": f"seeded a topic “{self.name}” with {words}",
            "remove": f"removed {words} from all topics",
            "regroup": f"regrouped the documents by {' and '.join(self.columns)}",
        }[self.kind]
