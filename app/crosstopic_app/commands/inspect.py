"""Say what would be read from these files, without fitting anything.

It reports what the Corpora page shows: files and columns, corpora, vocabulary, and all that was left out.
"""

import argparse
from typing import TYPE_CHECKING

from crosstopic_app.commands.common import add_input_arguments, printable, progress_bar

if TYPE_CHECKING:
    import pandas as pd


_ROWS = 20
_TERMS = 30
_LETTERS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--all", action="store_true", help=f"list every row of each table, not the first {_ROWS}")


def run(arguments: argparse.Namespace) -> None:
    from crosstopic.readers.frames import reading_warnings
    from crosstopic.readers.grouping import propose_merges
    from crosstopic.subjects.corpora import removed, tables
    from crosstopic_app.commands.given import Input

    given, rows = Input.of(arguments), None if arguments.all else _ROWS
    with progress_bar() as progress:
        collection = given.collection(progress)
    # What was read is printed first, since it is what explains a failure to prepare it.
    print(tables.headline(collection))
    _table("Files", collection.sources.drop(columns="warning", errors="ignore"), rows)
    _list("Warnings", (warnings := reading_warnings(collection))[:rows])
    _table("Skipped records", collection.skipped, rows)
    merges = propose_merges(collection.documents["corpus"].unique())
    _list(
        "Notes",
        [note for note in collection.notes if note not in warnings]
        + [f"These could be merged as {name}: {'; '.join(old)}" for name, old in merges.items()],
    )

    with progress_bar() as progress:
        counts = given.counts(collection, progress)
    _table("Corpora", tables.corpus_table(counts).round(1), None)
    _table("Steps", tables.steps_table(collection, counts), None)
    _table("Dropped documents", counts.dropped, rows)
    top = tables.vocabulary_table(counts).head(_TERMS)
    terms = ", ".join(f"{term} {count:,}" for term, count in zip(top["term"], top["count"], strict=True))
    _list(f"Vocabulary: {len(counts.vocabulary):,} terms, {tables.language_summary(counts)}", [terms])
    _table("Stop words", removed.stop_word_table(counts), rows)
    _table("Boilerplate (keep_sentences in the settings puts one back)", removed.boilerplate_table(counts), rows)
    cleaned = removed.cleaning_table(counts)
    _table("Removed by cleaning", cleaned.assign(removed=[piece[:_LETTERS] for piece in cleaned["removed"]]), rows)
    hint = ["To change that, pass --unit with a column, or with none."] * tables.has_units(counts)
    _list("Units", [tables.unit_sentence(counts), *hint])
    _list("Cautions", tables.cautions(counts))


def _table(title: str, table: "pd.DataFrame", rows: int | None) -> None:
    if table.empty:
        return
    cells = table[:rows].astype(object).fillna("").map(lambda cell: printable(str(cell)))
    cells = cells.loc[:, (cells != "").any()]
    widths = [max(len(name), cells[name].str.len().max()) for name in cells]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in [cells.columns, *cells.to_numpy()]]
    more = [f"... and {len(table) - len(cells):,} more (--all lists them)"] if len(cells) < len(table) else []
    _list(title, lines + more)


def _list(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{title}", *(f"  {printable(line)}" for line in lines), sep="\n")
