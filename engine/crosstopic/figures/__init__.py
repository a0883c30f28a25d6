"""Plotly figures of a fitted model, each from one call. The app and the report draw the same ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosstopic.figures.curves import corpus_perplexity_curves, perplexity_curves, quality_curves
    from crosstopic.figures.pairs import corpus_graph, correlation_heatmap, wording_distances
    from crosstopic.figures.shares import share_intervals, shares_over_time, topic_shares
    from crosstopic.figures.static import save_figure
    from crosstopic.figures.terms import compare_corpora, distinctive_terms
    from crosstopic.figures.trends import term_trends
    from crosstopic.figures.word_graph import topic_graph

__all__ = [
    "compare_corpora",
    "corpus_graph",
    "corpus_perplexity_curves",
    "correlation_heatmap",
    "distinctive_terms",
    "perplexity_curves",
    "quality_curves",
    "save_figure",
    "share_intervals",
    "shares_over_time",
    "term_trends",
    "topic_graph",
    "topic_shares",
    "wording_distances",
]

# Searched in this order on first use, so that a page does not wait for matplotlib.
_MODULES = ("shares", "pairs", "terms", "trends", "curves", "word_graph", "static")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'crosstopic.figures' has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return list(__all__)
