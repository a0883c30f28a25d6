"""Results as files: tables, figures for a paper, and a report that opens offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosstopic.report.outputs import write_outputs
    from crosstopic.report.results import Results

__all__ = ["Results", "write_outputs"]

# Loaded on first use, so that writing one CSV file does not wait for the models and figures.
_HOMES = {"Results": "results", "write_outputs": "outputs"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
