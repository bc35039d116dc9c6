"""The worker's child: it loads each job that it is sent and searches, keeping its caches from one to the next."""

import contextlib
import logging
import mmap
import os
import signal
import sys
import time
from dataclasses import replace
from typing import Any

import orjson
import psutil

from engine.budget import discount_pauses
from engine.errors import Invalid
from engine.games.live.sessions import SESSIONS
from engine.result import Result
from engine.task import Task
from schemas import problem_details
from schemas.jobs import read_settled
from schemas.json_text import dumps, loads_checked
from schemas.local import describe
from schemas.refusals import details_of
from workers import child, logs
from workers.channel import Channel, ChannelClosed
from workers.garbage import gc_disabled, serve_and_collect
from workers.libraries import JobLibrary
from workers.limits import CacheLimits
from workers.search_child import Control, map_control
from workers.store.attempts import Report
from workers.store.connection import RedisStore
from workers.store.prepared import share_prepared

LARGEST_REPORT_MB = 256  # Redis takes no value of more than 512 MB.
NICENESS = 5  # A search takes all the processor that it can get. On a shared host, the API and Redis must come first.
SHARED_TIME = "Other jobs with a deadline or a clock were waiting, so this search was given less time."

log = logging.getLogger(__name__)


class SearchProcess:
    """For each job it sends `searching`, then any number of `progress`, then `succeeded` or `failed`."""

    def __init__(self, parent: Channel, store: RedisStore, shared: mmap.mmap) -> None:
        self.parent, self.store, self.shared, self.control = parent, store, shared, Control.from_buffer(shared)
        discount_pauses(memoryview(shared)[Control.paused_ms.offset :].cast("d"))
        self.process = psutil.Process()

    def serve(self) -> None:
        serve_and_collect(self.parent, lambda: self.answer(*self.parent.receive()))

    def answer(self, job: dict[str, Any], request: bytes) -> None:
        try:
            self.search(job, request)
        except Invalid as error:
            self.parent.send({"event": "failed"}, dumps(details_of(error)))
        except ChannelClosed:
            raise
        except Exception:
            log.exception("The search failed", extra={"job_id": job["id"]})
            detail = "The search met a defect in deepen. The worker's log has the cause, under this job's id."
            self.parent.send({"event": "failed"}, dumps(problem_details.document(500, detail)))

    def search(self, job: dict[str, Any], request: bytes) -> None:
        began, paused_before_ms = time.perf_counter(), self.control.paused_ms
        self.store.follow(job["generation"])
        library = JobLibrary(self.store, job["owner"], job["id"], job["attempt"], job["blobs"])
        task = self.load(job, request, library)
        task.prepare()
        load_ms = (time.perf_counter() - began) * 1000 - (self.control.paused_ms - paused_before_ms)
        limits = task.limits.after_waiting((time.monotonic() - job["accepted_at"]) * 1000)
        task = replace(task, limits=replace(limits, time_ms=max(1, int(min(limits.time_ms, self.control.share_ms)))))

        def send(event: str, result: Result) -> None:
            parts = describe(result, load_ms)
            parts["stats"]["queue_ms"] = job["queue_ms"]
            if paused_ms := self.control.paused_ms - paused_before_ms:
                parts["stats"]["paused_ms"] = round(paused_ms, 3)
            share_ms = self.control.share_ms
            if result.stats["stop_reason"] == "time" and share_ms < min(limits.time_ms, result.stats["search_ms"] + 1):
                parts["warnings"] = [*result.warnings, SHARED_TIME]
            report = b"\n".join(dumps(parts[name]) for name in Report._fields)
            if len(report) > LARGEST_REPORT_MB << 20:
                raise Invalid(f"The result takes more than {LARGEST_REPORT_MB} MB as JSON. Ask for a smaller one.")
            self.parent.send({"event": event}, report)

        self.parent.send({"event": "searching", "memory_mb": self.process.memory_info().rss / 2**20})
        send("succeeded", task.run(self.shared, lambda best: send("progress", best), library, job["session"] or None))

    def load(self, job: dict[str, Any], request: bytes, library: JobLibrary) -> Task:
        with gc_disabled():
            problem = loads_checked(request or library.read(job["upload"]) or b"{}").get("problem")
            return read_settled(problem, orjson.loads(job["settled"]), library)


def main() -> None:
    logs.configure("search")
    os.nice(NICENESS)
    child.signal_when_parent_dies(signal.SIGKILL)  # While it is paused, it cannot notice that by itself.
    store = RedisStore(os.environ["DEEPEN_REDIS_URL"])
    limits = CacheLimits.read()
    share_prepared(store, limits)
    SESSIONS.max_bytes = limits.sessions_mb << 20
    with contextlib.suppress(ChannelClosed):
        SearchProcess(child.attach(), store, map_control(int(sys.argv[2]))).serve()


if __name__ == "__main__":
    main()
