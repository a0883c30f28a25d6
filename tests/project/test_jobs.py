from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.project.draft import Draft
from crosstopic.project.housekeeping import delete_project
from crosstopic.project.jobs import queue as queue_module
from crosstopic.project.jobs.queue import JobQueue
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from driver import PATIENCE, held, stored_bytes, wait_until


@pytest.fixture(scope="module")
def queue():
    queue = JobQueue(n_workers=1)
    yield queue
    queue.close()


def finished(job):
    assert job.finished.wait(PATIENCE)
    return job.state


def started(job):
    wait_until(lambda: job.stage.startswith("Waiting for the same"), "the worker to take the job")
    return job


def fitting(store=None, **options):
    return Task("fit", toy.draft(store, **options))


def reseeded(task, seed):
    return Task("fit", task.draft.with_settings(seed=seed))


@pytest.mark.slow
def test_a_job_gives_the_result_of_a_direct_run_and_is_shared_by_all_who_ask_in_its_project(queue, tmp_path):
    task, twin = fitting(), fitting()
    with held(task):  # or it could end before the second tab asks
        job = queue.submit(task)
        assert queue.submit(Task("fit", Draft.of(task.draft.project))) is job
        assert (other := queue.submit(twin)) is not job
    assert (finished(job), finished(other)) == ("done", "done")
    assert queue.of_project(task.draft.project) == []
    direct = toy.fit(store=Store(tmp_path)).results().model
    for each in (task, twin):
        assert np.array_equal(each.result().results().model.topic_terms_, direct.topic_terms_)


def test_a_failed_job_keeps_its_message(queue):
    job = queue.submit(fitting(n_topics=400))
    assert finished(job) == "failed"
    assert queue.of_project(job.task.draft.project) == [job]
    assert "only 180 documents" in job.stage


def test_cancel_stops_the_job_and_keeps_the_worker_warm(queue):
    task = fitting()
    with held(task):
        job = started(queue.submit(task))
        workers = queue.worker_ids()
        queue.cancel(job)
        assert job.state == "cancelled"
        assert finished(queue.submit(reseeded(task, 1))) == "done"
    assert not task.result()
    assert queue.worker_ids() == workers


def test_one_visitor_cannot_cancel_anothers_job(queue):
    task = fitting()
    with held(task):
        job = queue.submit(task, "her")
        assert job.visitors == {"her"}
        queue.cancel(job, "him")
        queue.cancel(queue.submit(task, "him"), "him")
        assert (job.active, job.visitors) == (True, {"her"})
    assert finished(job) == "done"


def test_the_queue_is_bounded_for_each_visitor_and_in_all(queue, monkeypatch):
    monkeypatch.setattr(queue_module, "MAX_WAITING", 2)
    task = fitting()
    with held(task):
        jobs = [started(queue.submit(task, "her")), queue.submit(reseeded(task, 1), "her")]
        with pytest.raises(CrosstopicError, match="2 jobs at once for each visitor"):
            queue.submit(reseeded(task, 2), "her")
        jobs.append(queue.submit(reseeded(task, 2), "him"))
        with pytest.raises(CrosstopicError, match="server is busy"):
            queue.submit(reseeded(task, 3), "a third")
        assert [queue.ahead_of(job) for job in jobs] == [0, 1, 2]
    assert [finished(job) for job in jobs] == ["done"] * 3


@pytest.mark.slow
def test_a_visitors_job_is_stopped_at_the_time_limit(queue):
    task = fitting()
    with held(task):
        job = started(queue.submit(task, "her"))
        assert job.limits.job_minutes == 10
        job.limits = SimpleNamespace(job_minutes=0.001)
        assert finished(job) == "failed"
    assert "stops a job after" in job.stage


@pytest.mark.slow
def test_a_killed_worker_fails_its_job_and_the_next_run_is_undisturbed(queue, tmp_path):
    task = Task("fit", toy.draft().with_settings(model=ModelOptions(3, "variational")))
    with held(task):  # so that it cannot end before the kill
        job = started(queue.submit(task))
        psutil.Process(queue.worker_ids()[0]).kill()
        job.finished.wait(PATIENCE)
    assert finished(job) == "failed"
    assert "Nothing is lost" in job.stage
    assert finished(queue.submit(task)) == "done"
    undisturbed = Task("fit", toy.draft(Store(tmp_path)).with_settings(model=task.draft.settings.model)).run()
    assert stored_bytes(task.result()) == stored_bytes(undisturbed)


def test_deleting_a_project_stops_its_jobs_and_no_others(queue):
    running, waiting, twin = fitting(), fitting(seed=1), fitting()
    with held(running):
        jobs = [started(queue.submit(running)), queue.submit(waiting), queue.submit(twin)]
        for deleted in (running, waiting):
            queue.abandon(deleted.draft.project)
            delete_project(deleted.draft.project)
    assert list(map(finished, jobs)) == ["cancelled", "cancelled", "done"]
    assert twin.result().results().model.n_topics == 3
    assert list(Store.default().root.glob("projects/*")) == [twin.draft.project.folder]


@pytest.mark.slow
def test_a_worker_that_does_not_answer_a_cancel_is_replaced(queue):
    task = fitting()
    with held(task):
        job = started(queue.submit(task))
        stuck = psutil.Process(queue.worker_ids()[0])
        stuck.suspend()
        queue.cancel(job)
    assert finished(queue.submit(task)) == "done"
    assert not stuck.is_running()


def test_work_that_nobody_asked_for_gives_way_and_is_done_later(queue):
    task = fitting()
    with held(task):
        started(queue.submit(task, ahead=True))
        assert finished(queue.submit(reseeded(task, 1))) == "done"
        assert not task.result()
    wait_until(task.result, "the job that gave way")
