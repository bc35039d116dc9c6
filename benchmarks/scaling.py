"""How time and memory grow with the input: one request at a usual size, and at ten times that."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

from benchmarks.report import Row
from schemas import local
from schemas.jobs import read_job
from schemas.json_text import dumps, loads_checked
from schemas.library import MemoryLibrary
from workers.garbage import gc_disabled

MOST_GROWTH = 15  # Ten times, and a little for sorting and for caches.
LEAST_MS, LEAST_MB = 2, 1  # Smaller figures are mostly noise, so growth is counted from these.
LONG_BUDGET = {"time_ms": 60_000}


def scaling_row(label: str, request: Callable[[int], dict[str, Any]], size: int) -> Row:
    """Measure `request(size)` and `request(10 * size)`, from their JSON text to their results.

    A request's input should grow in step with its argument, and its search should end by itself or by a count of nodes.
    Each runs in a fresh process, where `request(size // 10)` has first loaded the libraries.
    """
    warm_up, *bodies = (_body(request(count)) for count in (max(1, size // 10), size, 10 * size))
    figures = []
    for body in bodies:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures.append(pool.submit(_measure, warm_up, body).result())
    (small_ms, small_mb), (large_ms, large_mb) = figures
    return Row(
        label,
        f"{small_ms:,.0f} and {large_ms:,.0f} ms; {small_mb:,.1f} and {large_mb:,.1f} MB",
        target=f"at most {MOST_GROWTH} times the time and memory",
        met=large_ms <= MOST_GROWTH * max(small_ms, LEAST_MS) and large_mb <= MOST_GROWTH * max(small_mb, LEAST_MB),
    )


def _body(request: dict[str, Any]) -> bytes:
    return dumps({"seed": 1, **request, "budget": LONG_BUDGET | request.get("budget", {})})


def _measure(warm_up: bytes, body: bytes) -> tuple[float, float]:
    """Return the milliseconds that a request takes, and its peak megabytes above the idle process."""
    _solve(warm_up)
    if (counters := Path("/proc/self/clear_refs")).exists():
        counters.write_text("5")  # Linux then forgets the peak that loading the libraries made.
    idle, began = psutil.Process().memory_info().rss, time.perf_counter()
    _solve(body)
    return 1000 * (time.perf_counter() - began), max(0, peak_bytes() - idle) / 2**20


def _solve(body: bytes) -> None:
    """Read and run a request as a worker does."""
    library = MemoryLibrary()
    with gc_disabled():
        job = read_job(loads_checked(body), library)
    if (reason := local.run(job, library, time.perf_counter())["stats"]["stop_reason"]) in ("time", "memory"):
        raise RuntimeError(f"The search ran out of {reason}, so its figures would say nothing about growth.")


def peak_bytes() -> int:
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, `ru_maxrss` starts from the parent's peak.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) << 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
