"""One try at a job, from its claim to its end. Its writes are ignored once it no longer holds the job."""

import secrets
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, Self

import orjson

from schemas import problem_details
from workers.store.connection import MOST_LOSSES, PRIORITIES, RedisStore, key, retry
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
    """The methods that begin and end it wait for Redis until `give_up`, and return whether it held the job."""

    def __init__(self, store: RedisStore, job: JobRecord, started: int, give_up: Callable[[], bool]) -> None:
        self.store, self.job, self.started, self.give_up = store, job, started, give_up
        self.number = int(job.fields["attempts"]) + 1
        self.holder = secrets.token_hex(8).encode()
        self.queue_ms = max(0, started - int(job.fields["created"])) / 1000
        self.waiting: dict[str, int] = {}  # Once claimed: how many jobs of each priority it left in the queue.

    @classmethod
    def at(cls, store: RedisStore, job_id: str, give_up: Callable[[], bool]) -> Self | None:
        """Return the next attempt at a job that is queued. It holds nothing until it is claimed."""
        if not (found := retry(lambda: store.run("peek", job_id), give_up)):
            return None
        flat, now = found
        fields = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        return cls(store, JobRecord(job_id, fields), int(now), give_up)

    @property
    def claimed(self) -> bool:
        return bool(self.waiting)

    def claim(self, *first_write: str | bytes) -> bool:
        if waiting := self._run_retrying("claim", self.holder, self.started, *first_write):
            self.waiting = dict(zip(PRIORITIES, waiting, strict=True))
        return bool(waiting)

    def ownership(self) -> Ownership:
        holder, stop = self.store.redis.hmget(key("job", self.job.id), "holder", "stop")
        if holder != self.holder:
            return Ownership.LOST
        return Ownership.STOP_WANTED if stop else Ownership.HELD

    def report(self, best: Report) -> None:
        self.store.run("report", self.job.id, self.number, *best)

    def succeed(self, report: Report) -> bool:
        return self._end("succeed", *report)

    def fail(self, problem: bytes) -> bool:
        return self._end("fail", problem)

    def hand_back(self) -> bool:
        return self._end("requeue")

    def lose(self, cause: str) -> bool:
        return self._end("requeue", lost_too_often(cause))

    def _end(self, command: str, *arguments: bytes) -> bool:
        """An attempt that has not been claimed yet is claimed and ended in one write."""
        return bool(self._run_retrying(command, *arguments)) if self.claimed else self.claim(command, *arguments)

    def _run_retrying(self, command: str, *arguments: str | bytes | int) -> Any:
        return retry(lambda: self.store.run(command, self.job.id, self.number, *arguments), self.give_up)
