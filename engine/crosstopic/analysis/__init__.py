"""Tables of a fitted model. `low` and `high` bound a 95% interval, and a pair of corpora has one row."""

import lazy_loader

# The stub beside this file lists the names. Each is loaded on first use, so that nothing waits for what it never needs.
__getattr__, _, _ = lazy_loader.attach_stub(__name__, __file__)
# The others serve the app, and may change.
__all__ = [
    "convergence",
    "convergence_parts",
    "corpus_correlations",
    "corpus_distances",
    "covariate_effects",
    "document_map",
    "first_movers",
    "strongest_findings",
    "term_timeline",
    "topic_changes",
    "topic_network",
    "topic_shares",
]


def __dir__() -> list[str]:
    return list(__all__)
