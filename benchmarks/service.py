"""The service around the engine: its own cost, load, memory and faults. On loopback, with every write synced."""

import contextlib
import http.client
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import redis
import rq

from benchmarks.report import Row, seconds
from tests.running import TINY, Caller, Parts, Process, RedisServer, busy, serving, until

ROUND_TRIPS = 300
WARM_UP_S, LOAD_S, LOAD_CALLERS = 1, 3, 8
WAITERS, SETTLE_S = 300, 3
URGENT_EACH_ROUND = 5
FAULT_JOBS, WORKER_KILLS, REDIS_KILLS, FAULT_SEED = 1_000, 30, 2, 1


def run(data: Path | None) -> Iterator[Row]:
    for measure in overhead, large_requests, load, faults:
        with tempfile.TemporaryDirectory() as folder:
            yield from measure(Path(folder))


def overhead(folder: Path) -> Iterator[Row]:
    with contextlib.ExitStack() as stack:
        server = RedisServer(folder)
        stack.callback(server.process.kill)
        service = stack.enter_context(serving(folder, DEEPEN_REDIS_URL=server.url))
        command = [sys.executable, "-m", "rq.cli", "worker", "-q", "-w", "rq.SimpleWorker", "-u", server.url, "bare"]
        stack.callback(Process(folder, *command).kill)
        queue = rq.Queue("bare", connection=redis.Redis.from_url(server.url))
        until(lambda: rq.Worker.count(queue=queue))

        def bare() -> None:
            assert queue.enqueue("os.getpid").latest_result(timeout=4)

        pairs = [(seconds(service.run, {"problem": TINY}), seconds(bare)) for _ in range(ROUND_TRIPS)]
        ours, theirs = (statistics.median(column) * 1000 for column in zip(*pairs, strict=True))
        yield Row(
            "HTTP round trip of a tiny job, median",
            f"{ours:.1f} ms",
            f"an empty job on bare rq {theirs:.1f} ms",
            theirs / ours,
            "at most twice as long",
            ours <= 2 * theirs,
        )

        def unavoidable() -> None:
            assert service.get("/healthz").ok and server.client.incr("accepted") and server.client.incr("ended")

        least_ms = statistics.median(seconds(unavoidable) for _ in range(ROUND_TRIPS)) * 1000
        yield Row("Of that, an HTTP request that does nothing and two synced writes", f"{least_ms:.1f} ms")

        move_ms = statistics.median(seconds(service.run, busy(10)) for _ in range(100)) * 1000
        yield Row(
            "A move at a 10 ms budget over HTTP, median", f"{move_ms:.1f} ms", target="under 20 ms", met=move_ms < 20
        )

        def per_job(work: Callable[[], object]) -> str:
            before = server.client.info("stats")["total_reads_processed"]
            for _ in range(100):
                work()
            return f"{(server.client.info('stats')['total_reads_processed'] - before) / 100:.0f}"

        trips = per_job(lambda: service.run({"problem": TINY})), per_job(bare)
        yield Row("Redis round trips for a job", trips[0], f"bare rq {trips[1]}", int(trips[1]) / int(trips[0]))


def large_requests(folder: Path) -> Iterator[Row]:
    with serving(folder) as service:
        service.run({"problem": TINY})
        time.sleep(SETTLE_S)  # The service is ready before its second validator has loaded.
        idle_mb = service.process.memory_mb()
        yield Row(
            "Idle service with one worker, all processes", f"{idle_mb:.0f} MB", target="under 400 MB", met=idle_mb < 400
        )

        with ThreadPoolExecutor(WAITERS + 1) as pool:
            body, peak_mb = million_edges(), idle_mb
            solving = pool.submit(seconds, solve_optimally, Caller(service.port), body)
            while not solving.done():
                peak_mb = max(peak_mb, service.process.memory_mb())
                time.sleep(0.03)
            taken, grown_mb = solving.result(), peak_mb - idle_mb
            yield Row(
                "A lattice of a million edges, sent and crossed",
                f"{taken:.2f} s, {grown_mb:.0f} MB above idle",
                target="under 3 s and 500 MB",
                met=taken < 3 and grown_mb < 500,
            )

            blocker = service.running(service.submit(busy(60_000)))
            waiters = [pool.submit(Caller(service.port).job, blocker, 50) for _ in range(WAITERS)]
            time.sleep(2)
            upload, slowest = pool.submit(Caller(service.port).submit, body), 0.0
            while not upload.done():
                slowest = max(slowest, seconds(service.job, blocker))
                time.sleep(0.01)
            service.post(f"/v1/jobs/{blocker['id']}/stop")
            assert upload.result() and all(waiter.result()["status"] == "succeeded" for waiter in waiters)
            yield Row(
                f"Slowest poll beside {WAITERS} waiting callers and a million-edge upload",
                f"{slowest * 1000:.0f} ms",
                target="under 500 ms",
                met=slowest < 0.5,
            )


