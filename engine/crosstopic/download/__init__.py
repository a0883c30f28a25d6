"""Download the abstracts of open conferences, as one CSV file for each venue and year."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crosstopic.data.bundle import replacing
from crosstopic.download.transfer import DownloadError, Unreachable, fetch
from crosstopic.download.venues import VENUES, Venue, find_venue
from crosstopic.errors import InputError, SettingError, StoreError
from crosstopic.readers import Source, read_sources
from crosstopic.runtime.progress import Progress, progress_between

__all__ = ["VENUES", "Download", "download"]


@dataclass(frozen=True)
class Download:
    """files: what arrived. notes: the years that a venue does not have. problems: what failed, and why."""

    files: list[Source]
    notes: list[str]
    problems: list[str]


def download(venues: Iterable[str], years: Iterable[int], home: Path, progress: Progress | None = None) -> Download:
    """The chosen editions, from the cache in the store `home` or else from their publishers.

    One that fails does not cost the others. Only if none arrives is it an error.
    """
    chosen, years = {venue.name: venue for venue in map(find_venue, venues)}.values(), sorted(set(years))
    editions = [(venue, year) for venue in chosen for year in years if year in venue.editions]
    notes = [
        f"{venue.name} is listed only for {', '.join(map(str, venue.editions))}."
        for venue in chosen
        if not venue.editions.keys() >= set(years)
    ]
    if not editions:
        raise SettingError(" ".join([*notes, "Choose a venue and a year that it has."]))
    files, failed = [], dict[str, list[str]]()
    silent: dict[str, str] = {}
    for done, (venue, year) in enumerate(editions):
        path = home / "downloads" / f"{venue.name.lower()}-{year}.csv"
        try:
            if (file := _cached(path)) is None:
                if venue.publisher in silent:
                    raise Unreachable(silent[venue.publisher])
                file = _fetch_edition(
                    venue, year, path, progress_between(progress, done / len(editions), (done + 1) / len(editions))
                )
            files.append(file)
        except DownloadError as error:
            failed.setdefault(str(error), []).append(f"{venue.name} {year}")
            if isinstance(error, Unreachable):
                silent[venue.publisher] = str(error)
    problems = [f"{', '.join(names)}: {problem}" for problem, names in failed.items()]
    if not files:
        raise DownloadError("\n".join(problems))
    return Download(files, notes, problems)


def _cached(path: Path) -> Source | None:
    try:
        file = Source(path.name, path.read_bytes())
        read_sources([file])
    except (OSError, InputError):
        return None
    return file


def _fetch_edition(venue: Venue, year: int, path: Path, progress: Progress) -> Source:
    address = venue.address(year)
    data = fetch(address, progress, f"Downloading {venue.name} {year}")
    try:
        papers = read_sources([Source(address.rpartition("/")[2], data)]).documents
    except InputError as error:
        raise DownloadError("What arrived holds no abstracts. A network's sign-in page can cause that.") from error
    # The publishers' own venue names change with every edition.
    table = papers.assign(venue=venue.name, year=year, abstract=papers["text"])
    table = table.reindex(columns=["venue", "year", "title", "doi", "abstract"])
    file = Source(path.name, table.to_csv(index=False, lineterminator="\n").encode())
    with suppress(StoreError), replacing(path) as cache:  # a full disk costs only the cache
        cache.write(file.data)
    return file
