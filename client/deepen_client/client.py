"""The service's routes, as methods."""

from __future__ import annotations

import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from deepen_client.agent import Agent
from deepen_client.documents import Batch, Job, JobOptions, Json, Position, Status, read, read_batch
from deepen_client.errors import Timeout, Unreachable
from deepen_client.transport import Transport, backoff

if TYPE_CHECKING:
    from typing_extensions import Unpack

LONG_POLL_S = 25  # Shorter than the idle limit of common proxies.
PAGE_SIZE = 200


class Client:
    """A connection to one service.

    A call that gets no answer, or 429, 502, 503 or 504, is repeated up to `retries` times. `patience_s` is how long
    the service may stay silent, beyond any wait that was asked of it.
    """

    def __init__(self, url: str, api_key: str | None = None, *, retries: int = 6, patience_s: float = 120) -> None:
        self._transport = Transport(url, api_key, retries, patience_s)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.session.close()

    # Jobs

    def solve(
        self,
        /,
        problem: Mapping[str, Any],
        *,
        timeout: float | None = None,
        idempotency_key: str | None = None,
        **options: Unpack[JobOptions],
    ) -> Job:
        """Run a job and return it finished, which may be `failed` or `cancelled`. A quick one takes one call."""
        deadline = _Deadline(timeout)
        job = self._create("jobs", {"problem": problem, **options}, idempotency_key, deadline.next_wait())
        return read(Job, self._finish("jobs", job, deadline))

    def submit(
        self, /, problem: Mapping[str, Any], *, idempotency_key: str | None = None, **options: Unpack[JobOptions]
    ) -> Job:
        """Queue a job and return at once."""
        return read(Job, self._create("jobs", {"problem": problem, **options}, idempotency_key))

    def job(self, job: Job | str) -> Job:
        """Return the job as it stands now, with its best result so far."""
        return read(Job, self._transport.json("GET", "jobs", _id(job)))

    def wait(self, job: Job | str, timeout: float | None = None) -> Job:
        """Return the job once it has finished, or raise `Timeout` after `timeout` seconds."""
        deadline = _Deadline(timeout)
        return read(Job, self._finish("jobs", self._poll("jobs", _id(job), deadline), deadline))

    def follow(self, job: Job | str) -> Iterator[Job]:
        """Yield the job whenever it reports progress, the last time finished. A broken stream is opened again."""
        silent_streams = 0
        while silent_streams <= self._transport.retries:
            for document in self._transport.events("jobs", _id(job), "events"):
                silent_streams = 0
                yield (latest := read(Job, document))
                if latest.done:
                    return
            time.sleep(backoff(silent_streams))
            silent_streams += 1
            # A proxy may cut every stream of a job that waits long in the queue, with nothing wrong.
            if (latest := self.job(job)).done:
                yield latest
                return
            if latest.status == "queued":
                silent_streams = 0
        raise Unreachable({"detail": f"The events of job {_id(job)} keep ending before the job does."})

    def stop(self, job: Job | str) -> Job:
        """End the search now, and return the job finished, with its best so far."""
        stopped = self._transport.json("POST", "jobs", _id(job), "stop")
        return read(Job, self._finish("jobs", stopped, _Deadline(None)))

    def delete(self, job: Job | str) -> None:
        self._transport.send("DELETE", "jobs", _id(job))

    def jobs(self, status: Status | None = None) -> Iterator[Job]:
        """Yield the caller's jobs, newest first, fetching pages as they are needed."""
        query: Json = {"status": status, "limit": PAGE_SIZE}
        while True:
            page = self._transport.json("GET", "jobs", query=query)
            yield from (read(Job, job) for job in page["jobs"])
            if page["next"] is None:
                return
            query["cursor"] = page["next"]

    # Batches

    def solve_batch(
        self, requests: Iterable[Mapping[str, Any]], *, timeout: float | None = None, idempotency_key: str | None = None
    ) -> Batch:
        """Run whole requests, all accepted or none, and return them finished, in the order sent."""
        deadline = _Deadline(timeout)
        batch = self._create("batches", {"jobs": list(requests)}, idempotency_key, deadline.next_wait())
        return read_batch(self._finish("batches", batch, deadline))

    def submit_batch(self, requests: Iterable[Mapping[str, Any]], *, idempotency_key: str | None = None) -> Batch:
        return read_batch(self._create("batches", {"jobs": list(requests)}, idempotency_key))

    def batch(self, batch: Batch | str) -> Batch:
        return read_batch(self._transport.json("GET", "batches", _id(batch)))

    def wait_batch(self, batch: Batch | str, timeout: float | None = None) -> Batch:
        deadline = _Deadline(timeout)
        return read_batch(self._finish("batches", self._poll("batches", _id(batch), deadline), deadline))

    def stop_batch(self, batch: Batch | str) -> Batch:
        """End the running jobs with their best so far, cancel the others, and return the batch finished."""
        stopped = self._transport.json("POST", "batches", _id(batch), "stop")
        return read_batch(self._finish("batches", stopped, _Deadline(None)))

    def delete_batch(self, batch: Batch | str) -> None:
        self._transport.send("DELETE", "batches", _id(batch))

    # Stored problems, positions and agents

    def store_problem(self, problem: Mapping[str, Any]) -> str:
        """Store a problem, and return the id that a job sends as `{"ref": id}`."""
        return str(self._transport.json("POST", "problems", body=problem)["id"])

    def problems(self) -> list[Json]:
        return self._listing("problems")

    def problem(self, ref: str) -> Json:
        return dict(self._transport.json("GET", "problems", ref))

    def delete_problem(self, ref: str) -> None:
        self._transport.send("DELETE", "problems", ref)

    def position(self, game: Mapping[str, Any], *, viewer: int | None = None, expand_record: bool = False) -> Position:
        """Ask who is to move in a game, what the legal moves are, and whether it is over.

        With `viewer`, the answer holds only what that player can see, and the `history` as they saw it.
        With `expand_record`, its `problem` is the game with `position` and `moves` in place of its `record`.
        """
        body: dict[str, Any] = {"problem": game} | ({} if viewer is None else {"viewer": viewer})
        if expand_record:  # An older service refuses the field.
            body["expand_record"] = True
        return read(Position, self._transport.json("POST", "positions", body=body))

    def create_agent(self, algorithm: Literal["online_dfs", "lrta_star"] = "lrta_star") -> Agent:
        return Agent(self._transport, self._transport.json("POST", "agents", body={"algorithm": algorithm})["id"])

    def agent(self, agent_id: str, steps: int) -> Agent:
        """Go on with an agent that has reported `steps` steps."""
        return Agent(self._transport, agent_id, steps)

    # Models

    def models(self) -> list[Json]:
        return self._listing("models")

    def model(self, model_id: str) -> Json:
        return dict(self._transport.json("GET", "models", model_id))

    def download_model(self, model_id: str) -> bytes:
        return self._transport.send("GET", "models", model_id, "file").content

    def upload_model(self, file: bytes) -> str:
        return str(self._transport.json("POST", "models", body=bytes(file))["id"])

    def delete_model(self, model_id: str) -> None:
        self._transport.send("DELETE", "models", model_id)

    # What the service offers

    def algorithms(self) -> list[Json]:
        return self._listing("algorithms")

    def games(self) -> list[Json]:
        return self._listing("games")

    def examples(self) -> list[Json]:
        return self._listing("examples")

    def _listing(self, name: str) -> list[Json]:
        return list(self._transport.json("GET", name)[name])

    def _create(self, route: str, body: Json, idempotency_key: str | None, wait: float = 0) -> Json:
        # With a key, a request whose answer was lost can be sent again without running twice.
        key = idempotency_key or uuid.uuid4().hex
        return dict(self._transport.json("POST", route, body=body, wait=wait, idempotency_key=key))

    def _poll(self, route: str, name: str, deadline: _Deadline) -> Json:
        return dict(self._transport.json("GET", route, name, wait=deadline.next_wait()))

    def _finish(self, route: str, document: Json, deadline: _Deadline) -> Json:
        while not (document["done"] if route == "batches" else read(Job, document).done):
            if not deadline.next_wait():
                raise Timeout({"id": document["id"], "detail": f"{document['id']} has not finished yet, and goes on."})
            document = self._poll(route, document["id"], deadline)
        return document


class _Deadline:
    def __init__(self, timeout: float | None) -> None:
        self.at = float("inf") if timeout is None else time.monotonic() + timeout

    def next_wait(self) -> float:
        return max(0, min(LONG_POLL_S, self.at - time.monotonic()))


def _id(named: Job | Batch | str) -> str:
    return named if isinstance(named, str) else named.id
