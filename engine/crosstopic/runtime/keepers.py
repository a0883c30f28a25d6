"""Objects that stay where they were put, here or on Dask workers, and whose methods are called round by round."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, Protocol, TypeVar

from crosstopic.errors import CrosstopicError
from crosstopic.runtime import cluster
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap, threads

T = TypeVar("T")

_ATTEMPTS = 4
_POLL_SECONDS = 0.2


class Keeper(Protocol):
    def call(self, method: str, arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Call the method of each object with that object's arguments. The results are in their order."""


def keep(objects: Iterable[Any], run: ThreadMap) -> Keeper:
    """On the cluster, if `run` came from `with_workers` with a client."""
    return _OnCluster(objects, run) if isinstance(run, _Cluster) else _Here(list(objects), run)


def with_workers(work: Callable[[ThreadMap, Progress], T], n_jobs: int | None, client: Any, progress: Progress) -> T:
    """`work(run, progress)`, with threads and perhaps a Dask client. If a worker dies, it begins again on the rest."""
    with threads(n_jobs) as run:
        if client is None:
            return work(run, progress)
        cluster.check_client(client)
        for _ in range(_ATTEMPTS):
            attempt = _Cluster(run, client, cluster.watching(client, progress))
            with suppress(_WorkerLost), attempt.freeing():
                return work(attempt, attempt.report)
    raise CrosstopicError(
        "Dask workers kept dying, most likely for lack of memory. Give them more, or use fewer topics."
    )


class _Here:
    def __init__(self, objects: list[Any], run: ThreadMap) -> None:
        self._objects, self._run = objects, run

    def call(self, method: str, arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self._run(lambda pair: getattr(pair[0], method)(*pair[1]), zip(self._objects, arguments, strict=True))


class _WorkerLost(Exception):
    """An object is gone, and with it what it had learned."""


class _Cluster:
    """A `ThreadMap` that also knows a Dask client."""

    def __init__(self, run: ThreadMap, client: Any, progress: Progress) -> None:
        self._run, self.client, self._progress, self._last = run, client, progress, (0.0, "Starting")
        self.futures: list[list[Any]] = []

    def __call__(self, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        return self._run(function, items)

    def report(self, fraction: float, stage: str) -> None:
        self._last = fraction, stage
        self._progress(fraction, stage)

    def allow_cancel(self) -> None:
        self._progress(*self._last)

    @contextmanager
    def freeing(self) -> Iterator[None]:
        """A traceback would keep the futures alive, and so their memory on the workers."""
        try:
            yield
        finally:
            with suppress(Exception):  # the cluster may be gone, and the first error is the one to report
                self.client.cancel([future for some in self.futures for future in some])


class _Counted:
    """Dask may spill an object to disk while a call changes it. The count of calls shows such a stale copy."""

    def __init__(self, content: Any) -> None:
        self.content, self.calls = content, 0

    def call(self, number: int, method: str, *arguments: Any) -> Any:
        if number != self.calls:
            raise _WorkerLost
        result = getattr(self.content, method)(*arguments)
        self.calls += 1
        return result


class _OnCluster:
    def __init__(self, objects: Iterable[Any], run: _Cluster) -> None:
        self._run, self._client, self._calls = run, run.client, 0
        self._homes: list[str] = []
        self._kept: list[Any] = []
        self._busy: list[Any] = []
        run.futures += [self._kept, self._busy]
        with self._noticing_losses():
            places = self._places()
            for number, content in enumerate(objects):
                self._homes.append(places[number % len(places)])
                self._kept += self._send([_Counted(content)], self._homes[-1])

    def call(self, method: str, arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        with self._noticing_losses():
            for kept, home, given in zip(self._kept, self._homes, self._sent(arguments), strict=True):
                task = _Counted.call, kept, self._calls, method, *given
                self._busy.append(self._client.submit(*task, workers=[home], pure=False))
            for future in self._busy:
                self._await(future)
            results = self._client.gather(list(self._busy))
        self._busy.clear()
        self._calls += 1
        return results

    def _await(self, future: Any) -> None:
        """Not Dask's `wait`, which knows only the default client."""
        while True:
            with suppress(TimeoutError):
                future.exception(_POLL_SECONDS)
                return
            self._run.allow_cancel()
            if not set(self._homes) <= set(self._client.nthreads()):
                raise _WorkerLost

    def _places(self) -> list[str]:
        """Each worker as often as it has threads, the workers taking turns."""
        while not (workers := self._client.nthreads()):
            self._run.allow_cancel()
            with suppress(TimeoutError):
                self._client.wait_for_workers(1, timeout=1)
        return [home for turn in range(max(workers.values())) for home in sorted(workers) if workers[home] > turn]

    def _sent(self, arguments: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
        """The arguments as futures. What several objects share goes to each worker once."""
        sent = {}
        for home in set(self._homes):
            own = (given for place, given in zip(self._homes, arguments, strict=True) if place == home)
            large = {id(value): value for given in own for value in given if not isinstance(value, int | None)}
            sent[home] = dict(zip(large, self._send(list(large.values()), home), strict=True))
        return [
            [sent[home].get(id(value), value) for value in given]
            for home, given in zip(self._homes, arguments, strict=True)
        ]

    def _send(self, values: list[Any], home: str) -> list[Any]:
        return self._client.scatter(values, workers=[home], hash=False, timeout=2) if values else []

    @contextmanager
    def _noticing_losses(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except (CancelledError, KilledWorker, KeyError, OSError) as error:
            self._run.allow_cancel()  # which also says so, if it is the scheduler that is gone
            raise _WorkerLost from error
