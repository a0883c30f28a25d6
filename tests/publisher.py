"""A stand-in for PMLR and the ACL Anthology on a loopback port. No test calls the real ones."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from files import EXPORTS

ICML_2023 = "/v202/assets/bib/bibliography.bib"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "silence":
            self.server.closing.wait(5)
            return
        body = b"<html>Please sign in</html>" if fault == "portal" else self.server.files.get(self.path)
        if isinstance(fault, int) or body is None:
            self.send_error(fault or 404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body[:50] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@contextmanager
def publisher():
    """The server. `faults` spoil its next answers, `requests` lists what was asked, `environment` points to it."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.files = {ICML_2023: EXPORTS["bibtex"].encode(), "/2023.acl.xml": EXPORTS["acl anthology"].encode()}
    server.requests, server.faults, server.closing = [], [], threading.Event()
    address = f"http://127.0.0.1:{server.server_port}"
    server.environment = {"CROSSTOPIC_PMLR_URL": address, "CROSSTOPIC_ACL_URL": address, "no_proxy": "127.0.0.1"}
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
