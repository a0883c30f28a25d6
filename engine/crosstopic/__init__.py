"""Crosstopic: how several collections of text treat the same themes.

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosstopic import figures, report
    from crosstopic.apm import APM
    from crosstopic.corpus import Collection, Counts
    from crosstopic.errors import CrosstopicError
    from crosstopic.evaluation import perplexity_curve
    from crosstopic.lda import LDA
    from crosstopic.mtm import MTM
    from crosstopic.readers import read
    from crosstopic.text import prepare

__version__ = version("crosstopic")
__all__ = [
    "APM",
    "LDA",
    "MTM",
    "Collection",
    "Counts",
    "CrosstopicError",
    "figures",
    "perplexity_curve",
    "prepare",
    "read",
    "report",
]

# Loaded on first use, so that reading a file or printing --help does not wait for numba.
_HOMES = {
    "APM": "apm",
    "LDA": "lda",
    "MTM": "mtm",
    "Collection": "corpus",
    "Counts": "corpus",
    "CrosstopicError": "errors",
    "perplexity_curve": "evaluation",
    "prepare": "text",
    "read": "readers",
}


def __getattr__(name: str) -> Any:
    if name in ("figures", "report"):
        return import_module(f"crosstopic.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'crosstopic' has no attribute {name!r}")
    return getattr(import_module(f"crosstopic.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
