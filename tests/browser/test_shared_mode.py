"""A hosted demo: many visitors at once, each with their own projects."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import lxml.html
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import crosstopic as ct
import toy
from crosstopic.project.fit import fit_of
from crosstopic.project.tasks import Task
from crosstopic_app.commands.serve import listening
from driver import PATIENCE, App, Server, free_port, held, wait_until

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hosted"), "--shared", CROSSTOPIC_WORKERS="2") as server:
        yield server


class Visitor:
    """A session over Streamlit's own socket. Ten browsers would keep the test machine busier than the server."""

    def __init__(self, socket, draft):
        self.socket, self.query = socket, f"project={draft.project.id}"

    def run_topic_page(self, click=None):
        """The elements that the page draws, after a click on the button with this id."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = "topic", self.query
        if click:
            request.rerun_script.widget_states.widgets.add(id=click, trigger_value=True)
        self.socket.send(request.SerializeToString())
        elements = []
        while True:
            reply = ForwardMsg.FromString(self.socket.recv(PATIENCE))
            elements.append(reply.delta.new_element)
            if reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return elements

    def start_fit(self):
        (button,) = [element.button for element in self.run_topic_page() if element.button.label == "Fit topics"]
        return " ".join(element.progress.text for element in self.run_topic_page(click=button.id))

    def top_terms(self):
        """Row by row."""
        markup = [json.loads(e.bidi_component.json) for e in self.run_topic_page() if e.bidi_component.json]
        (table,) = [lxml.html.fromstring(part) for part in markup if 'class="terms"' in part]
        return table.xpath("//td/button/text()")


def test_ten_visitors_at_once_each_get_their_own_results(hosted, tmp_path):
    drafts = [toy.draft(hosted.store, owner=f"visitor {seed}", seed=seed) for seed in range(10)]
    address = f"ws://127.0.0.1:{hosted.port}/_stcore/stream"
    with ExitStack() as stack, ThreadPoolExecutor(10) as pool:
        sockets = [stack.enter_context(connect(address, proxy=None, open_timeout=PATIENCE)) for _ in drafts]
        visitors = list(map(Visitor, sockets, drafts))
        with held(*(Task("fit", draft) for draft in drafts)):
            progress = list(pool.map(Visitor.start_fit, visitors))
        assert sum("ahead in the queue" in text for text in progress) >= 8  # there are two workers
        wait_until(lambda: all(map(fit_of, drafts)), "the fits")
        shown = list(pool.map(Visitor.top_terms, visitors))
    for seed, terms in enumerate(shown):
        alone = ct.MTM(n_topics=3).fit(ct.prepare(ct.read(toy.write(tmp_path, seed=seed))))
        assert terms == [term for row in zip(*toy.shown_terms(alone, 0).values(), strict=True) for term in row]
    assert len(set(map(tuple, shown))) == 10


def test_visitors_see_only_their_own_projects_and_cannot_change_the_server(browser, hosted, tmp_path):
    with App(browser, hosted) as her, App(browser, hosted) as him:
        her.open()
        her.upload(toy.write(tmp_path, seed=20).rename(tmp_path / "private-thesis.csv"))
        link = her.page.url
        assert len(her.query["project"]) == 32
        her.open("projects")  # a new session, known by its cookie alone
        assert "private-thesis" in her.text()
        assert str(hosted.store.root) not in her.text()
        assert not her.page.get_by_label("Limit for the cache (MB)").count()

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
