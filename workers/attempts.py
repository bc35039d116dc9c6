"""One try at a job, from the worker's claim to its end. Its writes are ignored once it no longer holds the job."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Self

import orjson

from schemas import problem_details
from workers.records import JobRecord
from workers.store import MOST_LOSSES, PRIORITIES, Store, key, patiently


class Report(NamedTuple):
    """What a search has found, each part as JSON."""

    result: bytes
    stats: bytes
    warnings: bytes


class Standing(Enum):
    HELD = auto()
    STOP_WANTED = auto()
    LOST = auto()  # The job was deleted, or given to another worker.


def given_up(cause: str) -> bytes:
    """Return the error of a job that is lost for the last time."""
    detail = f"This job was lost {MOST_LOSSES} times and will not be tried again. The last time, {cause}."
    return orjson.dumps(problem_details.document(500, detail))


@dataclass(frozen=True)
class Attempt:
    """The methods that end it wait for Redis until `give_up`, and return whether it still held the job."""

    store: Store
    job: JobRecord
    waiting: dict[str, int]  # How many jobs of each priority it left in the queue.
    give_up: Callable[[], bool]

    @classmethod
    def claim(cls, store: Store, job_id: str, give_up: Callable[[], bool]) -> Self | None:
        holder = secrets.token_hex(8)
        if not (claimed := patiently(lambda: store.run("claim", job_id, holder), give_up)):
            return None
        flat, waiting = claimed
        fields = {name.decode(): value for name, value in zip(flat[::2], flat[1::2], strict=True)}
        return cls(store, JobRecord(job_id, fields), dict(zip(PRIORITIES, waiting, strict=True)), give_up)

    @property
    def number(self) -> int:
        return int(self.job.fields["attempts"])

    @property
    def queue_ms(self) -> float:
        return max(0, int(self.job.fields["started"]) - int(self.job.fields["created"])) / 1000

    def standing(self) -> Standing:
        holder, stop = self.store.redis.hmget(key("job", self.job.id), "holder", "stop")
        if holder != self.job.fields["holder"]:
            return Standing.LOST
        return Standing.STOP_WANTED if stop else Standing.HELD

    def report(self, best: Report) -> None:
        self.store.run("report", self.job.id, self.number, *best)

    def succeed(self, report: Report) -> bool:
        return self._end("succeed", *report)

    def fail(self, problem: bytes) -> bool:
        return self._end("fail", problem)

    def hand_back(self) -> bool:
        return self._end("requeue")

    def lose(self, cause: str) -> bool:
        return self._end("requeue", given_up(cause))

    def _end(self, command: str, *arguments: bytes) -> bool:
        return bool(patiently(lambda: self.store.run(command, self.job.id, self.number, *arguments), self.give_up))
