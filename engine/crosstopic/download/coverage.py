"""How complete a download is. A venue with few of its abstracts, or few in some years, compares badly."""

import io
from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from crosstopic.readers import Source

_UNEVEN = 0.25  # between the shares of papers that have an abstract
_LOW = 0.6


def coverage(files: Iterable[Source]) -> pd.DataFrame:
    """venue, year, papers and abstracts."""
    papers = pd.concat(map(_papers, files))
    editions = (papers["abstract"] != "").groupby([papers["venue"], papers["year"]], sort=False)
    return editions.agg(papers="size", abstracts="sum").reset_index()


def origin_notes(files: Iterable[Source]) -> list[str]:
    """Searches that found several venues or years, and series whose editions come from different services."""
    notes, services = [], defaultdict(set)
    for file in files:
        papers = _papers(file)
        services[file.name.rpartition("-")[0]].update(papers["service"])
        found = (papers["venue"] + " " + papers["year"]).value_counts()
        if len(found) > 1:
            listed = ", ".join(f"{name} ({size:,})" for name, size in found[:5].items())
            notes.append(f"{file.name} holds papers of {listed}. Leave out those that do not belong.")
    return notes + [
        f"The editions of {series} come from {' and '.join(sorted(own))}. These name the venue and choose its papers "
        "differently, so a change over time may come from the source."
        for series, own in services.items()
        if len(own) > 1
    ]


def _papers(file: Source) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(file.data), dtype=str, keep_default_na=False)


def coverage_warning(table: pd.DataFrame) -> str:
    """Empty if all editions have most of their abstracts, and about equally so."""
    share = table["abstracts"] / table["papers"]
    poor = table.assign(share=share)[(share < _LOW) | (share < share.max() - _UNEVEN)].sort_values("share")
    named = [f"{row.venue} {row.year} ({row.share:.0%})" for row in poor.itertuples()]
    if not named:
        return ""
    return (
        f"Coverage is uneven: few papers have an abstract in {', '.join(named[:5])}{' and more' * (len(named) > 5)}. "
        "Those that do may not be typical, so a difference may come from the source and not from the venue."
    )
