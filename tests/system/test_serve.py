"""What `crosstopic` asks of Streamlit. No server starts here, so that nothing listens beyond loopback."""

import os
import runpy

import pytest
import streamlit as st
from streamlit import config, net_util
from streamlit.web import cli
from streamlit.web.server import server_util

import crosstopic_app.frame  # noqa: F401 (loaded now, so that no page keeps a patched name)
from crosstopic_app.cli import main
from crosstopic_app.commands import serve
from crosstopic_app.state import server


@pytest.fixture
def flags_for(monkeypatch):
    passed = []
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(cli, "main", lambda arguments, **_: passed.extend(arguments))
    monkeypatch.setattr(server, "job_queue", lambda: None)
    monkeypatch.setattr(serve, "_announce", lambda *_: None)
    monkeypatch.setattr(serve, "_free_port", lambda host, port: 8501)

    def run(*arguments):
        assert main(list(arguments)) == 0
        return passed

    return run


def test_by_default_it_is_private_and_sends_no_statistics(flags_for):
    flags = flags_for()
    wanted = ["server.address=127.0.0.1", "browser.gatherUsageStats=false", "server.allowedHosts=localhost"]
    assert {f"--{flag}" for flag in wanted} <= set(flags)
    assert not server.shared_mode()


@pytest.mark.parametrize(
    ("flags", "shared"),
    [
        ("--host localhost", False),
        ("--host ::1", False),
        ("--host 0.0.0.0", True),
        ("--host demo.test", True),
        ("--shared", True),
    ],
)
def test_any_host_but_loopback_turns_on_shared_mode(flags_for, flags, shared):
    assert ("--server.maxUploadSize=50" in flags_for(*flags.split())) == shared == server.shared_mode()


@pytest.mark.parametrize(("address", "shared"), [("127.0.0.1", False), ("0.0.0.0", True), (None, True)])
def test_so_does_the_address_given_to_streamlit_run(monkeypatch, address, shared):
    monkeypatch.setattr(st.runtime, "exists", lambda: True)
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
    assert server.shared_mode() == shared


def test_judging_a_foreign_origin_looks_up_no_address(monkeypatch):
    monkeypatch.setattr(server, "job_queue", lambda: None)
    monkeypatch.setattr(config, "set_option", lambda *_: None)
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: pytest.fail("Streamlit looked up this machine's address"))
    runpy.run_module("crosstopic_app.main")
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.test")


@pytest.mark.parametrize(
    ("address", "asked", "wanted"),
    [
        ("127.0.0.1", "", {"server.allowedHosts": ["127.0.0.1", "localhost", "127.0.0.1"]}),
        ("127.0.0.1", "1", {"server.maxUploadSize": 50}),
        ("0.0.0.0", "", {"server.maxUploadSize": 50}),
    ],
)
def test_streamlit_run_gets_the_same_guards(monkeypatch, address, asked, wanted):
    given, changed = {"server.address": address, "server.allowedHosts": [], "server.maxUploadSize": 2000}, {}
    monkeypatch.setenv("CROSSTOPIC_SHARED", asked)
    monkeypatch.setattr(server, "job_queue", lambda: None)
    monkeypatch.setattr(st, "get_option", given.get)
    monkeypatch.setattr(config, "set_option", changed.__setitem__)
    runpy.run_module("crosstopic_app.main")
    assert changed == wanted
