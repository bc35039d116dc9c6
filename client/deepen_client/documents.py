"""What is sent to the service and what comes back, as types."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, TypeVar

Json = dict[str, Any]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Document = TypeVar("Document", "Job", "Position", "Step")


class Budget(TypedDict, total=False):
    time_ms: int
    deadline_ms: int
    nodes: int
    depth: int
    memory_mb: int
    threads: int
    clock_ms: int
    increment_ms: int
    moves_to_go: int


class JobOptions(TypedDict, total=False):
    """The fields of a request beside its problem."""

    algorithm: str
    params: Mapping[str, Any]
    budget: Budget
    seed: int
    priority: Literal["high", "normal", "low"]
    webhook: str
    metadata: Mapping[str, Any]
    session: str


@dataclass(frozen=True)
class Job:
    """A job as it stood when it was read. `document` is the service's answer, whole."""

    id: str
    status: Status
    algorithm: str
    result: Any  # An object, but None until the search has something to show.
    stats: Any
    warnings: list[str]
    error: Json | None
    params: Json = field(repr=False)
    budget: Json = field(repr=False)
    seed: int = field(repr=False)
    priority: str = field(repr=False)
    metadata: Json | None = field(repr=False)
    attempts: int = field(repr=False)
    created_at: str = field(repr=False)
    started_at: str | None = field(repr=False)
    finished_at: str | None = field(repr=False)
    expires_at: str | None = field(repr=False)
    document: Json = field(repr=False, compare=False)

    @property
    def done(self) -> bool:
        return self.status not in ("queued", "running")


@dataclass(frozen=True)
class Batch:
    id: str
    done: bool
    jobs: list[Job]


@dataclass(frozen=True)
class Position:
    """Where a game stands. Once it is over, `player` is None and `payoffs` is not."""

    player: int | Literal["chance"] | None
    moves: list[str]
    probabilities: list[float] | None
    payoffs: list[float] | None
    position: Any
    document: Json = field(repr=False, compare=False)
    history: list[str] | None = None  # Only for a viewer.
    remark: str | None = None
    warnings: list[str] | None = None
    problem: Json | None = None  # Only with `expand_record`.


@dataclass(frozen=True)
class Step:
    """What an agent does next. `action` is None unless it is still exploring."""

    action: Any
    status: Literal["exploring", "arrived", "exhausted"]
    document: Json = field(repr=False, compare=False)


def read(kind: type[Document], document: Json) -> Document:
    """Take the fields that this client knows, so that a newer service may send more."""
    known: Json = {entry.name: document.get(entry.name) for entry in dataclasses.fields(kind)}
    known["document"] = document
    return kind(**known)


def read_batch(document: Json) -> Batch:
    return Batch(document["id"], document["done"], [read(Job, job) for job in document["jobs"]])
