"""Download the abstracts of any conference or journal, as one CSV file for each venue and year."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from crosstopic.download.coverage import origin_notes
from crosstopic.download.publishers import published_papers
from crosstopic.download.search import Search
from crosstopic.download.transfer import DownloadError, Unreachable
from crosstopic.download.venues import OPENALEX, SCHOLAR, VENUES, Venue, find_venue
from crosstopic.errors import SettingError, StoreError
from crosstopic.readers import Source
from crosstopic.runtime.files import replacing
from crosstopic.runtime.progress import Progress, progress_between

__all__ = ["VENUES", "Download", "download"]

MOST_EDITIONS = 500
_SEARCH_SECONDS = 30 * 24 * 3600  # for which a search is kept: its services go on adding papers
_TRY_NAMES = "Check the years, or try the venue's full name as Semantic Scholar writes it."
_COLUMNS = ["venue", "year", "title", "doi", "abstract", "service"]
_HEADER = ",".join(_COLUMNS).encode() + b"\n"
_GET_A_KEY = " OpenAlex may need a key, which is free: put it in the variable OPENALEX_API_KEY."


@dataclass(frozen=True)
class Download:
    """files: what arrived. notes: what to check, such as years without papers. problems: what failed, and why."""

    files: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def download(venues: Iterable[str], years: Iterable[int], home: Path, progress: Progress | None = None) -> Download:
    """The chosen editions: from the cache in the store `home`, from their publishers, or else by a search.

    One that fails does not cost the others. Only if none arrives is it an error.
    """
    chosen, years = {venue.slug: venue for venue in map(find_venue, venues)}.values(), sorted(set(years))
    editions = [(venue, year) for venue in chosen for year in years]
    if not 0 < len(editions) <= MOST_EDITIONS:
        raise SettingError(f"Choose venues and years that make from 1 to {MOST_EDITIONS} editions.")
    run = _Run(home / "downloads")
    for done, (venue, year) in enumerate(editions):
        run.add(venue, year, progress_between(progress, done / len(editions), (done + 1) / len(editions)))
    progress_between(progress)(1.0, "Done")
    notes = [f"No paper was found for {', '.join(run.empty)}. {_TRY_NAMES}"] if run.empty else []
    notes += origin_notes(run.files)
    problems = [f"{', '.join(names)}: {problem}" for problem, names in run.failed.items()]
    if not run.files:
        raise DownloadError("\n".join(problems + notes))
    return Download(run.files, notes, problems)


class _Run:
    def __init__(self, folder: Path) -> None:
        self.files: list[Source] = []
        self.empty: list[str] = []
        self.failed: dict[str, list[str]] = {}
        self._folder, self._silent = folder, dict[str, str]()

    def add(self, venue: Venue, year: int, progress: Progress) -> None:
        path, name = self._folder / f"{venue.slug[:80]}-{year}.csv", f"{venue.name} {year}"
        service = venue.publisher if year in venue.editions else SCHOLAR
        if cached := _cached(path, expires=service == SCHOLAR):
            self.files.append(cached)
            return
        papers, search = None, Search(venue, year, path.with_suffix(".json"))
        try:
            if service in self._silent:
                raise Unreachable(self._silent[service])
            if (papers := published_papers(venue, year, progress)) is None:
                search.list_papers(progress_between(progress, 0, 0.6))
        except DownloadError as error:
            self.failed.setdefault(str(error), []).append(name)
            if isinstance(error, Unreachable):
                self._silent[service] = str(error)
            return
        is_whole = papers is not None or self._fill(search, name, progress_between(progress, 0.6))
        if papers is None:
            papers = search.papers()
            if shortfall := search.shortfall():
                self.failed.setdefault(shortfall, []).append(name)
                is_whole = False
        if len(papers):
            self.files.append(_as_file(papers, path, keep=is_whole))
        elif is_whole:
            self.empty.append(name)
        if is_whole:
            search.forget()

    def _fill(self, search: Search, name: str, progress: Progress) -> bool:
        """Without OpenAlex the papers are still worth having, but are not cached as finished."""
        try:
            if OPENALEX in self._silent:
                raise Unreachable(self._silent[OPENALEX])
            search.fill_abstracts(progress)
        except DownloadError as error:
            hint = "" if os.environ.get("OPENALEX_API_KEY") else _GET_A_KEY
            self.failed.setdefault(f"missing abstracts were not filled in. {error}{hint}", []).append(name)
            self._silent[OPENALEX] = str(error)
            return False
        return True


def _cached(path: Path, expires: bool) -> Source | None:
    with suppress(OSError):
        data = path.read_bytes()
        if data.startswith(_HEADER) and not (expires and time.time() - path.stat().st_mtime > _SEARCH_SECONDS):
            return Source(path.name, data)
    return None


def _as_file(papers: pd.DataFrame, path: Path, keep: bool) -> Source:
    file = Source(path.name, papers[_COLUMNS].to_csv(index=False, lineterminator="\n").encode(errors="replace"))
    if keep:
        with suppress(StoreError), replacing(path) as cache:  # a full disk costs only the cache
            cache.write(file.data)
    return file
