"""Work that Python's lock would keep to one core, shared among processes or the workers of a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from crosstopic.errors import CrosstopicError
from crosstopic.runtime import cluster
from crosstopic.runtime.progress import progress_between
from crosstopic.runtime.threads import thread_count

_MOST_PROCESSES = 8  # more would wait for the one that hands out the items
_POLL_SECONDS = 0.2
_cluster = ContextVar[Executor | None]("cluster", default=None)


@contextmanager
def using(executor: Executor | None) -> Iterator[None]:
    """Within this, the calling thread's long work goes to this executor, if it is Dask's."""
    token = _cluster.set(executor if executor is not None and cluster.is_dask(executor) else _cluster.get())
    try:
        yield
    finally:
        _cluster.reset(token)


def has_cluster() -> bool:
    return _cluster.get() is not None


def spread(
    function: Callable[[Any, Any], Any],
    shared: Any,
    items: Iterable[Any],
    is_long: bool,
    while_waiting: Callable[[], None] = lambda: None,
) -> Iterator[Any]:
    """`function(shared, item)` of each item, in their order. Only a few items are held at a time.

    is_long: whether the work is worth the second that a process takes to start. If not, two threads do it.
    while_waiting: it is called now and then, and may raise to cancel.
    """
    waiting, report = deque[Future](), progress_between(lambda *_: while_waiting())

    def oldest() -> Any:
        while not wait([waiting[0]], _POLL_SECONDS).done:
            report(0.0, "")
        return waiting.popleft().result()

    with ExitStack() as stack:
        submit: Callable[[Any], Future]
        if is_long and (executor := _cluster.get()):
            submit, client = (
                stack.enter_context(cluster.sharing(executor, function, shared)),
                cluster.client_of(executor),
            )
            width, report = sum(client.nthreads().values()), cluster.watching(client, report)
            stack.callback(lambda: [future.cancel() for future in waiting])
        else:
            width = min(thread_count(None), _MOST_PROCESSES if is_long else 2)
            pool = stack.enter_context(processes(width) if is_long and width > 1 else ThreadPoolExecutor(width))
            submit = partial(_submit, pool, function, shared)
        for item in items:
            waiting.append(submit(item))
            if len(waiting) > 2 * width:
                yield oldest()
        while waiting:
            yield oldest()


def _submit(pool: Executor, function: Callable[[Any, Any], Any], shared: Any, item: Any) -> Future:
    return pool.submit(function, shared, item)


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Unlike Python's own pool, this one does not run the user's script again in each process."""
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(count)
    try:
        yield pool
    except BrokenProcessPool as error:
        raise CrosstopicError(
            "A helping process died, most likely for lack of memory. Close other programs, or use fewer files."
        ) from error
    finally:
        pool._work_ids.queue.clear()  # or loky looks for the work that it has just dropped, and prints a traceback
        pool.shutdown(kill_workers=True)
