"""The settings of a fit, as JSON values. Each is passed to `MTM` under its own name."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import networkx as nx

from crosstopic.data.settings import check_settings, setting
from crosstopic.errors import check_integer
from crosstopic.models.options import ESTIMATORS, MAX_TOPICS, NEWEST_METHOD

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_STRUCTURES = {
    "dense": "Any two may be related",
    "chain": "A chain, in order of time",
    "learned": "A few links, learned from the data",
    "custom": "The links that I list",
    "none": "No links",
}


def _is_variational(options: "ModelOptions") -> bool:
    return options.estimator == "variational"


@dataclass(frozen=True)
class ModelOptions:
    n_topics: int = setting(
        10,
        "Number of topics",
        "Few topics give broad themes, many give narrow ones. The Number of topics page suggests a range.",
        low=1,
        high=MAX_TOPICS,
    )
    estimator: str = setting(
        "collapsed",
        "Estimator",
        "Two ways to fit the same model. The variational one follows the paper exactly, and is slower.",
        choices=ESTIMATORS,
    )
    structure: str = setting(
        "dense",
        "Links between corpora",
        "Linked corpora lend each other evidence on how a topic is worded. A chain suits years or periods.",
        choices=_STRUCTURES,
    )
    edges: tuple[tuple[str, str], ...] = setting((), "Listed links", when=lambda options: options.structure == "custom")
    n_background: int = setting(
        0,
        "Background topics",
        "Topics worded the same in every corpus. They soak up words that all documents use.",
        low=0,
        high=MAX_TOPICS,
    )
    doc_topic_prior: float | None = setting(
        None,
        "Topic mixing (α)",
        "Below 1, a document holds few topics. Above 1, it holds a bit of each.",
        above=0,
        step=0.1,
        unset="The estimator's default",
    )
    learn_alpha: bool = setting(
        False, "Learn α", "Each corpus gets its own α for each topic, from the value above.", when=_is_variational
    )
    scale_precision: bool = setting(
        True,
        "Scale the links (g)",
        "The paper's g: frequent terms are tied more tightly between corpora than rare ones. Off means 1.",
        when=_is_variational,
    )
    method: int = NEWEST_METHOD

    def __post_init__(self) -> None:
        check_settings(self)
        check_integer("method", self.method, 1, NEWEST_METHOD)

    def unfitted(self, seed: int) -> "MTM":
        from crosstopic.models.mtm.model import MTM  # here, so that reading settings does not wait for numba

        settings = asdict(self)
        edges = settings.pop("edges")
        if self.structure == "custom":
            settings["structure"] = nx.Graph(list(edges))
        return MTM(**settings, random_state=seed)
