"""Where abstracts come from, and the conferences whose publishers give them whole."""

import os
import re
from dataclasses import dataclass, field

from crosstopic.errors import SettingError

PMLR, ANTHOLOGY, SCHOLAR, OPENALEX = "PMLR", "ACL Anthology", "Semantic Scholar", "OpenAlex"

# The environment variable that moves a service, and its usual address.
_SERVICES = {
    PMLR: ("CROSSTOPIC_PMLR_URL", "https://proceedings.mlr.press"),
    ANTHOLOGY: ("CROSSTOPIC_ACL_URL", "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"),
    SCHOLAR: ("CROSSTOPIC_SEMANTIC_SCHOLAR_URL", "https://api.semanticscholar.org"),
    OPENALEX: ("CROSSTOPIC_OPENALEX_URL", "https://api.openalex.org"),
}
_LONGEST_NAME = 150


def address(service: str, path: str) -> str:
    variable, usual = _SERVICES[service]
    return f"{(os.environ.get(variable) or usual).rstrip('/')}/{path}"


@dataclass(frozen=True)
class Venue:
    """editions: the publisher's name for each year's proceedings. Other years are searched for by name."""

    name: str
    subject: str = ""
    publisher: str = SCHOLAR
    editions: dict[int, str] = field(default_factory=dict)

    @property
    def slug(self) -> str:
        """Safe in a file's name on any system."""
        return re.sub(r"\W+", "-", self.name.lower()).strip("-")


def _pmlr(name: str, subject: str, first: int, volumes: list[int]) -> Venue:
    return Venue(name, subject, PMLR, {year: f"v{volume}" for year, volume in enumerate(volumes, first)})


def _anthology(name: str, subject: str, letter: str, years: list[int]) -> Venue:
    """Until 2019 an edition was named by a letter and its year. The Anthology has few abstracts from before 2017."""
    editions = {year: f"{year}.{name.lower()}" if year >= 2020 else f"{letter}{year % 100}" for year in years}
    return Venue(name, subject, ANTHOLOGY, editions)


VENUES = {
    venue.name: venue
    for venue in [
        _pmlr("ICML", "machine learning", 2013, [28, 32, 37, 48, 70, 80, 97, 119, 139, 162, 202, 235, 267, 306]),
        _pmlr(
            "AISTATS",
            "AI and statistics",
            2009,
            [5, 9, 15, 22, 31, 33, 38, 51, 54, 84, 89, 108, 130, 151, 206, 238, 258, 300],
        ),
        _pmlr("COLT", "learning theory", 2011, [19, 23, 30, 35, 40, 49, 65, 75, 99, 125, 134, 178, 195, 247, 291, 336]),
        _pmlr("UAI", "uncertainty in AI", 2019, [115, 124, 161, 180, 216, 244, 286, 337]),
        _pmlr("CoRL", "robot learning", 2017, [78, 87, 100, 155, 164, 205, 229, 270, 305]),
        _anthology("ACL", "computational linguistics", "P", [*range(2017, 2027)]),
        _anthology("EMNLP", "empirical language processing", "D", [*range(2017, 2026)]),
        _anthology("NAACL", "computational linguistics, Americas", "N", [2018, 2019, 2021, 2022, 2024, 2025]),
        _anthology("EACL", "computational linguistics, Europe", "E", [2017, 2021, 2023, 2024, 2026]),
        _anthology("COLING", "computational linguistics", "C", [2018, 2020, 2022, 2025]),
        _anthology("CoNLL", "language learning", "K", [*range(2017, 2026)]),
        Venue("NeurIPS", "machine learning, formerly NIPS"),
        Venue("KDD", "data mining"),
        Venue("SIGIR", "information retrieval"),
        Venue("CVPR", "computer vision"),
    ]
}


def find_venue(name: str) -> Venue:
    """A listed venue in any letter case, or else any name."""
    name = " ".join(name.split())
    if not (venue := Venue(name)).slug or len(name) > _LONGEST_NAME:
        raise SettingError(f"{name[:40]!r} is no venue's name. Type one such as KDD, or a journal's full name.")
    return next((listed for listed in VENUES.values() if listed.name.lower() == name.lower()), venue)
