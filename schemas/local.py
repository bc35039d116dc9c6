"""Runs a request in this process, with no service: for `deepen solve --local`, tests and benchmarks."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engine.result import Result
from schemas.jobs import JobRequest, read_job
from schemas.library import MemoryLibrary


def describe(result: Result, load_ms: float) -> dict[str, Any]:
    """Return the `result`, `stats` and `warnings` of a job."""
    return {
        "result": {"outcome": result.outcome.value, **result.answer},
        "stats": {**result.stats, "load_ms": round(load_ms, 3)},
        "warnings": result.warnings,
    }


def solve(
    request: Any,
    library: MemoryLibrary | None = None,
    stop_flag: bytearray | None = None,
    publish: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """Return the fields of a finished job that do not depend on a queue. Raises `Invalid`, or its subclass `Fault`."""
    began = time.perf_counter()
    library = library or MemoryLibrary()
    return run(read_job(request, library), library, began, stop_flag, publish)


def run(
    job: JobRequest,
    library: MemoryLibrary,
    began: float,
    stop_flag: bytearray | None = None,
    publish: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """Like `solve`, for a request that has been read. `began` is when the reading started, by `perf_counter`."""
    job.task.prepare()
    load_ms = (time.perf_counter() - began) * 1000

    def publish_job(result: Result) -> None:
        if publish:
            publish(job.settled() | describe(result, load_ms))

    task = replace(job.task, limits=job.task.limits.after_waiting(load_ms))
    result = task.run(stop_flag, publish_job if publish else None, model_store=library, session=job.session)
    return job.settled() | describe(result, load_ms)
