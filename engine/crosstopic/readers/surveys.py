"""What is particular to surveys: SurveyMonkey's two header rows, previews, and several open questions."""

import re
from dataclasses import replace

from crosstopic.readers import names
from crosstopic.readers.table import Table, check_size

_MONKEY = re.compile(
    r"(?i)(?:respondent|collector)[ _]?id|(?:start|end) ?date|date_(?:created|modified)|(?:ip|email)[ _]?address"
    r"|(?:first|last)[ _]?name|custom[ _]?(?:data|\d).*"
)
_KIND_OF_ANSWER = ("", "Response", "Open-Ended Response")
_NOT_ANSWERS = {"status": {"survey preview", "survey test", "spam"}, "distributionchannel": {"preview", "test"}}


def surveymonkey_header(first: list[str], second: list[str]) -> tuple[list[str], list[str]] | None:
    """A name for each column, and the researcher's own columns. A question stands over only the first of its parts."""
    under_its_own = [below for above, below in zip(first, second, strict=False) if _MONKEY.fullmatch(above)]
    if any(under_its_own) or not ("Open-Ended Response" in second or len(under_its_own) >= 4):
        return None
    header, question = [], ""
    for place in range(max(len(first), len(second))):
        question, part = "".join(first[place : place + 1]) or question, "".join(second[place : place + 1])
        header.append(question if part in _KIND_OF_ANSWER else f"{question} {part}")
    return header, [" ".join(name.split()) for name in header if not _MONKEY.fullmatch(name)]


def skip_previews(table: Table) -> None:
    """Qualtrics stores the researcher's own trials among the answers."""
    columns = {names.key(name): cells for name, cells in table.columns.items()}
    if "responseid" not in columns:
        return
    for name, marks in _NOT_ANSWERS.items():
        for row, cell in enumerate(columns.get(name, [])):
            if cell.strip().lower() in marks:
                table.faults.setdefault(row, "a preview or test of the survey, or spam")


def stack_answers(table: Table, questions: list[str]) -> Table:
    """A record for each answer to these columns. A new column, `question`, says which it answers."""
    rows, times = len(table), len(questions)
    check_size(rows * times, len(table.columns))
    added = {"text": [cell for name in questions for cell in table.columns[name]]}
    added["question"] = [name for name in questions for _ in range(rows)]
    others = {
        f"{name} (column)" if names.key(name) in added else name: cells * times
        for name, cells in table.columns.items()
        if name not in questions
    }
    faults = {turn * rows + row: fault for turn in range(times) for row, fault in table.faults.items()}
    groupings = [*(others if table.groupings is None else table.groupings), "question"]
    return replace(table, columns=others | added, faults=faults, groupings=groupings)
