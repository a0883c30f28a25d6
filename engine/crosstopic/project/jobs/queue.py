"""A bounded queue of jobs, served by a few long-lived worker processes.

Jobs live in the server's memory only, and workers end when it does, so none can be left "running" by a crash.
"""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from crosstopic.errors import CrosstopicError
from crosstopic.project.draft import Draft
from crosstopic.project.housekeeping import delete_project, forget_unused
from crosstopic.project.jobs.process import DIED, WorkerDied, WorkerProcess, breach, request
from crosstopic.project.project import Project
from crosstopic.project.store import Limits
from crosstopic.project.tasks import Task

MAX_WAITING = 32
_GRACE_SECONDS = 1.5
_FAILURES_KEPT = 200


@dataclass(eq=False)
class Job:
    """`stage` describes the work while it runs, and holds the message once it has failed.

    ahead: nobody has asked for it yet, so it gives way to any job that somebody has.
    spared: whether a deletion left something for this job, which must go when it ends.
    """

    task: Task
    key: str
    visitors: set[str | None]
    limits: Limits | None = None
    state: Literal["waiting", "running", "done", "cancelled", "failed"] = "waiting"
    fraction: float = 0.0
    stage: str = "Starting"
    ended_at: float = math.inf
    ahead: bool = False
    spared: bool = False
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class JobQueue:
    """One job for each key, however many tabs ask for it. `scheduler` is a Dask address."""

    def __init__(self, n_workers: int = 2, scheduler: str | None = None) -> None:
        self._scheduler = scheduler
        self._jobs: dict[str, Job] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._idle: set[int] = set()
        self._workers = [WorkerProcess() for _ in range(n_workers)]
        for number in range(n_workers):
            threading.Thread(target=self._serve, args=(number,), daemon=True).start()

    def submit(self, task: Task, visitor: str | None = None, ahead: bool = False) -> Job:
        with self._changed:
            if (job := self._jobs.get(task.key)) and job.active:
                job.ahead &= ahead
                job.visitors.add(visitor)
                return job
            limits = task.draft.store.limits()
            self._check_room(limits, None if ahead else visitor)
            job = Job(task, task.key, {visitor}, limits if visitor else None, ahead=ahead)
            self._jobs.pop(job.key, None)
            self._jobs[job.key] = job
            if task.step == "fit":
                task.draft.project.mark_begun(job.key, task.title)
            self._changed.notify_all()
            return job

    def of_project(self, project: Project) -> list[Job]:
        """The project's jobs that are waiting, running or failed, oldest first."""
        with self._changed:
            return [job for job in self._jobs.values() if job.task.draft.project == project]

    def cut_off(self, project: Project) -> dict[str, str]:
        """The key and title of each fit that was under way when an earlier server stopped."""
        with self._changed:
            return {key: title for key, title in project.begun().items() if key not in self._jobs}

    def dismiss(self, job: Job) -> None:
        """Forget a failed job."""
        with self._changed:
            if self._jobs.get(job.key) is job and not job.active:
                del self._jobs[job.key]

    def spare(self, project: Project) -> list[Draft]:
        """What a deletion in this project must leave for its jobs. It is erased when they end."""
        with self._changed:
            jobs = [job for job in self.of_project(project) if job.active]
            for job in jobs:
                job.spared = True
            return [job.task.draft for job in jobs]

    def abandon(self, project: Project, fit: str | None = None) -> None:
        """Stop the work of a project, or of one fit, that is being deleted."""
        with self._changed:
            for job in self.of_project(project):
                if fit in (None, job.task.fit):
                    job.spared = True  # it may finish before it hears of this
                    self._finish(job, "cancelled")

    def active(self) -> list[Job]:
        with self._changed:
            return [job for job in self._jobs.values() if job.active]

    def ahead_of(self, job: Job) -> int:
        jobs = [other for other in self.active() if job.ahead or not other.ahead]
        return jobs.index(job) if job in jobs else 0

    def cancel(self, job: Job, visitor: str | None = None) -> None:
        """Stop a job, unless another visitor is waiting for the same result."""
        with self._changed:
            job.visitors.discard(visitor)
            never_ran = job.state == "waiting"
            if not job.visitors:
                self._finish(job, "cancelled")
        if never_ran and not job.active:
            self._tidy(job)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for job in self.active():
                self._finish(job, "cancelled")
            self._changed.notify_all()
        for worker in self._workers:
            worker.kill()

    def wait_for_kernels(self) -> None:
        """Until those of a fit are compiled."""
        self._workers[0].warm.wait()

    def worker_ids(self) -> list[int]:
        return [worker.pid for worker in self._workers if worker.pid]

    def _check_room(self, limits: Limits, visitor: str | None) -> None:
        jobs, allowed = [job for job in self.active() if not job.ahead], limits.visitor_jobs
        if visitor is not None and sum(visitor in job.visitors for job in jobs) >= allowed:
            raise CrosstopicError(f"This server runs {allowed} jobs at once for each visitor. Wait, or cancel one.")
        if sum(job.state == "waiting" for job in jobs) >= MAX_WAITING:
            raise CrosstopicError(f"The server is busy: {MAX_WAITING} jobs are waiting. Try again in a few minutes.")

    def _serve(self, number: int) -> None:
        worker = self._workers[number]
        if number:
            self._workers[0].warm.wait()  # so that it loads what the first has compiled
        # The first worker stays free for the first fit. The second compiles the word graphs meanwhile.
        worker.start(["fit", "graphs"] if number == 1 else ["fit"])
        while job := self._take(number):
            try:
                self._run(job, worker)
            except (WorkerDied, OSError):
                self._finish(job, "failed", DIED)
                worker.kill()
            self._tidy(job)
            if not self._closed:
                worker.start(["fit"])
        worker.kill()

    def _tidy(self, job: Job) -> None:
        project = job.task.draft.project
        with suppress(CrosstopicError):
            if job.spared and not project.record_path.exists():  # a killed worker may have left some of it
                delete_project(project)
            elif job.spared:
                forget_unused(project, self.spare(project))

    def _take(self, number: int) -> Job | None:
        """The longest waiting job, once no worker with a lower number is free to take it."""
        with self._changed:
            self._idle.add(number)
            while not self._closed:
                waiting = (job for job in self._jobs.values() if job.state == "waiting")
                job = min(waiting, key=lambda job: job.ahead, default=None)
                if job and number == min(self._idle):
                    job.state = "running"
                    self._idle.remove(number)
                    self._changed.notify_all()
                    return job
                self._changed.wait()
        return None

    def _run(self, job: Job, worker: WorkerProcess) -> None:
        begun = time.monotonic()
        worker.start([])  # in case it died while idle
        worker.send(request(job.task, scheduler=self._scheduler))
        while True:
            news = worker.receive(timeout=0.1)
            if "state" in news:
                return self._finish(job, news["state"], news.get("message", ""))
            if news and job.active:
                job.fraction, job.stage = news["fraction"], news["stage"]
            if job.ahead and job.active:
                self._give_way(job)
            if job.limits and job.active and (problem := breach(worker, begun, job.limits)):
                self._finish(job, "failed", problem)
                return worker.kill()
            if not job.active:
                worker.send({"cancel": True})  # asked first, since a worker that stops by itself stays warm
                if time.monotonic() > job.ended_at + _GRACE_SECONDS:
                    return worker.kill()

    def _give_way(self, job: Job) -> None:
        """If a job that somebody asked for has no worker, this one stops and queues again."""
        with self._changed:
            asked = sum(other.active and not other.ahead for other in self._jobs.values())
            running = sum(other.state == "running" and other.ahead for other in self._jobs.values())
            if asked and asked + running > len(self._workers):
                self._finish(job, "cancelled")
                self._jobs[job.key] = Job(job.task, job.key, job.visitors, job.limits, ahead=True)

    def _finish(self, job: Job, state: Literal["done", "cancelled", "failed"], message: str = "") -> None:
        with self._changed:
            if not job.active:
                return
            job.ended_at, job.state, job.stage = time.monotonic(), state, message
            failures = [other for other in self._jobs.values() if other.state == "failed"]
            for forgotten in [job] if state != "failed" else failures[:-_FAILURES_KEPT]:
                del self._jobs[forgotten.key]
            if not self._closed:
                job.task.draft.project.mark_begun(job.key, None)
            job.finished.set()
