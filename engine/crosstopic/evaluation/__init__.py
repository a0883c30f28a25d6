"""How good a model is: held-out perplexity, coherence, and sweeps over the number of topics."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosstopic.evaluation.sweep import perplexity_curve

__all__ = ["perplexity_curve"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that reading a sweep's settings does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from crosstopic.evaluation.sweep import perplexity_curve

    return perplexity_curve