def million_edges() -> bytes:
    """A square lattice with random weights, to be crossed from corner to corner."""
    side = 708
    cells = np.arange(side * side).reshape(side, side)
    source = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
    target = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
    edges = {"source": source, "target": target, "weight": np.random.default_rng(1).random(len(source))}
    problem = {"type": "graph", "edges": edges, "start": 0, "goal": side * side - 1}
    return orjson.dumps({"problem": problem, "budget": {"time_ms": 60_000}}, option=orjson.OPT_SERIALIZE_NUMPY)


def solve_optimally(caller: Caller, request: Any) -> None:
    assert caller.run(request)["result"]["outcome"] == "optimal"


def load(folder: Path) -> Iterator[Row]:
    for workers in 1, 2:
        with serving(folder, workers) as service, ThreadPoolExecutor(LOAD_CALLERS) as pool:
            until(lambda expected=f"deepen_workers {workers}": expected in service.get("/metrics").text)
            for name, request in ("Tiny jobs", {"problem": TINY}), ("10 ms moves", busy(10)):
                for duration_s in WARM_UP_S, LOAD_S:  # Each process imports an algorithm when it first needs it.
                    order = service.port, orjson.dumps(request), duration_s
                    callers = [pool.submit(call_repeatedly, *order) for _ in range(LOAD_CALLERS)]
                    latencies = [latency for caller in callers for latency in caller.result()]
                p50, p99 = np.percentile(latencies, [50, 99]) * 1000
                rate = len(latencies) * LOAD_CALLERS / sum(latencies)
                yield Row(
                    f"{name}, {LOAD_CALLERS} callers, {workers} worker{'s' * (workers > 1)}",
                    f"{rate:.0f} jobs/s, p50 {p50:.0f} ms, p99 {p99:.0f} ms",
                )


def call_repeatedly(port: int, body: bytes, duration_s: float) -> list[float]:
    """Uses the lightest client there is, because it shares the machine with the service."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:

        def call() -> None:
            connection.request("POST", "/v1/jobs?wait=30", body)
            assert orjson.loads(connection.getresponse().read())["status"] == "succeeded"

        deadline, latencies = time.monotonic() + duration_s, []
        while time.monotonic() < deadline:
            latencies.append(seconds(call))
    return latencies


def faults(folder: Path) -> Iterator[Row]:
    """Each round submits some jobs, then urgent ones that pause them, and kills the oldest worker."""
    rng, jobs, urgent = random.Random(FAULT_SEED), [], []
    redis_rounds = rng.sample(range(WORKER_KILLS), REDIS_KILLS)
    with contextlib.closing(Parts(folder)) as parts:
        workers, api = [parts.worker() for _ in range(3)], parts.api()
        for round_number in range(WORKER_KILLS):
            until(lambda: "Ready for jobs" in workers[0].log)
            while len(jobs) < FAULT_JOBS * (round_number + 1) // WORKER_KILLS:
                jobs.append(api.submit(busy(rng.randint(5, 50))))
            for _ in range(URGENT_EACH_ROUND):
                time.sleep(rng.uniform(0, 0.03))
                urgent.append(api.submit(busy(rng.randint(5, 50), priority="high")))
            workers.pop(0).kill()
            workers.append(parts.worker())
            if round_number in redis_rounds:
                parts.redis.process.kill()
                parts.redis.start()
        jobs = [api.finish(job) for job in jobs + urgent]
    paused = sum("paused_ms" in (job["stats"] or {}) for job in jobs)
    lost, repeated = sum(job["status"] != "succeeded" for job in jobs), sum(job["attempts"] > 1 for job in jobs)
    yield Row(
        f"{len(jobs):,} jobs through {WORKER_KILLS} worker kills and {REDIS_KILLS} Redis kills",
        f"{lost} lost, {repeated} run again, {paused} paused",
        target="none lost",
        met=lost == 0,
    )
