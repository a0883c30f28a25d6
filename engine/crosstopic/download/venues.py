"""The conferences whose abstracts are open, and where each year's are."""

import os
from dataclasses import dataclass

from crosstopic.errors import SettingError

# publisher: the environment variable that moves it, its usual address, and the path of one edition
_PUBLISHERS = {
    "PMLR": ("CROSSTOPIC_PMLR_URL", "https://proceedings.mlr.press", "{}/assets/bib/bibliography.bib"),
    "ACL Anthology": (
        "CROSSTOPIC_ACL_URL",
        "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml",
        "{}.xml",
    ),
}


@dataclass(frozen=True)
class Venue:
    """editions: the publisher's name for each year's proceedings."""

    name: str
    subject: str
    publisher: str
    editions: dict[int, str]

    def address(self, year: int) -> str:
        variable, usual, path = _PUBLISHERS[self.publisher]
        return f"{(os.environ.get(variable) or usual).rstrip('/')}/{path.format(self.editions[year])}"


def _pmlr(name: str, subject: str, first: int, volumes: list[int]) -> Venue:
    return Venue(name, subject, "PMLR", {year: f"v{volume}" for year, volume in enumerate(volumes, first)})


def _anthology(name: str, subject: str, years: list[int]) -> Venue:
    return Venue(name, subject, "ACL Anthology", {year: f"{year}.{name.lower()}" for year in years})


VENUES = {
    venue.name: venue
    for venue in [
        _pmlr("ICML", "machine learning", 2015, [37, 48, 70, 80, 97, 119, 139, 162, 202, 235, 267]),
        _pmlr("AISTATS", "AI and statistics", 2020, [108, 130, 151, 206, 238]),
        _pmlr("COLT", "learning theory", 2015, [40, 49, 65, 75, 99, 125, 134, 178, 195, 247, 291]),
        _pmlr("UAI", "uncertainty in AI", 2020, [124, 161, 180, 216]),
        _pmlr("CoRL", "robot learning", 2020, [155, 164, 205]),
        _anthology("ACL", "computational linguistics", [*range(2020, 2026)]),
        _anthology("EMNLP", "empirical language processing", [*range(2020, 2026)]),
        _anthology("NAACL", "computational linguistics, Americas", [2021, 2022, 2024, 2025]),
        _anthology("EACL", "computational linguistics, Europe", [2021, 2023, 2024]),
        _anthology("COLING", "computational linguistics", [2020, 2022, 2025]),
        _anthology("CoNLL", "language learning", [*range(2020, 2026)]),
    ]
}


def find_venue(name: str) -> Venue:
    for venue in VENUES.values():
        if venue.name.lower() == name.lower():
            return venue
    raise SettingError(f"There is no venue {name!r}. Choose from {', '.join(VENUES)}.")
