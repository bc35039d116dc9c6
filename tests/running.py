"""Real processes on loopback, and a caller to talk to them: for the tests and the service's benchmark."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import orjson
import psutil
import redis
import requests

from service.private_redis import find_program

DEEPEN = [sys.executable, "-P", "-m", "service"]
PATIENCE_S = 120  # Generous, because nothing here is about speed and the machine may be busy.
TINY = {"type": "graph", "edges": [["a", "b", 2]], "start": "a", "goal": "b"}


def busy(ms, **fields):
    """Return a request that uses all of its time."""
    return {
        "problem": {"type": "game", "game": "connect_four"},
        "algorithm": "mcts",
        "budget": {"time_ms": ms},
        **fields,
    }


def free_port():
    """Return a port in TIME_WAIT: a server may listen on it, but for a minute the kernel gives it to nobody else."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def until(check, seconds=PATIENCE_S):
    """Poll `check` until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(requests.ConnectionError, redis.ConnectionError):
            if value := check():
                return value
        time.sleep(0.03)
    raise TimeoutError(f"Waited {seconds} s for {check}.")


class Process:
    """A command and all that it starts. Its output goes to a file in `folder`."""

    def __init__(self, folder, *command, **settings):
        self.log_path = Path(folder) / f"{time.monotonic_ns()}.log"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DEEPEN_")}
        environment = inherited | {"DEEPEN_CACHE_DIR": str(Path(folder) / "cache")}
        with self.log_path.open("w") as log:
            self.popen = subprocess.Popen(
                list(map(str, command)), stdout=log, stderr=log, cwd=folder, env=environment | settings
            )

    @property
    def log(self):
        return self.log_path.read_text()

    def family(self, *words):
        """Return it and its descendants, or those of them that have all these words in their command lines."""
        members = []
        with contextlib.suppress(psutil.Error):
            if self.popen.poll() is None:
                root = psutil.Process(self.popen.pid)
                for member in root, *root.children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        if set(words) <= set(member.cmdline()):
                            members.append(member)
        return members

    def paused(self):
        return [member for member in self.family("workers.search") if member.status() == psutil.STATUS_STOPPED]

    def memory_mb(self):
        total = 0
        for member in self.family():
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total / 2**20

    def kill(self):
        _kill(self.family())
        self.popen.wait()

    def stop(self):
        """Send SIGTERM and wait. Return the processes that were left behind, which are then killed."""
        family = self.family()
        self.popen.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.popen.wait(PATIENCE_S)
        with contextlib.suppress(TimeoutError):
            until(lambda: not living(family))
        left = living(family)
        _kill(left)
        return left


def living(processes):
    found = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def _kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


class RedisServer:
    """A Redis that syncs every write, and may be killed and started again."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, decode_responses=True, protocol=2)
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", self.port, "--appendonly", "yes", "--appendfsync", "always"]
        self.process = Process(self.folder, find_program(), *options, "--dir", self.folder)
        until(self.client.ping)


class Caller:
    """Talks to a service over HTTP. A body is sent as JSON, or as it is if it is bytes."""

    def __init__(self, port, key=None, process=None):
        self.port, self.url, self.process = port, f"http://127.0.0.1:{port}", process
        self.http = requests.Session()
        self.http.trust_env = False
        if key:
            self.http.headers["Authorization"] = f"Bearer {key}"

    def get(self, path, **options):
        return self.http.get(self.url + path, timeout=PATIENCE_S, **options)

    def post(self, path, body=b"", **options):
        data = orjson.dumps(body) if isinstance(body, dict | list) else body
        return self.http.post(self.url + path, data=data, timeout=PATIENCE_S, **options)

    def delete(self, path):
        return self.http.delete(self.url + path, timeout=PATIENCE_S)

    def wait_for(self, path):
        until(lambda: self.process.popen.poll() is not None or self.get(path).ok)
        assert self.process.popen.poll() is None, self.process.log

    def submit(self, request, **options):
        return answer(self.post("/v1/jobs", request, **options), 202)

    def job(self, job, wait=0):
        return answer(self.get(f"/v1/jobs/{job['id']}?wait={wait}"))

    def running(self, job):
        return until(lambda: (latest := self.job(job))["status"] == "running" and latest)

    def finish(self, job):
        return job if job["finished_at"] else until(lambda: (latest := self.job(job, 5))["finished_at"] and latest)

    def run(self, request):
        return self.finish(answer(self.post("/v1/jobs?wait=30", request), 200, 202))


def answer(reply, *statuses):
    assert reply.status_code in (statuses or (200,)), f"{reply.status_code} {reply.text[:1000]}"
    return reply.json()


def problem_document(reply, status):
    document = answer(reply, status)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert document["status"] == status and document["type"] and document["title"] and document["detail"]
    return document


@contextlib.contextmanager
def serving(folder, workers=1, **settings):
    """Run `deepen serve` with its data in `folder`, and give a `Caller` of it."""
    port = free_port()
    options = ["--port", port, "--data-dir", Path(folder) / "data", "--workers", workers]
    caller = Caller(port, process=Process(folder, *DEEPEN, "serve", *options, **settings))
    try:
        caller.wait_for("/readyz" if workers else "/healthz")
        yield caller
    finally:
        caller.process.stop()


class Parts:
    """A Redis, with APIs and workers that are started one by one."""

    def __init__(self, folder):
        self.folder, self.redis, self.started = folder, RedisServer(folder), []

    def api(self, **settings):
        port = free_port()
        caller = Caller(port, process=self._start("api", "--port", port, **settings))
        caller.wait_for("/healthz")
        return caller

    def worker(self, *options, **settings):
        return self._start("worker", *options, **settings)

    def _start(self, *words, **settings):
        self.started.append(Process(self.folder, *DEEPEN, *words, "--redis-url", self.redis.url, **settings))
        return self.started[-1]

    def close(self):
        for process in *self.started, self.redis.process:
            process.kill()
