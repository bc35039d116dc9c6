"""A proxy on loopback in front of a real service, which spoils the answers that it is told to."""

import contextlib
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

PASSED_ON = ("Content-Type", "Content-Encoding", "Idempotency-Key", "Authorization")


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    size: int
    at: float


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: self.headers[name] for name in PASSED_ON if name in self.headers}
        self.server.calls.append(Call(self.command, self.path, headers, len(body), time.monotonic()))
        mishap = self.server.mishaps.pop(0) if self.server.mishaps else None
        if isinstance(mishap, tuple):
            return self.answer(*mishap, b"<html>Not now</html>")
        reply = requests.request(self.command, self.server.target + self.path, data=body, headers=headers)
        content = reply.content[:40] if mishap == "cut" else reply.content
        return None if mishap == "lose" else self.answer(reply.status_code, {}, content)

    def answer(self, status, headers, content):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

    do_GET = do_POST = do_DELETE = relay


@contextlib.contextmanager
def relaying(target):
    """Each call uses up one of the server's `mishaps`: (status, headers), "lose", "cut" or None."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.target, server.calls, server.mishaps = target, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
