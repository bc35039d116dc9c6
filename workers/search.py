"""The worker's child: it loads each job that it is sent and searches, keeping its caches from one to the next."""

import contextlib
import logging
import mmap
import os
import sys
import time
from typing import Any

import orjson
import psutil

from engine.errors import Invalid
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
from workers.store.attempts import Report
from workers.store.connection import RedisStore
from workers.store.prepared import share_prepared

LARGEST_REPORT_MB = 256  # Redis takes no value of more than 512 MB.

log = logging.getLogger(__name__)


class SearchProcess:
    """For each job it sends `searching`, then any number of `progress`, then `succeeded` or `failed`."""

    def __init__(self, parent: Channel, store: RedisStore, stop_flag: mmap.mmap) -> None:
        self.parent, self.store, self.stop_flag = parent, store, stop_flag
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
        began = time.perf_counter()
        self.store.follow(job["generation"])
        library = JobLibrary(self.store, job["owner"], job["id"], job["attempt"], job["blobs"])
        task = self.load(job, request, library)
        task.prepare()
        load_ms = (time.perf_counter() - began) * 1000

        def send(event: str, result: Result) -> None:
            parts = describe(result, load_ms)
            parts["stats"]["queue_ms"] = job["queue_ms"]
            report = b"\n".join(dumps(parts[name]) for name in Report._fields)
            if len(report) > LARGEST_REPORT_MB << 20:
                raise Invalid(f"The result takes more than {LARGEST_REPORT_MB} MB as JSON. Ask for a smaller one.")
            self.parent.send({"event": event}, report)

        self.parent.send({"event": "searching", "memory_mb": self.process.memory_info().rss / 2**20})
        send("succeeded", task.run(self.stop_flag, lambda best: send("progress", best), library))

    def load(self, job: dict[str, Any], request: bytes, library: JobLibrary) -> Task:
        with gc_disabled():
            problem = loads_checked(request or library.read(job["upload"]) or b"{}").get("problem")
            return read_settled(problem, orjson.loads(job["settled"]), library)


def main() -> None:
    logs.configure("search")
    store = RedisStore(os.environ["DEEPEN_REDIS_URL"])
    share_prepared(store, CacheLimits.read())
    with contextlib.suppress(ChannelClosed):
        SearchProcess(child.attach(), store, mmap.mmap(int(sys.argv[2]), 1)).serve()


if __name__ == "__main__":
    main()
