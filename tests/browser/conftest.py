"""One browser and one server for all browser tests. Each test gets a fresh tab and no projects."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from driver import PATIENCE, App, Server, chromium_path
from needs import missing
from publisher import publisher


@pytest.fixture(scope="session")
def browser():
    if not chromium_path():
        missing("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        # With no graphics card, Chromium would spend a tenth of the time on imitating one.
        yield playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-gpu"])


@pytest.fixture(scope="session")
def source():
    with publisher() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, source, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), **source.environment) as running:
        yield running


@pytest.fixture(scope="session")
def context(browser, server):
    """Shared, so that the app's scripts are fetched and compiled once."""
    return App(browser, server).context


@pytest.fixture
def app(browser, server, context):
    shutil.rmtree(server.store.root / "projects", ignore_errors=True)
    visitor = App(browser, server, context=context)
    yield visitor
    visitor.page.close()
