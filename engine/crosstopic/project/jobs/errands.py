"""Reading, preparing, importing and exporting for a page that waits. A shared server runs them apart, within limits."""

import queue
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from crosstopic.errors import CrosstopicError, InputError
from crosstopic.project.fit import Fit
from crosstopic.project.jobs.process import DIED, WorkerDied, WorkerProcess, breach, request
from crosstopic.project.store import Limits, Store
from crosstopic.project.tasks import Task
from crosstopic.readers.columns import NoText
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.text.documents import TooManyCorpora

_REMEMBERED = 100
_IDLE_MB = 600  # a worker with its libraries loaded
_COPIES = 6  # of a table's text that reading holds at once


class Errands:
    """Its processes start when first needed, and are not the queue's, so that no page waits for a fit."""

    def __init__(self, n_workers: int = 2) -> None:
        self._idle: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        self._fatal: dict[str, str] = {}
        for _ in range(n_workers):
            self._idle.put(WorkerProcess())

    def run(self, task: Task) -> Any:
        """The task's result. What has cost a worker its life is refused at once the next time."""
        key = f"{task.key} {task.draft.store.limits()}"
        if key in self._fatal:
            raise InputError(self._fatal[key])
        try:
            if (result := task.result()) is not None:
                return result
            limits = task.draft.store.limits()
            self._ask(request(task), _for_reading(limits) if task.step == "collection" else limits)
        except WorkerDied as error:
            self._fatal = dict([*self._fatal.items(), (key, str(error))][-_REMEMBERED:])
            raise InputError(str(error)) from None
        return task.run()

    def export(self, fit: Fit, kind: str, with_text: bool, progress: Progress | None = None) -> bytes:
        """As `export_file`."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "export")
            try:
                message = request(Task.of(fit, "export"), kind=kind, with_text=with_text, path=str(path))
                self._ask(message, fit.inputs.store.limits(), progress)
            except WorkerDied as error:
                raise CrosstopicError(str(error)) from None
            return path.read_bytes()

    def import_project(self, store: Store, data: bytes, name: str, owner: str | None) -> str:
        """As `import_project`. Returns the new project's id."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "import")).write_bytes(data)
            message = {"step": "import", "store": str(store.root), "path": str(path), "name": name, "owner": owner}
            try:
                return self._ask(message, _for_reading(store.limits()))["project"]
            except WorkerDied as error:
                raise CrosstopicError(str(error)) from None

    def _ask(self, message: dict[str, Any], limits: Limits, progress: Progress | None = None) -> dict[str, Any]:
        worker = self._idle.get()
        try:
            news = _follow(worker, limits, message, progress_between(progress))
        except BaseException:  # the page may have been left, too
            worker.kill()
            raise
        finally:
            self._idle.put(worker)
        if news["state"] == "done":
            return news
        if news.get("kind") == "NoText":
            raise NoText(news["message"], tuple(news["columns"]), news["has_titles"])
        raise (TooManyCorpora if news.get("kind") == "TooManyCorpora" else InputError)(news["message"])


def _for_reading(limits: Limits) -> Limits:
    """A parser may unpack much before its output can be measured, so it gets only what a file within limits needs."""
    return replace(limits, job_mb=min(limits.job_mb, _IDLE_MB + _COPIES * limits.visitor_mb))


def _follow(worker: WorkerProcess, limits: Limits, message: dict[str, Any], progress: Progress) -> dict[str, Any]:
    begun = time.monotonic()
    try:
        worker.start([])
        worker.send(message)
        while "state" not in (news := worker.receive(timeout=0.05)):
            if news:
                progress(news["fraction"], news["stage"])
            if problem := breach(worker, begun, limits):
                break
        else:
            return news
    except (WorkerDied, OSError):
        problem = DIED
    raise WorkerDied(problem)
