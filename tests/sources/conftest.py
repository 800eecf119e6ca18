import io
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest


class Handler(BaseHTTPRequestHandler):
    def setup(self):
        super().setup()
        self.server.connections += 1
        self.protocol_version = self.server.protocol

    def do_GET(self):
        parts = urlsplit(self.path)
        request = SimpleNamespace(
            path=unquote(parts.path), query=dict(parse_qsl(parts.query)), headers=self.headers
        )
        self.server.requests.append(request)
        fault = self.server.faults.pop(0) if self.server.faults else None
        status, headers, body = fault or self.server.answer(request)
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """A server on loopback. It plays `faults` in turn, then calls `answer`, which serves `files`.

    A reply is (status, headers, body); None among the faults lets one request through.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.url = f"http://127.0.0.1:{served.server_port}"
        served.requests, served.faults, served.files = [], [], {}
        served.connections, served.protocol = 0, "HTTP/1.0"  # HTTP/1.1 keeps a connection open
        served.answer = lambda request: (
            (200, {}, served.files[request.path])
            if request.path in served.files
            else (404, {}, b"")
        )
        threading.Thread(target=served.serve_forever, args=(0.005,), daemon=True).start()
        yield served
        served.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The pauses that were asked for. None is taken."""
    asked = []
    monkeypatch.setattr(time, "sleep", lambda seconds: asked.append(seconds) if seconds else None)
    return asked


@pytest.fixture(scope="session")
def zipped():
    def pack(files, method=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", method) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return packed.getvalue()

    return pack
