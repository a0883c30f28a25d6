"""The steps of an analysis: what each depends on, how it is computed, and how its result is stored.

    files -> collection -> counts -> fit -> graphs
                             |        `---> chance
                             `-----> sweep

Models are imported when first used, so that the first page does not wait for numba.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Any

import crosstopic
from crosstopic.analysis.chance import Chance, check_chance
from crosstopic.apm.options import ALGORITHM_VERSION as GRAPH_VERSION
from crosstopic.bundle import read_bundle, write_bundle
from crosstopic.progress import Progress
from crosstopic.readers import read_sources
from crosstopic.tasks import Cache
from crosstopic.text import prepare_with
from crosstopic.workflow.settings import Settings


@dataclass(frozen=True)
class Work:
    """What a step may use besides its parent's result."""

    settings: Settings
    progress: Progress
    executor: Executor | None
    parts: Cache


@dataclass(frozen=True)
class Step:
    """`uses` names the fields of `Settings` in its key. Raise `version` when the same input gives a new result."""

    title: str
    parent: str | None
    uses: tuple[str, ...]
    compute: Callable[[Any, Work], Any]
    version: int = 1

    def key_parts(self, settings: Settings) -> list[Any]:
        values: list[Any] = [getattr(settings, name) for name in self.uses]
        plain = [asdict(value) if is_dataclass(value) else value for value in values]  # type: ignore[arg-type]
        return [self.version, crosstopic.__version__, *plain]


def _read(sources: Any, work: Work) -> Any:
    return read_sources(sources, work.settings.read, work.progress)


def _prepare(collection: Any, work: Work) -> Any:
    return prepare_with(collection, work.settings.text, work.progress)


def _fit(counts: Any, work: Work) -> Any:
    return work.settings.model.unfitted(work.settings.seed).fit(counts, progress=work.progress)


def _fit_graphs(model: Any, work: Work) -> Any:
    graphs = crosstopic.APM(n_topics=model.n_topics, random_state=work.settings.seed, **asdict(work.settings.graph))
    return graphs.fit(model.counts_, start=model, progress=work.progress)


def _check_chance(model: Any, work: Work) -> Any:
    return check_chance(model, work.settings.chance, executor=work.executor, cache=work.parts, progress=work.progress)


def _sweep(counts: Any, work: Work) -> Any:
    from crosstopic.evaluation.sweep import run_sweep

    options, seed = work.settings.sweep, work.settings.seed
    return run_sweep(counts, options, seed=seed, cache=work.parts, executor=work.executor, progress=work.progress)


STEPS = {
    "collection": Step("documents", None, ("read",), _read),
    "counts": Step("vocabulary", "collection", ("text",), _prepare),
    "fit": Step("topics", "counts", ("model", "seed"), _fit),
    "graphs": Step("word graphs", "fit", ("graph",), _fit_graphs, GRAPH_VERSION),
    "chance": Step("check against chance", "fit", ("chance",), _check_chance),
    "sweep": Step("perplexity curves", "counts", ("sweep", "seed"), _sweep),
}
DISTRIBUTED_STEPS = ("chance", "sweep")
_MODELS = {"fit": "MTM", "graphs": "APM"}


def write_result(step: str, result: Any, path: Path) -> None:
    if step in _MODELS:
        result.save(path)
    else:
        write_bundle(path, step, asdict(result) if step == "chance" else result)


def read_result(step: str, path: Path) -> Any:
    if step in _MODELS:
        return getattr(crosstopic, _MODELS[step]).load(path)
    value = read_bundle(path, step)
    return Chance(**value) if step == "chance" else value
