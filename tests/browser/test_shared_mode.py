"""A hosted demo: many visitors at once, each with their own projects."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

import crosstopic as ct
import toy
from crosstopic_app.commands.serve import listening
from driver import App, Server, free_port, held, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def hosted(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hosted"), "--shared", CROSSTOPIC_WORKERS="2") as server:
        yield server


def test_ten_visitors_at_once_each_get_their_own_results(browser, hosted, tmp_path):
    with ExitStack() as stack:
        visitors = [stack.enter_context(App(browser, hosted, 900, 500)) for _ in range(10)]
        studies = [toy.study(hosted.store, owner=f"visitor {seed}", seed=seed) for seed in range(10)]
        with held(*studies):
            for app, study in zip(visitors, studies, strict=True):
                app.open(f"topic?project={study.project.id}")
                app.click("Fit topics")
                app.go("Topic")
            assert "9 ahead in the queue" in visitors[-1].text()
        shown = []
        for seed, app in enumerate(visitors):
            app.page.wait_for_selector("table.terms")
            shown.append(app.top_terms())
            alone = ct.MTM(n_topics=3).fit(ct.prepare(ct.read(toy.write(tmp_path, seed=seed))))
            assert shown[-1] == alone.top_terms(0).to_dict("list")
    assert len(set(map(str, shown))) == 10


def test_visitors_see_only_their_own_projects_and_cannot_change_the_server(browser, hosted, tmp_path):
    with App(browser, hosted) as her, App(browser, hosted) as him:
        her.open()
        her.upload(toy.write(tmp_path, seed=20).rename(tmp_path / "private-thesis.csv"))
        link = her.page.url
        assert len(her.query["project"]) == 32
        her.open("projects")  # a new session, known by its cookie alone
        assert "private-thesis" in her.text()
        assert str(hosted.store.root) not in her.text()
        assert not her.page.get_by_label("Limit for saved results (MB)").count()

        him.open("projects")
        assert "You have no projects yet" in him.text()
        him.open(link)
        assert "private-thesis" in him.page.get_by_test_id("stSidebar").inner_text()
        him.go("Projects")
        assert "You have no projects yet" in him.text()

        hosted.store.set_limits(visitor_projects=1)
        her.open()
        her.upload(toy.write(tmp_path, seed=21))
        assert "at most 1 project" in her.text()


def test_streamlit_run_works_from_the_checkout(browser, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app/crosstopic_app/main.py", f"--server.port={port}"]
    env = os.environ | {"CROSSTOPIC_SHARED": "1", "CROSSTOPIC_WORKERS": "1"}
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: listening("127.0.0.1", port), "the server")
            with App(browser, SimpleNamespace(url=f"http://127.0.0.1:{port}")) as app:
                app.open("projects")
                assert "This is a shared server" in app.text()
        finally:
            process.kill()
