"""What a step will cost before it starts, and how far a sweep has come. Each refuses what its step would."""

from contextlib import suppress

import pandas as pd

from crosstopic.data.corpus import Counts
from crosstopic.errors import StoreError
from crosstopic.evaluation.sweep import Sweep, cached_points, check_sweep, estimate_seconds
from crosstopic.models.apm.cost import estimate_cost
from crosstopic.models.mtm.cost import Cost
from crosstopic.models.mtm.model import MTM
from crosstopic.workflow.steps import read_result
from crosstopic.workflow.study import Study


def fit_cost(study: Study, counts: Counts) -> Cost:
    return study.settings.model.unfitted(study.settings.seed)._cost(counts)


def graphs_cost(study: Study, model: MTM) -> Cost:
    graph = study.settings.graph
    cost = estimate_cost(model.counts_, len(model.shared_terms_), graph.n_terms, graph.objective)
    return Cost(cost.seconds, cost.bytes)


def finished_points(study: Study, seen: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The sweep's table so far. A caller that polls keeps `seen`, to read each point once."""
    return cached_points(_sweep(study), study.partial_results("sweep"), seen)


def last_sweep(study: Study) -> tuple[str, pd.DataFrame] | None:
    """The key and points of the project's newest sweep that is still stored, whatever it was made of."""
    record = study.project.record()
    for key in [result["key"] for result in reversed(record["results"]) if result["step"] == "sweep"]:
        came = record["imported"].get("sweep") == key
        with suppress(StoreError):
            return key, read_result(
                "sweep", study.project.imported_path("sweep") if came else study.store.cache.path(key)
            )
    return None


def sweep_seconds(study: Study, counts: Counts, seen: dict[str, pd.DataFrame]) -> float:
    """How long the points that are not in `seen` will take."""
    check_sweep(counts, _sweep(study))
    return estimate_seconds(counts, _sweep(study), seen)


def _sweep(study: Study) -> Sweep:
    return Sweep(study.settings.sweep, study.settings.model.unfitted(study.settings.seed))
