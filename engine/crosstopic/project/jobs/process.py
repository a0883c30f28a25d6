"""The server's end of one worker process. Each message is a line of JSON on the worker's standard input or output."""

import json
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any

import psutil

from crosstopic.project.store import MB, Limits
from crosstopic.project.tasks import Task

DIED = (
    "The process doing this work was stopped, perhaps for lack of memory. Nothing is lost. "
    "Try again, with fewer topics, terms or documents if it happens again."
)


def request(task: Task, **more: Any) -> dict[str, Any]:
    """The message that asks a worker for this task."""
    draft = task.draft
    return {"project": str(draft.project.folder), "draft": draft.snapshot(), "step": task.step, "fit": task.fit, **more}


def breach(worker: "WorkerProcess", begun: float, limits: Limits) -> str:
    """Which of a shared server's limits the work is past, as a message. Empty if none."""
    cure = "Use fewer topics or documents, or run Crosstopic on your own computer."
    if time.monotonic() - begun > 60 * limits.job_minutes:
        return f"This server stops a job after {limits.job_minutes} minutes. {cure}"
    if worker.memory() > limits.job_mb * MB:
        return f"This server stops a job that takes over {limits.job_mb:,} MB of memory. {cure}"
    return ""


class WorkerDied(Exception):
    """The process ended in the middle of a job."""


class WorkerProcess:
    def __init__(self) -> None:
        self.warm = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._inbox: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.poll() is None else None

    def start(self, warm_up: list[str]) -> None:
        """Start the process unless it is running. It first compiles the kernels of the steps in `warm_up`."""
        if self.pid:
            return
        # Not multiprocessing, which would run the Streamlit script again. -P keeps the user's folder off the path.
        command = [sys.executable, "-P", "-m", "crosstopic.project.jobs.worker", *warm_up]
        self._process, self._inbox = None, queue.SimpleQueue()
        with suppress(OSError):  # out of memory or processes: the job that needs it fails, and the next tries again
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            threading.Thread(target=self._listen, args=(self._process.stdout, self._inbox), daemon=True).start()

    def send(self, message: dict[str, Any]) -> None:
        if not self._process or not self._process.stdin:
            raise WorkerDied
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def receive(self, timeout: float) -> dict[str, Any]:
        """The next message, which is empty if none came in time."""
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            return {}
        if message is None:
            raise WorkerDied
        return message

    def memory(self) -> int:
        """Resident bytes. On Windows a virtual environment's Python is a launcher, and its child does the work."""
        with suppress(psutil.Error):
            if pid := self.pid:
                family = [process := psutil.Process(pid), *(process.children() if psutil.WINDOWS else [])]
                return sum(member.memory_info().rss for member in family)
        return 0

    def kill(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()

    def _listen(self, output: IO[bytes], inbox: queue.SimpleQueue[dict[str, Any] | None]) -> None:
        with output, suppress(ValueError):  # a killed worker may leave half a line
            for message in map(json.loads, output):
                self.warm.set() if "warm" in message else inbox.put(message)
        self.warm.set()
        inbox.put(None)
