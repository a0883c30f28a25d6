"""Nothing is lost when the server is killed, the disk is full or the store is read-only."""

import resource
import signal
import subprocess

import psutil
import pytest

import toy
from crosstopic.project.fit import fit_of
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from driver import PATIENCE, App, Server, held, stored_bytes, unprivileged, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def own_server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("faults"), command=unprivileged()) as server:
        yield server


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_server_leaves_no_worker_and_no_running_job(browser, tmp_path):
    with Server(tmp_path / "home", CROSSTOPIC_WORKERS="2") as server, App(browser, server) as app:
        process = psutil.Process(server.process.pid)
        listening = {link.laddr.ip for link in process.net_connections() if link.status == psutil.CONN_LISTEN}
        assert listening == {"127.0.0.1"}
        task = Task("fit", toy.draft(server.store))
        app.open(f"topic?project={task.draft.project.id}")
        with held(task):
            app.click("Fit topics")
            app.page.get_by_text("Waiting for the same work").wait_for()
            wait_until(lambda: len(process.children()) == 2, "the second worker")
            workers = process.children()
            process.kill()
            wait_until(lambda: all(map(gone, workers)), "the workers to end", seconds=20)
        assert not task.result()

        with Server(tmp_path / "home", port=server.port) as restarted:
            app.reload()
            app.fit()
            restarted.process.send_signal(signal.SIGINT)
            assert restarted.process.wait(PATIENCE) == 0
            assert "Traceback" not in restarted.log()
    assert stored_bytes(task.result()) == stored_bytes(toy.fit(store=Store(tmp_path / "undisturbed")))


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_disk_that_refuses_writes_gets_a_message_and_loses_nothing(browser, own_server, fault):
    server = psutil.Process(own_server.process.pid)

    def refuse_writes(refuse):
        if fault == "read-only":
            subprocess.run(["chmod", "-R", "a-w" if refuse else "u+w", own_server.store.root], check=True)
            return
        for process in [server, *server.children()]:  # the system refuses to let a file grow, as with no space left
            process.rlimit(resource.RLIMIT_FSIZE, (100 if refuse else resource.RLIM_INFINITY, resource.RLIM_INFINITY))

    fit = toy.fit(store=own_server.store, seed=len(fault))
    fit.annotate(0, name="Kept")
    unfitted = toy.draft(own_server.store, seed=len(fault), n_topics=2)
    with App(browser, own_server) as app:
        refuse_writes(True)
        try:
            app.open(f"topic?project={fit.project.id}")
            assert app.top_terms()
            app.name_topic("Refused")
            assert "Free some disk space" in app.text()
            assert fit.notes()[0].name == "Kept"
            app.open(f"topic?project={unfitted.project.id}")
            app.fit()
            assert "Free some disk space" in app.text()
        finally:
            refuse_writes(False)
        app.click("Fit topics")
        wait_until(lambda: fit_of(unfitted), "the fit")
    assert fit.inputs.sources() == [toy.source(seed=len(fault))]
