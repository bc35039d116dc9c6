"""Keeps a search process ready, and runs attempts in it."""

import logging
import mmap
import tempfile
import threading
import time

from workers.child import Child
from workers.limits import LoadLimits
from workers.monitor import Monitor
from workers.store.attempts import Attempt
from workers.store.connection import RedisStore

log = logging.getLogger(__name__)


class Runner:
    """Owns the child, and replaces it when it has died or had to be killed."""

    def __init__(self, store: RedisStore, load_limits: LoadLimits, stopping: threading.Event) -> None:
        self.store, self.load_limits, self.stopping = store, load_limits, stopping
        self._flag_file = tempfile.TemporaryFile()
        self._flag_file.truncate(1)
        self._stop_flag = mmap.mmap(self._flag_file.fileno(), 1)
        self._child: Child | None = None

    def get_ready(self, *, thorough: bool = False) -> None:
        """Return when there is a child that waits for a job, or the worker is stopping."""
        if self._child and not (self._child.healthy if thorough else self._child.alive):
            self.close()
        while not self._child and not self.stopping.is_set():
            child = Child("workers.search", self.store.url, [self._flag_file.fileno()])
            if child.wait_until_ready(self.stopping.is_set):
                self._child = child
                return
            status = child.kill()
            if not self.stopping.wait(1):
                log.error("The search process did not start", extra={"exit_status": status})

    def run(self, attempt: Attempt) -> None:
        assert self._child
        self._stop_flag[0] = 0
        began = time.monotonic()
        ending = Monitor(attempt, self._child, self._stop_flag, self.load_limits, self.stopping).follow()
        job = attempt.job
        context = {"job_id": job.id, "request_id": job.text("request_id"), "owner": job.text("owner")}
        outcome = {
            "attempt": attempt.number,
            "ending": ending,
            "ms": round((time.monotonic() - began) * 1e3, 1),
        }
        log.info("Attempt ended", extra=context | outcome)

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None
