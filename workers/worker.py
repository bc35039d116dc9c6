"""The worker: it takes jobs off the queues, has the runner do them, and keeps its leases."""

import contextlib
import logging
import signal
import threading
from pathlib import Path

import redis

from workers.limits import LoadLimits
from workers.queue_order import QueueOrder
from workers.reconciler import Reconciler
from workers.rq_adapter.worker import RqWorker
from workers.runner import Runner
from workers.store.attempts import Attempt
from workers.store.checks import check_access
from workers.store.connection import PRIORITIES, RedisStore, key, retry

HEARTBEAT_S = 1

log = logging.getLogger(__name__)


class Worker:
    """The `JobHandler` of rq's loop."""

    def __init__(self, store: RedisStore, load_limits: LoadLimits) -> None:
        self.store, self.stopping = store, threading.Event()
        self.runner = Runner(store, load_limits, self.stopping)
        self.rq = RqWorker(store.redis, PRIORITIES, self)
        self.queues = QueueOrder()
        self.attempt: Attempt | None = None

    def request_stop(self) -> None:
        # From another thread, because the signal may have interrupted a wait on this very event.
        threading.Thread(target=self.stopping.set).start()

    def next_job(self) -> str | None:
        self.runner.get_ready()
        with contextlib.suppress(redis.RedisError):  # `retry` raises only once the worker is stopping.
            while not self.stopping.is_set():
                if job_id := retry(lambda: self.rq.pop(self.queues.order()), self.stopping.is_set):
                    return job_id
                self.runner.get_ready(thorough=True)
        return None

    def run_job(self, job_id: str) -> None:
        self.runner.get_ready()  # The child may have died while we waited, and that is not the job's fault.
        if self.stopping.is_set():
            return  # The reconciler puts the job back.
        try:
            self.attempt = Attempt.at(self.store, job_id, self.stopping.is_set)
            if self.attempt:
                self.runner.run(self.attempt)
                if self.attempt.claimed:
                    self.queues.record_turn(self.attempt.job.text("priority"), self.attempt.waiting)
        except redis.RedisError:
            log.warning("Stopping without Redis: the job is queued again when its lease ends", extra={"job_id": job_id})
        finally:
            self.attempt = None

    def send_heartbeats(self, ended: threading.Event, heartbeat_file: Path | None) -> None:
        """Renew the worker's lease and its job's."""
        while True:
            with contextlib.suppress(redis.RedisError, OSError):
                attempt = self.attempt
                self.store.run("heartbeat", self.rq.name, *((attempt.job.id, attempt.number) if attempt else ()))
                self.rq.renew_registration()
                if heartbeat_file:
                    heartbeat_file.touch()
            if ended.wait(HEARTBEAT_S):
                break
        with contextlib.suppress(redis.RedisError):
            self.store.redis.zrem(key("workers"), self.rq.name)


def run_job(job_id: str) -> None:
    """The function that rq's jobs name. A plain `rq worker` would call it; deepen's does not."""
    raise RuntimeError(f"Job {job_id} needs `deepen worker`.")


def work(redis_url: str, load_limits: LoadLimits, heartbeat_file: Path | None) -> None:
    """Run jobs until SIGTERM or SIGINT. Raises `BadSetting` if Redis refuses what a worker needs."""
    worker, ended = Worker(RedisStore(redis_url), load_limits), threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        signal.signal(number, lambda *_: worker.request_stop())
    try:
        retry(lambda: check_access(redis_url), worker.stopping.is_set)
    except redis.RedisError:
        return
    with contextlib.closing(worker.runner):
        worker.runner.get_ready()
        heartbeats = threading.Thread(target=worker.send_heartbeats, args=(ended, heartbeat_file), daemon=True)
        heartbeats.start()
        threading.Thread(target=Reconciler(worker.store).run, args=(ended,), daemon=True).start()
        log.info("Ready for jobs", extra={"worker": worker.rq.name})
        worker.rq.work()
        ended.set()
        heartbeats.join(HEARTBEAT_S)
    if not worker.stopping.is_set():
        raise SystemExit(1)  # rq has logged why its loop ended.
