"""Plotly figures of a fitted model, each from one call. The app and the report draw the same ones."""

import lazy_loader

# The stub beside this file lists the names. Each is loaded on first use, so that nothing waits for what it never needs.
__getattr__, _, _ = lazy_loader.attach_stub(__name__, __file__)
# The others serve the app, and may change.
__all__ = [
    "compare_corpora",
    "convergence",
    "convergence_parts",
    "corpus_distances",
    "corpus_graph",
    "corpus_perplexity_curves",
    "correlation_heatmap",
    "covariate_effects",
    "distances_by_topic",
    "distinctive_terms",
    "document_map",
    "first_movers",
    "perplexity_curves",
    "quality_curves",
    "save_figure",
    "share_intervals",
    "shares_over_time",
    "term_timeline",
    "term_trends",
    "topic_graph",
    "topic_network",
    "topic_shares",
    "topic_timelines",
    "wording_distances",
]


def __dir__() -> list[str]:
    return list(__all__)
