"""One table on its way into the collection."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from crosstopic.readers import guard
from crosstopic.readers.columns import Roles, assign_roles, find, missing_reason, other_texts, years_in
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.surveys import stack_answers
from crosstopic.readers.table import Table

_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z][A-Za-z0-9]{0,7}(?:\.gz)?$|(?<=.)\.gz$")


@dataclass
class Part:
    """A table with the meaning of its columns.

    texts, reasons, labels: for each record its text, why it is skipped or "", and its corpus.
    grouping: where the labels came from: a column, "file", "folder" or "year".
    """

    file: str
    table: Table
    roles: Roles
    texts: list[str]
    reasons: list[str]
    labels: list[str] = field(default_factory=list)
    grouping: str = ""

    @classmethod
    def of(cls, file: str, table: Table, options: ReadOptions) -> "Part":
        questions = [] if table.whole else [find(table, name) for name in options.text_columns]
        if any(questions):
            table = stack_answers(table, list(dict.fromkeys(filter(None, questions))))
            options = replace(options, text="text")
        roles = assign_roles(table, options)
        part = cls(file, table, roles, [], [])
        added = [roles.title] * options.add_title, [roles.keywords] * options.add_keywords
        before, after = ([part.column(name) for name in names if name and name != roles.text] for names in added)
        for row, text in enumerate(part.column(roles.text)):
            reason = missing_reason(text)
            if before or after:
                pieces = [*(cells[row] for cells in before), "" if reason else text, *(cells[row] for cells in after)]
                text = "\n\n".join(piece for piece in pieces if piece.strip())
                reason = reason if not text else None
            if reason == "no text" and roles.export:
                reason = "no abstract"
            part.texts.append(text)
            part.reasons.append(table.faults.get(row) or reason or "")
        if options.text is None:
            part._mention_other_texts()
        return part

    def _mention_other_texts(self) -> None:
        """A note if another column holds prose too, and a warning if such columns hold most of it."""
        others = other_texts(self.table, self.roles)
        own = sum(map(len, self.texts)) if others else 0
        if not (others := {name: letters for name, letters in others.items() if letters > own / 10}):
            return
        listed = ", ".join(map(repr, list(others)[:5]))
        remark = f"The text is the column {self.roles.text!r}. The prose in {listed} is not counted"
        cure = "To count it, choose several text columns."
        left = sum(others.values())
        if left > guard.LEAST_LETTERS and own < guard.SMALL_PART * (own + left):
            example = guard.excerpt(max(self.column(max(others, key=others.__getitem__))[:100], key=len))
            self.table.warning = self.table.warning or f"{remark}, such as {example}. {cure}"
        else:
            self.table.notes.append(f"{remark}. {cure}")

    @property
    def name(self) -> str:
        return f"{self.file}/{self.table.part}" if self.table.part else self.file

    @property
    def path(self) -> list[str]:
        """The folders and then the file or sheet, without file endings."""
        *folders, file = self.file.split("/")
        path = [re.sub(r"(?i)(?<=.)\.zip$", "", folder) for folder in folders] + [_SUFFIX.sub("", file)]
        return [*path, self.table.part] if self.table.part else path

    @cached_property
    def years(self) -> list[int | None]:
        return years_in(self.column(self.roles.year))

    def column(self, name: str | None) -> list[str]:
        """The cells of a column, or blanks for None."""
        return self.table.columns[name] if name else [""] * len(self.table)
