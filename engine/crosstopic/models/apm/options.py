"""The settings of a word-graph fit. Each is passed to `APM` under its own name."""

from dataclasses import dataclass

from crosstopic.data.settings import check_settings, setting


def _is_published(options: "GraphOptions") -> bool:
    return options.published


@dataclass(frozen=True)
class GraphOptions:
    # Twice APM's default: slower, but the graphs hang together better.
    n_terms: int = setting(
        1000, "Vocabulary size", "The most frequent terms. More give richer graphs, and take longer.", low=2, step=100
    )
    objective: str = setting(
        "anchored",
        "Objective",
        "As published, the fit is slow, most edges go to a topic or two, and topics drift from their labels.",
        choices={"anchored": "Anchored to the topics", "published": "As published"},
    )
    penalty: float | None = setting(
        None,
        "Sparsity",
        "Higher gives fewer edges. When anchored, it reads like a threshold on a correlation. "
        "The two objectives need quite different values.",
        above=0,
        step=0.01,
        unset="Automatic",
    )
    adjust_length: bool = setting(
        True,
        "Allow for document length",
        "Long documents hold more of every word, which would link them all. Allowing for that makes negative edges "
        "unreliable, so they are hidden. Turn it off to see them, if your documents are of similar length.",
        when=lambda options: not options.published,
    )
    pseudo_counts: float = setting(
        0.0, "Pseudo-counts (β)", "As a multiple of each word's mean count.", low=0, step=0.1, when=_is_published
    )
    prior_strength: float | None = setting(
        None, "Prior strength (γ)", low=0, step=0.1, unset="The same as β", when=_is_published
    )
    doc_topic_prior: float = setting(
        1.0, "Dirichlet prior (α)", "Higher spreads a document over more topics.", low=1, step=0.1, when=_is_published
    )

    def __post_init__(self) -> None:
        check_settings(self)

    @property
    def published(self) -> bool:
        return self.objective == "published"

    @property
    def has_length_term(self) -> bool:
        return self.adjust_length and not self.published
