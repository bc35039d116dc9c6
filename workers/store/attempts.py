"""One try at a job, from its claim to its end. Its writes are ignored once it no longer holds the job."""

import contextlib
import secrets
import time
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, Self

import orjson
import redis

from schemas import problem_details
from workers.store.connection import MOST_LOSSES, QUEUES, RedisStore, retry
from workers.store.demand import UrgentDemand
from workers.store.records import JobRecord


class Report(NamedTuple):
    """What a search has found, each part as JSON."""

    result: bytes
    stats: bytes
    warnings: bytes


class Ownership(Enum):
    HELD = auto()
    STOP_WANTED = auto()
    LOST = auto()  # The job was deleted, or given to another worker.


def lost_too_often(cause: str) -> bytes:
    """Return the error of a job that is lost for the last time."""
    detail = f"This job was lost {MOST_LOSSES} times and will not be tried again. The last time, {cause}."
    return orjson.dumps(problem_details.document(500, detail))


class Attempt:
    """It holds nothing until it is claimed. The methods that begin and end it wait for Redis until `give_up`, and
    return whether it held the job.
    """

    def __init__(self, store: RedisStore, peeked: list[Any], worker: str, give_up: Callable[[], bool]) -> None:
        job_id, flat, now, demand = peeked
        fields = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        self.store, self.worker, self.give_up = store, worker, give_up
        self.job, self.started, self.demand = JobRecord(job_id.decode(), fields), int(now), UrgentDemand(*demand)
        self.number = int(fields["attempts"]) + 1
        self.holder = secrets.token_hex(8).encode()
        self.queue = self.job.text("queue") or self.job.text("priority")
        self.queue_ms = max(0, self.started - int(fields["created"])) / 1000
        self.accepted_at = time.monotonic() - self.queue_ms / 1000
        self.waiting: dict[str, int] = {}  # Once claimed: how many jobs it left in each queue.

    @classmethod
    def at(cls, store: RedisStore, job_id: str, give_up: Callable[[], bool], worker: str = "") -> Self | None:
        """Return the next attempt at a job that has been popped, if it is still queued."""
        peeked = retry(lambda: store.run("peek", job_id), give_up)
        return cls(store, peeked, worker, give_up) if peeked else None

    @classmethod
    def take(cls, store: RedisStore, queues: Sequence[str], give_up: Callable[[], bool], worker: str) -> Self | None:
        """Return an attempt at the first job in these queues. It waits neither for a job nor for Redis."""
        with contextlib.suppress(redis.RedisError):
            if peeked := store.run("take", *queues):
                return cls(store, peeked, worker, give_up)
        return None

    @property
    def claimed(self) -> bool:
        return bool(self.waiting)

    def claim(self, *first_write: str | bytes) -> bool:
        if waiting := self._run_retrying("claim", self.holder, self.started, self.worker, *first_write):
            self.waiting = dict(zip(QUEUES, waiting, strict=True))
        return bool(waiting)

    def ownership(self) -> Ownership:
        """Also refreshes `demand`."""
        holder, stop, demand = self.store.run("poll", self.job.id)
        self.demand = UrgentDemand(*demand)
        if holder != self.holder:
            return Ownership.LOST
        return Ownership.STOP_WANTED if stop else Ownership.HELD

    def report(self, best: Report) -> None:
        self.store.run("report", self.job.id, self.number, *best)

    def succeed(self, report: Report) -> bool:
        return self._end("succeed", *report)

    def fail(self, problem: bytes) -> bool:
        return self._end("fail", problem)

    def miss_deadline(self) -> bool:
        return self._end("miss_deadline")

    def hand_back(self) -> bool:
        return self._end("requeue")

    def lose(self, cause: str) -> bool:
        return self._end("requeue", lost_too_often(cause))

    def _end(self, command: str, *arguments: bytes) -> bool:
        """An attempt that has not been claimed yet is claimed and ended in one write."""
        return bool(self._run_retrying(command, *arguments)) if self.claimed else self.claim(command, *arguments)

    def _run_retrying(self, command: str, *arguments: str | bytes | int) -> Any:
        return retry(lambda: self.store.run(command, self.job.id, self.number, *arguments), self.give_up)
