"""What all sessions of one server share: its mode, its queue of jobs and its housekeeping.

The mode comes from environment variables, so that `crosstopic` and `streamlit run` set it in the same way.
"""

import hashlib
import ipaddress
import os
import re
import secrets
import threading
import time
from functools import cache
from typing import Any

import streamlit as st
from streamlit import config, net_util

from crosstopic.errors import explain
from crosstopic.project.housekeeping import keep_house
from crosstopic.project.jobs.downloads import DownloadJob
from crosstopic.project.jobs.errands import Errands
from crosstopic.project.jobs.queue import JobQueue
from crosstopic.project.store import Store
from crosstopic.text.meaning import ONLY_DEFAULT_MODEL

_starting = threading.Lock()
_COOKIE = "crosstopic_visitor"
_SCRIPT = """<script>
document.cookie = "{name}={token}; path=/; max-age=31536000; samesite=lax"
    + (location.protocol === "https:" ? "; secure" : "");
</script>"""


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def shared_mode() -> bool:
    """True where strangers may visit: each sees only their own projects, within limits."""
    return _sharing_asked() or (st.runtime.exists() and not is_loopback(st.get_option("server.address")))


def limit_models() -> None:
    """Before any worker starts, so that those inherit it."""
    if shared_mode():
        os.environ[ONLY_DEFAULT_MODEL] = "1"
    else:
        os.environ.pop(ONLY_DEFAULT_MODEL, None)


def _sharing_asked() -> bool:
    return os.environ.get("CROSSTOPIC_SHARED", "") not in ("", "0")


def guards(host: str | None, shared: bool) -> dict[str, Any]:
    """The options of Streamlit's server that each mode needs."""
    if shared:
        return {"maxUploadSize": Store.default().limits().upload_mb}
    # Or a web page could reach the user's projects, by pointing a name of its own at loopback.
    return {"allowedHosts": [host, "localhost", "127.0.0.1"]}


def guard() -> None:
    """Set those options for `streamlit run`, whose config.toml cannot depend on the mode. A flag of the user's wins."""
    host = st.get_option("server.address")
    for name, value in guards(host, _sharing_asked() or not is_loopback(host)).items():
        given = st.get_option(f"server.{name}")
        config.set_option(f"server.{name}", min(given, value) if name == "maxUploadSize" else given or value)


def looks_ahead() -> bool:
    """Whether to do what she is likely to want before she asks."""
    return os.environ.get("CROSSTOPIC_LOOK_AHEAD") != "0"


def job_queue() -> JobQueue:
    """The server's queue. The first call starts its workers, which begin to compile at once."""
    with _starting:
        return _start()


@cache
def errands() -> Errands:
    return Errands()


@cache
def downloads() -> dict[str | None, DownloadJob]:
    """Each visitor's download, until it is added to a project or discarded."""
    return {}


def stop_address_lookups() -> None:
    """Streamlit asks an outside service for this machine's address, at start-up and to judge a foreign origin.

    No setting turns that off in both places.
    """
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


@cache
def _start() -> JobQueue:
    threading.Thread(target=_keep_house, args=(Store.default(),), daemon=True).start()
    return JobQueue(int(os.environ.get("CROSSTOPIC_WORKERS", "2")), os.environ.get("CROSSTOPIC_SCHEDULER"))


def _keep_house(store: Store) -> None:
    while True:
        try:
            keep_house(store)
        except Exception as error:  # a page that meets the same fault will show it
            explain(error)
        time.sleep(3600)


def visitor() -> str | None:
    """The owner of this browser's projects. None on a private server, where all projects are the user's."""
    return hashlib.sha256(_token().encode()).hexdigest() if shared_mode() else None


def set_cookie() -> None:
    if shared_mode():
        st.sidebar.html(_SCRIPT.format(name=_COOKIE, token=_token()), unsafe_allow_javascript=True)


def _token() -> str:
    if _COOKIE not in st.session_state:
        sent = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state[_COOKIE] = sent if re.fullmatch("[0-9a-f]{32}", sent) else secrets.token_hex(16)
    return st.session_state[_COOKIE]
