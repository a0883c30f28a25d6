"""The settings of a fit, as JSON values. Each is passed to `MTM` under its own name."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import networkx as nx

from crosstopic.data.settings import check_settings, declared, setting
from crosstopic.models.options import ESTIMATORS, MAX_TOPICS

_STRUCTURES = {
    "dense": "Any two may be related",
    "chain": "A chain, in order of time",
    "learned": "A few links, learned from the data",
    "custom": "The links that I list",
    "none": "No links",
}


STRUCTURE_CLAUSES = {
    "dense": "any two corpora could be linked",
    "chain": "the corpora formed a chain in their natural order",
    "none": "no corpora were linked",
    "learned": "the links between corpora were chosen from the data",
}
"""The same, as the methods text says them."""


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

    def __post_init__(self) -> None:
        check_settings(self)


def mtm_arguments(options: ModelOptions, seed: int) -> dict[str, Any]:
    """The arguments of `MTM` for these settings."""
    arguments = asdict(options) | {"random_state": seed}
    del arguments["edges"]
    return arguments | {"structure": nx.Graph(list(options.edges))} if options.structure == "custom" else arguments


def model_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    """The other way: those arguments of `MTM` that are settings. A prior for each corpus is not one."""
    settings: dict[str, Any] = {name: arguments[name] for name in declared(ModelOptions()) if name in arguments}
    if isinstance(links := settings["structure"], nx.Graph):
        settings |= {"structure": "custom", "edges": [[first, second] for first, second in links.edges()]}
    return {name: value for name, value in settings.items() if not isinstance(value, Mapping)}
