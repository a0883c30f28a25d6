"""The worker process: runs the steps that arrive on standard input, and reports on standard output."""

import json
import os
import queue
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from crosstopic.errors import Cancelled, explain
from crosstopic.project.draft import Draft
from crosstopic.project.project import Project
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.readers.columns import NoText
from crosstopic.runtime.tasks import connect

_REPORT_SECONDS = 0.1


class Channel:
    """The worker's end of the pipes."""

    def __init__(self) -> None:
        self.jobs: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._cancelled = threading.Event()
        self._reported = 0.0
        self.warming = True
        # Private copies of the pipes, so that no library can read a message or print one. On Windows, loading a
        # library would also hang while a thread waits on the real standard input.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="ascii")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, **message: Any) -> None:
        self._output.write(json.dumps(message) + "\n")
        self._output.flush()

    def progress(self, fraction: float, stage: str) -> None:
        if self._cancelled.is_set():
            raise Cancelled("Cancelled.")
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.send(fraction=float(fraction), stage=stage)

    def _listen(self) -> None:
        try:
            for message in map(json.loads, self._input):
                if "cancel" in message:
                    self._cancelled.set()
                else:
                    self._cancelled.clear()
                    if self.warming:
                        self.send(fraction=0.0, stage="Compiling the model. The first time takes the longest")
                    self.jobs.put(message)
        finally:
            os._exit(0)  # the pipe closes when the server ends, however it ends


def run_job(job: dict[str, Any], channel: Channel) -> None:
    try:
        if job["step"] == "import":
            from crosstopic.project.transfer import import_project

            fit = import_project(Store(Path(job["store"])), Path(job["path"]).read_bytes(), job["name"], job["owner"])
            channel.send(state="done", project=fit.project.id)
            return
        task = Task(job["step"], Draft.of(Project(Path(job["project"])), job["draft"]), job["fit"])
        if task.step == "export":
            from crosstopic.project.transfer import export_file  # only a shared server's workers draw

            tempfile.tempdir = str(Path(job["path"]).parent)  # which the server removes, even if this is killed
            Path(job["path"]).write_bytes(
                export_file(task.stored_fit(), job["kind"], job["with_text"], channel.progress)
            )
        else:
            with connect(job.get("scheduler") if task.is_distributed else None) as executor:
                task.run(channel.progress, executor)
        channel.send(state="done")
    except Cancelled:
        channel.send(state="cancelled")
    except Exception as error:
        details = vars(error) if isinstance(error, NoText) else {}
        channel.send(state="failed", message=explain(error), kind=type(error).__name__, **details)
    finally:
        tempfile.tempdir = None


def warm_up(steps: list[str]) -> None:
    """Fit tiny models, so that numba compiles or loads its kernels while the user is still choosing."""
    import crosstopic
    from crosstopic.models.mtm.simulate import simulate
    from crosstopic.subjects.terms.tables import ranked_terms

    counts = simulate(n_corpora=3, n_topics=2, n_terms=40, n_documents=20, length=20).counts
    model = crosstopic.MTM(n_topics=2).fit(counts)
    model.distinctive_terms(0)  # the server then finds the tests' kernels compiled
    if "graphs" in steps:
        crosstopic.APM(n_topics=2, n_terms=10).fit(counts, start=model)
        model.transform(counts)
        ranked_terms(model, 0)
        crosstopic.analysis.document_map(model)


def main(steps: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, whose end ends this process
    with suppress(psutil.Error):  # pages come before fits
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    channel = Channel()
    if steps:
        with suppress(Exception):  # a job that meets the same fault will report it
            warm_up(steps)
    channel.warming = False
    channel.send(warm=True)
    while True:
        run_job(channel.jobs.get(), channel)


if __name__ == "__main__":
    main(sys.argv[1:])
