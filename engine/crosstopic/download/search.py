"""Any venue's papers of one year from Semantic Scholar, with missing abstracts from OpenAlex."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus, urlencode

import pandas as pd

from crosstopic.download.transfer import DownloadError, fetch, wait
from crosstopic.download.venues import OPENALEX, SCHOLAR, Venue, address
from crosstopic.errors import StoreError
from crosstopic.readers.json_records import uninvert
from crosstopic.runtime.files import replacing
from crosstopic.runtime.progress import Progress, progress_between

PAGE_SECONDS = 1.0  # a key allows one request a second
MOST_PAPERS = 50_000
_DOIS_AT_ONCE = 100
_LONGEST_ADDRESS = 4000  # OpenAlex refuses a request of over 4,094 characters
_OTHER_NAMES = {"nips": "NeurIPS"}


class Search:
    """It saves what it has after every answer, so that it goes on from there after a cancel or a fault."""

    def __init__(self, venue: Venue, year: int, saved: Path) -> None:
        self._venue, self._year, self._saved = venue, year, saved
        # The token is None after the last page.
        self._state: dict[str, Any] = {"papers": {}, "token": "", "asked": [], "total": 0}
        with suppress(OSError, ValueError, KeyError, TypeError):
            state = json.loads(saved.read_bytes())
            self._state = {name: state[name] for name in self._state}

    def papers(self) -> pd.DataFrame:
        """With the venue and year that the service gives, since its filter also finds papers of other venues."""
        columns = ["title", "doi", "abstract", "venue", "year"]
        return pd.DataFrame(list(self._state["papers"].values()), columns=columns, dtype=object).assign(service=SCHOLAR)

    def shortfall(self) -> str:
        """What to say if the listing ended before all the papers that the service announced."""
        found, total = len(self._state["papers"]), self._state["total"]
        return f"{SCHOLAR} gave only {found:,} of its {total:,} papers. Download again later." * (found < total)

    def list_papers(self, progress: Progress) -> None:
        stage, papers = f"Searching for {self._venue.name} {self._year}", self._state["papers"]
        name = _OTHER_NAMES.get(self._venue.slug, self._venue.name).replace(",", "")  # a comma would part two venues
        query = {"venue": name, "year": str(self._year), "fields": "title,abstract,externalIds,venue,year"}
        headers = {"x-api-key": key} if (key := os.environ.get("SEMANTIC_SCHOLAR_API_KEY")) else {}
        if self._state["token"] is None and self.shortfall():
            self._state["token"] = ""
        done = 0.0
        seen = set()
        while (token := self._state["token"]) is not None:
            report = progress_between(progress, done, done)
            wait(PAGE_SECONDS, report, stage)
            more = {"token": token} if token else {}
            page = _json(
                fetch(address(SCHOLAR, "graph/v1/paper/search/bulk"), report, stage, query | more, headers), "total"
            )
            if page["total"] > MOST_PAPERS:
                raise DownloadError(f"That is {page['total']:,} papers, and the most is {MOST_PAPERS:,}.")
            self._state["total"] = max(page["total"], self._state["total"] if token else 0)
            seen.add(token)
            for paper in page.get("data") or []:
                doi = (paper.get("externalIds") or {}).get("DOI") or ""
                where = [paper.get("venue") or self._venue.name, paper.get("year") or self._year]
                fields = [paper.get("title") or "", doi, paper.get("abstract") or "", *where]
                papers.setdefault(paper["paperId"], fields)
            goes_on = page.get("data") and page.get("token") not in seen and len(seen) <= page["total"]
            self._state["token"] = (page.get("token") or None) if goes_on else None
            self._save()
            done = min(len(papers) / max(page["total"], 1), 1)

    def fill_abstracts(self, progress: Progress) -> None:
        lacking = {paper[1].lower(): paper for paper in self._state["papers"].values() if not paper[2].strip()}
        # In a filter, these two characters part its values.
        dois = sorted(doi for doi in lacking.keys() - {"", *self._state["asked"]} if "," not in doi and "|" not in doi)
        query = {"select": "doi,abstract_inverted_index", "per_page": str(_DOIS_AT_ONCE)}
        query |= {"api_key": key} if (key := os.environ.get("OPENALEX_API_KEY")) else {}
        works = address(OPENALEX, "works")
        batches = _batches(dois, _LONGEST_ADDRESS - len(f"{works}?{urlencode(query | {'filter': 'doi:'})}"))
        for done, some in enumerate(batches):
            report = progress_between(progress, *[done / len(batches)] * 2)
            stage = f"Filling in abstracts of {self._venue.name} {self._year}"
            answer = fetch(works, report, stage, query | {"filter": "doi:" + "|".join(some)}, busy=403)
            for work in _json(answer, "results")["results"]:
                if paper := lacking.get((work.get("doi") or "").lower().removeprefix("https://doi.org/")):
                    paper[2] = paper[2] or uninvert(work.get("abstract_inverted_index"))
            self._state["asked"] += some
            self._save()

    def forget(self) -> None:
        with suppress(OSError):
            self._saved.unlink()

    def _save(self) -> None:
        with suppress(StoreError), replacing(self._saved) as file:  # a full disk costs only the chance to resume
            file.write(json.dumps(self._state).encode())


def _batches(dois: list[str], room: int) -> list[list[str]]:
    """As many in each as one request takes, by their number and by their length in an address."""
    batches: list[list[str]] = []
    left = 0
    for doi in dois:
        if (size := len(quote_plus(f"|{doi}"))) > room:
            continue
        if size > left or len(batches[-1]) == _DOIS_AT_ONCE:
            batches.append([])
            left = room
        batches[-1].append(doi)
        left -= size
    return batches


def _json(answer: bytes, needed: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(answer), dict) and needed in value:
            return value
    raise DownloadError("What arrived is no list of papers. A network's sign-in page can cause that.")
