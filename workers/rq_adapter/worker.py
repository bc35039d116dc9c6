"""rq's worker loop, with deepen's steps in its hooks."""

import contextlib
import os
import socket
import time
from collections.abc import Sequence
from typing import Any, Protocol

import redis
import rq
from rq.exceptions import DequeueTimeout
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker_registration import clean_worker_registry

from workers.rq_adapter import QUEUE_PREFIX

REGISTRATION_EVERY_S = 60


class JobHandler(Protocol):
    def next_job(self) -> str | None:
        """Wait for a job and return its id, or None when the worker should stop."""

    def run_job(self, job_id: str) -> None: ...

    def request_stop(self) -> None:
        """Called from a signal handler."""


class RqWorker(rq.SimpleWorker):
    """The job's record replaces rq's registries, results and states, which would cost a dozen disk syncs a job.

    The worker still registers, so that `rq info` shows it. None of that may fail: a full Redis needs its workers.
    """

    def __init__(self, connection: redis.Redis, queues: Sequence[str], handler: JobHandler) -> None:
        names = [QUEUE_PREFIX + queue for queue in queues]
        # Left to prepare itself, rq would rename a connection over the URL's `client_name`.
        super().__init__(names, connection=connection, serializer=JSONSerializer, prepare_for_work=False)
        self.hostname, self.pid = socket.gethostname(), os.getpid()
        self.handler = handler
        self._register_at = time.monotonic() + REGISTRATION_EVERY_S

    def pop(self, queues: Sequence[str]) -> str | None:
        """Return the id of the first job in these queues, or None after a short wait.

        `Queue.dequeue_any` would spend another round trip on fetching rq's job.
        """
        keys = [rq.Queue.redis_queue_namespace_prefix + QUEUE_PREFIX + queue for queue in queues]
        # Redis takes fractions of a second, though rq's annotations do not.
        timeout_s: Any = min(1, self.connection.connection_pool.connection_kwargs["socket_timeout"] / 2)
        try:
            return str(rq.Queue.lpop(keys, timeout_s, self.connection)[1].decode())
        except DequeueTimeout:
            return None

    def renew_registration(self) -> None:
        """Call it often, also while a job runs. It writes once a minute."""
        if time.monotonic() > self._register_at:
            self._register_at = time.monotonic() + REGISTRATION_EVERY_S
            with contextlib.suppress(redis.RedisError):
                super().heartbeat()

    # rq's hooks

    def bootstrap(self, logging_level: str | None = None, date_format: str = "", log_format: str = "") -> None:
        with contextlib.suppress(redis.RedisError):
            self.register_birth()  # type: ignore[no-untyped-call]
            self.connection.sadd(rq.Queue.redis_queues_keys, *self.queue_keys())
            for queue in self.queues:
                clean_worker_registry(queue)

    def dequeue_job_and_maintain_ttl(
        self, timeout: int | None, max_idle_time: int | None = None
    ) -> tuple[Job, rq.Queue] | None:
        job_id = self.handler.next_job()
        return (Job(job_id, self.connection, JSONSerializer), self.queues[0]) if job_id else None

    def execute_job(self, job: Job, queue: rq.Queue) -> None:
        self.handler.run_job(job.id)

    def request_stop(self, signum: int, frame: Any) -> None:
        self.handler.request_stop()

    def teardown(self) -> None:
        with contextlib.suppress(redis.RedisError):
            self.register_death()  # type: ignore[no-untyped-call]

    def heartbeat(self, timeout: int | None = None, pipeline: Any = None) -> None:
        """rq would write after every job. See `renew_registration`."""

    def check_for_suspension(self, burst: bool) -> None:
        """Not supported: a worker is stopped by a signal."""

    def run_maintenance_tasks(self) -> None:
        """rq's registries of jobs stay empty."""

    @property
    def connection_timeout(self) -> int:
        return 0  # Or rq would raise the connection's `socket_timeout`.
