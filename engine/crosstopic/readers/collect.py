"""From files to a Collection: unpack, read, choose columns, label corpora, and account for every record."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import pandas as pd

from crosstopic.data.columns import NO_UNIT
from crosstopic.data.corpus import Collection, named_columns
from crosstopic.errors import InputError, SettingError
from crosstopic.readers import limits, names
from crosstopic.readers.columns import NoText, find
from crosstopic.readers.files import read_parts
from crosstopic.readers.frames import documents_frame, skipped_frame, sources_frame
from crosstopic.readers.grouping import join_spellings, label_parts
from crosstopic.readers.metadata import join_metadata
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.part import Part
from crosstopic.readers.passages import split_documents
from crosstopic.readers.source import Paths, Source, gather
from crosstopic.runtime.progress import Progress, progress_between

_MOST_NOTES = 10


def read(paths: Paths, text: str | None = None, corpus: str | None = None, **settings: Any) -> Collection:
    """Read files, folders and archives of any supported format.

    Parameters
    ----------
    paths : a path or a pattern such as "data/*.csv", or a list of them.
    text : the column that holds the text. Guessed by default; in a bibliographic export it is the abstract.
    corpus : the column that names the corpus, or "file", "folder" or "year". Guessed by default.
    title, year, doi : the columns that hold these. Guessed by default.
    encoding : for text files that are not Unicode, such as "cp1250". Guessed by default.
    add_title, add_keywords : add these to the text. False.
    text_columns : several columns of text. Each cell is a document, and the column "question" names its column.
    year_bin : the years in a corpus, with corpus="year". 1.
    rename : {old name: new name}. Corpora given the same name are merged.
    leave_out, largest : corpora to leave out, by their new names, and how many of the largest to keep.
    others : keep those that are not among the largest, as one corpus called Other. False.
    skip_files, file_corpora : files of an archive to leave out, and {file: corpus} for files to put in a corpus.
    passage_words : split documents into passages of about this many words.
    unit, time : the columns that give a document its unit of evidence and its date, as in `prepare`.

    Returns
    -------
    A Collection. A file that cannot be read is a row of `skipped`; only if no file gives a document is it an error.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := [name for name in settings if name not in known]:
        raise SettingError(f"read has no setting {unknown[0]!r}. Its settings are {', '.join(known)}.")
    options = ReadOptions(text, corpus, **settings)
    return read_sources(gather(paths), options)


def read_sources(
    sources: Sequence[Source],
    options: ReadOptions | None = None,
    progress: Progress | None = None,
    most_bytes: int | None = None,
) -> Collection:
    """`read`, for files that are already in memory. `most_bytes` limits what all of them may hold, once read."""
    options = options or ReadOptions()
    parts, problems = read_parts(sources, options, progress_between(progress, 0, 0.9), most_bytes)
    parts, joins = join_metadata(parts, options)
    notes = _at_most([f"{part.name}: {part.table.warning}" for part in parts if part.table.warning])
    notes += _check_named_columns(parts, options) + _at_most(joins)
    usable = [part for part in parts if not all(part.reasons)]
    lacking = {part.name: _why_no_text(part) for part in parts if all(part.reasons)}
    if not usable:
        raise _nothing_read(parts, lacking | problems)

    placed = dict(options.file_corpora)  # these take no part in the guess, which they would change for the others
    notes += label_parts([part for part in usable if part.name not in placed] or usable, options)
    for part in usable:
        if part.name in placed:
            part.labels = [placed[part.name]] * len(part.table)
    notes += _arrange_corpora(usable, options)
    documents = documents_frame(usable)
    if options.passage_words:
        documents = split_documents(documents, options.passage_words)
    if most_bytes and documents.memory_usage(deep=True).sum() > 2 * most_bytes:  # passages repeat the other columns
        raise limits.TooLarge(most_bytes)
    notes += _notes_on_files(parts)
    skipped = skipped_frame(parts, lacking | problems)
    progress_between(progress)(1.0, "Reading")
    unit, time = (_kept_as(wanted, documents, usable) for wanted in (options.unit, options.time))
    sources_read = sources_frame(parts, lacking, problems)
    return Collection(documents, skipped, sources_read, notes, **named_columns(documents, unit, time))


def _notes_on_files(parts: list[Part]) -> list[str]:
    """What holds for several files is said once."""
    files = defaultdict(list)
    for part in parts:
        for note in part.table.notes:
            files[note].append(part.name)
    more = {note: f" and {len(own) - 1:,} more" * (len(own) > 1) for note, own in files.items()}
    return _at_most([f"{own[0]}{more[note]}: {note}" for note, own in files.items()])


