"""One caller's jobs and batches in the store."""

import contextlib
import hashlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import orjson
import redis

from workers.store.connection import FORMAT, RedisStore, check_format, key
from workers.store.records import SHOWN_FIELDS, BatchRecord, JobRecord

PAGE_BYTES = 16_000_000
LARGE_FIELDS = ("result", "stats", "warnings", "error", "settled", "metadata")
SMALL_FIELDS_BYTES = 400  # The most that the other fields, and the names of all, add to a job's JSON.


class Scheduling(TypedDict, total=False):
    """When and where a job should run, beside its priority. Times count from its acceptance."""

    urgent: bool
    due_ms: int  # When it should end. It orders an owner's urgent jobs, and shortens the searches ahead of it.
    deadline_ms: int  # When it is cancelled, if it has not started.
    session: str  # A digest of the owner and the session's name.


class Admission(Scheduling):
    """A request that has passed its checks. It is either `request`, as JSON, or if that is large an `upload`."""

    settled: str  # JSON: the algorithm, params, budget and seed.
    metadata: str  # JSON.
    priority: str
    blobs: list[str]  # The stored problems and models that it needs.
    request: NotRequired[str]
    upload: NotRequired[str]
    webhook: NotRequired[str]


@dataclass(frozen=True)
class Idempotency:
    key: str
    digest: str  # Of the body that came with it.


@dataclass(frozen=True)
class SubmissionTerms:
    """What a submission is held to."""

    max_queued: int
    ttl_s: int
    request_id: str
    idempotency: Idempotency | None = None


class QueueFull(Exception):
    pass


class KeyReused(Exception):
    """An idempotency key came before with another body."""


class DependencyDeleted(Exception):
    """A stored problem or model was deleted while the request at `index` was being checked."""

    def __init__(self, index: int) -> None:
        self.index = index


class AlreadySubmitted(Exception):
    """The same submission has already made the job or batch `id`."""

    def __init__(self, id: str) -> None:
        self.id = id


def new_id() -> str:
    return secrets.token_hex(12)


