"""Any venue's papers of one year from Semantic Scholar, with missing abstracts from OpenAlex."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from crosstopic.download.transfer import DownloadError, fetch, wait
from crosstopic.download.venues import OPENALEX, SCHOLAR, Venue, address
from crosstopic.errors import StoreError
from crosstopic.readers.json_records import uninvert
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.storage.bundle import replacing

PAGE_SECONDS = 1.0  # a key allows one request a second
MOST_PAPERS = 50_000
_DOIS_AT_ONCE = 100
_OTHER_NAMES = {"nips": "NeurIPS"}


class Search:
    """It saves what it has after every answer, so that it goes on from there after a cancel or a fault."""

    def __init__(self, venue: Venue, year: int, saved: Path) -> None:
        self._venue, self._year, self._saved = venue, year, saved
        self._state: dict[str, Any] = {"papers": {}, "token": "", "asked": []}  # the token is None after the last page
        with suppress(OSError, ValueError, KeyError, TypeError):
            state = json.loads(saved.read_bytes())
            self._state = {name: state[name] for name in self._state}

    def papers(self) -> pd.DataFrame:
        return pd.DataFrame(list(self._state["papers"].values()), columns=["title", "doi", "abstract"], dtype=object)

    def list_papers(self, progress: Progress) -> None:
        stage, papers = f"Searching for {self._venue.name} {self._year}", self._state["papers"]
        name = _OTHER_NAMES.get(self._venue.slug, self._venue.name).replace(",", "")  # a comma would part two venues
        query = {"venue": name, "year": str(self._year), "fields": "title,abstract,externalIds"}
        headers = {"x-api-key": key} if (key := os.environ.get("SEMANTIC_SCHOLAR_API_KEY")) else {}
        done = 0.0
        while (token := self._state["token"]) is not None:
            report = progress_between(progress, done, done)
            wait(PAGE_SECONDS, report, stage)
            more = {"token": token} if token else {}
            page = _json(
                fetch(address(SCHOLAR, "graph/v1/paper/search/bulk"), report, stage, query | more, headers), "total"
            )
            if page["total"] > MOST_PAPERS:
                raise DownloadError(f"That is {page['total']:,} papers, and the most is {MOST_PAPERS:,}.")
            known = len(papers)
            for paper in page.get("data") or []:
                doi = (paper.get("externalIds") or {}).get("DOI") or ""
                papers[paper["paperId"]] = [paper.get("title") or "", doi, paper.get("abstract") or ""]
            self._state["token"] = (page.get("token") or None) if len(papers) > known else None
            self._save()
            done = min(len(papers) / max(page["total"], 1), 1)

    def fill_abstracts(self, progress: Progress) -> None:
        lacking = {paper[1].lower(): paper for paper in self._state["papers"].values() if not paper[2].strip()}
        # In a filter, these two characters part its values.
        dois = sorted(doi for doi in lacking.keys() - {"", *self._state["asked"]} if "," not in doi and "|" not in doi)
        query = {"select": "doi,abstract_inverted_index", "per_page": str(_DOIS_AT_ONCE)}
        query |= {"api_key": key} if (key := os.environ.get("OPENALEX_API_KEY")) else {}
        for first in range(0, len(dois), _DOIS_AT_ONCE):
            some, report = dois[first : first + _DOIS_AT_ONCE], progress_between(progress, *[first / len(dois)] * 2)
            stage = f"Filling in abstracts of {self._venue.name} {self._year}"
            answer = fetch(address(OPENALEX, "works"), report, stage, query | {"filter": "doi:" + "|".join(some)})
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


def _json(answer: bytes, needed: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(answer), dict) and needed in value:
            return value
    raise DownloadError("What arrived is no list of papers. A network's sign-in page can cause that.")
