"""The steps of an analysis: what each depends on, how it is computed, and how its result is stored.

    files -> collection -> counts -> fit -> graphs
                             |        `---> map, chance
                             `-----> sweep

Models are imported when first used, so that the first page does not wait for numba.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import IO, Any

import crosstopic
from crosstopic.analysis.chance import Chance, check_chance
from crosstopic.data.bundle import read_bundle, write_bundle
from crosstopic.readers import read_sources
from crosstopic.runtime.cluster import client_of
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.tasks import Cache
from crosstopic.text import prepare_with
from crosstopic.workflow.settings import Settings

MAIN_LINE = ("collection", "counts", "fit")
"""The steps that make a fit. The others are optional, and can be computed again without making a new fit."""


@dataclass(frozen=True)
class StepContext:
    """What a step may use besides its parent's result."""

    settings: Settings
    progress: Progress
    executor: Executor | None
    partial_results: Cache


@dataclass(frozen=True)
class Step:
    """An optional step's result is the field of `Results` that has the step's name.

    uses: the fields of `Settings` that its result depends on, its own first. `ignores` names paths within them.
    version: raise it when the same input gives a new result. What a project has listed keeps its old key.
    read: the result in a file, where that is more than a plain bundle.
    distributed: whether it can use a Dask cluster.
    """

    title: str
    parent: str | None
    uses: tuple[str, ...]
    compute: Callable[[Any, StepContext], Any]
    version: int = 1
    ignores: tuple[str, ...] = ()
    read: Callable[[Path], Any] | None = None
    distributed: bool = False

    def inputs(self, settings: Settings) -> dict[str, Any]:
        """The settings that the result depends on, as JSON values."""
        values = {name: _plain(getattr(settings, name)) for name in self.uses}
        for path in self.ignores:
            group, name = path.split(".")
            del values[group][name]
        return values

    def borrowed_inputs(self, settings: Settings) -> dict[str, Any]:
        """The same, without the step's own settings."""
        return {name: value for name, value in self.inputs(settings).items() if name != self.uses[0]}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


def _read(sources: Any, context: StepContext) -> Any:
    return read_sources(sources, context.settings.read, context.progress)


def _prepare(collection: Any, context: StepContext) -> Any:
    return prepare_with(collection, context.settings.text, context.progress)


def _fit(given: Any, context: StepContext) -> Any:
    """`given` is the counts, or for a repaired fit the model as it was before the last repair."""
    from crosstopic.models.mtm.repair import repaired

    if context.settings.repairs:
        return repaired(given, context.settings.repairs[-1], context.progress)
    model = context.settings.model.unfitted(context.settings.seed)
    return model.fit(given, progress=context.progress, client=client_of(context.executor))


def _fit_graphs(model: Any, context: StepContext) -> Any:
    graphs = crosstopic.APM(model.n_topics, random_state=context.settings.seed, **asdict(context.settings.graph))
    return graphs.fit(model.counts_, start=model, progress=context.progress)


def _lay_out(model: Any, context: StepContext) -> Any:
    context.progress(0.3, "Placing the documents")
    return crosstopic.analysis.document_map(model)


def _check_chance(model: Any, context: StepContext) -> Any:
    return check_chance(model, context.settings.chance, context.executor, context.partial_results, context.progress)


def _sweep(counts: Any, context: StepContext) -> Any:
    from crosstopic.evaluation.sweep import Sweep, run_sweep

    sweep = Sweep(context.settings.sweep, context.settings.model.unfitted(context.settings.seed))
    return run_sweep(counts, sweep, context.partial_results, context.executor, context.progress)


STEPS = {
    "collection": Step("documents", None, ("read",), _read, version=2),
    "counts": Step("vocabulary", "collection", ("text",), _prepare, version=2),
    "fit": Step(
        "topics",
        "counts",
        ("model", "seed", "repairs"),
        _fit,
        read=lambda path: crosstopic.MTM.load(path),
        distributed=True,
    ),
    "graphs": Step(
        "word graphs", "fit", ("graph",), _fit_graphs, version=2, read=lambda path: crosstopic.APM.load(path)
    ),
    "map": Step("map", "fit", ("seed",), _lay_out),
    "chance": Step(
        "stability check",
        "fit",
        ("chance",),
        _check_chance,
        read=lambda path: Chance(read_bundle(path, "chance")["stability"]),
        distributed=True,
    ),
    "sweep": Step(
        "perplexity curves", "counts", ("sweep", "model", "seed"), _sweep, ignores=("model.n_topics",), distributed=True
    ),
}
OPTIONAL_STEPS = tuple(step for step in STEPS if step not in MAIN_LINE)


def lineage(step: str) -> list[str]:
    """The steps that lead to this one, ending with itself."""
    parent = STEPS[step].parent
    return [*(lineage(parent) if parent else []), step]


def write_result(step: str, result: Any, target: Path | IO[bytes]) -> None:
    if hasattr(result, "get_params"):  # a model
        result.save(target)
    else:
        write_bundle(target, step, result if step in MAIN_LINE else _plain(result))


def read_result(step: str, path: Path) -> Any:
    read = STEPS[step].read
    return read(path) if read else read_bundle(path, step)
