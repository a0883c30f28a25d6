"""Download the abstracts of any conference or journal.

Each venue and year becomes a CSV file that the app and the other commands read.
"""

import argparse
import os
import re
import sys
from pathlib import Path

from crosstopic.errors import InputError, SettingError
from crosstopic_app.commands.common import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "venues", nargs="*", metavar="VENUE", help="such as ICML, KDD or a journal; with none, list some"
    )
    parser.add_argument("--years", help="such as 2023, 2020-2023 or 2020,2023")
    parser.add_argument("--out", metavar="DIR", default=".", help="the folder for the files (default: this one)")


def run(arguments: argparse.Namespace) -> None:
    from crosstopic.download import VENUES, download
    from crosstopic.download.coverage import coverage, coverage_warning
    from crosstopic.project.store import Store
    from crosstopic.runtime.files import replacing

    if not arguments.venues:
        for venue in VENUES.values():
            years = ", ".join(map(str, venue.editions)) or "any year"
            print(f"{venue.name:<8} {venue.publisher:<17} {venue.subject}: {years}")
        print("Other names and years are searched for in Semantic Scholar.")
        return
    with progress_bar() as progress:
        result = download(arguments.venues, _years(arguments.years or ""), Store.default().root, progress)
    Store.default().trim_downloads()
    table = coverage(result.files)
    for file in result.files:
        with replacing(path := _free_path(Path(arguments.out, file.name), file.data)) as target:
            target.write(file.data)
        print(path)
    print(table.to_string(index=False), file=sys.stderr)
    for note in filter(None, [coverage_warning(table), *result.notes]):
        print(note)
    if result.problems:
        raise InputError("\n".join(result.problems))


def _free_path(wanted: Path, data: bytes) -> Path:
    """A file of that name with other content is the user's, or she has edited it. The download goes beside it."""
    path, copy = wanted, 1
    while os.path.lexists(path) and not _holds(path, data):
        copy += 1
        path = wanted.with_stem(f"{wanted.stem} ({copy})")
    if path != wanted:
        print(f"{wanted} is there already with other content, and stays as it is.", file=sys.stderr)
    return path


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK) and path.read_bytes() == data


def _years(text: str) -> list[int]:
    periods = [re.fullmatch(r"(\d{4})(?:-(\d{4}))?", part.strip()) for part in text.split(",")]
    if not all(periods):
        raise SettingError("Give the years, as in --years 2023, --years 2020-2023 or --years 2020,2023.")
    return [year for period in periods if period for year in range(int(period[1]), int(period[2] or period[1]) + 1)]
