"""Serves the application with gunicorn."""

import contextlib
import logging
import resource
import select
import socket
import threading
import time
from types import FrameType
from typing import Any

import orjson
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from schemas import problem_details
from service.settings import Settings
from workers.garbage import settle_after_start

THREADS = 1_200  # Started only as they are needed. A long poll holds one, and state.py allows 1,000 of those.
CONNECTIONS = 4_000
SILENCE_S = 30
LINGER_S = 5
MOST_DISCARDED = 256 << 20  # Bytes of a refused body, to keep its connection alive.
NEXT_REQUEST_MS = 20


class GunicornWorker(ThreadWorker):  # type: ignore[misc]
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if hasattr(self, "wsgi"):
            threading.Thread(target=self.wsgi.extensions["deepen"].end).start()

    def handle(self, conn: Any) -> Any:
        while (keep_open := super().handle(conn)) is True and self._has_next_request(conn.sock):
            pass
        if not keep_open:
            _linger(conn.sock)
        return keep_open

    def _has_next_request(self, connection: socket.socket) -> bool:
        """Wait a moment for the next request, which saves passing a busy connection to the main thread and back."""
        if not self.alive or self.nr_conns >= THREADS:
            return False
        poll = select.poll()
        poll.register(connection, select.POLLIN)
        return bool(poll.poll(NEXT_REQUEST_MS))

    def handle_request(self, req: Any, conn: Any) -> Any:
        conn.sock.settimeout(SILENCE_S)  # A caller who stops sending or reading must not hold a thread for ever.
        if any(name == "CONTENT-LENGTH" and int(length) >= MOST_DISCARDED for name, length in req.headers):
            req.force_close()
        keep_open = super().handle_request(req, conn)
        # A refused body is unread. gunicorn would discard 64 kB of it, and then close a connection that its answer
        # had said was kept alive.
        return keep_open and conn.parser.finish_body(deadline=time.monotonic() + SILENCE_S, max_bytes=MOST_DISCARDED)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Answer what is not even HTTP. gunicorn would send HTML, and log a malformed header with any key in it."""
        if not isinstance(exc, ParseException):
            super().handle_error(req, client, addr, exc)
            return
        status = {LimitRequestLine: 414, LimitRequestHeaders: 431}.get(type(exc), 400)
        problem = problem_details.document(status, f"The request is not valid HTTP ({type(exc).__name__}).")
        body = orjson.dumps(problem)
        head = f"HTTP/1.1 {status} {problem['title']}\r\nConnection: close\r\nContent-Length: {len(body)}\r\n"
        with contextlib.suppress(OSError):
            client.sendall(f"{head}Content-Type: application/problem+json\r\n\r\n".encode() + body)


def _linger(connection: socket.socket) -> None:
    """Discard what is still being sent, so that a caller whose body was refused gets to read why.

    gunicorn would do this too, but for 64 kB only, and in the one thread that every connection depends on.
    """
    deadline = time.monotonic() + LINGER_S
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
        while (left := deadline - time.monotonic()) > 0:
            connection.settimeout(left)
            if not connection.recv(1 << 18):
                break
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RD)


class JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True
        self.error_log.setLevel(logging.WARNING)


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, address: str, redis_url: str, settings: Settings) -> None:
        self.address, self.redis_url, self.settings = address, redis_url, settings
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": self.address,
            "workers": self.settings.api_processes,
            "worker_class": GunicornWorker,
            "threads": THREADS,
            "worker_connections": CONNECTIONS,
            "keepalive": 75,  # Longer than a load balancer's usual 60 s, so that it is the one to close.
            "timeout": 60,
            "graceful_timeout": 10,
            "logger_class": JsonLogger,
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in each gunicorn worker, so the master stays small."""
        from service.api.app import create_app
        from service.api.state import ApiState

        shared = ApiState(self.redis_url, self.settings)
        shared.start()
        app = create_app(shared)
        settle_after_start()
        return app


def serve(address: str, redis_url: str, settings: Settings) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        wanted = 2 * CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * CONNECTIONS, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    Server(address, redis_url, settings).run()