class Jobs:
    """What belongs to another owner does not exist."""

    def __init__(self, store: RedisStore, owner: str) -> None:
        self.store, self.owner = store, owner

    def submit(self, job_id: str, admission: Admission, terms: SubmissionTerms) -> JobRecord:
        return _accepted(job_id, admission, self._submit({job_id: admission}, terms))

    def submit_batch(self, batch_id: str, admissions: Sequence[Admission], terms: SubmissionTerms) -> list[JobRecord]:
        jobs = {new_id(): admission for admission in admissions}
        created = self._submit(jobs, terms, batch=batch_id)
        return [_accepted(job_id, jobs[job_id], created + index) for index, job_id in enumerate(jobs)]

    def _submit(self, jobs: dict[str, Admission], terms: SubmissionTerms, **submission: object) -> int:
        """Return when the first was created."""
        submission |= {"owner": self.owner, "jobs": [{**admission, "id": id} for id, admission in jobs.items()]}
        submission |= {"max_queued": terms.max_queued, "ttl_s": terms.ttl_s, "request_id": terms.request_id}
        if terms.idempotency:
            submission |= {"receipt": self._receipt_key(terms.idempotency), "digest": terms.idempotency.digest}
        match self.store.run("submit", orjson.dumps(submission)):
            case [b"accepted", created, offers]:
                if offers:
                    with contextlib.suppress(redis.RedisError):  # The reconciler would put the jobs back.
                        self.store.run("withdraw_offers", *offers)
                return int(created)
            case [b"repeated", receipt] if terms.idempotency:
                raise _repetition(receipt, terms.idempotency)
            case [b"full"]:
                raise QueueFull
            case [b"gone", index]:
                raise DependencyDeleted(index)
        raise redis.RedisError("The request's upload was lost.")

    def check_new(self, idempotency: Idempotency) -> None:
        """Raise what `submit` would for a key that has been seen, without the cost of checking the request."""
        if receipt := self.store.redis.get(self._receipt_key(idempotency)):
            raise _repetition(receipt, idempotency)

    def _receipt_key(self, idempotency: Idempotency) -> str:
        return key("receipt", self.owner, hashlib.sha256(idempotency.key.encode()).hexdigest()[:32])

    def count_queued(self) -> int:
        return int(self.store.redis.zcard(key("jobs", self.owner, "queued")))

    def get(self, job_id: str) -> JobRecord | None:
        return self._record(job_id, self.store.redis.hmget(key("job", job_id), SHOWN_FIELDS))

    def get_many(self, job_ids: Sequence[str]) -> list[JobRecord]:
        """Return those that still exist."""
        with self.store.redis.pipeline(transaction=False) as pipeline:
            for job_id in job_ids:
                pipeline.hmget(key("job", job_id), SHOWN_FIELDS)
            return [record for record in map(self._record, job_ids, pipeline.execute()) if record]

    def in_groups(self, job_ids: Sequence[str]) -> Iterator[Sequence[str]]:
        """Split the ids into runs whose jobs take at most `PAGE_BYTES` as JSON. A larger job is a run by itself."""
        with self.store.redis.pipeline(transaction=False) as pipeline:
            for job_id in job_ids:
                for name in LARGE_FIELDS:
                    pipeline.hstrlen(key("job", job_id), name)
            lengths = iter(pipeline.execute())
        start = total = 0
        for index in range(len(job_ids)):
            size = SMALL_FIELDS_BYTES + sum(next(lengths) for _ in LARGE_FIELDS)
            if total and total + size > PAGE_BYTES:
                yield job_ids[start:index]
                start, total = index, 0
            total += size
        yield job_ids[start:]

    def _record(self, job_id: str, values: list[bytes | None]) -> JobRecord | None:
        fields = {name: value for name, value in zip(SHOWN_FIELDS, values, strict=True) if value is not None}
        return JobRecord(job_id, fields) if fields.get("owner") == self.owner.encode() else None

    def page(self, status: str | None, limit: int, before: int | None) -> tuple[list[JobRecord], int | None]:
        """Return the newest jobs created before a time, and the time to go on from if there are more."""
        newest = "+inf" if before is None else f"({before}"
        index = key("jobs", self.owner, status or "all")
        entries = self.store.redis.zrevrangebyscore(index, newest, "-inf", start=0, num=limit + 1, withscores=True)
        job_ids = next(self.in_groups([job_id.decode() for job_id, _ in entries[:limit]]))
        records = self.get_many(job_ids)
        following = int(entries[len(job_ids) - 1][1]) if len(entries) > len(job_ids) else None
        return [record for record in records if status in (None, record.status)], following

    def get_batch(self, batch_id: str) -> BatchRecord | None:
        version, owner, job_ids, unfinished = self.store.redis.hmget(
            key("batch", batch_id), "format", "owner", "jobs", "unfinished"
        )
        if owner != self.owner.encode():
            return None
        check_format(version)
        return BatchRecord(batch_id, int(unfinished) == 0, job_ids.decode().split())

    def stop(self, job_id: str) -> None:
        self.store.run("stop", self.owner, job_id)

    def delete(self, job_id: str) -> bool:
        return bool(self.store.run("delete", self.owner, job_id))

    def stop_batch(self, batch_id: str) -> None:
        self.store.run("stop_batch", self.owner, batch_id)

    def delete_batch(self, batch_id: str) -> bool:
        return bool(self.store.run("delete_batch", self.owner, batch_id))


def _accepted(job_id: str, admission: Admission, created: int) -> JobRecord:
    """Return the record as it was written, which saves reading it back."""
    fields = {"format": FORMAT, "status": "queued", "attempts": 0, "created": created, **admission}
    return JobRecord(job_id, {name: str(value).encode() for name, value in fields.items() if name in SHOWN_FIELDS})


def _repetition(receipt: bytes, idempotency: Idempotency) -> Exception:
    digest, made = receipt.decode().split()
    return AlreadySubmitted(made) if digest == idempotency.digest else KeyReused()
