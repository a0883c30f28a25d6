"""Start the real server, and drive its pages in Chromium. The browser tests and the browser benchmark share this."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from crosstopic.models.mtm.options import ModelOptions
from crosstopic.project.draft import Draft
from crosstopic.project.fit import find_fit
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.readers import gather
from crosstopic.storage.records import locked
from crosstopic.subjects.settings import Settings

PATIENCE = int(os.environ.get("CROSSTOPIC_PATIENCE", 120))  # seconds
CROSSTOPIC = (sys.executable, "-m", "crosstopic_app")
CALM_SECONDS = 0.25
_SETTLED = """calmSeconds => {
    const app = document.querySelector('[data-testid=stApp]');
    const calm = app && app.dataset.testScriptState === 'notRunning' && app.dataset.testConnectionState === 'CONNECTED'
        && !window.isUnanswered()
        && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
        && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stSpinner]')
        && [...document.querySelectorAll('[data-testid=stPlotlyChart]')].every(c => c.querySelector('.main-svg'));
    window.calmSince = calm ? window.calmSince || performance.now() : 0;
    return calm && performance.now() - window.calmSince > 1000 * calmSeconds;
}"""
# Streamlit says that a script runs only once the server has answered, which takes a while on a busy machine.
# A few of its messages get no answer.
_WATCH_SOCKET = """{
    let asked = -Infinity;
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        asked = performance.now();
        this.addEventListener('message', () => { asked = -Infinity; }, { once: true });
        send.call(this, message);
    };
    window.isUnanswered = () => performance.now() - asked < 5000;
}"""


def chromium_path():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def unprivileged():
    """`crosstopic`, held to file permissions. Root ignores them, unless it gives that power up."""
    return ("setpriv", "--bounding-set=-dac_override", *CROSSTOPIC) if os.geteuid() == 0 else CROSSTOPIC


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Server:
    """`crosstopic` on a free loopback port, with its store in `home`."""

    def __init__(self, home, *flags, command=CROSSTOPIC, port=None, cwd=None, **env):
        self.store, self.port = Store(Path(home)), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the server)
        self.process = subprocess.Popen(
            [*command, "--no-browser", "--port", str(self.port), *flags],
            env=os.environ
            | {"CROSSTOPIC_HOME": str(home), "CROSSTOPIC_WORKERS": "1", "CROSSTOPIC_LOOK_AHEAD": "0"}
            | env,
            cwd=cwd,
            stdout=self._log,
            stderr=subprocess.STDOUT,
        )
        wait_until(lambda: self.url in self.log() or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.log()

    def log(self):
        return os.pread(self._log.fileno(), 10**7, 0).decode(errors="replace")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


class App:
    """One visitor's browser. `page` is Playwright's."""

    def __init__(self, browser, server, width=1440, height=1000, dark=False, context=None, touch=False):
        """With the `context` of another App, this is a second tab of the same browser."""
        self.server = server
        self.context = context or browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light", has_touch=touch
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.page.add_init_script(_WATCH_SOCKET)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def draft(self):
        return Draft.of(self.server.store.project(self.query["project"]))

    def results(self):
        """Of the fit that the address names."""
        return find_fit(self.draft().project, self.query["fit"]).results()

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def open(self, path=""):
        self.page.goto(path if path.startswith("http") else f"{self.server.url}/{path}")
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def settle(self):
        """Wait until the script has ended and its charts are drawn. Fail on a fault of the app's own."""
        self.page.evaluate("window.calmSince = 0")
        self.page.wait_for_function(_SETTLED, arg=CALM_SECONDS, polling=50)
        faults = self.page.get_by_test_id("stException").or_(self.page.get_by_text("met a fault of its own"))
        assert not faults.count(), self.server.log()[-4000:]

    def button(self, name):
        """By its label, whether or not an icon comes first."""
        pattern = re.compile(rf"^(\w+ icon ?|[a-z_]+ )?{re.escape(name)}( expand_\w+)?$".replace("/", r"\/"))
        return self.page.get_by_role("button", name=pattern).first

    def click(self, name):
        self.button(name).click()
        self.settle()

    def click_point(self, x, y, hover=""):
        """Click in a chart. Plotly reports the point whose hover text is showing, which lags behind the mouse."""

        def hovering():
            for nudge in (1, 0):  # a chart that is being redrawn misses a move
                self.page.mouse.move(x + nudge, y)
                self.page.wait_for_timeout(100)
            return self.page.locator(".hovertext", has_text=hover).count()

        wait_until(hovering, f"the hover text {hover!r}", 30)
        self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def fill(self, label, value):
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        field.fill(str(value))
        field.blur()
        self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def add(self, label, *options):
        """To a list of many choices, which shows only some until one types."""
        for option in options:
            self.page.get_by_role("combobox", name=label).fill(option)
            self.page.get_by_role("option", name=option).first.click()
            self.settle()
        self.page.get_by_role("combobox", name=label).blur()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def link(self, title):
        links = self.page.get_by_test_id("stSidebar").get_by_test_id("stPageLink-NavLink")
        return links.filter(has=self.page.get_by_text(title, exact=True))

    def go(self, title):
        self.link(title).click()
        self.page.wait_for_function("title => document.title.startsWith(title + ' ·')", arg=title)
        self.settle()

    def upload(self, *paths):
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").first.set_input_files([str(path) for path in paths])
        self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return Path(download.value.path()).read_bytes()

    def fit(self, n_topics=None):
        """From a page with the fit panel to the Overview of the finished fit."""
        if n_topics is not None:
            self.fill("Number of topics", n_topics)
        self.page.get_by_role("button", name=re.compile("^(Fit|Show) topics$")).click()
        self.wait_for_fit()

    def wait_for_fit(self):
        self.page.wait_for_function(
            """() => location.pathname.endsWith('overview') && location.search.includes('fit=')
                || document.querySelector('[data-testid=stAlertContentError]')"""
        )
        self.settle()

    def open_fitted(self, path, page="overview", n_topics=10, settings=None, parts=(), **query):
        """Make a project through the engine, open a page of it, and return its fit."""
        settings = settings or Settings(model=ModelOptions(n_topics))
        fit = Task("fit", Draft.create(self.server.store, "", gather(path), settings)).run()
        for part in parts:
            Task.of(fit, part).run()
        self.open(f"{'' if page == 'corpora' else page}?{urlencode({'project': fit.project.id, **query})}")
        return fit

    def top_terms(self):
        """The Topic page's table, as corpus -> terms."""
        table = self.page.locator("table.terms")
        corpora = table.locator("th button").all_inner_texts()
        terms = table.locator("td button").all_inner_texts()
        return {corpus: terms[place :: len(corpora)] for place, corpus in enumerate(corpora)}

    def name_topic(self, name):
        self.click("Name and notes")
        self.fill("Name", name)
        self.page.keyboard.press("Escape")
        self.settle()


@contextmanager
def held(*tasks):
    """Keep these tasks from starting, as another process with the same work would, so that a test sees them wait."""
    with ExitStack() as locks:
        for task in tasks:
            locks.enter_context(locked(task.draft.store.cache.lock_path(task.key)))
        yield


def stored_bytes(fit):
    """Each of a fit's parts as it lies on disk."""
    return {part: (fit.project.folder / path).read_bytes() for part, path in fit.entry["stored"].items()}
