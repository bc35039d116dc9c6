"""The worker: rq's loop takes jobs off the queues, and the runner does them one at a time."""

import contextlib
import logging
import os
import signal
import socket
import threading
import time
from pathlib import Path
from typing import Any

import redis
import rq
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.serializers import JSONSerializer

from workers.attempts import Attempt
from workers.limits import LoadLimits
from workers.reconciler import Reconciler
from workers.redis_checks import check_access
from workers.runner import Runner
from workers.store import PRIORITIES, QUEUE_PREFIX, Store, key, patiently

HEARTBEAT_S = 1
RQ_HEARTBEAT_S = 60
MOST_TURNS_MISSED = {"high": 2, "normal": 8, "low": 16}

log = logging.getLogger(__name__)


class Turns:
    """Orders the queues by priority, except that one which has been passed over too often goes first."""

    def __init__(self) -> None:
        self.missed = dict.fromkeys(PRIORITIES, 0)

    def order(self) -> list[str]:
        return sorted(PRIORITIES, key=lambda priority: self.missed[priority] < MOST_TURNS_MISSED[priority])

    def note(self, served: str, waiting: dict[str, int]) -> None:
        for priority in PRIORITIES:
            is_passed_over = priority != served and waiting[priority]
            self.missed[priority] = self.missed[priority] + 1 if is_passed_over else 0


class Worker(rq.SimpleWorker):
    """The job's record replaces rq's registries, results and states, which would cost a dozen disk syncs a job."""

    def __init__(self, store: Store, runner: Runner, leaving: threading.Event) -> None:
        names = [QUEUE_PREFIX + priority for priority in PRIORITIES]
        # Left to prepare itself, rq would rename a connection over the URL's `client_name`.
        super().__init__(names, connection=store.redis, serializer=JSONSerializer, prepare_for_work=False)
        self.hostname, self.pid = socket.gethostname(), os.getpid()
        self.store, self.runner, self.leaving = store, runner, leaving
        self.queue_of = dict(zip(PRIORITIES, self.queues, strict=True))
        self.turns = Turns()
        self.attempt: Attempt | None = None

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, rq.Queue] | None:
        """Return the next job, or None when it is time to leave."""
        self.runner.get_ready()
        while not self.leaving.is_set():
            try:
                return patiently(self._dequeue, self.leaving.is_set)
            except DequeueTimeout:
                self.runner.get_ready(thorough=True)
            except redis.RedisError:
                break
        return None

    def _dequeue(self) -> tuple[Job, rq.Queue]:
        """As `Queue.dequeue_any`, less its round trip to fetch rq's job, of which only the id is needed."""
        keys = [self.queue_of[priority].key for priority in self.turns.order()]
        queue_key, job_id = rq.Queue.lpop(keys, self.dequeue_timeout, self.connection)
        queue = next(queue for queue in self.queues if queue.key == queue_key.decode())
        return Job(job_id.decode(), self.connection, JSONSerializer), queue

    def execute_job(self, job: Job, queue: rq.Queue) -> None:
        self.runner.get_ready()  # The child may have died while we waited, and that is not the job's fault.
        if self.leaving.is_set():
            return  # The reconciler puts the job back.
        try:
            self.attempt = Attempt.at(self.store, job.id, self.leaving.is_set)
            if self.attempt:
                self.runner.run(self.attempt)
                if self.attempt.claimed:
                    self.turns.note(self.attempt.job.text("priority"), self.attempt.waiting)
        except redis.RedisError:
            log.warning("Leaving without Redis: the job is queued again when its lease ends", extra={"job_id": job.id})
        finally:
            self.attempt = None

    def beat(self, ended: threading.Event, heartbeat_file: Path | None) -> None:
        """Renew the worker's lease and its job's, and now and then the entry that rq's own tools show."""
        next_rq_beat = time.monotonic() + RQ_HEARTBEAT_S
        while True:
            with contextlib.suppress(redis.RedisError, OSError):
                attempt = self.attempt
                self.store.run("heartbeat", self.name, *((attempt.job.id, attempt.number) if attempt else ()))
                if time.monotonic() > next_rq_beat:
                    next_rq_beat = time.monotonic() + RQ_HEARTBEAT_S
                    super().heartbeat()
                if heartbeat_file:
                    heartbeat_file.touch()
            if ended.wait(HEARTBEAT_S):
                break
        with contextlib.suppress(redis.RedisError):
            self.store.redis.zrem(key("workers"), self.name)

    def bootstrap(self, *args: Any, **options: Any) -> None:
        with contextlib.suppress(redis.RedisError):  # A full Redis needs its workers all the more.
            self.register_birth()  # type: ignore[no-untyped-call]
            self.store.redis.sadd(rq.Queue.redis_queues_keys, *self.queue_keys())

    def teardown(self) -> None:
        with contextlib.suppress(redis.RedisError):
            self.register_death()  # type: ignore[no-untyped-call]

    def run_maintenance_tasks(self) -> None:
        with contextlib.suppress(redis.RedisError):
            self.clean_registries()  # type: ignore[no-untyped-call]

    def check_for_suspension(self, burst: bool) -> None:
        """Not supported: a worker is stopped by a signal."""

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """Left to `beat`."""

    def _install_signal_handlers(self) -> None:
        """Left to `work`."""

    @property
    def dequeue_timeout(self) -> Any:
        """Within the URL's `socket_timeout`. Redis takes fractions of a second, though rq's annotations do not."""
        return min(1, self.connection.connection_pool.connection_kwargs["socket_timeout"] / 2)

    @property
    def connection_timeout(self) -> int:
        return 0  # Keeps the store's own.


def run_job(job_id: str) -> None:
    """The function that rq's jobs name. A plain `rq worker` would call it; `Worker` does not."""
    raise RuntimeError(f"Job {job_id} needs `deepen worker`.")


def work(redis_url: str, load_limits: LoadLimits, heartbeat_file: Path | None) -> None:
    """Run jobs until SIGTERM or SIGINT. Raises `BadSetting` if Redis refuses what a worker needs."""
    leaving, ended = threading.Event(), threading.Event()
    for number in signal.SIGTERM, signal.SIGINT:
        # From another thread, because the handler may have interrupted a wait on this very event.
        signal.signal(number, lambda *_: threading.Thread(target=leaving.set).start())
    store = Store(redis_url)
    try:
        patiently(lambda: check_access(redis_url), leaving.is_set)
    except redis.RedisError:
        return
    with contextlib.closing(Runner(store, load_limits, leaving)) as runner:
        runner.get_ready()
        worker = Worker(store, runner, leaving)
        heart = threading.Thread(target=worker.beat, args=(ended, heartbeat_file), daemon=True)
        heart.start()
        threading.Thread(target=Reconciler(store).run, args=(ended,), daemon=True).start()
        log.info("Ready for jobs", extra={"worker": worker.name})
        worker.work()
        ended.set()
        heart.join(HEARTBEAT_S)
    if not leaving.is_set():
        raise SystemExit(1)  # rq has logged why its loop ended.
