"""The tier of the store of prepared things that is in Redis, which all validators and workers share."""

import contextlib

import redis

from engine.prepared import PREPARED
from workers.limits import CacheLimits
from workers.store import blobs
from workers.store.connection import RedisStore, key

SMALLEST_ENTRY_BYTES = 4 << 10  # What an entry counts at least, for Redis's own bookkeeping.


class RedisTier:
    """A `SharedTier`. It is only a cache, so whatever goes wrong with Redis is a miss."""

    def __init__(self, store: RedisStore, max_bytes: int) -> None:
        self.store, self.max_bytes = store, max_bytes

    def read(self, address: str) -> bytes | None:
        with contextlib.suppress(redis.RedisError):
            if blob := self.store.run("use_prepared", address):
                return blobs.read(self.store, blob.decode())
        return None

    def write(self, address: str, content: bytes) -> None:
        size = max(len(content), SMALLEST_ENTRY_BYTES)
        if size <= self.max_bytes:
            with contextlib.suppress(redis.RedisError):
                self.store.run("save_prepared", address, blobs.upload(self.store, content), size, self.max_bytes)

    def has(self, address: str) -> bool:
        with contextlib.suppress(redis.RedisError):
            return bool(self.store.redis.hexists(key("prepared", "sizes"), address))
        return False

    def claim(self, address: str, holder: str, seconds: float) -> bool:
        with contextlib.suppress(redis.RedisError):
            return bool(self.store.run("claim_prepared", address, holder, round(seconds * 1000)))
        return False


def share_prepared(store: RedisStore, limits: CacheLimits) -> None:
    """Have this process use the service's store of prepared things."""
    PREPARED.serve(RedisTier(store, limits.redis_mb << 20), limits.memory_mb << 20, limits.disk_mb << 20)
