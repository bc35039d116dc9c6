"""The `Library` and the `ModelStore` on Redis."""

import logging
from typing import Any

import redis

from engine.algorithm import resolve
from engine.prepared import PREPARED
from schemas.json_text import loads_checked
from schemas.library import content_id
from workers.store import blobs
from workers.store.connection import RedisStore, key, retry
from workers.store.indexes import Index, Kind, new_entry

QUICK_TO_READ_BYTES = 64 << 10

log = logging.getLogger(__name__)


def describe_model(file: bytes) -> dict[str, Any]:
    """Raises `Invalid` if the file is damaged."""
    return dict(resolve("engine.learning.model_file:read_model")(file).describe())


class CallerLibrary:
    """What a caller has stored now. Notes in `used` what a request names, for its job to hold on to."""

    def __init__(self, store: RedisStore, owner: str) -> None:
        self.store, self.owner = store, owner
        self.used: set[str] = set()

    def has_problem(self, ref: str) -> bool:
        self.used.add(ref)
        return ref in Index(self.store, "problems", self.owner)

    def read_problem(self, ref: str) -> Any:
        return loads_checked(self._read("problems", ref) or b"null")

    def has_model(self, model_id: str) -> bool:
        self.used.add(model_id)
        return model_id in Index(self.store, "models", self.owner)

    def read_model(self, model_id: str) -> bytes | None:
        return self._read("models", model_id)

    def _read(self, kind: Kind, id: str) -> bytes | None:
        entry = Index(self.store, kind, self.owner).describe(id)
        if entry and entry["bytes"] > QUICK_TO_READ_BYTES:
            PREPARED.before_making()
        return blobs.read(self.store, id)


class JobLibrary:
    """What an accepted job holds, whatever its caller has deleted since, and where it keeps what it learns."""

    def __init__(self, store: RedisStore, owner: str, job_id: str, attempt: int, held: list[str]) -> None:
        self.store, self.owner, self.job_id, self.attempt, self.held = store, owner, job_id, attempt, held

    def read(self, blob: str) -> bytes | None:
        return retry(lambda: blobs.read(self.store, blob))

    def has_problem(self, ref: str) -> bool:
        return ref in self.held

    def read_problem(self, ref: str) -> Any:
        return loads_checked(self.read(ref) or b"null")

    def has_model(self, model_id: str) -> bool:
        return model_id in self.held

    def read_model(self, model_id: str) -> bytes | None:
        return self.read(model_id)

    def save_model(self, file: bytes) -> str:
        model_id, entry = content_id(file), new_entry(file, describe_model(file))

        def save() -> None:
            upload = blobs.upload(self.store, file, even_if_full=True)
            self.store.run("add_entry_for_job", self.job_id, model_id, upload, entry)

        retry(save)
        return model_id

    def save_checkpoint(self, state: bytes) -> None:
        try:
            self.store.run("checkpoint", self.job_id, self.attempt, blobs.upload(self.store, state))
        except redis.RedisError as error:  # Learning on is worth more than waiting: the last checkpoint still stands.
            log.warning("Skipped a checkpoint", extra={"job_id": self.job_id, "cause": str(error)})

    def load_checkpoint(self) -> bytes | None:
        blob = retry(lambda: self.store.redis.hget(key("job", self.job_id), "checkpoint"))
        return self.read(blob.decode()) if blob else None
