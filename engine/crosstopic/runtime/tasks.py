"""Independent tasks over shared data, run here or on any executor. Sweeps and refits both go through this."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Protocol, TypeVar

from crosstopic.errors import SettingError
from crosstopic.runtime import cluster
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.spread import using

Task = TypeVar("Task")

_POLL_SECONDS = 0.2


class Cache(Protocol):
    """Where finished tasks are kept, so that cancelled work resumes. A dict is one."""

    def get(self, name: str, /) -> Any: ...

    def __setitem__(self, name: str, value: Any, /) -> None: ...


def run_tasks(
    function: Callable[..., Any],
    shared: Any,
    tasks: Iterable[Task],
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Iterator[tuple[Task, Any]]:
    """Yield each task with `function(shared, task)`, as they finish.

    Without an executor the tasks run here, in order, and a `function` with a `progress` parameter is given one.
    On Dask, `shared` travels to each worker once.
    """
    if executor is not None and not isinstance(executor, Executor):
        raise SettingError("executor must be a concurrent.futures.Executor. For Dask, pass client.get_executor().")
    listed = list(tasks)
    if executor is None or not listed:
        yield from _run_here(function, shared, listed, progress)
        return
    if not cluster.is_dask(executor):
        yield from _collect(
            {executor.submit(function, shared, task): task for task in listed}, progress_between(progress)
        )
        return
    with cluster.sharing(executor, function, shared) as submit:
        yield from _collect(
            {submit(task): task for task in listed},
            cluster.watching(cluster.client_of(executor), progress_between(progress)),
        )


@contextmanager
def connect(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor of the Dask scheduler at this address, or None without an address. `spread` uses it too."""
    with cluster.connect(scheduler) if scheduler else nullcontext() as executor, using(executor):
        yield executor


def _run_here(
    function: Callable[..., Any], shared: Any, tasks: list[Task], progress: Progress | None
) -> Iterator[tuple[Task, Any]]:
    reports = "progress" in inspect.signature(function).parameters
    for done, task in enumerate(tasks):
        part = partial(_report_part, progress_between(progress), done, len(tasks))
        part(0.0, "")
        yield task, function(shared, task, progress=part) if reports else function(shared, task)


def _report_part(report: Progress, done: int, total: int, fraction: float = 0.0, stage: str = "") -> None:
    report((done + fraction) / total, f"{done} of {total} done")


def _collect(waiting: dict[Future, Task], report: Progress) -> Iterator[tuple[Task, Any]]:
    total = len(waiting)
    try:
        while waiting:
            _report_part(report, total - len(waiting), total)
            for future in wait(waiting, _POLL_SECONDS, FIRST_COMPLETED).done:
                yield waiting.pop(future), future.result()
    finally:
        for future in waiting:
            future.cancel()