def _kept_as(wanted: str | None, documents: pd.DataFrame, parts: list[Part]) -> str | None:
    """The name that a file's column has among the documents, where it may have become the title, year or id."""
    if wanted is None or wanted == NO_UNIT:
        return wanted
    for part in parts:
        if column := find(part.table, wanted):
            roles = [role for role in ("title", "year", "doi", "id") if getattr(part.roles, role) == column]
            roles += ["corpus"] * (column == part.grouping)
            return next((name for name in (f"{column} (column)", column, *roles) if name in documents), wanted)
    return "source" if wanted == "file" else wanted


def _check_named_columns(parts: list[Part], options: ReadOptions) -> list[str]:
    """A column that no table has is a mistake. One that only some have is normal among different exports."""
    tables = [part for part in parts if not part.table.whole and not part.table.problem]
    notes = []
    asked = {names.key(name) for part in tables for name in set(part.table.columns.get("question", []))}
    if unknown := [name for name in options.text_columns if names.key(name) not in asked]:
        columns = _columns(tables)
        raise NoText(f"No file has a column {unknown[0]!r}. Choose from: {', '.join(columns[:40])}.", columns)
    for role in ("text", "title", "year", "doi"):
        wanted = getattr(options, role)
        lacking = [part.name for part in tables if wanted and not find(part.table, wanted)]
        if lacking and len(lacking) == len(tables):
            columns = _columns(tables)
            raise NoText(f"{lacking[0]} has no column {wanted!r}. Choose one of: {', '.join(columns[:40])}.", columns)
        notes += [f"{name} has no column {wanted!r}, so its {role} column was guessed." for name in lacking]
    return _at_most(notes)


def _why_no_text(part: Part) -> str:
    table = part.table
    if table.problem:
        return table.problem
    if table.whole:
        return "It holds no text."
    if not len(table):
        return "It holds no records. Export it again."
    if len(table.faults) == len(table):
        return f"None of its records can be read: {table.faults[0]}."
    if part.roles.title and part.roles.text != part.roles.title:
        return (
            "It has no abstracts. Export it again with them, or use the titles: "
            "choose title as the text column, or add titles to the text."
        )
    if part.roles.text:
        return f"Its column {part.roles.text!r} holds no text. Choose another text column."
    return f"It has no column of text. Choose the text column from: {', '.join(list(table.columns)[:40])}."


def _nothing_read(parts: list[Part], problems: dict[str, str]) -> InputError:
    if not problems:
        return InputError("There are no files to read. Add some.")
    lines = _at_most([f"{name}: {problem}" for name, problem in problems.items()])
    tables = [part for part in parts if len(part.table) and not part.table.whole]
    if not tables:
        return InputError("\n".join(lines))
    return NoText("\n".join(lines), _columns(tables), any(part.roles.title for part in tables))


def _arrange_corpora(parts: list[Part], options: ReadOptions) -> list[str]:
    """Join spellings, rename, and skip the records that have no corpus or whose corpus is left out."""
    places = [(part, row) for part in parts for row, reason in enumerate(part.reasons) if not reason]
    labels, notes = join_spellings([part.labels[row] for part, row in places])
    renamed = dict(options.rename)
    labels = [renamed.get(label, label) for label in labels]
    left_out = {"", *options.leave_out}
    sizes = Counter(label for label in labels if label not in left_out)
    kept = set(sorted(sizes, key=lambda label: (-sizes[label], label))[: options.largest])
    if not kept:
        cure = "Keep at least one." if any(labels) else "Take the corpus from another column."
        raise InputError(f"No corpus is left: each is blank or left out. {cure}")
    for part in parts:
        part.labels = list(part.labels)  # until now, perhaps the table's own column
    for (part, row), label in zip(places, labels, strict=True):
        part.labels[row] = label
        if not label:
            part.reasons[row] = f"no corpus: its {part.grouping} is blank"
        elif options.others and label in sizes and label not in kept:
            part.labels[row] = "Other"
        elif label not in kept:
            part.reasons[row] = f"its corpus is {'left out' if label in left_out else 'not among the largest'}: {label}"
    return notes


def _columns(parts: list[Part]) -> tuple[str, ...]:
    return tuple({names.key(name): name for part in parts for name in part.table.columns}.values())


def _at_most(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_NOTES else [*lines[:_MOST_NOTES], f"And {len(lines) - _MOST_NOTES:,} more."]
