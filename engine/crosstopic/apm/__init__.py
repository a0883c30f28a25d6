"""The admixture of Poisson MRFs (Inouye, Ravikumar and Dhillon, 2014): a graph over words for each topic."""

from typing import TYPE_CHECKING, Any

from crosstopic.apm.options import GraphOptions

if TYPE_CHECKING:
    from crosstopic.apm.model import APM

__all__ = ["APM", "GraphOptions"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that reading the settings does not wait for numba.
    if name != "APM":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from crosstopic.apm.model import APM

    return APM
