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
        job_id, flat, now, demand, lengths = peeked
        fields = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        self.store, self.worker, self.give_up = store, worker, give_up
        self.job, self.started, self.demand = JobRecord(job_id.decode(), fields), int(now), UrgentDemand(*demand)
        self.number = int(fields["attempts"]) + 1
        self.holder = secrets.token_hex(8).encode()
        self.queue = self.job.text("queue") or self.job.text("priority")
        self.queue_ms = max(0, self.started - int(fields["created"])) / 1000
        self.accepted_at = time.monotonic() - self.queue_ms / 1000
        self.waiting = dict(zip(QUEUES, lengths, strict=True))  # How many jobs it left in each queue.
        self.claimed = False
        # The write of its result also takes the worker's next job from these queues, which saves a disk sync.
        self.next_queues: Sequence[str] = ()
        self.successor: Attempt | None = None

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

    def claim(self) -> bool:
        self.claimed = bool(retry(lambda: self.store.run(*self._claim_command()), self.give_up))
        return self.claimed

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
        return self._end("succeed", *report, then_take=self.next_queues)

    def fail(self, problem: bytes) -> bool:
        return self._end("fail", problem)

    def miss_deadline(self) -> bool:
        return self._end("miss_deadline")

    def hand_back(self) -> bool:
        return self._end("requeue")

    def lose(self, cause: str) -> bool:
        return self._end("requeue", lost_too_often(cause))

    def _end(self, command: str, *arguments: bytes, then_take: Sequence[str] = ()) -> bool:
        """An attempt that has not been claimed yet is claimed and ended in one write."""
        opening = (command, self.job.id, self.number) if self.claimed else (*self._claim_command(), command)
        queues = "" if self.give_up() else " ".join(then_take)
        was_held, peeked = retry(lambda: self.store.run("end_and_take", queues, *opening, *arguments), self.give_up)
        if peeked:
            self.successor = Attempt(self.store, peeked, self.worker, self.give_up)
        return bool(was_held)

    def _claim_command(self) -> tuple[str, str, int, bytes, int, str]:
        return "claim", self.job.id, self.number, self.holder, self.started, self.worker
