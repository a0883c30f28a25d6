from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions, delete_project
from crosstopic.workflow.jobs import JobQueue, queue as queue_module
from driver import PATIENCE, held, wait_until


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


def test_a_job_gives_the_result_of_a_direct_run_and_is_shared_by_all_who_ask(queue, tmp_path):
    study, twin = toy.study(), toy.study()
    with held(study):  # or it could end before the twin asks
        job = queue.submit(study, "fit")
        assert queue.submit(twin, "fit") is job
    assert finished(job) == "done"
    assert study.is_fitted
    assert twin.is_fitted
    assert queue.find(job.key) is None
    assert np.array_equal(study.load("fit").topic_terms_, toy.study(Store(tmp_path)).run("fit").topic_terms_)


def test_a_failed_job_keeps_its_message(queue):
    job = queue.submit(toy.study(n_topics=400), "fit")
    assert finished(job) == "failed"
    assert "only 180 documents" in queue.find(job.key).stage


def test_cancel_stops_the_job_and_keeps_the_worker_warm(queue):
    study = toy.study()
    with held(study):
        job = started(queue.submit(study, "fit"))
        workers = queue.worker_ids()
        queue.cancel(job)
        assert job.state == "cancelled"
        assert finished(queue.submit(study.with_settings(seed=1), "fit")) == "done"
    assert not study.ready("fit")
    assert queue.worker_ids() == workers


def test_one_visitor_cannot_cancel_or_see_anothers_job(queue):
    study = toy.study()
    with held(study):
        job = queue.submit(study, "fit", "her")
        assert queue.find(job.key, "him") is None
        queue.cancel(queue.submit(study, "fit", "him"), "him")
        assert queue.find(job.key, "her").active
    assert finished(job) == "done"


def test_the_queue_is_bounded_for_each_visitor_and_in_all(queue, monkeypatch):
    monkeypatch.setattr(queue_module, "MAX_WAITING", 2)
    study = toy.study()
    with held(study):
        jobs = [started(queue.submit(study, "fit", "her")), queue.submit(study.with_settings(seed=1), "fit", "her")]
        with pytest.raises(CrosstopicError, match="2 jobs at once for each visitor"):
            queue.submit(study.with_settings(seed=2), "fit", "her")
        jobs.append(queue.submit(study.with_settings(seed=2), "fit", "him"))
        with pytest.raises(CrosstopicError, match="server is busy"):
            queue.submit(study.with_settings(seed=3), "fit", "a third")
        assert [queue.ahead_of(job) for job in jobs] == [0, 1, 2]
    assert [finished(job) for job in jobs] == ["done"] * 3


def test_a_visitors_job_is_stopped_at_the_time_limit(queue):
    study = toy.study()
    with held(study):
        job = started(queue.submit(study, "fit", "her"))
        assert job.limits.job_minutes == 10
        job.limits = SimpleNamespace(job_minutes=0.001)
        assert finished(job) == "failed"
    assert "stops a job after" in job.stage


def test_a_killed_worker_fails_its_job_and_the_next_run_is_undisturbed(queue, tmp_path):
    study = toy.study().with_settings(model=ModelOptions(3, "variational"))
    with held(study):  # so that it cannot end before the kill
        job = started(queue.submit(study, "fit"))
        psutil.Process(queue.worker_ids()[0]).kill()
        job.finished.wait(PATIENCE)
    assert finished(job) == "failed"
    assert "Nothing is lost" in job.stage
    assert finished(queue.submit(study, "fit")) == "done"
    undisturbed = toy.study(Store(tmp_path)).with_settings(model=study.settings.model)
    undisturbed.run("fit")
    assert study.path("fit").read_bytes() == undisturbed.path("fit").read_bytes()


def test_deleting_a_project_stops_its_job_unless_another_project_waits_for_it(queue):
    study, twin, alone = toy.study(), toy.study(), toy.study(seed=1)
    with held(study):
        shared, own = started(queue.submit(study, "fit")), queue.submit(alone, "fit")
        queue.submit(twin, "fit")
        for deleted in (study, alone):
            queue.abandon(deleted.project)
            delete_project(deleted.store, deleted.project)
    assert (finished(shared), finished(own)) == ("done", "cancelled")
    assert twin.is_fitted
    assert twin.ready("fit")


def test_a_worker_that_does_not_answer_a_cancel_is_replaced(queue):
    study = toy.study()
    with held(study):
        job = started(queue.submit(study, "fit"))
        stuck = psutil.Process(queue.worker_ids()[0])
        stuck.suspend()
        queue.cancel(job)
    assert finished(queue.submit(study, "fit")) == "done"
    assert not stuck.is_running()


def test_work_that_nobody_asked_for_gives_way_and_is_done_later(queue):
    study = toy.study()
    with held(study):
        started(queue.submit(study, "fit", ahead=True))
        assert finished(queue.submit(study.with_settings(seed=1), "fit")) == "done"
        assert not study.ready("fit")
    wait_until(lambda: study.ready("fit"), "the job that gave way")
