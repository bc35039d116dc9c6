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
from workers.store.connection import QUEUES, RedisStore, key, retry
from workers.store.subscription import Subscription

HEARTBEAT_S = 1

log = logging.getLogger(__name__)


class Worker:
    """The `JobHandler` of rq's loop."""

    def __init__(self, store: RedisStore, load_limits: LoadLimits) -> None:
        self.store, self.stopping = store, threading.Event()
        self.rq = RqWorker(store.redis, QUEUES, self)
        self.runner = Runner(store, load_limits, self.stopping, self._take_urgent)
        self.queues = QueueOrder()
        self.next_attempt: Attempt | None = None

    def request_stop(self) -> None:
        # From another thread, because the signal may have interrupted a wait on this very event.
        threading.Thread(target=self.stopping.set).start()

    def next_job(self) -> str | None:
        with contextlib.suppress(redis.RedisError):  # `retry` raises only once the worker is stopping.
            while not self.stopping.is_set():
                self.runner.get_ready()
                self.next_attempt = self.next_attempt or self._wait_for_job()
                if self.next_attempt:
                    return self.next_attempt.job.id
        return None

    def _take_urgent(self) -> Attempt | None:
        return Attempt.take(self.store, ["urgent"], self.stopping.is_set, self.rq.name)

    def _wait_for_job(self) -> Attempt | None:
        """The worker's own queue has the jobs of its sessions."""
        if job_id := retry(lambda: self.rq.pop([self.rq.name, *self.queues.order()]), self.stopping.is_set):
            return Attempt.at(self.store, job_id, self.stopping.is_set, self.rq.name)
        self.runner.get_ready(thorough=True)
        return None

    def run_job(self, job_id: str) -> None:
        attempt, self.next_attempt = self.next_attempt, None
        assert attempt
        self.runner.get_ready()  # A child may have died while we waited, and that is not the job's fault.
        if self.stopping.is_set():
            return  # The reconciler puts the job back.
        self.queues.record_turn(attempt.queue, attempt.waiting)
        attempt.next_queues = self.queues.order()
        try:
            self.runner.run(attempt)
        except redis.RedisError:
            log.warning("Stopping without Redis: the job is queued again when its lease ends", extra={"job_id": job_id})
        self.next_attempt = attempt.successor

    def listen_for_urgent_jobs(self, ended: threading.Event) -> None:
        # With a pool of its own, because the URL may allow only two connections to each.
        subscription = Subscription(RedisStore(self.store.url), "urgent")
        with subscription.watch("urgent", self.runner.urgent_arrived):
            subscription.listen(ended)

    def send_heartbeats(self, ended: threading.Event, heartbeat_file: Path | None) -> None:
        """Renew the worker's lease and its jobs'."""
        while True:
            with contextlib.suppress(redis.RedisError, OSError):
                held = [word for attempt in self.runner.attempts for word in (attempt.job.id, str(attempt.number))]
                self.store.run("heartbeat", self.rq.name, *held)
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
        for loop in Reconciler(worker.store).run, worker.listen_for_urgent_jobs:
            threading.Thread(target=loop, args=(ended,), daemon=True).start()
        log.info("Ready for jobs", extra={"worker": worker.rq.name})
        worker.rq.work()
        ended.set()
        heartbeats.join(HEARTBEAT_S)
    if not worker.stopping.is_set():
        raise SystemExit(1)  # rq has logged why its loop ended.
