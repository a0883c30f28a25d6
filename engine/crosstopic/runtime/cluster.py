"""Dask, an optional extra: connecting, checking versions, and sending shared data to each worker once."""

import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from importlib import metadata
from typing import Any

from crosstopic.errors import CrosstopicError, SettingError
from crosstopic.runtime.progress import Progress

PATIENCE_SECONDS: float = 10
_NO_SCHEDULER = "The Dask scheduler went away. Start it again and rerun: finished parts are kept."
_NO_WORKERS = "The Dask scheduler at {0} has no workers. Start one with `dask worker {0}`, then try again."


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """The executor of a running scheduler that has at least one worker."""
    try:
        import distributed
    except ImportError as error:
        raise SettingError('--scheduler needs Dask. Install it with: pip install "crosstopic[dask]"') from error
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or leave out --scheduler."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError as error:
            raise SettingError(_NO_WORKERS.format(address)) from error
        yield client.get_executor(pure=False)


def is_dask(executor: Executor) -> bool:
    return type(executor).__module__.startswith("distributed.")


def client_of(executor: Any) -> Any:
    """The Dask client behind an executor, or None."""
    return executor._client if executor is not None and is_dask(executor) else None


def check_client(client: Any) -> None:
    if not hasattr(client, "scatter"):
        raise SettingError("client must be a Dask client, such as distributed.Client(address). Or leave it out.")
    if client.status != "running":
        raise CrosstopicError(_NO_SCHEDULER)
    _check_cluster(client, metadata.version("crosstopic"))


@contextmanager
def sharing(executor: Any, function: Callable[..., Any], shared: Any) -> Iterator[Callable[[Any], Future]]:
    """A way to submit `function(shared, task)` that sends only the task.

    The data rides in a worker plugin. Scattered data would be lost with the worker that holds it, whereas the
    scheduler hands a plugin to every worker, also to one that joins later or is restarted.
    """
    from distributed import KilledWorker, WorkerPlugin

    class Parcel(WorkerPlugin):
        def __init__(self, content: Any) -> None:
            self.content = content

    client, name, version = client_of(executor), f"crosstopic-{uuid.uuid4().hex}", metadata.version("crosstopic")
    try:
        _check_cluster(client, version)
        client.register_plugin(Parcel(shared), name=name)
        yield lambda task: executor.submit(_call, name, version, function, task)
    except KilledWorker as error:
        raise CrosstopicError(
            "Dask workers kept dying on one task, most likely for lack of memory. Give them more, or use fewer topics."
        ) from error
    except (CancelledError, OSError) as error:
        raise CrosstopicError(_NO_SCHEDULER) from error
    finally:
        if client.status == "running":
            with suppress(Exception):  # the cluster may be gone, and the first error is the one to report
                client.unregister_worker_plugin(name)


def watching(client: Any, progress: Progress) -> Progress:
    """A progress callback that also gives up on a cluster without workers, where tasks would wait for ever."""
    last_seen = time.monotonic()

    def report(fraction: float, stage: str) -> None:
        nonlocal last_seen
        progress(fraction, stage)
        if client.status != "running":
            raise CrosstopicError(_NO_SCHEDULER)
        if client.nthreads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > 3 * PATIENCE_SECONDS:  # time enough for a restart
            raise CrosstopicError(_NO_WORKERS.format(client.scheduler.address))

    return report


def _check_cluster(client: Any, version: str) -> None:
    """Ask through the standard library alone, since the other side may not have Crosstopic at all."""
    for address, theirs in client.run(metadata.version, "crosstopic", on_error="return").items():
        _check_version(f"worker at {address}", theirs, version)
    try:
        theirs = client.run_on_scheduler(metadata.version, "crosstopic")
    except ImportError as error:
        theirs = error
    _check_version("scheduler", theirs, version)


def _check_version(who: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"Crosstopic {theirs}" if isinstance(theirs, str) else "no Crosstopic"
        raise CrosstopicError(f"The Dask {who} has {found}, but this is {ours}. Install the same version on both.")


def _call(name: str, version: str, function: Callable[..., Any], task: Any) -> Any:
    from distributed import get_worker

    worker = get_worker()
    _check_version(f"worker at {worker.address}", metadata.version("crosstopic"), version)  # it may have joined late
    parcel: Any = worker.plugins[name]
    return function(parcel.content, task)
