"""A caller's stored problems and models. The content is a blob, which outlives its entry while a job still needs it."""

import time
from typing import Any, Literal

import orjson

from workers.store import blobs
from workers.store.connection import FORMAT, RedisStore, check_format, key
from workers.timestamps import timestamp

Kind = Literal["problems", "models"]


class QuotaExceeded(Exception):
    def __init__(self, most_mb: int) -> None:
        super().__init__(
            f"Your stored problems and models may take {most_mb:,} MB in all, and this would be more. Delete some."
        )


def stored_bytes(store: RedisStore, owner: str) -> int:
    """Return what counts against the owner's quota."""
    return int(store.run("stored_bytes", owner))


class Index:
    """Lists the things of one kind that one owner has, each under the id of its content."""

    def __init__(self, store: RedisStore, kind: Kind, owner: str) -> None:
        self.store, self.kind, self.owner, self.key = store, kind, owner, key(kind, owner)

    def __contains__(self, id: str) -> bool:
        return bool(self.store.redis.hexists(self.key, id))

    def add(self, id: str, content: bytes, description: dict[str, Any], most_mb: int) -> None:
        if id in self:
            return
        if stored_bytes(self.store, self.owner) + len(content) > most_mb << 20:  # Saves the upload.
            raise QuotaExceeded(most_mb)
        upload, entry = blobs.upload(self.store, content), new_entry(content, description)
        if not self.store.run("add_entry", self.kind, self.owner, id, upload, entry, most_mb << 20):
            raise QuotaExceeded(most_mb)

    def describe(self, id: str) -> dict[str, Any] | None:
        entry = self.store.redis.hget(self.key, id)
        return _shown(id, entry) if entry else None

    def describe_all(self) -> list[dict[str, Any]]:
        """Newest first."""
        shown = {id: _shown(id.decode(), entry) for id, entry in self.store.redis.hscan_iter(self.key, count=1000)}
        return sorted(shown.values(), key=lambda entry: entry["created_at"], reverse=True)

    def remove(self, id: str) -> bool:
        return bool(self.store.run("remove_entry", self.kind, self.owner, id))


def new_entry(content: bytes, description: dict[str, Any]) -> bytes:
    created = time.time_ns() // 1000
    return orjson.dumps({"format": FORMAT, "created": created, "bytes": len(content), "description": description})


def _shown(id: str, stored: bytes) -> dict[str, Any]:
    entry = orjson.loads(stored)
    check_format(entry["format"])
    return {"id": id, **entry["description"], "bytes": entry["bytes"], "created_at": timestamp(entry["created"])}
