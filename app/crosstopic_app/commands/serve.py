"""`crosstopic` without a command: start the app's server."""

import argparse
import json
import os
import socket
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from crosstopic.errors import SettingError, StoreError, check_integer
from crosstopic_app.commands.common import add_scheduler_argument

_PORTS = range(8501, 8601)
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"the port to listen on (default: the first free from {_PORTS[0]})")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="the address to listen on; any but loopback turns on shared mode (default: 127.0.0.1)",
    )
    parser.add_argument("--shared", action="store_true", help="keep visitors apart and within limits, as for a demo")
    add_scheduler_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    from streamlit.web import cli

    from crosstopic.project.store import Store
    from crosstopic.runtime.tasks import connect
    from crosstopic_app.state import server

    host, port = arguments.host, _free_port(arguments.host, arguments.port)
    if arguments.shared or not server.is_loopback(host):
        os.environ["CROSSTOPIC_SHARED"] = "1"
    if arguments.scheduler:
        with connect(arguments.scheduler):  # fail now, not at the first sweep
            os.environ["CROSSTOPIC_SCHEDULER"] = arguments.scheduler
    flags = list(_flags(_options(host, port, server.shared_mode())))
    server.job_queue()  # first, so that the workers compile while Streamlit starts
    announcement = (_EVERY_INTERFACE.get(host, host), port, server.shared_mode(), not arguments.no_browser)
    threading.Thread(target=_announce, args=announcement, daemon=True).start()
    try:
        with ExitStack() as stack:
            with suppress(StoreError):  # a store that is read-only can still be read
                stack.enter_context(Store.default().scratch())
            cli.main(["run", str(Path(__file__).parents[1] / "main.py"), *flags], standalone_mode=False)
    except RuntimeError as error:  # Streamlit's command wraps Ctrl-C, which is the usual way to end
        if not isinstance(error.__cause__, KeyboardInterrupt):
            raise


def _options(host: str, port: int, shared: bool) -> dict[str, Any]:
    from crosstopic.samples import bundled
    from crosstopic_app.state.server import guards

    options = tomllib.loads((bundled(".streamlit") / "config.toml").read_text(encoding="utf-8"))
    options["logger"] = {"hideWelcomeMessage": True, "level": "warning"}
    options["server"] |= {"address": host, "port": port} | guards(host, shared)
    return options


def _flags(options: dict[str, Any], prefix: str = "--") -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, dict):
            yield from _flags(value, f"{prefix}{name}.")
        elif name == "allowedHosts":  # the one list that Streamlit takes as a repeated flag
            yield from (f"{prefix}{name}={host}" for host in value)
        else:
            yield f"{prefix}{name}={value if isinstance(value, str) else json.dumps(value)}"


def _free_port(host: str, asked: int | None) -> int:
    if asked is not None:
        check_integer("--port", asked, 1, 65535)
    for port in _PORTS if asked is None else [asked]:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return port
        except OSError as error:
            reason = str(error.strerror).split(" (")[0]
    raise SettingError(f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host.")


def _announce(host: str, port: int, shared: bool, open_browser: bool) -> None:
    while not listening(host, port):
        time.sleep(0.1)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    print(f"Crosstopic is running at {url}{' in shared mode' if shared else ''}. Press Ctrl-C to stop it.", flush=True)
    if open_browser:
        webbrowser.open(url)


def listening(host: str, port: int) -> bool:
    with suppress(OSError), socket.create_connection((host, port), timeout=1):
        return True
    return False
