"""Whether a worker's memory stays flat over many jobs, and whether they leave anything in Redis when they expire."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.report import Row
from tests.running import Parts, answer, until

JOBS, BATCH, WARM_UP = 100_000, 1_000, 5_000
MOST_GROWTH_MB = 5


def request(number: int) -> dict[str, Any]:
    """No two are alike, so that a cache without a bound would show."""
    if number % 3 == 0:
        return {
            "problem": {"type": "graph", "edges": [["a", f"n{number}", number]], "start": "a", "goal": f"n{number}"}
        }
    if number % 3 == 1:
        return {"problem": {"type": "game", "game": "connect_four"}, "algorithm": "mcts", "budget": {"nodes": 20}}
    return {"problem": {"type": "knapsack", "values": [number, 2, 3], "weights": [2, 3, 4], "capacity": 5}}


def run(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Parts(Path(folder))) as parts:
        parts.redis.client.config_set("appendonly", "no")  # Syncs would only make it longer.
        worker, api = parts.worker(DEEPEN_LOG_LEVEL="warning"), parts.api(DEEPEN_JOB_TTL_S="3")
        earlier = None
        for first in range(0, JOBS, BATCH):
            batch = answer(api.post("/v1/batches", {"jobs": [request(first + index) for index in range(BATCH)]}), 202)
            if earlier:  # One batch ahead, so that the worker is never idle.
                api.finish(earlier["jobs"][-1])
            if first == WARM_UP:
                warm_mb, processes = worker.memory_mb(), worker.family()
            earlier = batch
        api.finish(batch["jobs"][-1])
        assert f'deepen_jobs_total{{status="succeeded"}} {JOBS}' in api.get("/metrics").text
        assert worker.family() == processes, "The search process was replaced, which would hide a leak."
        final_mb = worker.memory_mb()
        yield Row(
            f"A worker's memory after {WARM_UP:,} and {JOBS:,} jobs",
            f"{warm_mb:.0f} MB, {final_mb:.0f} MB",
            target="flat",
            met=final_mb - warm_mb < MOST_GROWTH_MB,
        )

        def leftovers() -> set[str]:
            return {*parts.redis.client.keys("deepen:*"), *parts.redis.client.keys("rq:job:*")} - {
                "deepen:metrics",
                "deepen:workers",
            }

        with contextlib.suppress(TimeoutError):
            until(lambda: not leftovers(), seconds=10)
        yield Row(
            "Keys left in Redis once they have expired", str(len(leftovers())), target="none", met=not leftovers()
        )
