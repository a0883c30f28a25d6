"""Reading, preparing and exporting for a page that waits. On a shared server they run apart, within its limits."""

import queue
import tempfile
import time
from pathlib import Path
from typing import Any

from crosstopic.errors import CrosstopicError, InputError
from crosstopic.readers.columns import NoText
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.text.documents import TooManyCorpora
from crosstopic.workflow.jobs.process import DIED, WorkerDied, WorkerProcess, breach, request
from crosstopic.workflow.study import Study

_REMEMBERED = 100


class Errands:
    """Its processes start when first needed, and are not the queue's, so that no page waits for a fit."""

    def __init__(self, n_workers: int = 2) -> None:
        self._idle: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        self._fatal: dict[str, str] = {}
        for _ in range(n_workers):
            self._idle.put(WorkerProcess())

    def run(self, study: Study, step: str) -> Any:
        """The step's result. What has cost a worker its life is refused at once the next time."""
        key = f"{study.key(step)} {study.store.limits()}"
        if key in self._fatal:
            raise InputError(self._fatal[key])
        try:
            if not study.ready(step):
                self._ask(study, request(study, step=step), None)
        except WorkerDied as error:
            self._fatal = dict([*self._fatal.items(), (key, str(error))][-_REMEMBERED:])
            raise InputError(str(error)) from None
        return study.run(step)

    def export(self, study: Study, kind: str, with_text: bool, progress: Progress | None = None) -> bytes:
        """As `export_file`."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "export")
            try:
                self._ask(study, request(study, export=kind, with_text=with_text, path=str(path)), progress)
            except WorkerDied as error:
                raise CrosstopicError(str(error)) from None
            return path.read_bytes()

    def _ask(self, study: Study, message: dict[str, Any], progress: Progress | None) -> None:
        worker = self._idle.get()
        try:
            news = _follow(worker, study, message, progress_between(progress))
        except BaseException:  # the page may have been left, too
            worker.kill()
            raise
        finally:
            self._idle.put(worker)
        if news["state"] == "done":
            return
        if news.get("kind") == "NoText":
            raise NoText(news["message"], tuple(news["columns"]), news["has_titles"])
        raise (TooManyCorpora if news.get("kind") == "TooManyCorpora" else InputError)(news["message"])


def _follow(worker: WorkerProcess, study: Study, message: dict[str, Any], progress: Progress) -> dict[str, Any]:
    begun, limits = time.monotonic(), study.store.limits()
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
